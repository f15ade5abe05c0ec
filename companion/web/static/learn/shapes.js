// What the pictures of every game are made of. Each is drawn round the origin, and `at` puts it in place.

import { html } from "../lib/html.js";
import { icon } from "../parts/icons.js";

export const at = (x, y, shape, scale = 1, angle = 0) =>
  html`<g transform="translate(${x} ${y}) rotate(${angle}) scale(${scale})">${shape}</g>`;

export const faint = (shape) => html`<g class="was">${shape}</g>`;

export const slab = (width, height, look, rx = 4) =>
  html`<rect class=${look} x=${-width / 2} y=${-height / 2} width=${width} height=${height} rx=${rx} />`;

export const label = (text, size, look = "") => html`<text class=${look} font-size=${size}>${text}</text>`;

export const sign = (name, size, look = "") =>
  html`<svg class=${look} x=${-size / 2} y=${-size / 2} width=${size} height=${size}>${icon(name)}</svg>`;

export const cup = (size = 20) => sign("cup", size, "prize");

/** From one `[x, y]` to another, bowed to its left by `bow`. */
export function arrow([x, y], [toX, toY], bow = 0) {
  const [dx, dy] = [toX - x, toY - y];
  const out = bow / Math.hypot(dx, dy);
  const [viaX, viaY] = [x + dx / 2 + dy * out, y + dy / 2 - dx * out];
  const angle = (Math.atan2(toY - viaY, toX - viaX) * 180) / Math.PI;
  return html`<g class="way">
    <path d="M${x} ${y}Q${viaX} ${viaY} ${toX} ${toY}" />
    ${at(toX, toY, html`<polygon points="3,0 -4,-4 -4,4" />`, 1, angle)}
  </g>`;
}
