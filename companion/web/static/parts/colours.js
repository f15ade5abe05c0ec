// A set's colours, each with a field for its name.

import { send } from "../lib/api.js";
import { h } from "../lib/dom.js";

const MAX_NAME_LENGTH = 20;

export function colourFields({ name: game, colours }) {
  const field = ({ name, css }) =>
    h(
      "div.colour-field",
      h("span.blob", { style: { background: css } }),
      h("input", {
        value: name,
        "aria-label": `Name of ${name}`,
        maxlength: MAX_NAME_LENGTH,
        autocomplete: "off",
        autocapitalize: "none",
        enterkeyhint: "done",
        onchange: async ({ target }) => {
          if (!(await send("rename_colours", { game, names: { [name]: target.value } }))) target.value = name;
        },
      }),
    );
  return [h("p.soft", "Tap a name to change it."), h("div.colour-fields", colours.map(field))];
}
