// Getting a player's attention: the tab's title, a buzz, the tray of calls, going where they are called, and staying lit.

const READING_MS = 8000;
const { body } = document;
const tray = document.getElementById("call-tray");
const bar = tray.querySelector(".call-bar");
const plainTitle = document.title;
let lastTurn, readingSince, afterReading, wakeLock, hasTyped = false;

function announceTurn() {
  const turn = isPlaying() ? null : document.querySelector("#reins [data-title]") ?? document.querySelector("[data-title]");
  document.title = turn ? `${turn.dataset.title} · ${plainTitle}` : plainTitle;
  const isNew = turn && turn.id !== lastTurn;
  lastTurn = turn?.id;
  if (!isNew) return;
  // An iPhone cannot vibrate, so the edge of its screen glows.
  if (!navigator.vibrate) document.getElementById("cue").animate({ opacity: [0, 1, 0] }, { duration: 700, iterations: 2 });
  else if (navigator.userActivation?.hasBeenActive) navigator.vibrate([80, 60, 80]);
}

// On a bout's page the calls fold into a bar in the banner, where they neither cover nor move the pick.
function showCalls() {
  for (const link of tray.querySelectorAll("[data-go]")) {
    link.closest(".call").hidden = link.pathname === location.pathname;
  }
  if (!bar) return;
  const calls = tray.querySelectorAll(".call:not([hidden])");
  const { label, title } = calls[0]?.dataset ?? {};
  bar.hidden = !calls.length || isPlaying();
  bar.textContent = (label ?? title ?? "A message") + (calls.length > 1 ? ` +${calls.length - 1}` : "");
  if (bar.hidden) bar.setAttribute("aria-expanded", "false");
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

document.addEventListener("input", ({ target }) => { hasTyped ||= target.matches("main > form input[type=text]"); });

// Each call moves the phone once, so that a player can still wander off to look at something.
function followCalls() {
  const calls = [...document.querySelectorAll("[data-go]")];
  const followed = JSON.parse(sessionStorage.followed ?? "[]");
  const isHere = (call) => call.pathname === location.pathname;
  const isRiding = "realBout" in body.dataset && (calls.some(isHere) || document.querySelector("#reins > *"));
  const mustWait = isBeingRead() || isRiding || hasTyped || document.querySelector("dialog[open] [data-stay]");
  const isSkipped = (call) => isHere(call) || (call.dataset.go === "unless-busy" && document.querySelector("[data-stage]"));
  const fresh = calls.filter((call) => !followed.includes(call.pathname) && !isSkipped(call));
  const heeded = calls.filter((call) => !(mustWait && fresh.includes(call))).map((call) => call.pathname);
  // A bout that is reopened calls again. A tourney calls once.
  const tourneys = [...followed, location.pathname].filter((path) => path.includes("/tourneys/"));
  sessionStorage.followed = JSON.stringify([...new Set([...heeded, ...tourneys])]);
  if (fresh.length && !mustWait) location.assign(fresh[0].pathname);
}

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
  followCalls();
  keepScreenOn();
}

// After the page's other scripts, which say whether a scene is playing and which news has been read.
addEventListener("DOMContentLoaded", () => {
  whenPageChanges(react);
  new MutationObserver(react).observe(body, { attributeFilter: ["class"] });
  document.addEventListener("close", followCalls, { capture: true });
  tray.addEventListener("click", () => setTimeout(showCalls));
});
