import { isIphone } from "./iphone.js";
import { catalogue, locale, phrase } from "./phrases.js";
import { preference } from "./preference.js";
import { redraw } from "./state.js";

export const canSpeak = "speechSynthesis" in window;
export const speech = preference("speech", false);

// After each load, browsers drop speech until the page is touched. An iPhone must also speak during that touch.
let touched = false;
export const speechAwaitsTouch = () => speech.on && !touched;

addEventListener("click", firstTouch, { capture: true, once: true });

function firstTouch() {
  touched = true;
  if (isIphone) speechSynthesis.speak(new SpeechSynthesisUtterance(""));
  // Not at once, or the page would shift under this very touch.
  setTimeout(redraw);
}

export function toggleSpeech() {
  speech.set(!speech.on);
  speechSynthesis.cancel();
  say(phrase("I will read the calls aloud."));
}

/** The newest call matters most, so it cuts short the one before. */
export function say(text) {
  if (!speech.on || !text) return;
  const words = new SpeechSynthesisUtterance(text);
  words.lang = locale;
  // A voice on the phone needs no internet, and sends nobody's name away.
  const local = speechSynthesis
    .getVoices()
    .filter((voice) => voice.localService && voice.lang.startsWith(catalogue.language));
  words.voice =
    local.find((voice) => voice.default) ?? local.find(({ lang }) => lang === locale) ?? local[0] ?? null;
  speechSynthesis.cancel();
  speechSynthesis.speak(words);
}
