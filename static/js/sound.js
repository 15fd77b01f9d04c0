// The table screen's sounds, made from noise and oscillators so that there are no files to fetch. Off until asked for.

import { localVoice, setSpeaking, waitFor } from "./herald.js";

// Seconds before the impact.
const GALLOP = 2.4;
const DICE_LEAD = 1.2;
// Seconds into an unmasking.
const UNMASKED_AT = 2.7;
const CALL = [[392, 0, 0.2], [392, 0.18, 0.2], [523, 0.36, 0.3], [659, 0.62, 0.3], [784, 0.9, 1.6]];
const FLOURISH = [
  [523, 0, 0.2], [523, 0.16, 0.2], [523, 0.32, 0.2], [659, 0.48, 0.5], [523, 0.96, 0.2], [659, 1.12, 0.2], [784, 1.28, 0.6],
  [698, 1.92, 0.2], [784, 2.08, 0.2], [880, 2.24, 0.3], [1047, 2.56, 1.8],
];
// The crowd's answers: a vowel, a volume and a length.
const AH = [800, 1250], OH = [450, 800], OO = [300, 620];
const ROAR = [AH, 1.5, 3.5], CHEER = [AH, 0.8, 1.8], GROAN = [OO, 0.7, 1.2], GASP = [OH, 1, 0.5], OVATION = [AH, 1.6, 7];
const toggle = document.getElementById("sound");
let audio, noise, speakers, voice, announced, impactAt, setting = "off";

function envelope(at, length, volume) {
  const gain = new GainNode(audio, { gain: 0 });
  gain.gain.setValueAtTime(0, at);
  gain.gain.linearRampToValueAtTime(volume, at + 0.008);
  gain.gain.exponentialRampToValueAtTime(0.001, at + length);
  gain.connect(voice);
  return gain;
}

function knock(at, length, frequency, volume) {
  const hiss = new AudioBufferSourceNode(audio, { buffer: noise, loop: true });
  hiss.connect(new BiquadFilterNode(audio, { type: "bandpass", frequency })).connect(envelope(at, length, volume));
  hiss.start(at, Math.random());
  hiss.stop(at + length);
}

// Each note is a pitch, a start and a length. Returns how long the tune lasts.
function fanfare(at, tune = CALL) {
  for (const [pitch, start, length] of tune) {
    for (const frequency of tune === CALL ? [pitch] : [pitch, pitch * 0.75, pitch / 2]) {
      const trumpet = new OscillatorNode(audio, { type: "sawtooth", frequency });
      trumpet.connect(new BiquadFilterNode(audio, { frequency: 2400 })).connect(envelope(at + start, length * 2, 0.25));
      trumpet.start(at + start);
      trumpet.stop(at + start + length * 2);
    }
  }
  return tune.at(-1)[1] + 0.8;
}

function drumRoll(from, to) {
  for (let at = from; at < to; at += 0.07) knock(at, 0.15, 140, 1 + (3 * (at - from)) / (to - from));
}

// Noise through the two resonances of a vowel, which waver as many throats do.
function crowd(at, [vowel, volume, length], rise = 0.25) {
  const throats = new AudioBufferSourceNode(audio, { buffer: noise, loop: true });
  const gain = new GainNode(audio, { gain: 0 });
  gain.gain.setValueAtTime(0, at);
  gain.gain.linearRampToValueAtTime(volume, at + rise);
  gain.gain.linearRampToValueAtTime(0, at + rise + length);
  gain.connect(voice);
  for (const frequency of vowel) {
    const mouth = new BiquadFilterNode(audio, { type: "bandpass", frequency, Q: 3 });
    for (let time = 0; time < rise + length; time += 0.13) {
      mouth.frequency.linearRampToValueAtTime(frequency * (0.9 + Math.random() * 0.2), at + time);
    }
    throats.connect(mouth).connect(gain);
  }
  throats.start(at);
  throats.stop(at + rise + length);
}

function knell(at) {
  for (const stroke of [0, 2, 4]) {
    for (const frequency of [147, 294, 349, 587]) {
      const bell = new OscillatorNode(audio, { frequency });
      bell.connect(envelope(at + stroke, 3, 0.25));
      bell.start(at + stroke);
      bell.stop(at + stroke + 3);
    }
  }
}

function newVoice() {
  voice?.disconnect();
  voice = new GainNode(audio);
  voice.connect(speakers);
  return audio.currentTime;
}

const isOn = () => setting !== "off";
const isFinal = () => Boolean(document.querySelector(".is-final"));

// iOS stops the audio when the screen locks, and may start it again only at a tap.
function resumeAudio() {
  if (isOn() && !document.hidden && audio.state !== "running") audio.resume().catch(() => {});
}
for (const moment of ["visibilitychange", "click", "ride:playing"]) document.addEventListener(moment, resumeAudio);

document.addEventListener("ride:playing", () => {
  const ride = document.querySelector(".ride[data-bout]")?.dataset;
  if (!isOn() || !ride) return;
  const start = newVoice();
  impactAt = start + ride.impact / 1000;
  for (let stride = impactAt - GALLOP; stride < impactAt - 0.2; stride += 0.3) {
    const volume = 3.2 - (impactAt - stride) * 1.1;
    for (const hoof of [0, 0.07, 0.14]) knock(stride + hoof, 0.08, 220 + hoof * 900, volume);
  }
  // Until the impact, the crowd knows only what is at stake.
  const isTense = isFinal() || Boolean(document.querySelector(".match-point.is-ridden"));
  crowd(start, [OH, isTense ? 0.9 : 0.5, 0.3], impactAt - start);
  if (isTense) drumRoll(start, impactAt - GALLOP);
  const happened = (...kinds) => kinds.some((kind) => ride.sounds?.split(" ").includes(kind));
  if (happened("dice")) for (const bounce of [0.25, 0.1, 0]) knock(impactAt - DICE_LEAD - bounce, 0.04, 3000, 1.5);
  if (happened("lance_broke")) knock(impactAt, 0.35, 2200, 2.5);
  if (happened("glanced", "helm_struck", "lance_held")) knock(impactAt, 0.25, 4200, 1.2);
  if (happened("unhorsed")) {
    knock(impactAt, 0.25, 900, 3);
    knock(impactAt + 0.6, 0.5, 120, 6);
  }
  crowd(impactAt + 0.15, happened("unhorsed") ? ROAR : happened("lance_broke", "lance_held", "helm_struck") ? CHEER : GROAN);
  if (happened("killed")) crowd(impactAt + 2.4, GASP);
  else if (happened("verdict")) fanfare(impactAt + 2.4, isFinal() ? FLOURISH : CALL);
});

// A scene that is skipped takes its sounds with it.
document.addEventListener("ride:told", () => audio?.currentTime < impactAt && newVoice());

whenPageChanges(() => {
  const shown = document.querySelector(".introduction, .moment");
  if (shown && shown.id !== announced && isOn()) {
    const start = newVoice();
    if (shown.matches(".is-death")) knell(start);
    else if (shown.matches(".is-exposure")) crowd(start, [OO, 1.5, 3]);
    else if (shown.matches(".is-unmasking")) {
      fanfare(start + UNMASKED_AT);
      crowd(start + UNMASKED_AT, GASP);
    } else {
      const isGreat = isFinal() || shown.matches(".is-champion");
      waitFor(fanfare(start, isGreat ? FLOURISH : CALL));
      crowd(start, isGreat ? OVATION : CHEER, 1);
    }
  }
  announced = shown?.id ?? announced;
});

function startAudio() {
  audio = new AudioContext();
  noise = new AudioBuffer({ length: audio.sampleRate * 3, sampleRate: audio.sampleRate });
  noise.copyToChannel(noise.getChannelData(0).map(() => Math.random() * 2 - 1), 0);
  // A roar under a fanfare would clip.
  speakers = new DynamicsCompressorNode(audio);
  speakers.connect(audio.destination);
}

// One button goes from silence to everything, and then to all but the voice where there is one.
toggle.onclick = () => {
  if (!audio) startAudio();
  setting = setting === "off" ? "on" : setting === "on" && localVoice() ? "voiceless" : "off";
  toggle.setAttribute("aria-pressed", isOn());
  toggle.textContent = { off: "Sound is off", on: "Sound is on", voiceless: "Sound, no voice" }[setting];
  setSpeaking(setting === "on");
  if (setting === "on") fanfare(newVoice());
  if (setting === "off") voice.disconnect();
};
