import { choose, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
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
  const card = (angle, fill, number) =>
    h(
      "g",
      { transform: `rotate(${angle} 50 110)` },
      h("rect", { x: 29, y: 18, width: 42, height: 60, rx: 8, fill, stroke: "#2e2238", "stroke-width": 3 }),
      number &&
        h(
          "text",
          { x: 50, y: 61, "text-anchor": "middle", "font-size": 36, "font-weight": 900, fill: "#2e2238" },
          number,
        ),
    );
  return h("svg", { viewBox: "0 0 100 100" }, card(-19, "#2f7fe0"), card(19, "#f272b0"), card(0, "#fff", "5"));
}

export function table(game) {
  const { view } = game;
  const order = [icon(view.flipped ? "down" : "up"), view.flipped ? "Flipped: lowest wins" : "Highest wins"];
  return [
    h(
      "div.stack",
      h("p.caption", h("span", `Round ${view.round}`), h("span.tag", { class: { flipped: view.flipped } }, order)),
      h(
        "ol.hands",
        { class: { many: view.players.length > 3 } },
        view.players.map((player) => place(player, view)),
      ),
      view.verdict && h("p.verdict", { role: "status" }, view.verdict),
    ),
    view.phase !== "over" && h("div.stack", answers(game), asides(game)),
  ];
}

export function illustrate({ event, data }, { players }) {
  const shown = (card, seat) => card && h("li.hand", face(card), h("b", players[seat]));
  return event === "reveal" && h("ol.hands", data.cards.map(shown).filter(Boolean));
}

/** A reveal has eight overrules for each player, so they are laid out as that player's cards. */
export function overrules(call, { players }, pick) {
  if (call.event !== "reveal") return null;
  const cardsOf = ({ args }) => (args.args ?? args).cards;
  return call.data.cards.map((played, seat) => {
    const choiceFor = (card) => call.overrules.find((choice) => cardsOf(choice)?.[seat] === card);
    const onPick = (card) => card !== played && choiceFor(card) && pick(choiceFor(card));
    return played && [h("h3", `${players[seat]} played`), picker(players[seat], onPick, played)];
  });
}

function face(card) {
  const special = SPECIALS[card];
  return h(
    `span.face.face-${card}`,
    { key: card },
    special ? [icon(special.sign), h("small", special.title)] : card,
  );
}

function picker(name, onPick, current) {
  const option = (card) => {
    const onclick = onPick(card) || null;
    const label = `${name} played ${SPECIALS[card]?.title ?? card}`;
    return h(
      "button",
      { type: "button", "aria-label": label, "aria-pressed": card === current, disabled: !onclick, onclick },
      face(card),
    );
  };
  return h("div.picker", { key: name }, CARDS.map(option));
}

function place({ player, name, cards, wager, out, card }, view) {
  const mayTell = view.to_reveal.includes(player) && !["wager", "over"].includes(view.phase);
  const awaited = player === (view.to_wager ?? view.asking[0]);
  const tell = (told) => closing(() => send("card", { player, card: told }));
  const ask = () => openSheet(`What did ${name} play?`, () => picker(name, tell));
  const blank = h("span.face.back", { class: { gone: out } }, view.asking.includes(player) && "?");
  const role = roleOf(player, out, view);
  return h(
    "li.hand",
    { "aria-current": awaited },
    h(
      "button",
      { type: "button", disabled: !mayTell, onclick: ask },
      card ? face(card) : blank,
      mayTell && h("span.unseen", `Tell me ${name}'s card`),
    ),
    h("b", name),
    h("small", count(cards, "card")),
    wager > 0 && h("small", `${wager} wagered`),
    role && h(`span.tag.${role.look}`, icon(role.sign), role.words),
  );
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
    return h(
      "div.countdown",
      { "aria-hidden": true },
      [3, 2, 1, "Go!"].map((beat) => h("b", beat)),
    );
  const asked = view.asking[0] ?? (view.phase === "ready" && !sighted ? view.to_reveal[0] : null);
  const name = asked && view.players[asked - 1].name;
  return [
    offered("countdown").map(plain("primary")),
    asked && !view.asking.length && h("h3", `Or tap the cards in. ${name} played:`),
    asked && picker(name, (card) => () => send("card", { player: asked, card })),
  ];
}

function wagers(choices, fold, { to_wager: player, stake }) {
  const chip = (choice) =>
    h(
      "button.chip",
      { type: "button", "aria-label": choice.label, onclick: () => choose(choice) },
      choice.args.cards,
    );
  const worded = (choice, index) =>
    button(choice.label, () => choose(choice), { look: index ? "plain" : "primary" });
  return stake === null
    ? h("div.chips", { key: player }, choices.map(chip))
    : h("div.choices", { key: player }, choices.map(worded), fold);
}

function asides({ view, choices }) {
  const aside = (choice) => button(choice.label, () => choose(choice), { key: choice.label });
  return [
    h("p.soft.centred", h("b", "Or with the table's button"), h("br"), view.button),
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
    return [seatMap(game.view.players, held, touch), h("h3", "Cards left"), game.view.players.map(recount)];
  });
}

function seatMap(players, held, touch) {
  const seated = players.filter(({ seat }) => seat);
  if (!seated.length)
    return h("p.soft", "The camera learns where each player sits from the first reveal that it sees.");
  const pin = ({ player, name, seat: [x, y] }) =>
    h(
      "button.pin",
      {
        type: "button",
        "aria-pressed": player === held,
        style: { left: `${x * 100}%`, top: `${y * 100}%` },
        onclick: () => touch(player),
      },
      name,
    );
  return [
    h("p", "This is where each player lays their card. Tap two names to swap them."),
    h("div.viewfinder.seat-map", state.snapshot.camera && h("live-picture"), seated.map(pin)),
    button(
      "Learn the seats again",
      closing(() => send("forget_seats")),
    ),
  ];
}

function recount({ player, name, cards }) {
  const set = (number) => send("recount", { player, cards: number });
  return h("div.setting", h("span", name), stepper(`${name}'s cards`, cards, [0, DECK_SIZE], set));
}
