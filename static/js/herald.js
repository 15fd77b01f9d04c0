// The herald reads the table screen aloud. He reads only what can already be seen, so he is never ahead of a scene.

const LINES = `[data-herald], .verdict, .feat-cry b, .upshot > :is(b, p), .screen-remark, .match-point.later,
  .meetings, .taunt, .moment :is(h1, p)`;
const LOOK_EVERY_MS = 250;
const said = new Set();
let looking, picture, silentUntil = 0;

// A voice that is not local sends the words to a server. Voices load late, so the list is read each time.
export function localVoice() {
  const voices = window.speechSynthesis?.getVoices().filter((each) => each.localService && /^en\b|^en_/.test(each.lang));
  return voices?.find((each) => each.lang.endsWith("GB")) ?? voices?.[0];
}

function canBeSeen(line) {
  for (let each = line; each; each = each.parentElement) if (getComputedStyle(each).opacity < 1) return false;
  return line.offsetHeight > 0 && getComputedStyle(line).visibility === "visible";
}

// A fall is all that the room wants to hear, and a result leaves time for one lance only.
function lancesWorthTelling() {
  const lances = [...document.querySelectorAll(".blow-cry")], falls = lances.filter((each) => each.matches(".is-unhorsing"));
  return (falls.length ? falls : lances).slice(0, document.querySelector(".verdict") ? 1 : 2);
}

function read() {
  const shown = document.querySelector(".ride[data-ride], .introduction, .moment");
  const now = shown?.dataset.ride ?? shown?.id;
  const isNew = now !== picture;
  picture = now;
  if (isNew) said.clear();
  // He drops what he was saying, and so never falls behind. A result is finished under the fanfare that follows it.
  if (isNew && now && !shown.matches(".moment")) window.speechSynthesis?.cancel();
  // An undo puts an older ride back on stage, and that is no news.
  const isOld = isNew && shown?.matches(".ride") && !isPlaying();
  const voice = localVoice();
  if (!isOld && (!voice || performance.now() < silentUntil)) return;
  for (const line of [...lancesWorthTelling(), ...document.querySelectorAll(LINES)].filter(canBeSeen)) {
    const words = (line.dataset.herald ?? line.innerText).trim();
    if (!isOld && !said.has(words)) {
      speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { voice, lang: voice.lang }));
    }
    said.add(words);
  }
}

export function waitFor(seconds) {
  silentUntil = performance.now() + seconds * 1000;
}

export function setSpeaking(on) {
  clearInterval(looking);
  if (!on) return window.speechSynthesis?.cancel();
  looking = setInterval(read, LOOK_EVERY_MS);
  // iOS lets a page speak only if its first words follow a tap.
  const voice = localVoice();
  if (voice) speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance("Hear ye!"), { voice, lang: voice.lang }));
}

// Asking is what starts some browsers loading their voices.
localVoice();
