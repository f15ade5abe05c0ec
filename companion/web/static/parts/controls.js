import { h } from "../lib/dom.js";
import { icon } from "./icons.js";

const LONG_BANNER = 26;
const WORDY_BANNER = 90;

export function button(label, onclick, { look = "plain", sign, ...attributes } = {}) {
  return h(
    `button.button.${look}`,
    { type: "button", onclick, ...attributes },
    sign && icon(sign),
    h("span", label),
  );
}

export function iconButton(sign, label, onclick, attributes = {}) {
  return h(
    "button.round",
    { type: "button", "aria-label": label, title: label, onclick, ...attributes },
    icon(sign),
  );
}

export function titleBar(title, backTo) {
  return h(
    "header.bar",
    backTo && h("a.round", { href: backTo, "aria-label": "Back" }, icon("back")),
    h("h1", title),
  );
}

export function panel(title, ...content) {
  return h("section.panel.stack", title && h("h2", title), content);
}

export function note(text, { look = "warning", sign = "warning" } = {}) {
  return h(`p.note.${look}`, icon(sign), h("span", text));
}

/** A row with a small picture, a title over its detail, and something at the end. */
export function row(selector, attributes, { lead, title, detail, end }) {
  return h(`${selector}.row`, attributes, lead, h("span.words", h("b", title), detail && h("small", detail)), end);
}

export function stepper(label, value, [low, high], set) {
  const bounded = (number) => set(Math.min(high, Math.max(low, number)));
  const typed = ({ target }) => bounded(Number.isNaN(target.valueAsNumber) ? value : target.valueAsNumber);
  return h(
    "span.stepper",
    iconButton("minus", `${label}: less`, () => bounded(value - 1), { disabled: value <= low }),
    h("input", {
      type: "number",
      inputmode: "numeric",
      "aria-label": label,
      value: String(value),
      onchange: typed,
    }),
    iconButton("plus", `${label}: more`, () => bounded(value + 1), { disabled: value >= high }),
  );
}

export function toggle(label, checked, set) {
  const box = h("input", {
    type: "checkbox",
    role: "switch",
    checked,
    onchange: (event) => set(event.target.checked),
  });
  return h("label.setting", h("span", label), box);
}

/** One of a few `[value, words]` pairs. */
export function segments(label, options, chosen, set) {
  const segment = ([value, words]) =>
    h("button", { type: "button", "aria-pressed": value === chosen, onclick: () => set(value) }, words);
  return h("div.segments", { role: "group", "aria-label": label }, options.map(segment));
}

/** Draws a `fetched` resource, or why it cannot be drawn yet. */
export function once({ data, error }, content) {
  if (error) return note(error);
  return data ? content(data) : h("p.soft.centred", "Looking…");
}

/** The classes that size a banner's type, so that a long sentence leaves room for what it is about. */
export const sizedFor = ({ length }) => ({ long: length > LONG_BANNER, wordy: length > WORDY_BANNER });
