// The table screen's sounds, made from noise and oscillators so that there are no files to fetch. Off until asked for.

// Seconds before the impact.
const GALLOP = 2.4;
const DICE_LEAD = 1.2;
// Seconds into an unmasking.
const UNMASKED_AT = 2.7;
const toggle = document.getElementById("sound");
let audio, voice, announced, impactAt;

function envelope(at, length, volume) {
  const gain = new GainNode(audio, { gain: 0 });
  gain.gain.setValueAtTime(0, at);
  gain.gain.linearRampToValueAtTime(volume, at + 0.008);
  gain.gain.exponentialRampToValueAtTime(0.001, at + length);
  gain.connect(voice);
  return gain;
}

function knock(at, length, frequency, volume) {
  const buffer = new AudioBuffer({ length: Math.ceil(audio.sampleRate * length), sampleRate: audio.sampleRate });
  buffer.copyToChannel(buffer.getChannelData(0).map(() => Math.random() * 2 - 1), 0);
  const noise = new AudioBufferSourceNode(audio, { buffer });
  noise.connect(new BiquadFilterNode(audio, { type: "bandpass", frequency })).connect(envelope(at, length, volume));
  noise.start(at);
}

function fanfare(at) {
  for (const [frequency, start, length] of [[392, 0, 0.2], [392, 0.18, 0.2], [523, 0.36, 0.3], [659, 0.62, 0.3], [784, 0.9, 1.6]]) {
    const trumpet = new OscillatorNode(audio, { type: "sawtooth", frequency });
    trumpet.connect(new BiquadFilterNode(audio, { frequency: 2400 })).connect(envelope(at + start, length * 2, 0.3));
    trumpet.start(at + start);
    trumpet.stop(at + start + length * 2);
  }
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
  voice.connect(audio.destination);
  return audio.currentTime;
}

const isOn = () => toggle.getAttribute("aria-pressed") === "true";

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
  const happened = (...kinds) => kinds.some((kind) => ride.sounds?.split(" ").includes(kind));
  if (happened("dice")) for (const bounce of [0.25, 0.1, 0]) knock(impactAt - DICE_LEAD - bounce, 0.04, 3000, 1.5);
  if (happened("lance_broke")) knock(impactAt, 0.35, 2200, 2.5);
  if (happened("glanced", "helm_struck", "lance_held")) knock(impactAt, 0.25, 4200, 1.2);
  if (happened("unhorsed")) {
    knock(impactAt, 0.25, 900, 3);
    knock(impactAt + 0.6, 0.5, 120, 6);
  }
  if (happened("verdict") && !happened("killed")) fanfare(impactAt + 2.4);
});

// A scene that is skipped takes its sounds with it.
document.addEventListener("ride:told", () => audio?.currentTime < impactAt && newVoice());

whenPageChanges(() => {
  const shown = document.querySelector(".introduction, .moment");
  if (shown && shown.id !== announced && isOn()) {
    const start = newVoice();
    if (shown.matches(".is-death")) knell(start);
    else fanfare(start + (shown.matches(".is-unmasking") ? UNMASKED_AT : 0));
  }
  announced = shown?.id ?? announced;
});

toggle.onclick = () => {
  audio ??= new AudioContext();
  toggle.setAttribute("aria-pressed", !isOn());
  toggle.textContent = isOn() ? "Sound is on" : "Sound is off";
  if (isOn()) fanfare(newVoice());
  else voice.disconnect();
};
