import { phrase } from "../lib/phrases.js";
import { arrow, at, cup, faint, label, sign, slab } from "./shapes.js";

const card = (number) => [slab(26, 36, "piece"), label(number, 22, "on-light")];
const special = (name, picture) => [slab(26, 36, `piece special-${name}`), sign(picture, 19, "on-special")];
const back = () => slab(26, 36, "reverse-side");
const deck = () => [4, 2, 0].map((down) => at(0, down, back()));

export const dittoSteps = () => [
  [
    [
      at(50, 24, deck()),
      [2, 5, 3].map((number, n) => at(26 + n * 24, n === 1 ? 71 : 75, card(number), 1, n * 14 - 14)),
    ],
    phrase("Shuffle your own deck, and hold three cards. Whenever you play one, draw another."),
  ],
  [
    [
      [at(20, 26, card(2)), at(52, 26, card(4)), at(82, 26, cup())],
      [at(20, 74, card(5)), at(52, 74, card(1)), at(82, 74, cup())],
    ],
    phrase("Everyone shows one card at the same moment. The biggest number wins, but a little 1 beats a 5."),
  ],
  [
    [
      [at(20, 26, card(4)), arrow([38, 38], [58, 42], -4), at(79, 24, deck())],
      [at(20, 76, card(2)), arrow([38, 76], [58, 76]), at(79, 76, [faint(back()), sign("cross", 24, "struck")])],
    ],
    phrase(
      "The winner's card goes under their deck. The other cards are out of the game. The last player with cards wins.",
    ),
  ],
  [
    [28, 72].map((y) => [at(22, y, card(3)), at(62, y, back()), at(76, y, back())]),
    phrase(
      "A tie starts a duel. One of you wagers up to five cards, face down. The other lays as many, or folds. Then show new cards. Only the winner keeps theirs.",
    ),
  ],
  [
    [
      at(34, 28, card(4)),
      at(72, 28, label("=", 26)),
      [
        ["ditto", "equal"],
        ["flip-flop", "turn"],
        ["gotcha", "target"],
      ].map((kind, n) => at(19 + n * 31, 74, special(...kind))),
    ],
    phrase("Ditto!, Flip-Flop! and Gotcha! all tie with the best number, so they start a duel."),
  ],
  [
    [
      [
        at(20, 26, special("flip-flop", "turn")),
        at(55, 30, card(2), 0.8),
        at(55, 9, cup(13)),
        at(82, 30, faint(card(4)), 0.8),
      ],
      [
        at(20, 74, special("gotcha", "target")),
        [-14, 0, 14].map((by) => at(68 + by, 74, faint(back()), 0.85, by)),
        at(68, 74, sign("cross", 26, "struck")),
      ],
    ],
    phrase(
      "After a Flip-Flop! the smallest number wins and a 5 beats a 1, until the next flip. Gotcha! makes the others throw their hands away and draw again.",
    ),
  ],
  [
    [at(38, 54, special("boom", "burst"), 1.8, -6), at(82, 26, cup(24))],
    phrase("Boom! beats every card but another Boom!"),
  ],
];
