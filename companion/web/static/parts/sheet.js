// The one panel that slides over the page.

import { ignoreSecondTap, justTapped } from "../lib/double-tap.js";
import { html, render } from "../lib/html.js";
import { phrase } from "../lib/phrases.js";
import { onRedraw, redraw, state } from "../lib/state.js";
import { button, iconButton } from "./controls.js";

const dialog = document.getElementById("sheet");
const panel = dialog.appendChild(document.createElement("div"));
let open = null;

/**
 * `content` is asked again at each redraw. The sheet closes when that returns nothing, or once what it `answers`
 * has passed: some of the snapshot's `now`, as it was.
 */
export function openSheet(title, content, answers = {}) {
  open = { title, content, answers };
  ignoreSecondTap();
  redraw();
}

export function closeSheet() {
  open = null;
  redraw();
}

/** For a button in a sheet: the sheet closes if `action` succeeds. */
export const closing = (action) => async () => {
  const sheet = open;
  ignoreSecondTap();
  if ((await action()) && open === sheet) closeSheet();
};

/** It closes if another game takes the table meanwhile. */
export function confirmFirst(title, explanation, label, action) {
  const content = () => [
    html`<p>${explanation}</p>`,
    button(label, closing(action), { look: "primary" }),
    cancel(),
  ];
  openSheet(title, content, { game: state.snapshot.now.game });
}

/** The table's own question about a command, which it has not obeyed. */
export function ask(question, choices, choose, answers) {
  const option = (choice) =>
    button(
      choice.label,
      closing(() => choose(choice)),
    );
  const content = () => [html`<p class="said">${question}</p>`, choices.map(option), cancel()];
  openSheet(phrase("Are you sure?"), content, answers);
}

const cancel = () => button(phrase("Cancel"), closeSheet, { look: "quiet" });
const hasPassed = (answers) => Object.keys(answers).some((key) => answers[key] !== state.snapshot.now[key]);

onRedraw(() => {
  const content = state.snapshot && open && !hasPassed(open.answers) && open.content();
  if (!content) {
    open = null;
    render(null, panel);
    return dialog.close();
  }
  const heading = html`<h2 id="sheet-title" tabindex="-1" autofocus>${open.title}</h2>`;
  const close = iconButton("cross", phrase("Close"), closeSheet);
  render(html`<header class="bar">${heading}${close}</header><div class="stack">${content}</div>`, panel);
  if (!dialog.open) dialog.showModal();
});

dialog.addEventListener("cancel", closeSheet);
dialog.addEventListener("close", () => dialog.open || closeSheet());
dialog.addEventListener("click", (event) => event.target === dialog && !justTapped() && closeSheet());
