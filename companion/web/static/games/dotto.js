import { classes, html } from "../lib/html.js";
import { count } from "../lib/words.js";
import { icon } from "../parts/icons.js";

const EMBLEM_DOTS = ["#e8452c", "#ffc53d", null, "#2f7fe0", "#2fa866", "#8d54d1", null, "#ff8a2b", "#f272b0"];
const MARKS = { right: ["tick", "right"], wrong: ["cross", "not right yet"] };
const SPECIALS = { skip: ["skip", "Skip!"], reverse: ["turn", "Reverse!"] };

export function emblem() {
  const dot = (fill, n) =>
    fill && html`<circle cx=${30 + (n % 3) * 20} cy=${30 + Math.floor(n / 3) * 20} r="8" fill=${fill} />`;
  return html`<svg viewBox="0 0 100 100">
    <rect x="14" y="14" width="72" height="72" rx="12" fill="#ffc53d" transform="rotate(9 50 50)" />
    <g transform="rotate(-7 50 50)">
      <rect x="14" y="14" width="72" height="72" rx="12" fill="#fff" stroke="#2e2238" stroke-width="3" />
      ${EMBLEM_DOTS.map(dot)}
    </g>
  </svg>`;
}

export function table({ view, sighted }) {
  return [view.phase === "running" && sighted && cardInPlay(view.card), standings(view)];
}

function cardInPlay(card) {
  if (!card) return html`<div key="awaited" class="dotto-card special awaited"><b>Turn over a card</b></div>`;
  const [sign, title] = SPECIALS[card.kind] ?? [];
  if (sign) return html`<div key=${card.kind} class="dotto-card special">${icon(sign)}<b>${title}</b></div>`;
  return html`<ol class="dotto-card pattern" aria-label="The card, row by row" style=${{ "--size": card.size }}>
    ${card.cells.map(cell)}
  </ol>`;
}

function cell({ colour, css, mark }) {
  const name = { empty: "no die", unknown: "?" }[colour] ?? colour;
  const [sign, words] = MARKS[mark] ?? [];
  return html`<li class=${classes(`cell ${mark}`, { vacant: colour === "empty", unsure: colour === "unknown" })}>
    <span class="dot" style=${{ background: css }} />
    <span class="name">${name}</span>
    ${sign && html`<span class="mark" role="img" aria-label=${words}>${icon(sign)}</span>`}
  </li>`;
}

function standings(view) {
  const { round, direction, players, phase } = view;
  const order = direction > 0 ? [icon("down"), "In order"] : [icon("up"), "Reversed"];
  const caption = html`<span>${`Round ${round}`}</span><span>${players.length > 2 && order}</span>`;
  return html`<div class="dotto-players">
    ${phase !== "over" && round > 0 && html`<p class="caption">${caption}</p>`}
    <ol>${players.map((player) => playerRow(player, view))}</ol>
  </div>`;
}

function playerRow({ player, name, tokens, started_with: atFirst, handicap, patterns, best }, view) {
  const onTurn = view.phase !== "over" && player === view.turn;
  const details = [
    !tokens && view.players.length > 1 && "Out",
    patterns > 0 && count(patterns, "pattern"),
    best && `best ${best.toFixed(1)} s`,
  ].filter(Boolean);
  const token = (_, n) => html`<span class=${classes("token", { lost: n >= tokens })}>${icon("star")}</span>`;
  const seat = player === view.winner ? icon("cup") : onTurn ? icon("next") : player;
  return html`<li class=${classes(`player seat-${player}`, { out: !tokens })} aria-current=${onTurn}>
    <span class="seat" aria-hidden="true">${seat}</span>
    <span class="words">
      <b>${name}</b>
      ${details.length > 0 && html`<small>${details.join(" · ")}</small>`}
      ${handicap > 0 && html`<small>${`${handicap} s head start`}</small>`}
    </span>
    <span class="tokens" role="img" aria-label=${count(tokens, "token")}>
      ${Array.from({ length: atFirst }, token)}
    </span>
  </li>`;
}
