// The drawing of a Dittle board, and the marks that go on it.

import { classes, html } from "../lib/html.js";
import { phrase } from "../lib/phrases.js";
import { listed } from "../lib/words.js";

const FILES = "abcdefg";
export const SIDES = { W: { seat: 1, colour: "white" }, B: { seat: 2, colour: "black" } };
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
export const VIEW_BOX = "-100 -66 766 766";

let fromBlacksSide = false;

export function lookFrom(side) {
  fromBlacksSide = side === "B";
}

export function moveMarks({ from, to, path }) {
  const origin = html`<circle class="origin" r="9" transform=${onSquare(from)} />`;
  return [frame(to, "moved"), origin, arrow([from, ...path, to], "moved")];
}

export function suggestionMarks({ from, to, path }) {
  return [frame(from, "suggested"), frame(to, "suggested"), arrow(path, "suggested")];
}

/** Small dice on an empty square, one for each top that a die may show there. */
export function landing(square, side, tops) {
  const scale = tops.length === 1 ? 0.62 : 0.55;
  const spots = [MIDDLE, DIAGONAL, CORNERS][Math.min(tops.length, 3) - 1];
  const small = (top, n) => die([side, top], `translate(${spots[n].map((by) => 22 * by)}) scale(${scale})`);
  return html`<g class="landing" transform=${onSquare(square)}>
    <rect class="lit" ...${box(46, 14)} />${tops.slice(0, spots.length).map(small)}
  </g>`;
}

export function diceOn(rows) {
  const squares = rows.flatMap((row, n) => row.split(" ").map((cell, file) => [`${FILES[file]}${7 - n}`, cell]));
  return squares.filter(([, cell]) => cell[0] in SIDES);
}

export function board(rows, marks, vacated) {
  const dice = diceOn(rows);
  const described = phrase("The board: {dice}", { dice: listed(dice.map(describe)) });
  const squares = [...FILES].flatMap((file) => [...FILES].map((_, n) => `${file}${n + 1}`));
  const placed = ([square, cell]) =>
    html`<g class=${square === vacated && "faint"}>${die(cell, onSquare(square))}</g>`;
  return html`<svg class="board" viewBox=${VIEW_BOX} role="img" aria-label=${described}>
    <rect class="wood" x="-100" y="-66" width="766" height="766" rx="36" />
    <g>${squares.map(well)}${[...FILES].map(labels)}</g>
    <g>${dice.map(placed)}</g>
    <g>${marks}</g>
  </svg>`;
}

export function describe([square, [side, top]]) {
  const values = { top, square };
  return side === "W" ? phrase("white {top} on {square}", values) : phrase("black {top} on {square}", values);
}

function centreOf(square) {
  const at = [FILES.indexOf(square[0]), 7 - Number(square[1])];
  return at.map((steps) => SQUARE * (fromBlacksSide ? 6 - steps : steps));
}

export const onSquare = (square) => `translate(${centreOf(square)})`;
export const box = (half, rx) => ({ x: -half, y: -half, width: 2 * half, height: 2 * half, rx });

function well(square) {
  const look = classes("well", { base: "17".includes(square[1]) });
  return html`<rect class=${look} ...${box(46, 14)} transform=${onSquare(square)} />`;
}

function labels(file, n) {
  const [x, y] = centreOf(`${file}${n + 1}`);
  return html`<text class="label" x=${x} y="672">${file}</text><text class="label" x="-73" y=${y}>${n + 1}</text>`;
}

export function die([side, top], transform) {
  const pip = ([x, y]) => html`<circle cx=${x * PIP_SPACING} cy=${y * PIP_SPACING} r="7.5" />`;
  return html`<g class="die ${SIDES[side].colour}" transform=${transform}>
    <rect ...${box(39, 17)} />${PIPS[top]?.map(pip)}
  </g>`;
}

export const frame = (square, look) =>
  html`<rect class="frame ${look}" ...${box(47, 20)} transform=${onSquare(square)} />`;
export const alarm = (square) => [frame(square, "wrong"), badge(square, "!")];

/** On the very corner of the square, clear of the pips of all four dice that meet there. */
export function badge(square, sign) {
  return html`<g class="badge" transform="${onSquare(square)} translate(45 -45)">
    <circle r="19" /><text>${sign}</text>
  </g>`;
}

/** Through the centres of the squares, stopping short of the last so that its die stays in view. */
export function arrow(squares, look) {
  const points = [...new Set(squares)].map(centreOf);
  const heading = ([fromX, fromY], [toX, toY]) => Math.atan2(toY - fromY, toX - fromX);
  const along = ([x, y], way, by) => [x + by * Math.cos(way), y + by * Math.sin(way)];
  const angle = heading(points.at(-2) ?? points[0], points.at(-1));
  const tip = along(points.at(-1), angle, -ARROW_GAP);
  // Unless the move is made already, a die stands on the first square too.
  if (look !== "moved") points[0] = along(points[0], heading(...points), ARROW_GAP);
  return html`<g class="arrow ${look}">
    <polyline points=${[...points.slice(0, -1), along(tip, angle, -12)].join(" ")} />
    <path d="M8 0l-28-19v38z" transform="translate(${tip}) rotate(${(angle * 180) / Math.PI})" />
  </g>`;
}
