// A set's colours, each with a field for its name.

import { send } from "../lib/commands.js";
import { html } from "../lib/html.js";
import { phrase } from "../lib/phrases.js";
import { Input } from "./controls.js";

const MAX_NAME_LENGTH = 20;

export function colourFields({ name: game, colours }) {
  const rename = async (input, name, label) => {
    if (!(await send("rename_colours", { game, names: { [name]: input.value } }))) input.value = label;
  };
  const field = ({ name, label, css }) =>
    html`<div class="colour-field">
      <span class="blob" style=${{ background: css }} />
      <${Input} value=${label} aria-label=${phrase("Name of {colour}", { colour: label })}
        maxlength=${MAX_NAME_LENGTH} autocomplete="off" autocapitalize="none" enterkeyhint="done"
        onchange=${({ target }) => rename(target, name, label)} />
    </div>`;
  return html`<p class="soft">${phrase("Tap a name to change it.")}</p>
    <div class="colour-fields">${colours.map(field)}</div>`;
}
