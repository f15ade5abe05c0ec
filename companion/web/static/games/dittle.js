import { h } from "../lib/dom.js";
import { redraw } from "../lib/state.js";
import { button } from "../parts/controls.js";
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
  const clash = name === "clash";
  return h(
    "svg",
    { viewBox: "0 0 160 160" },
    clash &&
      h("path.spark", {
        d: "M80 2l13 34 35-16-12 36 40 12-38 18 22 38-42-10-12 46-20-40-38 22 10-42L2 84l36-20-16-38 40 12z",
      }),
    die(clash ? "B4" : "B6", clash ? "translate(116 92) rotate(18) scale(.85)" : "translate(104 58) rotate(14)"),
    die(clash ? "W5" : "W3", clash ? "translate(46 82) rotate(-18) scale(.85)" : "translate(58 100) rotate(-10)"),
  );
}

export function table({ view, players }) {
  const turn = () => {
    fromBlacksSide = !fromBlacksSide;
    redraw();
  };
  return [
    board(view.board, marksOf(view), view.foul?.from !== view.foul?.to && view.foul.from),
    h(
      "div.stack",
      h(
        "ol.sides",
        Object.keys(SIDES).map((side) => sideRow(side, players, view)),
      ),
      button("Turn the board round", turn, { look: "quiet", sign: "turn" }),
    ),
  ];
}

export function illustrate({ event, data }) {
  if (!data.board) return null;
  const marks = { move: moveMarks, foul: ({ squares }) => squares.map(alarm) }[event];
  return board(data.board, marks?.(data));
}

function sideRow(side, players, { turn, sums, dice, roll, phase, winner }) {
  const { seat, colour } = SIDES[side];
  const rolled = ["roll", "arrange"].includes(phase) && roll?.[colour];
  const detail = turn === side ? "to move" : winner === side ? "wins" : rolled && `rolled ${rolled.join(" + ")}`;
  return h(
    "li.player",
    { "aria-current": turn === side },
    h("svg.side-die", { viewBox: "-45 -45 90 90", role: "img", "aria-label": colour }, die(`${side}5`)),
    h("span.words", h("b", players[seat - 1]), h("small", winner === side && icon("cup"), detail)),
    h("span.score", h("b", sums ? sums[side] : dice[side]), h("small", sums ? "points" : "dice")),
  );
}

function marksOf({ foul, last_move: move, remove, fix }) {
  if (foul) return foulMarks(foul);
  const leaving = remove.map(({ square, die: cell }) => [die(cell, onSquare(square)), badge(square, "✕")]);
  return [move && moveMarks(move), leaving, fix.map(alarm)];
}

function moveMarks({ from, to, path }) {
  return [
    frame(to, "moved"),
    h("circle.origin", { r: 9, transform: onSquare(from) }),
    arrow([from, ...path, to], "moved"),
  ];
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
  const described = dice.map(([square, [side, top]]) => `${SIDES[side].colour} ${top} on ${square}`).join(", ");
  const squares = [...FILES].flatMap((file) => [...FILES].map((_, n) => `${file}${n + 1}`));
  return h(
    "svg.board",
    { viewBox: "-100 -66 766 766", role: "img", "aria-label": `The board: ${described}` },
    h("rect.wood", { x: -100, y: -66, width: 766, height: 766, rx: 36 }),
    h("g", squares.map(well), [...FILES].map(labels)),
    h(
      "g",
      dice.map(([square, cell]) => h("g", { class: { faint: square === vacated } }, die(cell, onSquare(square)))),
    ),
    h("g", marks),
  );
}

function centreOf(square) {
  const at = [FILES.indexOf(square[0]), 7 - Number(square[1])];
  return at.map((steps) => SQUARE * (fromBlacksSide ? 6 - steps : steps));
}

const onSquare = (square) => `translate(${centreOf(square)})`;
const box = (half, rx) => ({ x: -half, y: -half, width: 2 * half, height: 2 * half, rx });

function well(square) {
  return h("rect.well", {
    ...box(46, 14),
    transform: onSquare(square),
    class: { base: "17".includes(square[1]) },
  });
}

function labels(file, n) {
  const [x, y] = centreOf(`${file}${n + 1}`);
  return [h("text.label", { x, y: 672 }, file), h("text.label", { x: -73, y }, n + 1)];
}

function die([side, top], transform) {
  const pip = ([x, y]) => h("circle", { cx: x * PIP_SPACING, cy: y * PIP_SPACING, r: 7.5 });
  return h(`g.die.${SIDES[side].colour}`, { transform }, h("rect", box(39, 17)), PIPS[top]?.map(pip));
}

const frame = (square, look) => h(`rect.frame.${look}`, { ...box(47, 20), transform: onSquare(square) });
const alarm = (square) => [frame(square, "wrong"), badge(square, "!")];

function badge(square, sign) {
  return h(
    "g.badge",
    { transform: `${onSquare(square)} translate(38 -38)` },
    h("circle", { r: 24 }),
    h("text", sign),
  );
}

/** Through the centres of the squares, stopping short of the last so that its die stays in view. */
function arrow(squares, look) {
  const points = [...new Set(squares)].map(centreOf);
  const [[fromX, fromY], [toX, toY]] = [points.at(-2) ?? points[0], points.at(-1)];
  const angle = Math.atan2(toY - fromY, toX - fromX);
  const along = (x, y, by) => [x + by * Math.cos(angle), y + by * Math.sin(angle)];
  const tip = along(toX, toY, -ARROW_GAP);
  if (look === "wrong") points[0] = along(fromX, fromY, ARROW_GAP - 12);
  return h(
    `g.arrow.${look}`,
    h("polyline", { points: [...points.slice(0, -1), along(...tip, -12)].join(" ") }),
    h("path", { d: "M8 0l-28-19v38z", transform: `translate(${tip}) rotate(${(angle * 180) / Math.PI})` }),
  );
}
