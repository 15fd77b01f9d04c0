// Getting a player's attention: the tab's title, a buzz, the tray of calls, going where they are called, and staying lit.

const READING_MS = 8000;
const { body } = document;
const tray = document.getElementById("call-tray");
const bar = tray.querySelector(".call-bar");
const plainTitle = document.title;
let isLeaving, lastTurn, readingSince, afterReading, afterTyping, wakeLock;

const isHere = (call) => call.pathname === location.pathname;
const keyOf = (call) => call.pathname + (call.dataset.once ? `#${call.dataset.once}` : "");
const followedCalls = () => JSON.parse(sessionStorage.followed ?? "[]");
// Nobody is called to watch while they have a bout of their own, or another call to the same one.
const isOutranked = (call) => call.dataset.go === "unless-riding" && [...tray.querySelectorAll("[data-go]")].some(
  (other) => "ownBout" in other.dataset || (other !== call && other.pathname === call.pathname),
);

function announceTurn() {
  const turn = isPlaying() ? null : document.querySelector("#reins [data-title]") ?? document.querySelector("[data-title]");
  document.title = turn ? `${turn.dataset.title} · ${plainTitle}` : plainTitle;
  const isNew = turn && turn.id !== lastTurn;
  lastTurn = turn?.id;
  if (!isNew) return;
  // The edge of the screen always glows: an iPhone cannot vibrate, and Firefox for Android only pretends to.
  document.getElementById("cue").animate({ opacity: [0, 1, 0] }, { duration: 700, iterations: 2 });
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([80, 60, 80]);
}

// On a bout's page the calls fold into a bar in the banner, where they neither cover nor move the pick.
function showCalls() {
  for (const link of tray.querySelectorAll("[data-go]")) {
    const isSpent = "thenHidden" in link.dataset && followedCalls().includes(keyOf(link));
    link.closest(".call").hidden = isHere(link) || isOutranked(link) || isSpent;
  }
  if (!bar) return;
  const calls = tray.querySelectorAll(".call:not([hidden])");
  const { label, title } = calls[0]?.dataset ?? {};
  bar.hidden = !calls.length || isPlaying();
  bar.textContent = (label ?? title ?? "A message") + (calls.length > 1 ? ` +${calls.length - 1}` : "");
  if (bar.hidden) bar.setAttribute("aria-expanded", "false");
}

// The bar has room only for a label, so a call that must not be missed is also read out in full, once.
function announceCalls() {
  if (!bar || isPlaying()) return;
  for (const call of tray.querySelectorAll("[data-announced]:not([hidden])")) {
    const key = `announced:${call.dataset.announced || call.dataset.news}`;
    if (key in localStorage) continue;
    localStorage[key] = "yes";
    notice(call.querySelector("p").textContent);
  }
}

document.addEventListener("click", ({ target }) => {
  if (target.closest(".call")) return;
  bar?.setAttribute("aria-expanded", target === bar && bar.getAttribute("aria-expanded") === "false");
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && bar?.setAttribute("aria-expanded", "false"));
new ResizeObserver(() => {
  document.documentElement.style.scrollPaddingTop = `${tray.offsetHeight}px`;
}).observe(tray);

// A finished ride waits for its owner's tap, but keeps a call waiting only for as long as it takes to read.
function isBeingRead() {
  clearTimeout(afterReading);
  if (isPlaying() || !body.classList.contains("holding")) {
    readingSince = undefined;
    return isPlaying();
  }
  readingSince ??= Date.now();
  const left = readingSince + READING_MS - Date.now();
  if (left > 0) afterReading = setTimeout(followCalls, left);
  return left > 0;
}

function isChanged(control) {
  if (/radio|checkbox/.test(control.type)) return control.checked !== control.defaultChecked;
  const options = [...(control.options ?? [])];
  if (options.length) return control.value !== (options.find((each) => each.defaultSelected) ?? options[0]).value;
  return control.value !== (control.defaultValue ?? control.value);
}

// A form that the site has drawn again, with a preview or with errors, starts from what was not saved.
document.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
  if (ctx.request.method === "GET") ctx.sourceElement.closest("form[method=post]")?.classList.add("is-unsent");
});
const isUnsent = (form) => form.matches(".is-unsent") || form.querySelector("[aria-invalid], .alert-danger")
  || [...form.elements].some(isChanged);

// A change holds the phone until it is sent or put back. An open dialog does too, unless a foe is waiting.
// A half-made pick does not, or the practice yard would keep a rider from their bout.
function isBeingTypedIn(isWaitedFor) {
  const forms = [...document.forms].filter((form) => form.offsetParent && !form.querySelector("[name=aim]"));
  const stays = forms.some((form) => "stay" in form.dataset) || document.querySelector("#confirm[open]");
  return forms.some(isUnsent) || (!isWaitedFor && Boolean(stays));
}

// Each call moves the phone once, so that a player can still wander off to look at something.
function followCalls() {
  clearTimeout(afterTyping);
  // A call that comes while the next page loads is for that page to follow.
  if (isLeaving) return;
  const calls = [...document.querySelectorAll("[data-go]")].filter((call) => call.dataset.go !== "never" && !isOutranked(call));
  const followed = followedCalls();
  const isRiding = "realBout" in body.dataset && (calls.some(isHere) || document.querySelector("#reins > *"));
  const isBusy = document.querySelector("[data-stage]:not([data-yard])") && !document.querySelector("[data-over]");
  const isSkipped = (call) => isHere(call) || (call.dataset.go === "unless-busy" && isBusy);
  const fresh = calls.filter((call) => !followed.includes(keyOf(call)) && !isSkipped(call));
  const isTyping = isBeingTypedIn(fresh.some((call) => "ownBout" in call.dataset));
  const mustWait = isBeingRead() || isRiding || isTyping;
  const heeded = calls.filter((call) => !(mustWait && fresh.includes(call))).map(keyOf);
  // A rider's bout that is reopened calls again. A tourney calls once, and so does a call that says so.
  const spent = [...followed, location.pathname].filter((key) => key.includes("/tourneys/") || key.includes("#"));
  sessionStorage.followed = JSON.stringify([...new Set([...spent, ...heeded])]);
  if (fresh.length && !mustWait) {
    isLeaving = true;
    location.assign((fresh.find((call) => call.pathname.includes("/bouts/")) ?? fresh[0]).pathname);
  } else if (fresh.length && isTyping) afterTyping = setTimeout(followCalls, 1000);
}
addEventListener("pageshow", () => { isLeaving = false; });

// Wake Lock exists only over HTTPS, and a browser takes it back whenever the page is hidden.
function keepScreenOn() {
  const boutIsOver = document.querySelector("#reins") && document.querySelector("[data-over]");
  if (document.querySelector("[data-stage]") && !boutIsOver && !document.hidden) {
    wakeLock ??= navigator.wakeLock?.request("screen").catch(() => { wakeLock = undefined; });
  } else {
    wakeLock?.then((lock) => lock?.release());
    wakeLock = undefined;
  }
}
document.addEventListener("visibilitychange", keepScreenOn);
// Safari grants it only after a tap.
document.addEventListener("click", keepScreenOn);

function react() {
  announceTurn();
  showCalls();
  announceCalls();
  followCalls();
  keepScreenOn();
}

// After the page's other scripts, which say whether a scene is playing and which news has been read.
addEventListener("DOMContentLoaded", () => {
  whenPageChanges(react);
  new MutationObserver(react).observe(body, { attributeFilter: ["class"] });
  tray.addEventListener("click", () => setTimeout(showCalls));
});
