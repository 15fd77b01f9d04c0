// The table screen's sounds, made from noise and oscillators so that there are no files to fetch. Off until asked for.

const IMPACT = 2.8;
const toggle = document.getElementById("sound");
let audio, voice, crowned;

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

function newVoice() {
  voice?.disconnect();
  voice = new GainNode(audio);
  voice.connect(audio.destination);
  return audio.currentTime;
}

const isOn = () => toggle.ariaPressed === "true";

document.addEventListener("ride:playing", () => {
  if (!isOn()) return;
  const start = newVoice();
  for (let stride = 1; stride < IMPACT - 0.2; stride += 0.3) {
    for (const hoof of [0, 0.07, 0.14]) knock(start + stride + hoof, 0.08, 220 + hoof * 900, stride * 1.2);
  }
  const happened = (kind) => document.querySelector(`.tilt .is-${kind}`);
  if (happened("lance_broke")) knock(start + IMPACT, 0.35, 2200, 2.5);
  if (happened("glanced") || happened("helm_struck") || happened("lance_held")) knock(start + IMPACT, 0.25, 4200, 1.2);
  if (happened("unhorsed")) {
    knock(start + IMPACT, 0.25, 900, 3);
    knock(start + IMPACT + 0.6, 0.5, 120, 6);
  }
  if (document.querySelector(".tilt .verdict") && !happened("killed")) fanfare(start + 5.2);
});

whenPageChanges(() => {
  const podium = Boolean(document.querySelector(".podium"));
  if (podium && !crowned && isOn()) fanfare(newVoice());
  crowned = podium;
});

toggle.onclick = () => {
  audio ??= new AudioContext();
  toggle.ariaPressed = String(!isOn());
  toggle.textContent = isOn() ? "Sound is on" : "Sound is off";
  if (isOn()) fanfare(newVoice());
  else voice.disconnect();
};
