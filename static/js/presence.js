// Tells the site that someone is looking, so that no notice is sent of what they can see. Loaded only with a channel.

const EVERY_MS = 60000;
const IDLE_MS = 15 * 60000; // A page left open on a desk must not hold back its owner's notices for ever.
const { reportTo, token, unattended } = document.querySelector("[data-report-to]").dataset;
let touchedAt = Date.now();

function report() {
  if (unattended === undefined && Date.now() - touchedAt > IDLE_MS) return;
  fetch(reportTo, { method: "POST", headers: { "X-CSRFToken": token }, keepalive: true }).catch(() => {});
}

for (const touch of ["pointerdown", "keydown", "wheel"]) {
  addEventListener(touch, () => { touchedAt = Date.now(); }, { passive: true });
}
// Also as the page is hidden, since all up to that moment has been seen.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) touchedAt = Date.now();
  report();
});
setInterval(() => document.hidden || report(), EVERY_MS);
if (!document.hidden) report();
