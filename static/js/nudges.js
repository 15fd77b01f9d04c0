// Getting a player's attention: the tab's title, a buzz, the tray of nudges, going where they are wanted, and staying lit.

const READING_MS = 8000;
const { body } = document;
const tray = document.getElementById("nudge-tray");
const bar = tray.querySelector(".nudge-bar");
const plainTitle = document.title;
let isLeaving, lastTurn, readingSince, afterReading, afterTyping, wakeLock;

const isHere = (nudge) => nudge.pathname === location.pathname;
const keyOf = (nudge) => nudge.pathname + (nudge.dataset.once ? `#${nudge.dataset.once}` : "");
const followedNudges = () => JSON.parse(sessionStorage.followed ?? "[]");
// Nobody is nudged to watch while they have a bout of their own, or another nudge to the same one.
const isOutranked = (nudge) => nudge.dataset.go === "unless-riding" && [...tray.querySelectorAll("[data-go]")].some(
  (other) => "ownBout" in other.dataset || (other !== nudge && other.pathname === nudge.pathname),
);

function announceTurn() {
  const turn = isPlaying() ? null : document.querySelector("#rider_controls [data-title]") ?? document.querySelector("[data-title]");
  document.title = turn ? `${turn.dataset.title} · ${plainTitle}` : plainTitle;
  const isNew = turn && turn.id !== lastTurn;
  lastTurn = turn?.id;
  if (!isNew) return;
  // The edge of the screen always glows: an iPhone cannot vibrate, and Firefox for Android only pretends to.
  document.getElementById("cue").animate({ opacity: [0, 1, 0] }, { duration: 700, iterations: 2 });
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([80, 60, 80]);
}

// On a bout's page the nudges fold into a bar in the banner, where they neither cover nor move the pick.
function showNudges() {
  for (const link of tray.querySelectorAll("[data-go]")) {
    const isSpent = "thenHidden" in link.dataset && followedNudges().includes(keyOf(link));
    link.closest(".nudge").hidden = isHere(link) || isOutranked(link) || isSpent;
  }
  if (!bar) return;
  const nudges = tray.querySelectorAll(".nudge:not([hidden])");
  const { label, title } = nudges[0]?.dataset ?? {};
  bar.hidden = !nudges.length || isPlaying();
  bar.textContent = (label ?? title ?? "A message") + (nudges.length > 1 ? ` +${nudges.length - 1}` : "");
  if (bar.hidden) bar.setAttribute("aria-expanded", "false");
}

// The bar has room only for a label, so a nudge that must not be missed is also read out in full, once.
function announceNudges() {
  if (!bar || isPlaying()) return;
  for (const nudge of tray.querySelectorAll("[data-announced]:not([hidden])")) {
    const key = `announced:${nudge.dataset.announced || nudge.dataset.news}`;
    if (key in localStorage) continue;
    localStorage[key] = "yes";
    notice(nudge.querySelector("p").textContent);
  }
}

document.addEventListener("click", ({ target }) => {
  if (target.closest(".nudge")) return;
  bar?.setAttribute("aria-expanded", target === bar && bar.getAttribute("aria-expanded") === "false");
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && bar?.setAttribute("aria-expanded", "false"));
new ResizeObserver(() => {
  document.documentElement.style.scrollPaddingTop = `${tray.offsetHeight}px`;
}).observe(tray);

// A finished ride waits for its owner's tap, but keeps a nudge waiting only for as long as it takes to read.
function isBeingRead() {
  clearTimeout(afterReading);
  if (isPlaying() || !body.classList.contains("holding")) {
    readingSince = undefined;
    return isPlaying();
  }
  readingSince ??= Date.now();
  const left = readingSince + READING_MS - Date.now();
  if (left > 0) afterReading = setTimeout(followNudges, left);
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

// Each nudge moves the phone once, so that a player can still wander off to look at something.
function followNudges() {
  clearTimeout(afterTyping);
  // A nudge that comes while the next page loads is for that page to follow.
  if (isLeaving) return;
  const nudges = [...document.querySelectorAll("[data-go]")].filter((nudge) => nudge.dataset.go !== "never" && !isOutranked(nudge));
  const followed = followedNudges();
  const isRiding = "realBout" in body.dataset && (nudges.some(isHere) || document.querySelector("#rider_controls > *"));
  const isBusy = document.querySelector("[data-stage]:not([data-yard])") && !document.querySelector("[data-over]");
  const isSkipped = (nudge) => isHere(nudge) || (nudge.dataset.go === "unless-busy" && isBusy);
  const fresh = nudges.filter((nudge) => !followed.includes(keyOf(nudge)) && !isSkipped(nudge));
  const isTyping = isBeingTypedIn(fresh.some((nudge) => "ownBout" in nudge.dataset));
  const mustWait = isBeingRead() || isRiding || isTyping;
  const heeded = nudges.filter((nudge) => !(mustWait && fresh.includes(nudge))).map(keyOf);
  // A rider's bout that is reopened nudges again. A tourney nudges once, and so does a nudge that says so.
  const spent = [...followed, location.pathname].filter((key) => key.includes("/tourneys/") || key.includes("#"));
  sessionStorage.followed = JSON.stringify([...new Set([...spent, ...heeded])]);
  if (fresh.length && !mustWait) {
    isLeaving = true;
    location.assign((fresh.find((nudge) => nudge.pathname.includes("/bouts/")) ?? fresh[0]).pathname);
  } else if (fresh.length && isTyping) afterTyping = setTimeout(followNudges, 1000);
}
addEventListener("pageshow", () => { isLeaving = false; });

// Wake Lock exists only over HTTPS, and a browser takes it back whenever the page is hidden.
function keepScreenOn() {
  const boutIsOver = document.querySelector("#rider_controls") && document.querySelector("[data-over]");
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
  showNudges();
  announceNudges();
  followNudges();
  keepScreenOn();
}

// After the page's other scripts, which say whether a scene is playing and which news has been read.
addEventListener("DOMContentLoaded", () => {
  whenPageChanges(react);
  new MutationObserver(react).observe(body, { attributeFilter: ["class"] });
  tray.addEventListener("click", () => setTimeout(showNudges));
});
