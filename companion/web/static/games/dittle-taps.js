// Tap a die to see where it may go. With no camera watching, tap one of those squares to move it there.

import { answer } from "../lib/commands.js";
import { html } from "../lib/html.js";
import { phrase } from "../lib/phrases.js";
import { redraw, state } from "../lib/state.js";
import { button } from "../parts/controls.js";
import { closing, openSheet } from "../parts/sheet.js";
import { box, describe, diceOn, frame, landing, onSquare, VIEW_BOX } from "./dittle-board.js";

let pick = null;

/** The tapped die and its moves, until the board changes. */
function picked({ board, reach }) {
  if (pick?.board !== board.join()) pick = null;
  return pick && { ...pick, moves: reach.filter(({ from }) => from === pick.square) };
}

export function reachMarks(view) {
  const die = picked(view);
  return die && [frame(die.square, "moved"), die.moves.map(({ to, tops }) => landing(to, die.side, tops))];
}

/** Lies over the board, which a screen reader takes as one picture. */
export function tapLayer(view) {
  if (view.foul || !view.reach.length) return null;
  const die = picked(view);
  const source = ([square, cell]) => {
    const chosen = die?.square === square;
    const toggle = () => {
      pick = chosen ? null : { square, side: cell[0], board: view.board.join() };
      redraw();
    };
    return spot(square, describe([square, cell]), toggle, { "aria-pressed": chosen });
  };
  const target = (move) => {
    const label = phrase("To {square}, showing {tops}", { square: move.to, tops: move.tops.join(" / ") });
    const allowed = mayMake(move, die.side, view);
    return spot(move.to, label, () => allowed && make(move), { "aria-disabled": !allowed });
  };
  const spots = [...diceOn(view.board).map(source), ...(die?.moves.map(target) ?? [])];
  return html`<svg class="taps" viewBox=${VIEW_BOX}>${spots}</svg>`;
}

function mayMake({ from, to }, side, { by_tapping: byTapping, turn, table_side: tableSide, suggestion }) {
  if (!byTapping || (turn && turn !== side)) return false;
  return side !== tableSide || (suggestion?.from === from && suggestion.to === to);
}

function make({ from, to, tops }) {
  const showing = (top) => answer("move", { from, to, top });
  if (tops.length === 1) return showing(tops[0]);
  const option = (top) =>
    button(
      String(top),
      closing(() => showing(top)),
    );
  const question = phrase("What does the die show on {square}?", { square: to });
  openSheet(question, () => tops.map(option), state.snapshot.now);
}

function spot(square, label, press, attributes) {
  const onkeydown = (event) => {
    if (!["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    press();
  };
  return html`<rect key=${square} role="button" tabindex="0" aria-label=${label} ...${box(49, 14)} ...${attributes}
    transform=${onSquare(square)} onclick=${press} onkeydown=${onkeydown} />`;
}
