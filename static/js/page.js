// What every page needs: notices, the dialog, clocks, the tab's title, and going where a player is called.

function notice(text, lasting = false, link = null) {
  const line = Object.assign(document.createElement("p"), { className: "notice", textContent: text });
  if (link) line.append(" ", Object.assign(document.createElement("a"), { textContent: link[0], href: link[1] }));
  line.onclick = () => line.remove();
  document.getElementById("notices").replaceChildren(line);
  if (!lasting) setTimeout(() => line.remove(), 7000);
}

function whenPageChanges(react) {
  // An observer runs before the next paint, so a result is never seen ahead of its scene.
  const observer = new MutationObserver(react);
  for (const region of document.querySelectorAll(".region")) {
    observer.observe(region, { childList: true, subtree: true, attributeFilter: ["data-over", "data-title", "data-go", "data-ride"] });
  }
  document.addEventListener("ride:told", react);
  react();
}

const isPlaying = () => document.body.classList.contains("playing");
const dialog = document.getElementById("dialog");

document.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
  const { status, headers } = ctx.response;
  if (status >= 400) {
    const ours = headers.get("content-type")?.startsWith("text/plain");
    const link = JSON.parse(headers.get("Refusal-Link"));
    notice(ours ? ctx.text : "The site did not answer. Try again in a moment.", Boolean(link), link);
    ctx.swap = "none";
    ctx.text = "";
  } else if (ctx.request.method === "POST") {
    document.getElementById("notices").replaceChildren();
    if (status === 204) dialog.close();
    if (ctx.sourceElement.matches("[data-reset]")) {
      ctx.sourceElement.reset();
      ctx.sourceElement.closest("details[data-closes]")?.removeAttribute("open");
    }
    if (ctx.sourceElement.dataset.done) notice(ctx.sourceElement.dataset.done);
  }
});
document.addEventListener("htmx:error", () => notice("That did not reach the site. Check the Wi-Fi, and try again."));
new MutationObserver(() => dialog.open || dialog.showModal()).observe(dialog, { childList: true });

// A live button can become the next action between the two halves of a double tap.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest(".region button")) {
    event.preventDefault();
    event.stopPropagation();
  }
}, { capture: true });

document.addEventListener("click", ({ target }) => {
  if (target === dialog || target.closest("[data-close]")) dialog.close();
  if (target.closest("[data-print]")) print();
  if (!target.closest(".menu")) document.querySelector(".menu")?.removeAttribute("open");
  const field = target.closest(".copy")?.querySelector("input");
  if (field && target.closest("button")) {
    field.select();
    // The clipboard API exists only over HTTPS, and a laptop on the Wi-Fi has none.
    notice(document.execCommand("copy") ? "Copied." : "Selected: copy it by hand.");
  }
});

function showWaits() {
  for (const clock of document.querySelectorAll("time[data-waited]")) {
    const minutes = Math.floor((Date.now() - Date.parse(clock.dateTime)) / 60000);
    const words = minutes < 1 ? "under a minute" : minutes < 120 ? `${minutes} min`
      : minutes < 2880 ? `${Math.floor(minutes / 60)} hours` : `${Math.floor(minutes / 1440)} days`;
    if (clock.textContent !== words) clock.textContent = words;
  }
}
setInterval(showWaits, 15000);

const plainTitle = document.title;
let lastTurn;

function announceTurn() {
  const turn = isPlaying() ? null : document.querySelector("#reins [data-title]") ?? document.querySelector("[data-title]");
  document.title = turn ? `${turn.dataset.title} · ${plainTitle}` : plainTitle;
  if (turn && turn.id !== lastTurn && navigator.userActivation?.hasBeenActive) navigator.vibrate?.([80, 60, 80]);
  lastTurn = turn?.id;
}

let hasTyped = false;
document.addEventListener("input", ({ target }) => { hasTyped ||= target.matches("main > form input[type=text]"); });

// Each call moves the phone once, so that a player can still wander off to look at something.
function followCalls() {
  const calls = [...document.querySelectorAll("[data-go]")];
  const followed = JSON.parse(sessionStorage.followed ?? "[]");
  const paths = calls.map((call) => call.pathname);
  for (const call of calls) call.closest(".call")?.toggleAttribute("hidden", call.pathname === location.pathname);
  if (isPlaying() || hasTyped) return;
  const fresh = paths.find((path) => !followed.includes(path));
  // A bout that is reopened calls again. A tourney calls once.
  const tourneys = [...followed, location.pathname].filter((path) => path.includes("/tourneys/"));
  sessionStorage.followed = JSON.stringify([...new Set([...paths, ...tourneys])]);
  if (fresh && fresh !== location.pathname) location.assign(fresh);
}

addEventListener("DOMContentLoaded", () => {
  whenPageChanges(() => { showWaits(); announceTurn(); followCalls(); });
  const round = document.querySelector(".scroller .is-in-play");
  round?.closest(".scroller").scrollTo({ left: round.offsetLeft - 48 });
});
