// Plays a ride once on this device, and then holds its result until the owner taps on.
// The state lives in classes on <body>, where no live update can disturb it:
// `ridden` while a ride is on stage, `playing` during its scene, `holding` until the tap, `ended` with a verdict,
// and `rolling` while real dice are awaited.

const SCENE_MS = 7000;
const { classList } = document.body;
const page = document.querySelector("[data-stage]").dataset;
let onStage, ending;

const ride = () => document.querySelector(".ride");
const announce = (name) => document.dispatchEvent(new Event(name));

// Each bout's latest ride that this device has `seen`, or `left` with a tap.
const mark = (how) => { localStorage[`${how}:${ride().dataset.bout}`] = onStage; };
// An undo puts an older ride back on stage, and that is no news.
const hasBeen = (how) => Number(localStorage[`${how}:${ride().dataset.bout}`]) >= Number(onStage);

function play() {
  clearTimeout(ending);
  if (isPlaying()) {
    classList.remove("playing");
    document.body.offsetWidth; // A layout in between is what restarts the animations.
  }
  classList.add("playing");
  scrollTo(0, 0);
  // A highlight joins its ride part of the way through.
  const from = Number(ride().dataset.from ?? 0);
  if (from) for (const animation of ride().getAnimations({ subtree: true })) animation.currentTime = from;
  ending = setTimeout(finish, SCENE_MS - from);
  announce("ride:playing");
}

function finish() {
  clearTimeout(ending);
  classList.remove("playing");
  if (onStage) {
    if (!("replay" in ride().dataset)) mark("seen");
    const lines = [...ride().querySelectorAll("[data-spoken]")].map((line) => line.innerText.trim().replace(/\s*\n\s*/g, ", "));
    document.getElementById("announcer").textContent = lines.filter(Boolean).join("\n");
    offerTheWayOn();
  }
  announce("ride:told");
}

// The form that had the focus is gone, and a keyboard or a screen reader should not have to hunt for the next step.
function offerTheWayOn() {
  const lost = document.activeElement === document.body || !document.activeElement.offsetParent;
  const way = [...document.querySelectorAll("[data-onward], [data-leave]")].find((each) => each.offsetParent);
  if (lost) way?.focus({ preventScroll: true });
}

function leave() {
  mark("left");
  classList.remove("holding");
  document.activeElement.blur();
  scrollTo(0, 0);
  announce("ride:left");
}

function follow() {
  const now = ride()?.dataset;
  classList.toggle("ended", Boolean(now && ("replay" in now || ride().querySelector(".verdict"))));
  classList.toggle("rolling", Boolean(ride()?.matches(".is-rolling")));
  if (now?.ride !== onStage) {
    onStage = now?.ride;
    const isLive = Boolean(onStage) && "playing" in now && (classList.contains("staged") || !hasBeen("seen"));
    const isNews = isLive || (Boolean(onStage) && ("replay" in now || ("rider" in page && !hasBeen("seen"))));
    classList.toggle("ridden", Boolean(onStage));
    const isUnread = Boolean(onStage) && "rider" in page && !hasBeen("left");
    classList.toggle("holding", "holds" in page && (isNews || isUnread));
    if (isNews) play();
    else if (classList.contains("playing")) finish();
  }
  classList.add("staged");
}

function showSums() {
  const sums = document.getElementById("ride-sums").cloneNode(true);
  sums.querySelector("[data-heading]").id = "dialog-title";
  document.getElementById("dialog").replaceChildren(...sums.childNodes);
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-skip]")) finish();
  if (target.closest("[data-again]")) play();
  if (target.closest("[data-sums]")) showSums();
  if (target.closest("[data-onward]")) leave();
});
whenPageChanges(follow);
