// What every game has in play: the headline, the choices and the calls. The set's own view draws the rest.

import { choose, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { canSpeak, speaking, toggleSpeech } from "../lib/speech.js";
import { viewOf } from "../lib/views.js";
import { eventList, openCall } from "../parts/calls.js";
import { liveView } from "../parts/camera.js";
import { button, iconButton, panel, sizedFor } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { confirmFirst, openSheet } from "../parts/sheet.js";

const CONFETTI = 18;

export function playScreen(game) {
  const view = viewOf(game.set);
  const events = game.events.filter((event) => !view.isChatter(event)).reverse();
  const lastCall = events.find((event) => event.call);
  return h(
    `main.stack.play.${game.set}`,
    { key: `play ${game.set}` },
    toolBar(game),
    h("div.headline", headline(game)),
    game.over && afterwards(game),
    h("div.table", view.table(game)),
    choices(game.choices.filter((choice) => !view.draws(choice))),
    events.length > 0 && story(game, events),
    lastCall && dock(lastCall),
  );
}

function toolBar(game) {
  const putAway = () =>
    confirmFirst("Put the game away?", "It stays in the history, unfinished.", "Put it away", () =>
      send("put_away"),
    );
  return h(
    "header.bar",
    h("h1", game.title, !game.sighted && !game.over && h("small", "No camera is watching")),
    canSpeak &&
      iconButton(speaking ? "speech" : "silence", "Read aloud", toggleSpeech, { "aria-pressed": speaking }),
    iconButton("camera", "Show the camera", () => openSheet("The camera", liveView)),
    !game.over && iconButton("box", "Put the game away", putAway),
  );
}

function headline({ view, over, winners }) {
  const won = over && winners.length > 0;
  const speck = (_, index) => h("i", { style: { "--n": index, "--depth": `${(index * 37) % 90}%` } });
  return h(
    "div.banner",
    {
      role: "status",
      class: { ...sizedFor(view.headline), good: over },
      "data-phase": view.phase,
    },
    won && h("span.confetti", { "aria-hidden": true }, Array.from({ length: CONFETTI }, speck)),
    won && icon("cup"),
    h("p", { key: view.headline }, view.headline),
  );
}

function afterwards({ name, players, rules }) {
  return h(
    "div.choices",
    button("Play again", () => send("start", { game: name, players, rules }), { look: "primary" }),
    button("Another game", () => send("put_away")),
  );
}

function choices(offered) {
  // Keyed, so that a button which changes under a finger is not pressed in its new meaning.
  const choice = (each) =>
    button(each.label, () => choose(each), {
      key: each.label,
      look: each.command === "tap" ? "primary" : "plain",
    });
  return offered.length > 0 && h("div.choices", offered.map(choice));
}

function story(game, events) {
  return panel(
    "So far",
    eventList(events, (event) => event.call && (() => openCall(event.seq))),
    game.id && h("a.button.quiet", { href: `#history/${game.id}` }, "The whole game"),
  );
}

function dock(call) {
  // By number, so that two phones pressing at once take back one call.
  const undo = () => send("undo", { from: call.seq });
  return h(
    "div.dock",
    h(
      "button.last-call",
      { type: "button", key: call.seq, onclick: () => openCall(call.seq) },
      h("span", call.text),
      h("b", icon("flag"), "Overrule"),
    ),
    h("button.undo", { type: "button", onclick: undo }, icon("undo"), "Undo"),
  );
}
