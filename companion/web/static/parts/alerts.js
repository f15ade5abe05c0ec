// What everyone must know, whichever screen is showing.

import { html } from "../lib/html.js";
import { phrase } from "../lib/phrases.js";
import { speechAwaitsTouch } from "../lib/speech.js";
import { state } from "../lib/state.js";
import { note } from "./controls.js";
import { restartAlert } from "./restart.js";

export function alerts({ asking_phone: asking, warnings, restart, mode }) {
  const joining = phrase("A phone is asking to join. To let it in, tap the table's button twice, then hold it.");
  const notes = [
    asking && note(joining, { look: "news", sign: "phone" }),
    warnings.map(({ text }) => note(text)),
    // Neither is worth the room that a game needs.
    mode !== "playing" && [state.movedTo && moved(state.movedTo), !state.guest && restartAlert(restart)],
    // A button, because an iPhone sends no click for a touch on plain text.
    speechAwaitsTouch() &&
      html`<button>${note(phrase("Tap here to hear the calls again."), { sign: "speech" })}</button>`,
  ];
  return html`<div class="warnings stack" role="alert">${notes}</div>`;
}

function moved(address) {
  const text = phrase("The table has moved to {address}. Tap here to go there, then print a new card.", {
    address,
  });
  return html`<a href=${address}>${note(text, { look: "news", sign: "next" })}</a>`;
}
