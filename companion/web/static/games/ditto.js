import { choose, send } from "../lib/api.js";
import { classes, html } from "../lib/html.js";
import { redraw, state } from "../lib/state.js";
import { count } from "../lib/words.js";
import { button, stepper } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { closing, openSheet } from "../parts/sheet.js";

const SPECIALS = {
  ditto: { title: "Ditto!", sign: "equal" },
  "flip-flop": { title: "Flip-Flop!", sign: "turn" },
  gotcha: { title: "Gotcha!", sign: "target" },
  boom: { title: "Boom!", sign: "burst" },
};
const CARDS = ["1", "2", "3", "4", "5", ...Object.keys(SPECIALS)];
const DECK_SIZE = 53;
const ASIDES = ["look", "cancel"];

// A spoken countdown would be out of step with the buzzer's.
export const isChatter = ({ event }) => ["tally", "countdown"].includes(event);
export const draws = ({ command }) => ["card", "wager", "fold", "countdown", ...ASIDES].includes(command);

export function emblem() {
  const card = (angle, fill) =>
    html`<rect x="29" y="18" width="42" height="60" rx="8" fill=${fill} stroke="#2e2238" stroke-width="3"
      transform="rotate(${angle} 50 110)" />`;
  return html`<svg viewBox="0 0 100 100">
    ${card(-19, "#2f7fe0")}${card(19, "#f272b0")}${card(0, "#fff")}
    <text x="50" y="61" text-anchor="middle" font-size="36" font-weight="900" fill="#2e2238">5</text>
  </svg>`;
}

export function table(game) {
  const { view } = game;
  const { round, flipped, players, verdict, phase } = view;
  const order = [icon(flipped ? "down" : "up"), flipped ? "Flipped: lowest wins" : "Highest wins"];
  const hands = players.map((player) => place(player, view));
  return html`<div class="stack">
      <p class="caption">
        <span>${`Round ${round}`}</span><span class=${classes("tag", { flipped })}>${order}</span>
      </p>
      <ol class=${classes("hands", { many: players.length > 3 })}>${hands}</ol>
      ${verdict && html`<p class="verdict" role="status">${verdict}</p>`}
    </div>
    ${phase !== "over" && html`<div class="stack">${answers(game)}${asides(game)}</div>`}`;
}

export function illustrate({ event, data }, { players }) {
  const shown = (card, seat) => card && html`<li class="hand">${face(card)}<b>${players[seat]}</b></li>`;
  return event === "reveal" && html`<ol class="hands">${data.cards.map(shown)}</ol>`;
}

/** A reveal has eight overrules for each player, so they are laid out as that player's cards. */
export function overrules(call, { players }, pick) {
  if (call.event !== "reveal") return null;
  const cardsOf = ({ args }) => (args.args ?? args).cards;
  return call.data.cards.map((played, seat) => {
    const choiceFor = (card) => call.overrules.find((choice) => cardsOf(choice)?.[seat] === card);
    const onPick = (card) => card !== played && choiceFor(card) && pick(choiceFor(card));
    return played && [html`<h3>${`${players[seat]} played`}</h3>`, picker(players[seat], onPick, played)];
  });
}

function face(card) {
  const special = SPECIALS[card];
  return html`<span key=${card} class="face face-${card}">
    ${special ? html`${icon(special.sign)}<small>${special.title}</small>` : card}
  </span>`;
}

function picker(name, onPick, current) {
  const option = (card) => {
    const onclick = onPick(card) || null;
    return html`<button type="button" aria-label="${name} played ${SPECIALS[card]?.title ?? card}"
      aria-pressed=${card === current} disabled=${!onclick} onclick=${onclick}>${face(card)}</button>`;
  };
  return html`<div key=${name} class="picker">${CARDS.map(option)}</div>`;
}

function place({ player, name, cards, wager, out, card }, view) {
  const mayTell = view.to_reveal.includes(player) && !["wager", "over"].includes(view.phase);
  const awaited = player === (view.to_wager ?? view.asking[0]);
  const tell = (told) => closing(() => send("card", { player, card: told }));
  const ask = () => openSheet(`What did ${name} play?`, () => picker(name, tell));
  const query = view.asking.includes(player) && "?";
  const role = roleOf(player, out, view);
  return html`<li class="hand" aria-current=${awaited}>
    <button type="button" disabled=${!mayTell} onclick=${ask}>
      ${card ? face(card) : html`<span key="back" class=${classes("face back", { gone: out })}>${query}</span>`}
      ${mayTell && html`<span class="unseen">${`Tell me ${name}'s card`}</span>`}
    </button>
    <b>${name}</b>
    <small>${count(cards, "card")}</small>
    ${wager > 0 && html`<small>${`${wager} wagered`}</small>`}
    ${role && html`<span class="tag ${role.look}">${icon(role.sign)}${role.words}</span>`}
  </li>`;
}

function roleOf(player, out, { winner, duellists, taker, verdict }) {
  if (player === winner) return { look: "good", sign: "cup", words: "Winner" };
  if (out) return { look: "plain", sign: "cross", words: "Out" };
  if (duellists.includes(player)) return { look: "duel", sign: "bolt", words: "Duel" };
  return verdict && player === taker && { look: "good", sign: "star", words: "Takes it" };
}

function answers({ view, choices, sighted }) {
  const offered = (command) => choices.filter((choice) => choice.command === command);
  const plain = (look) => (choice) => button(choice.label, () => choose(choice), { key: choice.label, look });
  if (view.phase === "wager") return wagers(offered("wager"), offered("fold").map(plain("plain")), view);
  if (view.phase === "countdown")
    return html`<div class="countdown" aria-hidden="true"><b>3</b><b>2</b><b>1</b><b>Go!</b></div>`;
  const asked = view.asking[0] ?? (view.phase === "ready" && !sighted ? view.to_reveal[0] : null);
  const name = asked && view.players[asked - 1].name;
  return [
    offered("countdown").map(plain("primary")),
    asked && !view.asking.length && html`<h3>${`Or tap the cards in. ${name} played:`}</h3>`,
    asked && picker(name, (card) => () => send("card", { player: asked, card })),
  ];
}

function wagers(choices, fold, { to_wager: player, stake }) {
  const chip = (choice) =>
    html`<button class="chip" type="button" aria-label=${choice.label} onclick=${() => choose(choice)}>
      ${choice.args.cards}
    </button>`;
  const worded = (choice, index) =>
    button(choice.label, () => choose(choice), { look: index ? "plain" : "primary" });
  return stake === null
    ? html`<div key=${player} class="chips">${choices.map(chip)}</div>`
    : html`<div key=${player} class="choices">${choices.map(worded)}${fold}</div>`;
}

function asides({ view, choices }) {
  const aside = (choice) => button(choice.label, () => choose(choice), { key: choice.label });
  return [
    html`<p class="soft centred"><b>Or with the table's button</b><br />${view.button}</p>`,
    choices.filter(({ command }) => ASIDES.includes(command)).map(aside),
    button("Correct seats or counts", openCorrections, { look: "quiet" }),
  ];
}

function openCorrections() {
  let held = null;
  const touch = async (player) => {
    const other = held;
    held = other ? null : player;
    redraw();
    if (other && other !== player) await send("swap_seats", { player: other, other: player });
  };
  openSheet("Seats and counts", () => {
    const { game } = state.snapshot;
    if (game?.set !== "ditto") return null;
    return [seatMap(game.view.players, held, touch), html`<h3>Cards left</h3>`, game.view.players.map(recount)];
  });
}

function seatMap(players, held, touch) {
  const seated = players.filter(({ seat }) => seat);
  if (!seated.length)
    return html`<p class="soft">The camera learns where each player sits from the first reveal that it sees.</p>`;
  const pin = ({ player, name, seat: [x, y] }) =>
    html`<button class="pin" type="button" aria-pressed=${player === held} onclick=${() => touch(player)}
      style=${{ left: `${x * 100}%`, top: `${y * 100}%` }}>${name}</button>`;
  return html`<p>This is where each player lays their card. Tap two names to swap them.</p>
    <div class="viewfinder seat-map">${state.snapshot.camera && html`<live-picture />`}${seated.map(pin)}</div>
    ${button("Learn the seats again", closing(() => send("forget_seats")))}`;
}

function recount({ player, name, cards }) {
  const set = (number) => send("recount", { player, cards: number });
  const control = stepper(`${name}'s cards`, cards, [0, DECK_SIZE], set);
  return html`<div class="setting"><span>${name}</span>${control}</div>`;
}
