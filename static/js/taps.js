// One tap, one act: nothing is sent twice, and no tap lands on a control that has only just come under the finger.

const SETTLE_MS = 400; // Longer than a double tap, and too short to read a new control and aim at it.
const REPEAT_MS = 700; // A page shows what a request did well within this.
const GIVE_UP_MS = 20000;
const MOVED_PX = 12;
const CONTROLS = "a[href], button, label, summary, dialog";

// Controls that change or move

function meaningOf(control) {
  if (control.matches("dialog")) return "";
  const action = (element) => element?.getAttribute("hx-post") ?? element?.getAttribute("href");
  return JSON.stringify([control.textContent, control.value, action(control), action(control.form)]);
}

// An animation ends by itself, and leaves no attribute for a live update to undo.
const settle = (control) => control.animate({ pointerEvents: ["none", "none"] }, { duration: SETTLE_MS, id: "settle" });
const isSettling = (control) => control.getAnimations().some(({ id }) => id === "settle");

function survey() {
  const shown = new Map();
  for (const control of document.querySelectorAll(CONTROLS)) {
    const { x, y, width } = control.getBoundingClientRect();
    if (width) shown.set(control, { x, y, meaning: meaningOf(control) });
  }
  return shown;
}

document.addEventListener("htmx:before:swap", ({ detail: { ctx } }) => { ctx.controls = survey(); });
document.addEventListener("htmx:after:swap", ({ detail: { ctx } }) => {
  for (const [control, now] of survey()) {
    const was = ctx.controls.get(control);
    const inView = now.y > -innerHeight && now.y < innerHeight;
    if (inView && (was?.meaning !== now.meaning || Math.hypot(now.x - was.x, now.y - was.y) > MOVED_PX)) settle(control);
  }
});

// A tap can also uncover a control, open or close a dialog, or load another page.
function settleUnderLastTap(tapped) {
  const { x, y, at, meaning } = JSON.parse(sessionStorage.lastTap ?? "{}");
  const control = Date.now() - at < REPEAT_MS && document.elementFromPoint(x, y)?.closest(CONTROLS);
  if (control && (control !== tapped || meaningOf(control) !== meaning)) settle(control);
}
addEventListener("DOMContentLoaded", () => settleUnderLastTap());
document.addEventListener("close", () => settleUnderLastTap(), { capture: true });

document.addEventListener("click", (event) => {
  const control = event.target.closest(CONTROLS);
  const byKeyboard = event.detail === 0;
  if (!control || byKeyboard) return;
  // A dialog's backdrop takes taps whatever its style, and older Safari cannot animate pointer-events.
  if (isSettling(control)) {
    event.preventDefault();
    event.stopPropagation();
    return;
  }
  const tap = { x: event.clientX, y: event.clientY, at: Date.now(), meaning: meaningOf(control) };
  sessionStorage.lastTap = JSON.stringify(tap);
  setTimeout(settleUnderLastTap, 0, control);
}, { capture: true });

// Requests from htmx, which by itself would queue a second tap and send it after the first

const inFlight = new Set();
let lastDone, leaving = false;

const isTap = (ctx) => ctx.request.method === "POST" && ctx.sourceEvent?.type !== "change";
const senderOf = (ctx) => ctx.request.form ?? ctx.sourceElement;
const contentOf = (ctx) => `${ctx.request.action}?${new URLSearchParams(ctx.request.body)}`;

document.addEventListener("htmx:config:request", (event) => {
  const { ctx } = event.detail;
  if (!isTap(ctx)) return;
  const content = contentOf(ctx);
  const isBusy = [...inFlight].some((sent) => senderOf(sent) === senderOf(ctx) || contentOf(sent) === content);
  const isRepeat = lastDone?.content === content && (leaving || performance.now() - lastDone.at < REPEAT_MS);
  if (isBusy || isRepeat) event.preventDefault();
});
document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => isTap(ctx) && inFlight.add(ctx));
document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  // An answer with a body, such as a question, may be dismissed and asked for again.
  const acted = inFlight.delete(ctx) && ctx.response?.status < 400 && !ctx.text;
  if (!acted) return;
  lastDone = { content: contentOf(ctx), at: performance.now() };
  leaving = Boolean(ctx.hx.redirect || ctx.hx.refresh);
});

// Plain forms. The server knows one that it is sent again by its `submission` field: see jousting_site/resubmission.py.

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
let submission = newKey();

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  if (form.hasAttribute("aria-busy")) return event.preventDefault();
  const field = form.elements.submission ?? form.appendChild(document.createElement("input"));
  Object.assign(field, { type: "hidden", name: "submission", value: submission });
  form.setAttribute("aria-busy", "true");
  // Nothing tells a page that its loading was stopped.
  setTimeout(() => form.removeAttribute("aria-busy"), GIVE_UP_MS);
});

addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  submission = newKey();
  leaving = false;
  for (const form of document.querySelectorAll("form[aria-busy]")) form.removeAttribute("aria-busy");
});
