import { choose } from "../lib/commands.js";
import { html } from "../lib/html.js";
import { button } from "./controls.js";

/** The table's choices by their labels. The one that `isMain` picks stands out. */
export function choiceButtons(choices, isMain = ({ command }) => command === "tap") {
  // Keyed, so that a button which changes under a finger is not pressed in its new meaning.
  const drawn = (choice) =>
    button(choice.label, () => choose(choice), { key: choice.label, look: isMain(choice) ? "primary" : "plain" });
  return choices.length > 0 && html`<div class="choices">${choices.map(drawn)}</div>`;
}

/** For many choices at once: the headline asks the question, and each button has only `short(choice)` on it. */
export function shortButtons(choices, short) {
  const drawn = (choice) =>
    button(short(choice), () => choose(choice), { key: choice.label, "aria-label": choice.label });
  return html`<div class="choices tight">${choices.map(drawn)}</div>`;
}
