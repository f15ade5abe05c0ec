// What every game has in play. The stage fills the screen and needs no scrolling: the headline, the set's own
// view, the answers and the last call. All else is in the drawer below it.

import { howToPlayButton } from "../learn/how-to-play.js";
import { reviewButton } from "../learn/review.js";
import { answer, send } from "../lib/commands.js";
import { classes, html } from "../lib/html.js";
import { isIphone } from "../lib/iphone.js";
import { phrase } from "../lib/phrases.js";
import { canSpeak, speech, toggleSpeech } from "../lib/speech.js";
import { gameNamed, state } from "../lib/state.js";
import { viewOf } from "../lib/views.js";
import { alerts } from "../parts/alerts.js";
import { eventList, openCall } from "../parts/calls.js";
import { openCamera } from "../parts/camera.js";
import { choiceButtons } from "../parts/choices.js";
import { button, iconButton, note, sizedFor } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { confirmFirst } from "../parts/sheet.js";
import { wrongCallOffers } from "../parts/wrong-call.js";

const CONFETTI = 18;

export function playScreen(game, tabs) {
  const view = viewOf(game.set);
  const events = game.events.filter((event) => !view.isChatter(event)).reverse();
  const asides = game.choices.filter((choice) => view.isAside(choice, game));
  const answering = game.choices.filter((choice) => !asides.includes(choice));
  const answers = game.over ? afterwards(game) : view.answers(answering, game);
  const { above, below } = wrongCallOffers(game);
  return html`<main key="play ${game.set}" class="play ${game.set}">
    <div class="stage">
      <div class="words-side">
        <header>${tabs}${toolBar(game)}</header>
        ${headline(game)}
        <div class="foot">
          <div class="answers">${answers}</div>
          ${callBar(
            game,
            events.find((event) => event.call),
          )}
        </div>
      </div>
      <div class="table-side">${alerts(state.snapshot)}${above}<div class="table">${view.table(game)}</div></div>
    </div>
    <div class="drawer stack">
      ${below}${choiceButtons(asides)}${view.extras(game)}${howToPlayButton(game.name)}${isIphone && autoLock()}
      ${events.length > 0 && story(game, events)}
    </div>
  </main>`;
}

function toolBar(game) {
  const putAway = () =>
    confirmFirst(
      phrase("Put the game away?"),
      phrase("It stays in the history, unfinished."),
      phrase("Put it away"),
      () => send("put_away"),
    );
  const blind = gameNamed(game.name).set_up && !game.sighted && !game.over;
  const voice = speech.on ? "speech" : "silence";
  const tools = [
    canSpeak && iconButton(voice, phrase("Read aloud"), toggleSpeech, { "aria-pressed": speech.on }),
    state.snapshot.camera && iconButton("camera", phrase("Show the camera"), openCamera),
    !game.over && iconButton("box", phrase("Put the game away"), putAway),
  ];
  const detail = blind && html`<small>${phrase("No camera is watching")}</small>`;
  return html`<div class="bar"><h1>${game.title}${detail}</h1>${tools}</div>`;
}

export function headline({ view, over, winners }) {
  const won = over && winners.length > 0;
  const speck = (_, index) => html`<i style=${{ "--n": index, "--depth": `${(index * 37) % 90}%` }} />`;
  const look = classes("banner", { ...sizedFor(view.headline), good: over });
  return html`<div class=${look} role="status" data-phase=${view.phase}>
    ${won && html`<span class="confetti" aria-hidden="true">${Array.from({ length: CONFETTI }, speck)}</span>`}
    ${won && icon("cup")}
    <p key=${view.headline}>${view.headline}</p>
  </div>`;
}

function afterwards({ id, name, typed_names: players, rules }) {
  return html`<div class="choices">
    ${button(phrase("Play again"), () => answer("start", { game: name, players, rules }), { look: "primary" })}
    ${button(phrase("Another game"), () => answer("put_away"))}
    ${reviewButton(name, id)}
  </div>`;
}

/** WebKit keeps the screen on only for a video that is heard, which would stop the family's music. */
function autoLock() {
  const cure = phrase("This page cannot keep an iPhone or iPad awake. In its Settings, set Auto-Lock to Never.");
  return !navigator.wakeLock && note(cure, { look: "news", sign: "phone" });
}

function story(game, events) {
  return [
    html`<h2>${phrase("So far")}</h2>`,
    eventList(events, (event) => event.call && (() => openCall(event.seq))),
    game.id && html`<a class="button quiet" href=${"#history/" + game.id}>${phrase("The whole game")}</a>`,
  ];
}

function callBar({ view, can_undo: canUndo, can_redo: canRedo }, call) {
  const step = (command, label, enabled) =>
    html`<button key=${command} class="step" type="button" disabled=${!enabled} onclick=${() => answer(command)}>
      ${icon(command)}${label}
    </button>`;
  const lastCall =
    call &&
    html`<button key=${call.seq} class="last-call" type="button" onclick=${() => openCall(call.seq)}>
      <span>${view.verdict}</span><b>${icon("flag")}${phrase("Overrule")}</b>
    </button>`;
  // Undo keeps its place whether or not Redo is there.
  const steps = [canRedo && step("redo", phrase("Redo"), true), step("undo", phrase("Undo"), canUndo)];
  return (call || canUndo || canRedo) && html`<div class="call-bar">${lastCall}${steps}</div>`;
}
