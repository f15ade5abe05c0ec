import { h } from "../lib/dom.js";
import { count } from "../lib/words.js";
import { icon } from "../parts/icons.js";

const EMBLEM_DOTS = ["#e8452c", "#ffc53d", null, "#2f7fe0", "#2fa866", "#8d54d1", null, "#ff8a2b", "#f272b0"];
const MARKS = { right: ["tick", "right"], wrong: ["cross", "not right yet"] };
const SPECIALS = { skip: ["skip", "Skip!"], reverse: ["turn", "Reverse!"] };

export function emblem() {
  const dot = (fill, n) => h("circle", { cx: 30 + (n % 3) * 20, cy: 30 + Math.floor(n / 3) * 20, r: 8, fill });
  return h(
    "svg",
    { viewBox: "0 0 100 100" },
    h("rect", { x: 14, y: 14, width: 72, height: 72, rx: 12, fill: "#ffc53d", transform: "rotate(9 50 50)" }),
    h(
      "g",
      { transform: "rotate(-7 50 50)" },
      h("rect", {
        x: 14,
        y: 14,
        width: 72,
        height: 72,
        rx: 12,
        fill: "#fff",
        stroke: "#2e2238",
        "stroke-width": 3,
      }),
      EMBLEM_DOTS.map((fill, n) => fill && dot(fill, n)),
    ),
  );
}

export function table({ view, sighted }) {
  return [view.phase === "running" && sighted && cardInPlay(view.card), standings(view)];
}

function cardInPlay(card) {
  if (!card) return h("div.dotto-card.special.awaited", h("b", "Turn over a card"));
  const special = SPECIALS[card.kind];
  if (special) return h("div.dotto-card.special", { key: card.kind }, icon(special[0]), h("b", special[1]));
  return h(
    "ol.dotto-card.pattern",
    { "aria-label": "The card, row by row", style: { "--size": card.size } },
    card.cells.map(cell),
  );
}

function cell({ colour, css, mark }) {
  const name = { empty: "no die", unknown: "?" }[colour] ?? colour;
  const [sign, words] = MARKS[mark] ?? [];
  return h(
    `li.cell.${mark}`,
    { class: { vacant: colour === "empty", unsure: colour === "unknown" } },
    h("span.dot", { style: { background: css } }),
    h("span.name", name),
    sign && h("span.mark", { role: "img", "aria-label": words }, icon(sign)),
  );
}

function standings(view) {
  const { round, direction, players, phase } = view;
  const order = players.length > 2 && [
    icon(direction > 0 ? "down" : "up"),
    direction > 0 ? "In order" : "Reversed",
  ];
  return h(
    "div.dotto-players",
    phase !== "over" && round > 0 && h("p.caption", h("span", `Round ${round}`), h("span", order)),
    h(
      "ol",
      players.map((player) => playerRow(player, view)),
    ),
  );
}

function playerRow({ player, name, tokens, started_with: atFirst, handicap, patterns, best }, view) {
  const onTurn = view.phase !== "over" && player === view.turn;
  const details = [
    !tokens && view.players.length > 1 && "Out",
    patterns > 0 && count(patterns, "pattern"),
    best && `best ${best.toFixed(1)} s`,
  ].filter(Boolean);
  const token = (_, n) => h("span.token", { class: { lost: n >= tokens } }, icon("star"));
  return h(
    `li.player.seat-${player}`,
    { "aria-current": onTurn, class: { out: !tokens } },
    h("span.seat", { "aria-hidden": true }, player === view.winner ? icon("cup") : onTurn ? icon("next") : player),
    h(
      "span.words",
      h("b", name),
      details.length > 0 && h("small", details.join(" · ")),
      handicap > 0 && h("small", `${handicap} s head start`),
    ),
    h(
      "span.tokens",
      { role: "img", "aria-label": count(tokens, "token") },
      Array.from({ length: atFirst }, token),
    ),
  );
}
