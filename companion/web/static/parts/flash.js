// The buzzer, for those who cannot hear it: the page flashes, and the phone vibrates where it can.

import { html, render } from "../lib/html.js";
import { preference } from "../lib/preference.js";

// Well under three flashes a second, which is the limit for people with photosensitive epilepsy.
const SHORTEST_GAP_MS = 500;
const SHOWN_MS = 900;
// Milliseconds on, off, on and so forth, in the rhythm of the tune.
const RHYTHMS = {
  tick: [20],
  time_up: [1500],
  foul: [350, 100, 350],
  error: [120, 80, 120, 80, 120, 80, 120],
  question: [300, 50, 80, 50, 80],
  countdown: [120, 580, 120, 580, 120, 580, 300],
  win: [100, 50, 100, 50, 100, 50, 300, 50, 100, 50, 500],
};

export const flashing = preference("flash", true);

const place = document.getElementById("flash");
let flashedAt = -Infinity;
let timer = null;

/** A sound that comes too soon after the last waits its turn, and the newest wins. */
export function flash({ id, name }) {
  if (!flashing.on) return;
  navigator.vibrate?.(RHYTHMS[name] ?? [120]);
  clearTimeout(timer);
  timer = setTimeout(show, flashedAt + SHORTEST_GAP_MS - performance.now(), id, name);
}

function show(id, name) {
  flashedAt = performance.now();
  // An open sheet covers everything that is not inside it.
  (document.querySelector("dialog[open]") ?? document.body).append(place);
  render(html`<div key=${id} class="flash" data-sound=${name} />`, place);
  timer = setTimeout(render, SHOWN_MS, null, place);
}
