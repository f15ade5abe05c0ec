// The game with nothing to press: all that a guest sees. On a wide screen it can be read from across the room.

import { html } from "../lib/html.js";
import { phrase } from "../lib/phrases.js";
import { state } from "../lib/state.js";
import { viewOf } from "../lib/views.js";
import { alerts } from "../parts/alerts.js";
import { eventList } from "../parts/calls.js";
import { button, iconButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { openSheet } from "../parts/sheet.js";
import { thisPhone } from "../parts/this-phone.js";
import { askToJoin } from "./join.js";
import { headline } from "./play.js";

const CALLS_SHOWN = 4;

export function scoreboardScreen(snapshot) {
  const { game } = snapshot;
  const way = state.guest
    ? iconButton("menu", phrase("More"), openOptions)
    : html`<a class="round" href="#more" aria-label=${phrase("Back")}>${icon("cross")}</a>`;
  const bar = html`<div class="bar"><h1>${game?.title ?? phrase("Scoreboard")}</h1>${way}</div>`;
  // A guest can do nothing about the table's faults.
  const shownAlerts = alerts(state.guest ? { ...snapshot, warnings: [], asking_phone: false } : snapshot);
  if (!game)
    return html`<main key="no game" class="stack">
      ${bar}${shownAlerts}
      <div class="empty">${icon("die")}<p>${phrase("The next game will show here.")}</p></div>
    </main>`;
  const view = viewOf(game.set);
  const calls = game.events.filter((event) => !view.isChatter(event)).slice(-CALLS_SHOWN);
  return html`<main key="scoreboard ${game.set}" class="play scoreboard ${game.set}">
    <div class="stage">
      <div class="words-side">
        ${bar}${headline(game)}
        <div class="calls">${eventList(calls.reverse(), () => null)}</div>
      </div>
      <div class="table-side">
        ${shownAlerts}
        <fieldset disabled><div class="table">${view.table({ ...game, choices: [] })}</div></fieldset>
      </div>
    </div>
  </main>`;
}

function openOptions() {
  const content = () => [
    html`<p>${phrase("This phone may only watch. To do more, ask to play.")}</p>`,
    button(phrase("Ask to play"), () => askToJoin(false)),
    thisPhone(),
  ];
  openSheet(phrase("More"), content);
}
