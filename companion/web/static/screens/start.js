// Players and house rules. Every field comes from the game's own list of switches.

import { attempt, send } from "../lib/api.js";
import { classes, html } from "../lib/html.js";
import { change, redraw, state } from "../lib/state.js";
import { capitalised } from "../lib/words.js";
import { colourFields } from "../parts/colours.js";
import { button, fileButton, iconButton, panel, segments, stepper, titleBar, toggle } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { confirmFirst } from "../parts/sheet.js";
import { toast } from "../parts/toast.js";
import { emblem } from "./home.js";

const MAX_NAME_LENGTH = 24;
const MAX_TEXT_BYTES = 1e6;

let draft = null;

export function forgetDraft() {
  draft = null;
}

const standIn = (game, seat) => game.seats[seat] ?? `Player ${seat + 1}`;
const personal = (game) => game.switches.filter((rule) => rule.per_player);
const common = (game) => game.switches.filter((rule) => !rule.per_player);

function draftOf(game) {
  const { players, rules } = game.usual;
  const values = (switches, pick) =>
    Object.fromEntries(switches.map(({ name, default: usual }) => [name, pick(rules[name]) ?? usual]));
  return {
    name: game.name,
    grid: null,
    players: players.map((name, seat) => ({
      name: name === standIn(game, seat) ? "" : name,
      rules: values(personal(game), (list) => list?.[seat]),
    })),
    rules: values(common(game), (value) => value),
  };
}

function start(game, players) {
  const lists = personal(game).map(({ name }) => [name, players.map((player) => player.rules[name])]);
  const rules = { ...draft.rules, ...Object.fromEntries(lists) };
  return send("start", { game: game.name, players: players.map(({ name }) => name), rules });
}

export function startScreen(game) {
  if (draft?.name !== game.name) draft = draftOf(game);
  const playable = game.set_up || !game.needs_camera;
  const solo = game.min_players === 1 && draft.players.length > 1;
  const label = draft.players.length === 1 ? "Start practising" : `Start ${game.title}`;
  return html`<main key="start ${game.name}" class="stack">
    ${titleBar(game.title, "#play")}
    ${!playable && emblem(game)}
    ${!game.set_up && setUpPanel(game)}
    ${playable && [
      playersPanel(game),
      personal(game).map(personalRule),
      fold("House rules", common(game).map((rule) => field(rule, rule.label, draft.rules))),
      solo && button("Practise alone, against the clock", () => start(game, draft.players.slice(0, 1))),
      game.loads_text && fileButton("Load a game text", load, { sign: "save", accept: ".txt,text/plain" }),
      game.colours.length > 0 && fold("Colours", colourFields(game)),
      game.set_up && fold("Set up again", setUpControls(game)),
      html`<div class="dock">${button(label, () => start(game, draft.players), { look: "primary" })}</div>`,
    ]}
  </main>`;
}

const fold = (title, content) =>
  html`<details key=${title} class="panel">
    <summary>${title}${icon("next")}</summary><div class="stack">${content}</div>
  </details>`;

function playersPanel(game) {
  const { players } = draft;
  const add = () => {
    players.push({ name: "", rules: Object.fromEntries(personal(game).map((rule) => [rule.name, rule.default])) });
    redraw();
  };
  return panel(
    "Who is playing?",
    players.map((player, seat) => playerField(game, player, seat)),
    players.length < game.max_players && button("Add a player", add, { look: "quiet", sign: "plus" }),
  );
}

function playerField(game, player, seat) {
  const label = standIn(game, seat);
  const remove = () => change(draft, { players: draft.players.filter((other) => other !== player) });
  const number = html`<span class="seat seat-${seat + 1}" aria-hidden="true">${seat + 1}</span>`;
  return html`<div class="player-field">
    ${game.seats.length ? html`<b>${label}</b>` : number}
    <input value=${player.name} placeholder=${game.seats.length ? "Name" : label} aria-label="${label}'s name"
      maxlength=${MAX_NAME_LENGTH} autocomplete="off" autocapitalize="words"
      oninput=${({ target }) => change(player, { name: target.value })} />
    ${draft.players.length > game.min_players && iconButton("cross", `Remove ${player.name || label}`, remove)}
  </div>`;
}

function personalRule(rule) {
  const each = (player, seat) => field(rule, player.name || `Player ${seat + 1}`, player.rules, rule.label);
  return fold(rule.label, draft.players.map(each));
}

function field(rule, label, values, context) {
  const value = values[rule.name];
  const set = (given) => change(values, { [rule.name]: rule.type === "whole" ? Math.round(given) : given });
  if (rule.type === "flag") return toggle(label, value, set);
  const wide = rule.type === "choice";
  const control = wide
    ? segments(label, rule.choices.map((choice) => [choice, capitalised(choice)]), value, set)
    : stepper(context ? `${label}: ${context}` : label, value, rule.limits, set);
  return html`<div class=${classes("setting", { wide })}><span>${label}</span>${control}</div>`;
}

function setUpPanel(game) {
  const without = game.needs_camera ? "" : " You can also play without it, and tell the page what happens.";
  return html`<section class="panel stack inviting">
    <h2>Show the camera your set</h2>
    <p>It learns your own pieces from a few pictures, just once.${without}</p>
    ${setUpControls(game)}
  </section>`;
}

function setUpControls(game) {
  const sizes = [[null, "Any"], ...game.grids.map((size) => [size, `${size} × ${size}`])];
  const begin = () => send("setup", { game: game.name, grid: draft.grid });
  const look = game.needs_camera && !game.set_up ? "primary" : "plain";
  const goBack = () =>
    confirmFirst("Go back to the previous set-up?", "This one is kept, so you can swap again.", "Go back", () =>
      send("previous_setup", { game: game.name }),
    );
  return [
    game.grids.length > 1 && [
      html`<p class="soft">The grid's size is found from the pictures, unless you choose one.</p>`,
      segments("Size of the grid", sizes, draft.grid, (grid) => change(draft, { grid })),
    ],
    button(`Set up ${game.title}`, begin, { look, sign: "camera" }),
    !state.snapshot.camera &&
      html`<p class="soft">No camera is working, but set-up can use photos from this phone.</p>`,
    game.has_previous && button("Use the previous set-up", goBack, { sign: "undo" }),
  ];
}

async function load(file) {
  if (file.size > MAX_TEXT_BYTES) toast("That is over the limit of 1 MB. Choose another file.", { error: true });
  else if (await attempt("POST", "/api/load", file)) location.replace("#play");
}
