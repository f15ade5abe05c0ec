// Four corners to drag over a picture, as fractions of its width and height.

import { html } from "../lib/html.js";
import { phrase } from "../lib/phrases.js";
import { redraw } from "../lib/state.js";

const KEY_STEP = 0.005;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export const startingCorners = () => [
  [0.25, 0.25],
  [0.75, 0.25],
  [0.75, 0.75],
  [0.25, 0.75],
];

export function outline(src, corners) {
  return html`<div class="outline">
    <img src=${src} alt=${phrase("The picture that was taken")} draggable=${false} />
    <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
      <polygon points=${corners.join(" ")} />
    </svg>
    ${corners.map(handle)}
  </div>`;
}

function handle(corner, index) {
  const label = phrase("Corner {number}: drag it, or use the arrow keys", { number: index + 1 });
  return html`<button class="handle" type="button" aria-label=${label}
    style=${{ left: `${corner[0] * 100}%`, top: `${corner[1] * 100}%` }}
    onpointerdown=${(event) => drag(event, corner)} onkeydown=${(event) => nudge(event, corner)} />`;
}

// The corner moves by as much as the finger does, so it can be held by its rim and stay in sight.
function drag(start, corner) {
  const grip = start.currentTarget;
  const { width, height } = grip.parentElement.getBoundingClientRect();
  const [x, y] = corner;
  grip.setPointerCapture(start.pointerId);
  grip.onpointermove = (now) =>
    place(corner, x + (now.clientX - start.clientX) / width, y + (now.clientY - start.clientY) / height);
  grip.onpointerup = grip.onpointercancel = () => (grip.onpointermove = null);
}

function nudge(event, corner) {
  const way = ARROWS[event.key];
  if (!way) return;
  event.preventDefault();
  place(corner, corner[0] + way[0] * KEY_STEP, corner[1] + way[1] * KEY_STEP);
}

function place(corner, ...at) {
  corner.splice(0, 2, ...at.map((fraction) => Math.min(1, Math.max(0, fraction))));
  redraw();
}
