import { classes, html } from "../lib/html.js";
import { phrase, plural } from "../lib/phrases.js";
import { redraw } from "../lib/state.js";
import { listed } from "../lib/words.js";
import { button, words } from "../parts/controls.js";
import { icon } from "../parts/icons.js";

const FILES = "abcdefg";
const SIDES = { W: { seat: 1, colour: "white" }, B: { seat: 2, colour: "black" } };
const MIDDLE = [[0, 0]];
const DIAGONAL = [
  [-1, 1],
  [1, -1],
];
const CORNERS = [...DIAGONAL, [-1, -1], [1, 1]];
const PIPS = [
  [],
  MIDDLE,
  DIAGONAL,
  [...DIAGONAL, ...MIDDLE],
  CORNERS,
  [...CORNERS, ...MIDDLE],
  [...CORNERS, [-1, 0], [1, 0]],
];
// Drawings are in hundredths of a square.
const SQUARE = 100;
const PIP_SPACING = 20;
const ARROW_GAP = 44;

let fromBlacksSide = false;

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
  return html`<div class="room">${board(view.board, marksOf(view), vacated)}</div>
    <ol class="sides">${Object.keys(SIDES).map((side) => sideRow(side, players, view))}</ol>`;
}

export const isAside = ({ command }, { view }) => command === "stop" && !view.at_end;

export function extras() {
  const turn = () => {
    fromBlacksSide = !fromBlacksSide;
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

function marksOf({ foul, last_move: move, remove, fix }) {
  if (foul) return foulMarks(foul);
  const leaving = remove.map(({ square, die: cell }) => [die(cell, onSquare(square)), badge(square, "✕")]);
  return [move && moveMarks(move), leaving, fix.map(alarm)];
}

function moveMarks({ from, to, path }) {
  const origin = html`<circle class="origin" r="9" transform=${onSquare(from)} />`;
  return [frame(to, "moved"), origin, arrow([from, ...path, to], "moved")];
}

/** The stray die is drawn where it stands, with the way back to its faint old self. */
function foulMarks({ from, to, squares, board: seen }) {
  if (!to || from === to) return squares.map(alarm);
  const stray = diceOn(seen).find(([square]) => square === to);
  return [stray && die(stray[1], onSquare(to)), alarm(to), frame(from, "home"), arrow([to, from], "wrong")];
}

function diceOn(rows) {
  const squares = rows.flatMap((row, n) => row.split(" ").map((cell, file) => [`${FILES[file]}${7 - n}`, cell]));
  return squares.filter(([, cell]) => cell[0] in SIDES);
}

function board(rows, marks, vacated) {
  const dice = diceOn(rows);
  const described = phrase("The board: {dice}", { dice: listed(dice.map(describe)) });
  const squares = [...FILES].flatMap((file) => [...FILES].map((_, n) => `${file}${n + 1}`));
  const placed = ([square, cell]) =>
    html`<g class=${square === vacated && "faint"}>${die(cell, onSquare(square))}</g>`;
  return html`<svg class="board" viewBox="-100 -66 766 766" role="img" aria-label=${described}>
    <rect class="wood" x="-100" y="-66" width="766" height="766" rx="36" />
    <g>${squares.map(well)}${[...FILES].map(labels)}</g>
    <g>${dice.map(placed)}</g>
    <g>${marks}</g>
  </svg>`;
}

function describe([square, [side, top]]) {
  const values = { top, square };
  return side === "W" ? phrase("white {top} on {square}", values) : phrase("black {top} on {square}", values);
}

function centreOf(square) {
  const at = [FILES.indexOf(square[0]), 7 - Number(square[1])];
  return at.map((steps) => SQUARE * (fromBlacksSide ? 6 - steps : steps));
}

const onSquare = (square) => `translate(${centreOf(square)})`;
const box = (half, rx) => ({ x: -half, y: -half, width: 2 * half, height: 2 * half, rx });

function well(square) {
  const look = classes("well", { base: "17".includes(square[1]) });
  return html`<rect class=${look} ...${box(46, 14)} transform=${onSquare(square)} />`;
}

function labels(file, n) {
  const [x, y] = centreOf(`${file}${n + 1}`);
  return html`<text class="label" x=${x} y="672">${file}</text><text class="label" x="-73" y=${y}>${n + 1}</text>`;
}

function die([side, top], transform) {
  const pip = ([x, y]) => html`<circle cx=${x * PIP_SPACING} cy=${y * PIP_SPACING} r="7.5" />`;
  return html`<g class="die ${SIDES[side].colour}" transform=${transform}>
    <rect ...${box(39, 17)} />${PIPS[top]?.map(pip)}
  </g>`;
}

const frame = (square, look) =>
  html`<rect class="frame ${look}" ...${box(47, 20)} transform=${onSquare(square)} />`;
const alarm = (square) => [frame(square, "wrong"), badge(square, "!")];

/** On the very corner of the square, clear of the pips of all four dice that meet there. */
function badge(square, sign) {
  return html`<g class="badge" transform="${onSquare(square)} translate(45 -45)">
    <circle r="19" /><text>${sign}</text>
  </g>`;
}

/** Through the centres of the squares, stopping short of the last so that its die stays in view. */
function arrow(squares, look) {
  const points = [...new Set(squares)].map(centreOf);
  const [[fromX, fromY], [toX, toY]] = [points.at(-2) ?? points[0], points.at(-1)];
  const angle = Math.atan2(toY - fromY, toX - fromX);
  const along = (x, y, by) => [x + by * Math.cos(angle), y + by * Math.sin(angle)];
  const tip = along(toX, toY, -ARROW_GAP);
  if (look === "wrong") points[0] = along(fromX, fromY, ARROW_GAP);
  return html`<g class="arrow ${look}">
    <polyline points=${[...points.slice(0, -1), along(...tip, -12)].join(" ")} />
    <path d="M8 0l-28-19v38z" transform="translate(${tip}) rotate(${(angle * 180) / Math.PI})" />
  </g>`;
}
