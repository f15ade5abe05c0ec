// One stored game, move by move.

import { fetched, send } from "../lib/api.js";
import { html } from "../lib/html.js";
import { gameNamed, redraw, state } from "../lib/state.js";
import { viewOf } from "../lib/views.js";
import { dated, listed, minutes } from "../lib/words.js";
import { eventList, evidence, openCall } from "../parts/calls.js";
import { button, iconButton, once, panel, titleBar } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { closing, confirmFirst, openSheet } from "../parts/sheet.js";
import { result } from "./history.js";

const FORMAT_NAMES = { txt: "Text", csv: "CSV", json: "JSON" };

export function pastGameScreen(id) {
  const resource = fetched(`/api/games/${id}`);
  const title = resource.data ? gameNamed(resource.data.game).title : "A past game";
  return html`<main key="game ${id}" class="stack">
    ${titleBar(title, "#history")}${once(resource, content)}
  </main>`;
}

function content(past) {
  const view = viewOf(gameNamed(past.game).set);
  const events = past.events.filter((event) => !view.isChatter(event));
  const saveAs = (format) =>
    html`<a class="button plain" href="/api/games/${past.id}/export.${format}" download="">
      ${icon("save")}${FORMAT_NAMES[format] ?? format}
    </a>`;
  const remove = async () => (await send("delete", { id: past.id })) && location.replace("#history");
  const ask = () => confirmFirst("Delete this game?", "Its pictures go too, for good.", "Delete it", remove);
  return html`<div class="banner long">
      <p>${result(past)}</p><small>${listed(past.players)}<br />${dated(past.started)}</small>
    </div>
    <div class="choices tight" role="group" aria-label="Export">${past.exports.map(saveAs)}</div>
    ${panel("Move by move", eventList(events, (event) => () => openStepper(past, events, events.indexOf(event))))}
    ${button("Delete this game", ask, { look: "quiet", sign: "bin" })}`;
}

function openStepper(past, events, index) {
  const step = (by) => () => {
    index += by;
    redraw();
  };
  openSheet("Move by move", () => {
    const event = events[index];
    return html`<div class="steps">
        ${iconButton("back", "Earlier", step(-1), { disabled: index === 0 })}
        <span>${`${index + 1} of ${events.length}, at ${minutes(event.t)}`}</span>
        ${iconButton("next", "Later", step(1), { disabled: index === events.length - 1 })}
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
    return button("Overrule", () => openCall(seq), { sign: "flag" });
  }
  return button(
    "Go back to before this",
    closing(() => send("undo", { from: seq })),
    { sign: "undo" },
  );
}
