import { redraw } from "./state.js";

const KEY = "companion.speech";

export const canSpeak = "speechSynthesis" in window;
export let speaking = canSpeak && remembered(() => localStorage.getItem(KEY) === "on");

export function toggleSpeech() {
  speaking = !speaking;
  remembered(() => localStorage.setItem(KEY, speaking ? "on" : "off"));
  speechSynthesis.cancel();
  // iPhones speak later only if they first spoke during a touch.
  say("I will read the calls aloud.");
  redraw();
}

/** The newest call matters most, so it cuts short the one before. */
export function say(text) {
  if (!speaking || !text) return;
  const words = new SpeechSynthesisUtterance(text);
  words.lang = "en";
  // A voice on the phone needs no internet, and sends nobody's name away.
  const local = speechSynthesis.getVoices().filter((voice) => voice.localService && voice.lang.startsWith("en"));
  words.voice = local.find((voice) => voice.default) ?? local[0] ?? null;
  speechSynthesis.cancel();
  speechSynthesis.speak(words);
}

function remembered(use) {
  try {
    return use();
  } catch {
    // Private browsing may refuse storage, and the choice then lasts for this visit.
    return false;
  }
}
