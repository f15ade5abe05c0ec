// A set's colours, each with a field for its name.

import { send } from "../lib/api.js";
import { html } from "../lib/html.js";
import { Input } from "./controls.js";

const MAX_NAME_LENGTH = 20;

export function colourFields({ name: game, colours }) {
  const rename = (name) => async ({ target }) => {
    if (!(await send("rename_colours", { game, names: { [name]: target.value } }))) target.value = name;
  };
  const field = ({ name, css }) =>
    html`<div class="colour-field">
      <span class="blob" style=${{ background: css }} />
      <${Input} value=${name} aria-label="Name of ${name}" maxlength=${MAX_NAME_LENGTH} autocomplete="off"
        autocapitalize="none" enterkeyhint="done" onchange=${rename(name)} />
    </div>`;
  return html`<p class="soft">Tap a name to change it.</p><div class="colour-fields">${colours.map(field)}</div>`;
}
