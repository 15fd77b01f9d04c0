// Plays a ride's scene once on this device, and lets it be skipped or played again.
// The state lives on <body>, where no live update can disturb it.

const SCENE_MS = 5500;
const LINGER_MS = 6000;
const { classList } = document.body;
const atRest = matchMedia("(prefers-reduced-motion: reduce)");
const page = document.querySelector("[data-stage]").dataset;
let onStage, ending, movingOn, watchedLive = false;

const tilt = () => document.querySelector(".tilt");
const seenKey = () => `seen:${tilt().dataset.bout}`;

function play() {
  clearTimeout(ending);
  classList.remove("playing");
  if (atRest.matches) return finish();
  document.body.offsetWidth; // A layout in between is what restarts the animations.
  classList.add("playing");
  ending = setTimeout(finish, SCENE_MS);
  document.dispatchEvent(new Event("ride:playing"));
}

function finish() {
  clearTimeout(ending);
  classList.remove("playing");
  if (tilt()?.dataset.ride) {
    localStorage[seenKey()] = tilt().dataset.ride;
    const words = [...tilt().querySelectorAll(".lines .deed, .verdict")].map((line) => line.textContent.trim());
    document.getElementById("announcer").textContent = words.join(" ");
  }
  document.dispatchEvent(new Event("ride:told"));
}

function follow() {
  const now = tilt()?.dataset;
  if (now?.ride !== onStage) {
    const arrivedLive = classList.contains("staged");
    onStage = now?.ride;
    const unseen = onStage && localStorage[seenKey()] !== onStage;
    // An undo puts an older ride back on stage, and that is no news.
    const missed = "rider" in page && unseen && !(Number(localStorage[seenKey()]) > Number(onStage));
    if (onStage && ("replay" in now || ("telling" in now && (unseen || arrivedLive)) || missed)) {
      watchedLive = true;
      scrollTo(0, 0);
      play();
    } else if (isPlaying()) finish();
  }
  classList.add("staged");
  const over = now && "over" in now;
  watchedLive ||= !over;
  clearTimeout(movingOn);
  if (over && watchedLive && page.then && !isPlaying()) {
    movingOn = setTimeout(() => location.assign(page.then), "replay" in now ? LINGER_MS / 3 : LINGER_MS);
  }
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-skip]")) finish();
  if (target.closest("[data-again]")) {
    clearTimeout(movingOn);
    play();
  }
});
whenPageChanges(follow);
