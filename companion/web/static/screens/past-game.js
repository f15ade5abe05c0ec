// One stored game, move by move.

import { reviewButton } from "../learn/review.js";
import { fetched } from "../lib/api.js";
import { answer, send } from "../lib/commands.js";
import { html } from "../lib/html.js";
import { phrase } from "../lib/phrases.js";
import { gameNamed, redraw, state } from "../lib/state.js";
import { viewOf } from "../lib/views.js";
import { dated, listed, minutes } from "../lib/words.js";
import { eventList, evidence, openCall } from "../parts/calls.js";
import { button, iconButton, once, panel, titleBar } from "../parts/controls.js";
import { exportLinks } from "../parts/exports.js";
import { closing, confirmFirst, openSheet } from "../parts/sheet.js";
import { result } from "./history.js";

export function pastGameScreen(id) {
  const resource = fetched(`/api/games/${id}`);
  const title = (resource.data && gameNamed(resource.data.game).title) || phrase("A past game");
  return html`<main key="game ${id}" class="stack">
    ${titleBar(title, "#history")}${once(resource, content)}
  </main>`;
}

function content(past) {
  const view = viewOf(gameNamed(past.game).set);
  const events = past.events.filter((event) => !view.isChatter(event));
  const remove = async () => (await send("delete", { id: past.id })) && location.replace("#history");
  const ask = () =>
    confirmFirst(
      phrase("Delete this game?"),
      phrase("Its pictures go too, for good."),
      phrase("Delete it"),
      remove,
    );
  const open = (event) => () => openStepper(past, events, events.indexOf(event));
  const address = `/api/games/${past.id}/export`;
  return html`<div class="banner long">
      <p>${result(past)}</p><small>${listed(past.players)}<br />${dated(past.started)}</small>
    </div>
    ${["finished", "put_away"].includes(past.status) && reviewButton(past.game, past.id)}
    ${past.exports.length > 0 && exportLinks(address, past.exports)}
    ${events.length > 0 && panel(phrase("Move by move"), eventList(events, open))}
    ${button(phrase("Delete this game"), ask, { look: "quiet", sign: "bin" })}`;
}

function openStepper(past, events, index) {
  const step = (by) => () => {
    index += by;
    redraw();
  };
  openSheet(phrase("Move by move"), () => {
    const event = events[index];
    const place = { number: index + 1, total: events.length, time: minutes(event.t) };
    return html`<div class="steps">
        ${iconButton("back", phrase("Earlier"), step(-1), { disabled: index === 0 })}
        <span>${phrase("{number} of {total}, at {time}", place)}</span>
        ${iconButton("next", phrase("Later"), step(1), { disabled: index === events.length - 1 })}
      </div>
      <p class="said" role="status">${event.text}</p>
      ${viewOf(gameNamed(past.game).set).illustrate(event, past)}
      ${evidence(event)}
      ${event.call && state.snapshot.game?.id === past.id && secondThoughts(event)}`;
  });
}

/** The snapshot has overrules only for the latest events, but any older call can still be taken back. */
function secondThoughts({ seq }) {
  if (state.snapshot.game.events.some((event) => event.seq === seq)) {
    return button(phrase("Overrule"), () => openCall(seq), { sign: "flag" });
  }
  return button(
    phrase("Go back to before this"),
    closing(() => answer("undo", { from: seq })),
    { sign: "undo" },
  );
}
