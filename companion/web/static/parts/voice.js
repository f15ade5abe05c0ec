// The table's own speaker. A change takes effect at once, for everyone.

import { send } from "../lib/commands.js";
import { html } from "../lib/html.js";
import { languageNames, phrase } from "../lib/phrases.js";
import { redraw } from "../lib/state.js";
import { button, note, panel, picker, toggle } from "./controls.js";

/** Where the thumb is until the table agrees, since a redraw would otherwise put it back. */
let sliding = null;

const set = (key) => (value) => send("set", { values: { [key]: value } }).then(redraw);

export function voicePanel({ volume, muted, language, fault }) {
  const slide = ({ target }) => (sliding = target.valueAsNumber);
  const settle = async ({ target: { valueAsNumber: chosen } }) => {
    await set("voice.volume")(chosen);
    if (sliding === chosen) sliding = null;
    redraw();
  };
  const shown = sliding ?? volume;
  return panel(
    phrase("The table's voice"),
    fault && !muted && note(fault),
    html`<label class="setting">
      <span>${phrase("Volume")}</span>
      <input type="range" min="0" max="100" step="5" value=${shown} oninput=${slide} onchange=${settle} />
    </label>`,
    toggle(phrase("Mute the table's voice"), muted, set("voice.muted")),
    picker(phrase("The table's language"), languageNames(), language, set("table.language")),
    html`<div class="choices">
      ${button(phrase("Test the voice"), () => send("test_voice"))}
      ${button(phrase("Say it again"), () => send("repeat"))}
    </div>`,
  );
}
