import { html } from "../lib/html.js";
import { phrase, plural } from "../lib/phrases.js";
import { redraw } from "../lib/state.js";
import { choiceButtons } from "../parts/choices.js";
import { button, words } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import {
  alarm,
  arrow,
  badge,
  board,
  diceOn,
  die,
  frame,
  lookFrom,
  moveMarks,
  onSquare,
  SIDES,
  suggestionMarks,
} from "./dittle-board.js";
import { reachMarks, tapLayer } from "./dittle-taps.js";

let turnedRound = false;

export function emblem(name) {
  if (name !== "clash")
    return html`<svg viewBox="0 0 160 160">
      ${die("B6", "translate(104 58) rotate(14)")}${die("W3", "translate(58 100) rotate(-10)")}
    </svg>`;
  return html`<svg viewBox="0 0 160 160">
    <path class="spark"
      d="M80 2l13 34 35-16-12 36 40 12-38 18 22 38-42-10-12 46-20-40-38 22 10-42L2 84l36-20-16-38 40 12z" />
    ${die("B4", "translate(116 92) rotate(18) scale(.85)")}${die("W5", "translate(46 82) rotate(-18) scale(.85)")}
  </svg>`;
}

export function table({ view, players }) {
  const vacated = view.foul?.from !== view.foul?.to && view.foul.from;
  lookFrom(turnedRound === (view.table_side === "W") ? "W" : "B");
  return html`<div class="room">${board(view.board, marksOf(view), vacated)}${tapLayer(view)}</div>
    <ol class="sides">${Object.keys(SIDES).map((side) => sideRow(side, players, view))}</ol>`;
}

export const isAside = ({ command }, { view }) => command === "stop" && !view.at_end;

/** The hint's button stays through the table's turn, so that the board does not move under a finger. */
export function answers(choices, { view }) {
  if (choices.length || !["play", "remove"].includes(view.phase)) return choiceButtons(choices);
  return html`<div class="choices">${button(phrase("Hint"), null, { disabled: true })}</div>`;
}

export function extras() {
  const turn = () => {
    turnedRound = !turnedRound;
    scrollTo(0, 0);
    redraw();
  };
  return button(phrase("Turn the board round"), turn, { sign: "turn" });
}

export function illustrate({ event, data }) {
  if (!data.board) return null;
  const marks = { move: moveMarks, foul: ({ squares }) => squares.map(alarm) }[event];
  return board(data.board, marks?.(data));
}

function sideRow(side, players, { turn, sums, dice, roll, phase, winner }) {
  const { seat, colour } = SIDES[side];
  const rolled = ["roll", "arrange"].includes(phase) && roll?.[colour];
  const doing = turn === side ? phrase("to move") : winner === side && phrase("wins");
  const detail = doing || (rolled && phrase("rolled {dice}", { dice: rolled.join(" + ") }));
  const score = sums ? sums[side] : dice[side];
  const unit = sums ? plural("point", "points", Math.abs(score)) : plural("die", "dice", score);
  const named = side === "W" ? phrase("White") : phrase("Black");
  return html`<li class="player" aria-current=${turn === side}>
    <svg class="side-die" viewBox="-45 -45 90 90" role="img" aria-label=${named}>${die([side, 5])}</svg>
    ${words(players[seat - 1], detail && [winner === side && icon("cup"), detail])}
    <span class="score"><b>${score}</b><small>${unit}</small></span>
  </li>`;
}

function marksOf(view) {
  const { foul, last_move: move, suggestion, remove, fix } = view;
  if (foul) return foulMarks(foul);
  const leaving = remove.map(({ square, die: cell }) => [die(cell, onSquare(square)), badge(square, "✕")]);
  const reach = reachMarks(view);
  const latest = suggestion ? suggestionMarks(suggestion) : !reach && move && moveMarks(move);
  return [reach, latest, leaving, fix.map(alarm)];
}

/** The stray die is drawn where it stands, with the way back to its faint old self. */
function foulMarks({ from, to, squares, board: seen }) {
  if (!to || from === to) return squares.map(alarm);
  const stray = diceOn(seen).find(([square]) => square === to);
  return [stray && die(stray[1], onSquare(to)), alarm(to), frame(from, "home"), arrow([to, from], "wrong")];
}
