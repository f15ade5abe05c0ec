// Each game's rules in a few pictures. A step is a drawing, 100 units square, and its words.

import { html } from "../lib/html.js";
import { phrase } from "../lib/phrases.js";
import { button } from "../parts/controls.js";
import { openSheet } from "../parts/sheet.js";
import { battleSteps, clashSteps } from "./dittle-steps.js";
import { dittoSteps } from "./ditto-steps.js";
import { dottoSteps } from "./dotto-steps.js";

const STEPS = { dotto: dottoSteps, dittle: battleSteps, clash: clashSteps, ditto: dittoSteps };

export function howToPlayButton(gameName) {
  const steps = STEPS[gameName];
  const open = () => openSheet(phrase("How to play"), () => html`<ol class="how-to">${steps().map(step)}</ol>`);
  return steps && button(phrase("How to play"), open, { sign: "star" });
}

// The words say all that the picture shows.
const step = ([picture, text]) =>
  html`<li><svg viewBox="0 0 100 100" aria-hidden="true">${picture}</svg><p>${text}</p></li>`;
