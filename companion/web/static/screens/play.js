// What every game has in play: the headline, the choices and the calls. The set's own view draws the rest.

import { choose, send } from "../lib/api.js";
import { classes, html } from "../lib/html.js";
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
  return html`<main key="play ${game.set}" class="stack play ${game.set}">
    ${toolBar(game)}
    <div class="headline">${headline(game)}</div>
    ${game.over && afterwards(game)}
    <div class="table">${view.table(game)}</div>
    ${choices(game.choices.filter((choice) => !view.draws(choice)))}
    ${events.length > 0 && story(game, events)}
    ${lastCall && dock(lastCall)}
  </main>`;
}

function toolBar(game) {
  const putAway = () =>
    confirmFirst("Put the game away?", "It stays in the history, unfinished.", "Put it away", () =>
      send("put_away"),
    );
  const voice = speaking ? "speech" : "silence";
  return html`<header class="bar">
    <h1>${game.title}${!game.sighted && !game.over && html`<small>No camera is watching</small>`}</h1>
    ${canSpeak && iconButton(voice, "Read aloud", toggleSpeech, { "aria-pressed": speaking })}
    ${iconButton("camera", "Show the camera", () => openSheet("The camera", liveView))}
    ${!game.over && iconButton("box", "Put the game away", putAway)}
  </header>`;
}

function headline({ view, over, winners }) {
  const won = over && winners.length > 0;
  const speck = (_, index) => html`<i style=${{ "--n": index, "--depth": `${(index * 37) % 90}%` }} />`;
  const look = classes("banner", { ...sizedFor(view.headline), good: over });
  return html`<div class=${look} role="status" data-phase=${view.phase}>
    ${won && html`<span class="confetti" aria-hidden="true">${Array.from({ length: CONFETTI }, speck)}</span>`}
    ${won && icon("cup")}
    <p key=${view.headline}>${view.headline}</p>
  </div>`;
}

function afterwards({ name, players, rules }) {
  return html`<div class="choices">
    ${button("Play again", () => send("start", { game: name, players, rules }), { look: "primary" })}
    ${button("Another game", () => send("put_away"))}
  </div>`;
}

function choices(offered) {
  // Keyed, so that a button which changes under a finger is not pressed in its new meaning.
  const choice = (each) =>
    button(each.label, () => choose(each), {
      key: each.label,
      look: each.command === "tap" ? "primary" : "plain",
    });
  return offered.length > 0 && html`<div class="choices">${offered.map(choice)}</div>`;
}

function story(game, events) {
  return panel(
    "So far",
    eventList(events, (event) => event.call && (() => openCall(event.seq))),
    game.id && html`<a class="button quiet" href="#history/${game.id}">The whole game</a>`,
  );
}

function dock(call) {
  // By number, so that two phones pressing at once take back one call.
  const undo = () => send("undo", { from: call.seq });
  return html`<div class="dock">
    <button key=${call.seq} class="last-call" type="button" onclick=${() => openCall(call.seq)}>
      <span>${call.text}</span><b>${icon("flag")}Overrule</b>
    </button>
    <button class="undo" type="button" onclick=${undo}>${icon("undo")}Undo</button>
  </div>`;
}
