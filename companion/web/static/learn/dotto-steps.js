import { html } from "../lib/html.js";
import { phrase } from "../lib/phrases.js";
import { arrow, at, faint, sign, slab } from "./shapes.js";

const COLOURS = { r: "#e8452c", y: "#ffc53d", b: "#2f7fe0", g: "#2fa866", p: "#8d54d1" };
// Row by row. "w" is a white face, and "." is a cell that is still empty.
const PATTERN = "rywbgpwry";

const dot = (colour) => COLOURS[colour] && html`<circle r="4" fill=${COLOURS[colour]} />`;
const die = (colour) => [slab(12, 12, "piece", 3), dot(colour)];
const laidOut = (cells, draw) =>
  [...cells].map((cell, n) => at(((n % 3) - 1) * 14, (Math.floor(n / 3) - 1) * 14, draw(cell)));
const card = (face) => [slab(46, 46, "piece", 6), face];
const grid = (cells) => [
  slab(46, 46, "timber"),
  laidOut(cells, (cell) => (cell === "." ? slab(12, 12, "square", 2) : die(cell))),
];
const token = () => [html`<circle class="coin" r="11" />`, sign("star", 14, "on-light")];

export const dottoSteps = () => [
  [
    [
      at(50, 36, grid(".........")),
      [..."rbw"].map((colour, n) => at(14, 18 + n * 18, die(colour), 1, n * 25)),
      [..."ygp"].map((colour, n) => at(86, 18 + n * 18, die(colour), 1, 15 - n * 20)),
      [24, 50, 76].map((x) => at(x, 81, token())),
    ],
    phrase("Put the grid and the dice where everyone can reach them. Each player gets three tokens."),
  ],
  [
    [
      at(29, 68, slab(46, 46, "reverse-side", 6)),
      at(68, 34, card(laidOut(PATTERN, dot)), 1, 8),
      arrow([18, 38], [36, 18], 10),
    ],
    phrase("The oldest player starts the round. When you hear the start sound, turn a card over."),
  ],
  [
    [
      at(26, 27, card(laidOut(PATTERN, dot))),
      at(73, 73, grid("rywbgp.ry")),
      at(18, 86, die("w"), 1, -15),
      arrow([29, 87], [54, 87]),
    ],
    phrase("Copy the card with the dice, as fast as you can! Any way round is fine. White needs a white face."),
  ],
  [
    [at(40, 58, grid(PATTERN), 1.4), at(84, 18, sign("tick", 26, "done"))],
    phrase("A beep means that it is right. Now the next player turns over a new card."),
  ],
  [
    [at(28, 32, card(sign("skip", 28, "on-light")), 1, -6), at(72, 68, card(sign("turn", 28, "on-light")), 1, 6)],
    phrase("A skip card passes your turn on. A reverse card sends it back, and play goes the other way round."),
  ],
  [
    [
      at(50, 32, sign("speech", 48)),
      [24, 50].map((x) => at(x, 78, token())),
      at(76, 78, [faint(token()), sign("cross", 24, "struck")]),
    ],
    phrase(
      "If the buzzer goes on your turn, you lose a token and start the next round. The last player with a token wins.",
    ),
  ],
];
