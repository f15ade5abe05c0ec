import { answer, choose, send } from "../lib/commands.js";
import { classes, html } from "../lib/html.js";
import { phrase, phrase_in, plural } from "../lib/phrases.js";
import { redraw, state } from "../lib/state.js";
import { choiceButtons, shortButtons } from "../parts/choices.js";
import { button, note, stepper } from "../parts/controls.js";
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
const LATE_ANSWERS = ["folded", "no_fold", "wagered"];

// A spoken countdown would be out of step with the buzzer's.
export function isChatter({ event, call, data }) {
  if (event === "wager") return !call || data.source === "assumed";
  return event === "seats" ? !call && data.moved : ["tally", "countdown", "card"].includes(event);
}

export function isAside({ command, args }, { view }) {
  if (LATE_ANSWERS.includes(command)) return view.phase !== "question";
  if (command === "concede") return view.phase === "asking" && args.player !== view.asking[0];
  if (command === "countdown") return view.just_play || view.phase !== "ready";
  return ["look", "cancel"].includes(command);
}

export function emblem() {
  const card = (angle, fill) =>
    html`<rect x="29" y="18" width="42" height="60" rx="8" fill=${fill} stroke="#2e2238" stroke-width="3"
      transform="rotate(${angle} 50 110)" />`;
  return html`<svg viewBox="0 0 100 100">
    ${card(-19, "#2f7fe0")}${card(19, "#f272b0")}${card(0, "#fff")}
    <text x="50" y="61" text-anchor="middle" font-size="36" font-weight="900" fill="#2e2238">5</text>
  </svg>`;
}

export function table({ view }) {
  const { round, flipped, players, verdict } = view;
  const order = [icon(flipped ? "down" : "up"), flipped ? phrase("Flipped: lowest wins") : phrase("Highest wins")];
  const hands = players.map((player) => place(player, view));
  return html`<p class="caption">
      <span>${phrase("Round {number}", { number: round })}</span>
      <span class=${classes("tag", { flipped })}>${order}</span>
    </p>
    <ol class=${classes("hands", { many: players.length > 3 })}>${hands}</ol>
    ${view.question && view.phase !== "question" && earlierQuestion(view)}
    ${verdict && html`<p class="verdict" role="status">${verdict}</p>`}`;
}

/** Play has gone on without its answer, so it is one tap away. */
function earlierQuestion({ question }) {
  const content = () => {
    const { view, choices } = state.snapshot.game;
    const late = choices.filter(({ command }) => LATE_ANSWERS.includes(command));
    return view.question === question && choiceButtons(late);
  };
  const open = () => openSheet(question, content, { game: state.snapshot.now.game });
  return html`<button type="button" onclick=${open}>${note(question, { sign: "next" })}</button>`;
}

export function illustrate({ event, data }, { players }) {
  const shown = (card, seat) => card && html`<li class="hand">${face(card)}<b>${players[seat]}</b></li>`;
  return event === "reveal" && html`<ol class="hands">${data.cards.map(shown)}</ol>`;
}

/** A reveal has eight overrules for each player, so they are laid out as that player's cards. */
export function overrules(call, { players }, pick) {
  if (call.event !== "reveal") return null;
  const told = ({ args }) => args.args ?? args;
  return call.data.cards.map((played, seat) => {
    const name = players[seat];
    const choiceFor = (card) =>
      call.overrules.find((each) => told(each).player === seat + 1 && told(each).card === card);
    const onPick = (card) => choiceFor(card) && pick(choiceFor(card));
    return (
      played && [html`<h3>${phrase("What did {name} really play?", { name })}</h3>`, picker(name, onPick, played)]
    );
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
    const onclick = (card !== current && onPick(card)) || null;
    const label = phrase("{name} played {card}", { name, card: SPECIALS[card]?.title ?? card });
    return html`<button type="button" aria-label=${label} aria-pressed=${card === current} disabled=${!onclick}
      onclick=${onclick}>${face(card)}</button>`;
  };
  return html`<div key=${name} class="picker">${CARDS.map(option)}</div>`;
}

function place(holding, view) {
  const { player, name, cards, wager, out, card, tap } = holding;
  const awaited = player === (view.asking[0] ?? view.to_wager);
  const query = view.asking.includes(player) && "?";
  const back = html`<span key="back" class=${classes("face back", { gone: out })}>${query}</span>`;
  const hint =
    tap === "card" ? phrase("Tell me {name}'s card", { name }) : phrase("Correct {name}'s card", { name });
  const wagered = wager > 0 && html`<small>${plural("{count} wagered", "{count} wagered", wager)}</small>`;
  const role = roleOf(player, out, view);
  return html`<li class="hand" aria-current=${awaited}>
    <button type="button" disabled=${!tap} onclick=${() => askForCard(holding)}>
      ${card ? face(card) : back}${tap && html`<span class="unseen">${hint}</span>`}
    </button>
    <b>${name}</b>
    <span class="counts"><small>${cardCount(cards)}</small>${wagered}</span>
    ${role && html`<span class="tag ${role.look}">${icon(role.sign)}<span>${role.words}</span></span>`}
  </li>`;
}

const cardCount = (cards) => plural("{count} card", "{count} cards", cards);

/** `tap` is the command: it names a card of the coming reveal, or corrects one of the latest. */
function askForCard({ player, name, card, tap }) {
  const correcting = tap !== "card";
  const title = correcting
    ? phrase("What did {name} really play?", { name })
    : phrase("What did {name} play?", { name });
  const tell = (told) => closing(() => answer(tap, { player, card: told }));
  openSheet(title, () => picker(name, tell, correcting && card), state.snapshot.now);
}

function roleOf(player, out, { winner, duellists, taker, verdict }) {
  if (player === winner) return { look: "good", sign: "cup", words: phrase("Winner") };
  if (out) return { look: "plain", sign: "cross", words: phrase_in("of the game", "Out") };
  if (duellists.includes(player)) return { look: "duel", sign: "bolt", words: phrase("Duel") };
  return verdict && player === taker && { look: "good", sign: "star", words: phrase("Takes it") };
}

export function answers(choices, { view, players, sighted }) {
  if (view.phase === "wager") return wagers(choices, view);
  if (view.phase === "question") return lateAnswers(choices, players);
  if (view.phase === "countdown")
    return html`<div class="countdown" aria-hidden="true"><b>3</b><b>2</b><b>1</b><b>${phrase("Go!")}</b></div>`;
  const others = choices.filter(({ command }) => command !== "card");
  const asked = view.asking[0] ?? (view.phase === "ready" && !sighted ? view.to_reveal[0] : null);
  if (!asked) return choiceButtons(others, ({ command }) => command === "countdown");
  const name = players[asked - 1];
  const prompt = !view.asking.length && html`<h3>${phrase("Or tap {name}'s card.", { name })}</h3>`;
  const tell = (card) => () => answer("card", { player: asked, card });
  return [html`<div class="beside">${choiceButtons(others)}${prompt}</div>`, picker(name, tell)];
}

function lateAnswers(choices, players) {
  const wagered = choices.filter(({ command }) => command === "wagered");
  const others = choices.filter((choice) => !wagered.includes(choice));
  if (wagered.length) return [html`<div class="chips">${wagered.map(chip)}</div>`, choiceButtons(others)];
  return shortButtons(others, ({ args }) => players[args.player - 1] ?? phrase("Nobody"));
}

function chip(choice) {
  return html`<button class="chip" type="button" aria-label=${choice.label} onclick=${() => choose(choice)}>
    ${choice.args.cards}
  </button>`;
}

/** A number for each wager. Matching and folding are in words. */
function wagers(choices, { to_wager: player, stake }) {
  const offered = choices.filter(({ command }) => command === "wager");
  const numbered = stake === null ? offered : offered.slice(1);
  const worded = choices.filter((choice) => !numbered.includes(choice));
  const prompt = stake !== null && html`<h3>${phrase("Or raise to:")}</h3>`;
  return [
    choiceButtons(worded, ({ command }) => command === "wager"),
    numbered.length > 0 && html`<div key=${player} class="chips">${prompt}${numbered.map(chip)}</div>`,
  ];
}

export function extras({ view, over }) {
  const byButton = html`<p class="soft centred"><b>${phrase("Or with the table's button")}</b><br />${view.button}</p>`;
  return !over && [button(phrase("Correct seats or counts"), openCorrections), view.button && byButton];
}

function openCorrections() {
  let held = null;
  const touch = async (player) => {
    const other = held;
    held = other ? null : player;
    redraw();
    if (other && other !== player) await answer("swap_seats", { player: other, other: player });
  };
  const content = () => {
    const { players } = state.snapshot.game.view;
    return [seatMap(players, held, touch), html`<h3>${phrase("Cards left")}</h3>`, players.map(recount)];
  };
  openSheet(phrase("Seats and counts"), content, { game: state.snapshot.now.game });
}

function seatMap(players, held, touch) {
  const seated = players.filter(({ seat }) => seat);
  if (!seated.length)
    return html`<p class="soft">${phrase("The camera learns where each player sits from the first reveal that it sees.")}</p>`;
  const pin = ({ player, name, seat: [x, y] }) =>
    html`<button class="pin" type="button" aria-pressed=${player === held} onclick=${() => touch(player)}
      style=${{ left: `${x * 100}%`, top: `${y * 100}%` }}>${name}</button>`;
  const forget = button(
    phrase("Learn the seats again"),
    closing(() => answer("forget_seats")),
  );
  return html`<p>${phrase("This is where each player lays their card. Tap two names to swap them.")}</p>
    <div class="viewfinder seat-map">${state.snapshot.camera && html`<live-picture />`}${seated.map(pin)}</div>
    ${forget}`;
}

function recount({ player, name, cards }) {
  const set = (number) => send("recount", { player, cards: number });
  const control = stepper(phrase("{name}'s cards", { name }), cards, [0, DECK_SIZE], set);
  return html`<div class="setting"><span>${name}</span>${control}</div>`;
}
