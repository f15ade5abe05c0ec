// Players and house rules. Every field comes from the game's own list of switches.

import { howToPlayButton } from "../learn/how-to-play.js";
import { attempt } from "../lib/api.js";
import { answer, send } from "../lib/commands.js";
import { classes, html } from "../lib/html.js";
import { phrase, phrase_in, plural } from "../lib/phrases.js";
import { change, redraw, state } from "../lib/state.js";
import { colourFields } from "../parts/colours.js";
import {
  button,
  fileButton,
  fold,
  iconButton,
  panel,
  segments,
  stepper,
  titleBar,
  toggle,
} from "../parts/controls.js";
import { closing, confirmFirst, openSheet } from "../parts/sheet.js";
import { toast } from "../parts/toast.js";

// The table has the real limit. It counts an emoji as one letter, and a field counts it as many.
const MAX_TYPED_LENGTH = 100;
const MAX_TEXT_BYTES = 1e6;

let draft = null;

export function forgetDraft() {
  draft = null;
}

// These two house rules say who plays, so they stand with the players.
const OPPONENT_RULES = ["table_plays", "level"];
const TABLE_SEATS = ["white", "black"];

const standIn = (game, seat) => game.seats[seat] ?? phrase("Player {number}", { number: seat + 1 });
const personal = (game) => game.switches.filter((rule) => rule.per_player);
const common = (game) => game.switches.filter((rule) => !rule.per_player);
const houseRules = (game) => common(game).filter(({ name }) => !OPPONENT_RULES.includes(name));

function draftOf(game) {
  const { typed_names: players, rules } = game.usual;
  const values = (switches, pick) =>
    Object.fromEntries(switches.map(({ name, default: usual }) => [name, pick(rules[name]) ?? usual]));
  return {
    name: game.name,
    grid: null,
    players: players.map((name, seat) => ({
      name,
      rules: values(personal(game), (list) => list?.[seat]),
    })),
    rules: values(common(game), (value) => value),
  };
}

function matchOf(game, players) {
  const lists = personal(game).map(({ name }) => [name, players.map((player) => player.rules[name])]);
  const rules = { ...draft.rules, ...Object.fromEntries(lists) };
  return { players: players.map(({ name }) => name), rules };
}

const start = (game, players) => answer("start", { game: game.name, ...matchOf(game, players) });

export function startScreen(game) {
  if (draft?.name !== game.name) draft = draftOf(game);
  const solo = game.min_players === 1 && draft.players.length > 1;
  const label =
    draft.players.length === 1 ? phrase("Start practising") : phrase("Start {game}", { game: game.title });
  const ready = [
    playersPanel(game),
    personal(game).map((rule) => personalRule(game, rule)),
    fold(
      phrase("House rules"),
      houseRules(game).map((rule) => field(rule, rule.label, draft.rules)),
    ),
    solo && button(phrase("Practise alone, against the clock"), () => askWhoPractises(game)),
    game.loads_text && fileButton(phrase("Load a game text"), load, { sign: "save", accept: ".txt,text/plain" }),
    game.colours.length > 0 && fold(phrase("Colours"), colourFields(game)),
    game.lessons > 0 && fold(phrase("Lessons"), lessons(game)),
    game.set_up && fold(phrase("Set up again"), setUpControls(game)),
    html`<div class="dock">${button(label, () => start(game, draft.players), { look: "primary" })}</div>`,
  ];
  return html`<main key="start ${game.name}" class="stack">
    ${titleBar(game.title, "#play")}${howToPlayButton(game.name)}${!game.set_up && setUpPanel(game)}${ready}
  </main>`;
}

/** Only the fields for players and house rules, and what they say: for a game's defaults in the settings. */
export function matchForm(game) {
  if (draft?.name !== game.name) draft = draftOf(game);
  const rules = houseRules(game).map((rule) => field(rule, rule.label, draft.rules));
  const personalRules = personal(game).map((rule) => personalRule(game, rule));
  const fields = [playersPanel(game), personalRules, panel(phrase("House rules"), rules)];
  return { fields, chosen: () => matchOf(game, draft.players) };
}

function askWhoPractises(game) {
  const option = (label, player) =>
    button(
      label,
      closing(() => start(game, [player])),
    );
  const named = draft.players.filter(({ name }) => name.trim());
  const guest = newPlayer(game);
  const label = named.length ? phrase("Somebody else") : phrase("Name");
  const content = () => [
    named.map((player) => option(player.name, player)),
    html`<input placeholder=${label} aria-label=${label} maxlength=${MAX_TYPED_LENGTH} autocomplete="off"
      autocapitalize="words" oninput=${({ target }) => (guest.name = target.value)} />`,
    option(phrase("Start practising"), guest),
  ];
  openSheet(phrase("Who is practising?"), content, { game: state.snapshot.now.game });
}

function lessons({ name, lessons: count }) {
  const learned = plural(
    "The table has learned from {count} wrong call.",
    "The table has learned from {count} wrong calls.",
    count,
  );
  const unlearn = () => answer("unlearn", { game: name });
  return [html`<p>${learned}</p>`, button(phrase("Take the last lesson back"), unlearn, { sign: "undo" })];
}

function newPlayer(game) {
  return { name: "", rules: Object.fromEntries(personal(game).map((rule) => [rule.name, rule.default])) };
}

function playersPanel(game) {
  const { players } = draft;
  const tableSeat = TABLE_SEATS.indexOf(draft.rules.table_plays);
  const asked = tableSeat < 0 ? OPPONENT_RULES.slice(0, 1) : OPPONENT_RULES;
  const opponent = game.switches.filter(({ name }) => asked.includes(name));
  const add = () => {
    players.push(newPlayer(game));
    redraw();
  };
  return panel(
    phrase("Who is playing?"),
    players.map((player, seat) => seat !== tableSeat && playerField(game, player, seat)),
    opponent.map((rule) => field(rule, rule.label, draft.rules)),
    players.length < game.max_players && button(phrase("Add a player"), add, { look: "quiet", sign: "plus" }),
  );
}

function playerField(game, player, seat) {
  const label = standIn(game, seat);
  const remove = () => change(draft, { players: draft.players.filter((other) => other !== player) });
  const number = html`<span class="seat seat-${seat + 1}" aria-hidden="true">${seat + 1}</span>`;
  const [placeholder, named] = game.seats.length ? [phrase("Name"), html`<b>${label}</b>`] : [label, number];
  const removal = phrase("Remove {name}", { name: player.name || label });
  return html`<div class="player-field">
    ${named}
    <input value=${player.name} placeholder=${placeholder} aria-label=${phrase("{player}'s name", { player: label })}
      maxlength=${MAX_TYPED_LENGTH} autocomplete="off" autocapitalize="words"
      oninput=${({ target }) => change(player, { name: target.value })} />
    ${draft.players.length > game.min_players && iconButton("cross", removal, remove)}
  </div>`;
}

function personalRule(game, rule) {
  const each = (player, seat) => field(rule, player.name || standIn(game, seat), player.rules, rule.label);
  return fold(rule.label, draft.players.map(each));
}

function choiceTitle(choice) {
  const titles = {
    anyone: phrase("Anyone"),
    nobody: phrase("Nobody"),
    white: phrase("White"),
    black: phrase("Black"),
    roll: phrase_in("who moves first", "Roll"),
    replay: phrase_in("too close to call", "Replay"),
    lose: phrase_in("too close to call", "Lose"),
  };
  return titles[choice] ?? choice;
}

function field(rule, label, values, context) {
  const value = values[rule.name];
  const set = (given) => change(values, { [rule.name]: rule.type === "whole" ? Math.round(given) : given });
  if (rule.type === "flag") return toggle(label, value, set);
  const wide = rule.type === "choice";
  const control = wide
    ? segments(
        label,
        rule.choices.map((choice) => [choice, choiceTitle(choice)]),
        value,
        set,
      )
    : stepper(context ? `${label}: ${context}` : label, value, rule.limits, set);
  return html`<div class=${classes("setting", { wide })}><span>${label}</span>${control}</div>`;
}

function setUpPanel(game) {
  const without = phrase("You can also play without it, and tell the page what happens.");
  return html`<section class="panel stack inviting">
    <h2>${phrase("Show the camera your set")}</h2>
    <p>${phrase("It learns your own pieces from a few pictures, just once.")} ${without}</p>
    ${setUpControls(game)}
  </section>`;
}

function setUpControls(game) {
  const sizes = [
    [null, phrase_in("size of the grid", "Any")],
    ...game.grids.map((size) => [size, `${size} × ${size}`]),
  ];
  const begin = () => answer("setup", { game: game.name, grid: draft.grid });
  const goBack = () =>
    confirmFirst(
      phrase("Go back to the previous set-up?"),
      phrase("This one is kept, so you can swap again."),
      phrase("Go back"),
      () => send("previous_setup", { game: game.name }),
    );
  return [
    game.grids.length > 1 && [
      html`<p class="soft">${phrase("The grid's size is found from the pictures, unless you choose one.")}</p>`,
      segments(phrase("Size of the grid"), sizes, draft.grid, (grid) => change(draft, { grid })),
    ],
    button(phrase("Set up {game}", { game: game.title }), begin, { sign: "camera" }),
    !state.snapshot.camera &&
      html`<p class="soft">${phrase("No camera is working, but set-up can use photos from this phone.")}</p>`,
    game.has_previous && button(phrase("Use the previous set-up"), goBack, { sign: "undo" }),
  ];
}

async function load(file) {
  if (file.size > MAX_TEXT_BYTES)
    toast(phrase("That is over the limit of 1 MB. Choose another file."), { error: true });
  else if (await attempt("POST", "/api/load", file)) location.replace("#play");
}
