import { classes, html } from "../lib/html.js";
import { phrase, phrase_in, plural } from "../lib/phrases.js";
import { gameNamed } from "../lib/state.js";
import { tenths } from "../lib/words.js";
import { choiceButtons, shortButtons } from "../parts/choices.js";
import { note, words } from "../parts/controls.js";
import { icon } from "../parts/icons.js";

const EMBLEM_DOTS = ["#e8452c", "#ffc53d", null, "#2f7fe0", "#2fa866", "#8d54d1", null, "#ff8a2b", "#f272b0"];
const SPECIAL_SIGNS = { skip: "skip", reverse: "turn" };
const MOST_TOKENS_DRAWN = 5;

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
  const showsCard = view.phase === "running" && sighted;
  const special = !showsCard && view.special && note(view.special.text, specialNote(view.special));
  return html`${showsCard && html`<div class="room"><div>${cardInPlay(view)}</div></div>`}${special}
    <div class=${classes("dotto-players", { strip: showsCard })}>
      ${view.phase !== "over" && view.round > 0 && caption(view)}
      <ol>${view.players.map((player) => playerRow(player, view))}</ol>
    </div>`;
}

const isMain = ({ command }) => ["tap", "done"].includes(command);

export const isAside = (choice, { choices }) =>
  choice.command === "hold" || (choices.some(isMain) && !isMain(choice));

export function answers(choices, { view, players }) {
  if (view.phase !== "asking") return choiceButtons(choices, isMain);
  return shortButtons(choices, ({ args }) => players[args.player - 1] ?? phrase("Nobody"));
}

const specialNote = ({ kind }) => ({ look: "news", sign: SPECIAL_SIGNS[kind] });

function cardInPlay({ card, special }) {
  if (card?.size)
    return html`<ol class="dotto-card pattern" aria-label=${phrase("The card, row by row")}
      style=${{ "--size": card.size }}>${card.laid.map(cell)}</ol>`;
  if (!special) return html`<div key="awaited" class="dotto-card awaited">${phrase("Turn over a card")}</div>`;
  return html`<div key=${special.text} class="dotto-card special">
    ${icon(SPECIAL_SIGNS[special.kind])}${special.text}
  </div>`;
}

const colourName = (colour) => gameNamed("dotto").colours.find(({ name }) => name === colour)?.label ?? colour;

function cell({ colour, css, mark }) {
  const marks = { right: ["tick", phrase_in("a cell", "right")], wrong: ["cross", phrase("not right yet")] };
  const [sign, label] = marks[mark] ?? [];
  return html`<li class=${classes("cell " + mark, { vacant: colour === "empty", unsure: colour === "unknown" })}>
    <span class="dot" style=${{ background: css }} />
    <span class="name">${{ empty: phrase("no die"), unknown: "?" }[colour] ?? colourName(colour)}</span>
    ${sign && html`<span class="mark" role="img" aria-label=${label}>${icon(sign)}</span>`}
  </li>`;
}

function caption({ round, direction, players, head_start: headStart }) {
  const reversed = direction < 0;
  const order = [icon(reversed ? "turn" : "next"), reversed ? phrase("Reversed") : phrase("In order")];
  const waiting = headStart && [icon("clock"), phrase("Head start: {seconds} s", { seconds: headStart.left })];
  return html`<p class="caption">
    ${waiting ? html`<span class="tag head-start">${waiting}</span>` : roundNumber(round)}
    ${players.length > 2 && html`<span class=${classes("tag", { reversed })}>${order}</span>`}
  </p>`;
}

const roundNumber = (number) => html`<span>${phrase("Round {number}", { number })}</span>`;

function playerRow({ player, name, tokens, started_with: atFirst, handicap, patterns, best }, view) {
  const onTurn = view.phase !== "over" && player === view.turn;
  const details = [
    !tokens && view.players.length > 1 && phrase_in("of the game", "Out"),
    patterns > 0 && plural("{count} pattern", "{count} patterns", patterns),
    best && phrase("best {seconds} s", { seconds: tenths(best) }),
    handicap > 0 && phrase("{seconds} s head start", { seconds: handicap }),
  ].filter(Boolean);
  const seat = player === view.winner ? icon("cup") : onTurn ? icon("next") : player;
  return html`<li class=${classes("player seat-" + player, { out: !tokens })} aria-current=${onTurn}>
    <span class="seat" aria-hidden="true">${seat}</span>
    ${words(name, details.join(" · "))}${tokenRow(tokens, atFirst)}
  </li>`;
}

function tokenRow(left, atFirst) {
  const token = (_, n) => html`<span class=${classes("token", { lost: n >= left })}>${icon("star")}</span>`;
  const drawn =
    atFirst > MOST_TOKENS_DRAWN ? [token(null, 0), html`<b>${left}</b>`] : Array.from({ length: atFirst }, token);
  const label = plural("{count} token", "{count} tokens", left);
  return html`<span class="tokens" role="img" aria-label=${label}>${drawn}</span>`;
}
