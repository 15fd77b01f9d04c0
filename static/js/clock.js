// Counts each deadline down, by the server's time.

const URGENT_SECONDS = 10;
const LAST_SECONDS = 2;
let aheadBy, ticking;

// A phone's clock can be minutes out, and the shortest deadline is 30 seconds. The header drops the fraction of a second.
async function askTheTime() {
  aheadBy = 0;
  const answer = await fetch(import.meta.url, { method: "HEAD", cache: "no-store" }).catch(() => null);
  const difference = Date.parse(answer?.headers.get("Date")) + 1000 - Date.now();
  if (Math.abs(difference) > 1500) aheadBy = difference;
}

function inWords(seconds) {
  if (seconds < 3600) return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  const hours = Math.round(seconds / 3600);
  if (seconds < 7200) return `${Math.floor(seconds / 60)} min`;
  return hours < 48 ? `${hours} hours` : `${Math.round(hours / 24)} days`;
}

// A pick that lacks only its last tap is better than the site's.
function commitWhatIsChosen(form) {
  if (!form || form.wasSentInTime || !form.checkValidity()) return;
  form.wasSentInTime = true;
  form.querySelector("[type=submit].is-main").click();
}

function tick() {
  clearTimeout(ticking);
  const clocks = document.querySelectorAll("time[data-deadline]");
  if (!clocks.length) return;
  if (aheadBy === undefined) askTheTime();
  for (const clock of clocks) {
    const seconds = Math.max(0, Math.ceil((Date.parse(clock.dateTime) - Date.now() - aheadBy) / 1000));
    // In an attribute, since new text would count as a change to the page. The style sheet shows it.
    if (clock.dataset.left !== inWords(seconds)) clock.dataset.left = inWords(seconds);
    clock.classList.toggle("is-urgent", seconds <= URGENT_SECONDS);
    if (seconds <= LAST_SECONDS) commitWhatIsChosen(clock.closest("form.pick[data-title]"));
  }
  ticking = setTimeout(tick, 200);
}

whenPageChanges(tick);
