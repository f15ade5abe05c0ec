import { Component, html } from "../lib/html.js";
import { phrase } from "../lib/phrases.js";
import { icon } from "./icons.js";

const LONG_BANNER = 26;
const WORDY_BANNER = 90;

export function button(label, onclick, { look = "plain", sign, ...attributes } = {}) {
  return html`<button class="button ${look}" type="button" onclick=${onclick} ...${attributes}>
    ${sign && icon(sign)}<span>${label}</span>
  </button>`;
}

export function iconButton(sign, label, onclick, attributes = {}) {
  return html`<button class="round" type="button" aria-label=${label} title=${label} onclick=${onclick}
    ...${attributes}>${icon(sign)}</button>`;
}

export function downloadLink(label, href, sign) {
  return html`<a class="button plain" href=${href} download="">${sign && icon(sign)}<span>${label}</span></a>`;
}

export function fileButton(label, use, { look = "plain", sign, ...attributes }) {
  const onchange = async ({ target }) => {
    if (target.files.length) await use(target.files[0]);
    // So that the same file can be chosen again.
    target.value = "";
  };
  return html`<label class="button ${look}">
    ${icon(sign)}<span>${label}</span><input class="unseen" type="file" onchange=${onchange} ...${attributes} />
  </label>`;
}

/** An input that keeps what is being typed in it. Preact would put `value` back at every redraw. */
export class Input extends Component {
  render({ value, ...attributes }) {
    const typing = this.base === document.activeElement && value === this.shown;
    this.shown = value;
    return html`<input ...${attributes} value=${typing ? undefined : String(value)} />`;
  }
}

export const fold = (title, content) =>
  html`<details key=${title} class="panel">
    <summary>${title}${icon("next")}</summary><div class="stack">${content}</div>
  </details>`;

export function titleBar(title, backTo) {
  return html`<header class="bar">
    <a class="round" href=${backTo} aria-label=${phrase("Back")}>${icon("back")}</a><h1>${title}</h1>
  </header>`;
}

export function panel(title, ...content) {
  return html`<section class="panel stack">${title && html`<h2>${title}</h2>`}${content}</section>`;
}

export function note(text, { look = "warning", sign = "warning" } = {}) {
  return html`<p class="note ${look}">${icon(sign)}<span>${text}</span></p>`;
}

/** The middle of a row: a title over its detail. */
export function words(title, detail) {
  return html`<span class="words"><b>${title}</b>${detail && html`<small>${detail}</small>`}</span>`;
}

export function stepper(label, value, [low, high], set) {
  const bounded = (number) => set(Math.min(high, Math.max(low, number)));
  const typed = ({ target }) => bounded(Number.isNaN(target.valueAsNumber) ? value : target.valueAsNumber);
  const [less, more] = [phrase("{label}: less", { label }), phrase("{label}: more", { label })];
  return html`<span class="stepper">
    ${iconButton("minus", less, () => bounded(value - 1), { disabled: value <= low })}
    <${Input} type="number" inputmode="numeric" aria-label=${label} value=${value} onchange=${typed} />
    ${iconButton("plus", more, () => bounded(value + 1), { disabled: value >= high })}
  </span>`;
}

export function toggle(label, checked, set) {
  return html`<label class="setting">
    <span>${label}</span>
    <input type="checkbox" role="switch" checked=${checked} onchange=${({ target }) => set(target.checked)} />
  </label>`;
}

/** One of many `[value, words]` pairs. */
export function picker(label, options, chosen, set) {
  const option = ([value, text]) => html`<option value=${value}>${text}</option>`;
  return html`<label class="setting wrapping">
    <span>${label}</span>
    <select value=${chosen} onchange=${({ target }) => set(options[target.selectedIndex][0])}>
      ${options.map(option)}
    </select>
  </label>`;
}

/** A row that leads to another screen. */
export function linkRow(href, sign, title, detail) {
  return html`<a class="panel row" href=${href}>${sign && icon(sign)}${words(title, detail)}${icon("next")}</a>`;
}

/** One of a few `[value, words]` pairs. */
export function segments(label, options, chosen, set) {
  const segment = ([value, text]) =>
    html`<button type="button" aria-pressed=${value === chosen} onclick=${() => set(value)}>${text}</button>`;
  return html`<div class="segments" role="group" aria-label=${label}>${options.map(segment)}</div>`;
}

/** Draws a `fetched` resource, or why it cannot be drawn yet. */
export function once({ data, error }, content) {
  if (error) return note(error);
  return data ? content(data) : html`<p class="soft centred">${phrase("Looking…")}</p>`;
}

/** The classes that size a banner's type, so that a long sentence leaves room for what it is about. */
export const sizedFor = ({ length }) => ({ long: length > LONG_BANNER, wordy: length > WORDY_BANNER });
