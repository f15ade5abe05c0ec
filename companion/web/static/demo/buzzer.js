// Sounds what the buzzer's mock pin did, a moment late so that each tune keeps its rhythm.

const DELAY_SECONDS = 0.15;
const VOLUME = 0.035;
// If the note that ends a sound never arrives, the sound must still stop.
const LONGEST_NOTE_SECONDS = 2;

let audio = null;
let heard = null;
let offset = 0;

export const isAudible = () => audio !== null;

/** Browsers allow this only from a click. */
export function toggleSound() {
  if (audio) {
    audio.context.close();
    audio = null;
    return;
  }
  const context = new AudioContext();
  const tone = new OscillatorNode(context, { type: "square" });
  const level = new GainNode(context, { gain: 0 });
  tone.connect(level).connect(context.destination);
  tone.start();
  audio = { context, tone, level };
}

/** `notes` are the pin's latest changes. Returns whether any new one was a sound. */
export function hear(notes) {
  const fresh = heard === null ? [] : notes.filter((note) => note.number > heard);
  heard = notes.at(-1)?.number ?? 0;
  if (audio) fresh.forEach(play);
  return fresh.some((note) => note.hertz);
}

function play({ t, hertz }) {
  const { context, tone, level } = audio;
  const ahead = t + offset - context.currentTime;
  if (ahead < 0 || ahead > 4 * DELAY_SECONDS) offset = context.currentTime + DELAY_SECONDS - t;
  const at = t + offset;
  if (hertz) tone.frequency.setValueAtTime(hertz, at);
  level.gain.cancelScheduledValues(at);
  level.gain.setTargetAtTime(hertz ? VOLUME : 0, at, 0.003);
  level.gain.setTargetAtTime(0, at + LONGEST_NOTE_SECONDS, 0.003);
}
