import { draw, h } from "../lib/dom.js";
import { icon } from "./icons.js";

const SHORTEST_MS = 3000;
const MS_PER_LETTER = 60;
const place = document.getElementById("toast");
let timer = null;

export function toast(text, { error = false } = {}) {
  const clear = () => draw(place);
  // An open sheet covers everything that is not inside it.
  (document.querySelector("dialog[open]") ?? document.body).append(place);
  draw(
    place,
    h("p.toast", { class: { error }, onclick: clear }, icon(error ? "warning" : "tick"), h("span", text)),
  );
  clearTimeout(timer);
  timer = setTimeout(clear, SHORTEST_MS + MS_PER_LETTER * text.length);
}

document.getElementById("sheet").addEventListener("close", () => document.body.append(place));
