// A board is drawn from rows of cells, as White sees it: "W6" is a white die showing 6, and "w6" is where it was.

import { html } from "../lib/html.js";
import { phrase } from "../lib/phrases.js";
import { arrow, at, cup, faint, label, sign, slab } from "./shapes.js";

// Each top's pips, as places on a three by three grid.
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"];
const EMPTY_ROW = ". . . . . . .";

function die([side, top]) {
  const pip = (place) => html`<circle cx=${((place % 3) - 1) * 5} cy=${(Math.floor(place / 3) - 1) * 5} r="2" />`;
  const drawn = html`<g class="cube ${side.toUpperCase()}">${slab(19, 19)}${[...PIPS[top]].map(pip)}</g>`;
  return "wb".includes(side) ? faint(drawn) : drawn;
}

/** `marks` is given a function from a column and a row, which may be fractions, to a point. */
function board(rows, { far = [], marks } = {}) {
  const size = 94 / rows.length;
  const point = (column, row) => [column, row].map((steps) => 3 + (steps + 0.5) * size);
  const square = (cell, column, row) => {
    const well = slab(23, 23, far.includes(row) ? "end-square" : "square");
    return at(...point(column, row), [well, cell !== "." && die(cell)], size / 25);
  };
  const squares = rows.map((cells, row) => cells.split(" ").map((cell, column) => square(cell, column, row)));
  return [at(50, 50, slab(100, 100, "timber", 8)), squares, marks?.(point)];
}

const struck = (point, size = 30) => at(...point, sign("cross", size, "struck"));

const settingOut = () => [
  board(["B6 B6 B6 B6 B6 B6 B6", ...Array(5).fill(EMPTY_ROW), "W6 W6 W6 W6 W6 W6 W6"], { far: [0, 6] }),
  phrase("Your seven dice start on the row in front of you. Each has its 6 on top and its 3 looking at you."),
];

const tilting = () => [
  board([". W3 .", "W2 w6 W5", ". . ."], {
    marks: (point) => [
      arrow(point(1, 0.8), point(1, 0.48)),
      arrow(point(0.8, 1), point(0.48, 1)),
      arrow(point(1.2, 1), point(1.52, 1)),
      struck(point(1, 2), 22),
    ],
  }),
  phrase(
    "Take turns to tilt one die over onto an empty square: ahead, left or right, but never back. A new number comes up.",
  ),
];

export const battleSteps = () => [
  settingOut(),
  tilting(),
  [
    board([". . W6 . .", ". . B3 . .", ". . . . .", ". . W5 . .", ". . w6 . ."], {
      marks: (point) => [arrow(point(1.7, 4), point(1.7, 2.2), 20), arrow(point(1.7, 2), point(1.45, 0.2), 18)],
    }),
    phrase("Or hop over a die of either colour, and keep your number. You may hop again in the same direction."),
  ],
  [
    board([". . . . .", ". . B4 W3 .", ". B1 . . .", ". . . . .", ". w6 . . ."], {
      marks: (point) => [
        arrow(point(1, 3.8), point(1, 3.1)),
        arrow(point(0.7, 3), point(0.7, 1.1), 20),
        arrow(point(1, 0.8), point(2.8, 0.4), 16),
      ],
    }),
    phrase("You may also tilt once and then hop. These hops can turn corners."),
  ],
  [
    board(
      [
        "W1 W2 W1 W3 W2 W1 W4",
        ...Array(2).fill(EMPTY_ROW),
        ". B4 . . B1 . .",
        ". . B3 . . . B2",
        EMPTY_ROW,
        "B6 . . B6 . B5 .",
      ],
      { far: [0, 6] },
    ),
    phrase("The game ends when one player has all seven dice on the far row."),
  ],
  [
    [
      [1, 2, 1, 3, 2, 1, 4].map((top, n) => at(11 + n * 13, 14, die(["W", top]), 0.62)),
      at(50, 34, label("= 14", 17)),
      [6, 6, 5].map((top, n) => at(37 + n * 13, 62, die(["B", top]), 0.62)),
      at(40, 84, label("= 17", 17)),
      at(74, 83, cup()),
    ],
    phrase("Add up your dice that got across. The bigger total wins, so the quicker player can still lose!"),
  ],
];

export const clashSteps = () => [
  settingOut(),
  tilting(),
  [
    board([". . .", ". B3 .", ". W6 ."], {
      marks: (point) => [arrow(point(0.55, 2), point(0.7, 0.1), 34), struck(point(0.1, 1))],
    }),
    phrase("There is no hopping in this game."),
  ],
  [
    board([". B1 .", ". W3 .", ". w6 ."], {
      marks: (point) => [arrow(point(1, 1.8), point(1, 1.48)), struck(point(1.45, 0), 22)],
    }),
    phrase(
      "Land next to a die of the other colour, and they clash. The smaller number leaves the board. If they are equal, both go.",
    ),
  ],
  [
    board([". . .", "B2 W3 B2", ". w6 ."], {
      marks: (point) => [
        arrow(point(1, 1.8), point(1, 1.48)),
        struck(point(1.3, 0.65), 20),
        at(...point(1, -0.05), label("2 + 2 > 3", 17, "on-light")),
      ],
    }),
    phrase("If you land next to two or more, their numbers add up. They win or lose together."),
  ],
  [
    board([". W3 .", ". w6 .", ". . ."], {
      far: [0],
      marks: (point) => [arrow(point(1, 0.8), point(1, 0.48)), at(...point(2, 0), cup(24))],
    }),
    phrase("To win, get one die to the far row without losing it in a clash. Or be the only one with dice left."),
  ],
];
