// What each phone chooses for itself.

import { languageNames, chooseLanguage, chosenLanguage, phrase } from "../lib/phrases.js";
import { canSpeak, speech, toggleSpeech } from "../lib/speech.js";
import { panel, picker, toggle } from "./controls.js";
import { flashing } from "./flash.js";

export function thisPhone() {
  const languages = [["", phrase("Same as the phone")], ...languageNames()];
  return panel(
    phrase("This phone"),
    picker(phrase("Language"), languages, chosenLanguage(), chooseLanguage),
    canSpeak && toggle(phrase("Read the calls aloud on this phone"), speech.on, toggleSpeech),
    toggle(phrase("Flash and vibrate with the buzzer"), flashing.on, (on) => flashing.set(on)),
  );
}
