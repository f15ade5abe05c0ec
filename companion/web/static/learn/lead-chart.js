// Who was ahead after each step: the first player above the line, and the second below. Touch it to go there.

import { html } from "../lib/html.js";
import { phrase } from "../lib/phrases.js";

const LEVEL_WITHIN = 0.1;
const REACH = 42; // percent of the height, for a sure win

export function leadChart({ steps, players, turning_points: points }, index, goTo) {
  const last = steps.length - 1;
  // A step that is no move has no lead of its own.
  let latest = 0;
  const leads = steps.map(({ lead }) => (latest = lead ?? latest));
  const x = (step) => (100 * step) / last;
  const y = (step) => 50 - REACH * leads[step];
  const area = ["0,50", ...leads.map((_, step) => `${x(step)},${y(step)}`), "100,50"].join(" ");
  const half = (look, top) =>
    html`<svg y="${top}%" height="50%" viewBox="0 ${top} 100 50" preserveAspectRatio="none">
      <polygon class=${look} points=${area} />
    </svg>`;
  const mark = ({ step }, rank) =>
    html`<svg class="turning-point" x="${x(step)}%" y="${y(step)}%"><circle r="8" /><text>${rank + 1}</text></svg>`;
  const seek = ({ currentTarget, clientX }) => {
    const { left, width } = currentTarget.firstChild.getBoundingClientRect();
    goTo(Math.min(last, Math.max(0, Math.round(((clientX - left) / width) * last))));
  };
  const ahead =
    Math.abs(leads[index]) < LEVEL_WITHIN
      ? phrase("Nobody is ahead.")
      : phrase("{name} is ahead.", { name: players[leads[index] > 0 ? 0 : 1] });
  return html`<figure>
    <div class="lead-chart" onclick=${seek} onpointermove=${(event) => event.buttons && seek(event)}>
      <svg role="img" aria-label=${phrase("Who was ahead")}>
        ${half("first", 0)}${half("second", 50)}
        <line class="level" x2="100%" y1="50%" y2="50%" />
        <line class="here" x1="${x(index)}%" x2="${x(index)}%" y2="100%" />
        ${points.map(mark).reverse()}
      </svg>
      ${players.map((name) => html`<small>${name}</small>`)}
    </div>
    <figcaption class="soft centred"><small>${ahead}</small></figcaption>
  </figure>`;
}
