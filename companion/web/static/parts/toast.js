import { classes, html, render } from "../lib/html.js";
import { icon } from "./icons.js";

const SHORTEST_MS = 3000;
const MS_PER_LETTER = 60;
const place = document.getElementById("toast");
let timer = null;

export function toast(text, { error = false } = {}) {
  const clear = () => render(null, place);
  // An open sheet covers everything that is not inside it.
  (document.querySelector("dialog[open]") ?? document.body).append(place);
  const content = html`${icon(error ? "warning" : "tick")}<span>${text}</span>`;
  render(html`<p class=${classes("toast", { error })} onclick=${clear}>${content}</p>`, place);
  clearTimeout(timer);
  timer = setTimeout(clear, SHORTEST_MS + MS_PER_LETTER * text.length);
}

document.getElementById("sheet").addEventListener("close", () => document.body.append(place));
