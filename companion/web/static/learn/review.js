// Steps through a game that is over, with who was ahead and the moves that mattered most.

import { request } from "../lib/api.js";
import { html } from "../lib/html.js";
import { phrase } from "../lib/phrases.js";
import { change, gameNamed } from "../lib/state.js";
import { viewOf } from "../lib/views.js";
import { button, iconButton, note, once, segments, words } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { openSheet } from "../parts/sheet.js";
import { leadChart } from "./lead-chart.js";

const ASK_AGAIN_MS = 500;

/** Nothing, for a game that has no review or was not stored. */
export function reviewButton(gameName, id) {
  const { has_review: hasReview, set } = gameNamed(gameName);
  return hasReview && id && button(phrase("Review the game"), () => openReview(id, set));
}

function openReview(id, set) {
  const review = { data: null, error: null, asking: false, index: 0, showsBetter: false };
  openSheet(phrase("Review the game"), () => {
    keepAsking(id, review);
    return once({ ...review, data: review.data?.steps.length && review.data }, () => content(review, viewOf(set)));
  });
}

/** The steps come first, and the rest once the table has thought. Only an open sheet asks. */
async function keepAsking(id, review) {
  if (review.asking || review.error || review.data?.ready) return;
  review.asking = true;
  try {
    change(review, { data: await request("GET", `/api/games/${id}/review`) });
  } catch (error) {
    change(review, { error: error.message });
  }
  setTimeout(() => change(review, { asking: false }), ASK_AGAIN_MS);
}

function content(review, view) {
  const { data, showsBetter } = review;
  const { steps, ready, shortened, turning_points: points } = data;
  const last = steps.length - 1;
  const index = Math.min(review.index, last);
  const goTo = (to) => change(review, { index: to, showsBetter: false });
  const better = points.find(({ step }) => step === index)?.better;
  const shown = (showsBetter && better) || steps[index];
  const place = { number: steps[index].move, total: steps[last].move };
  const versions = [
    [false, phrase("As played")],
    [true, phrase("A better move")],
  ];
  return html`<div class="review stack">
    <div class="steps">
      ${iconButton("back", phrase("Earlier"), () => goTo(index - 1), { disabled: index === 0 })}
      <span>${phrase("Move {number} of {total}", place)}</span>
      ${iconButton("next", phrase("Later"), () => goTo(index + 1), { disabled: index === last })}
    </div>
    ${view.illustrate(shown, data)}
    ${ready ? last > 0 && leadChart(data, index, goTo) : thinking()}
    ${better && segments(phrase("What to show"), versions, showsBetter, (to) => change(review, { showsBetter: to }))}
    <p class="told" role="status">${shown.text}</p>
    ${points.length > 0 && turningPoints(data, goTo)}
    ${shortened && note(phrase("This game is very long, so only its end is reviewed."))}
  </div>`;
}

const thinking = () =>
  html`<p class="lead-chart working">${icon("turn")}${phrase("Working out who was ahead…")}</p>`;

function turningPoints({ steps, turning_points: points }, goTo) {
  const row = ({ step, better }, rank) => {
    const show = ({ currentTarget }) => {
      goTo(step);
      currentTarget.closest("dialog").scrollTo(0, 0);
    };
    return html`<button class="panel row" type="button" onclick=${show}>
      <span class="rank first">${rank + 1}</span>${words(steps[step].text, better.text)}
    </button>`;
  };
  return [html`<h3>${phrase("The moves that mattered most")}</h3>`, points.map(row)];
}
