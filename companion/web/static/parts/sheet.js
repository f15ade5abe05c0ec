// The one panel that slides over the page.

import { html, render } from "../lib/html.js";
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
    html`<p>${explanation}</p>`,
    button(label, closing(action), { look: "primary" }),
    button("Cancel", closeSheet),
  ]);
}

onRedraw(() => {
  const content = state.snapshot && open?.content();
  if (!content) {
    open = null;
    render(null, panel);
    return dialog.close();
  }
  const heading = html`<h2 id="sheet-title" tabindex="-1" autofocus>${open.title}</h2>`;
  const close = iconButton("cross", "Close", closeSheet);
  render(html`<header class="bar">${heading}${close}</header><div class="stack">${content}</div>`, panel);
  if (!dialog.open) dialog.showModal();
});

dialog.addEventListener("cancel", closeSheet);
dialog.addEventListener("close", () => dialog.open || closeSheet());
dialog.addEventListener("click", (event) => event.target === dialog && closeSheet());
