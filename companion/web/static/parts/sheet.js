// The one panel that slides over the page.

import { draw, h } from "../lib/dom.js";
import { onRedraw, redraw, state } from "../lib/state.js";
import { button, iconButton } from "./controls.js";

const dialog = document.getElementById("sheet");
const panel = dialog.appendChild(document.createElement("div"));
let open = null;

/** `content` is asked again at each redraw. When it returns nothing, the sheet closes. */
export function openSheet(title, content) {
  open = { title, content };
  redraw();
}

export function closeSheet() {
  open = null;
  redraw();
}

/** For a button in a sheet: the sheet closes if `action` succeeds. */
export const closing = (action) => async () => {
  const sheet = open;
  if ((await action()) && open === sheet) closeSheet();
};

export function confirmFirst(title, explanation, label, action) {
  openSheet(title, () => [
    h("p", explanation),
    button(label, closing(action), { look: "primary" }),
    button("Cancel", closeSheet),
  ]);
}

onRedraw(() => {
  const content = state.snapshot && open?.content();
  if (!content) {
    open = null;
    draw(panel);
    return dialog.close();
  }
  const heading = h("h2", { id: "sheet-title", tabindex: -1, autofocus: true }, open.title);
  draw(panel, h("header.bar", heading, iconButton("cross", "Close", closeSheet)), h("div.stack", content));
  if (!dialog.open) dialog.showModal();
});

dialog.addEventListener("cancel", closeSheet);
dialog.addEventListener("close", () => dialog.open || closeSheet());
dialog.addEventListener("click", (event) => event.target === dialog && closeSheet());
