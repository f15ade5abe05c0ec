// A game's events as a list, and the sheet that shows one call beside its pictures and overrules it.

import { choose } from "../lib/commands.js";
import { html } from "../lib/html.js";
import { phrase } from "../lib/phrases.js";
import { state } from "../lib/state.js";
import { viewOf } from "../lib/views.js";
import { minutes } from "../lib/words.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";
import { closing, openSheet } from "./sheet.js";

export function eventList(events, open) {
  const item = (event) => html`<li key=${event.seq}>${eventRow(event, open(event))}</li>`;
  return html`<ol class="events">${events.map(item)}</ol>`;
}

function eventRow(event, onclick) {
  const content = html`<time>${minutes(event.t)}</time><span>${event.text}</span>`;
  if (!onclick) return html`<div class="event">${content}</div>`;
  return html`<button class="event" type="button" onclick=${onclick}>${content}${icon("next")}</button>`;
}

export function evidence({ pictures }) {
  if (!pictures.length) return null;
  const picture = (id, index) => {
    const described = phrase("Picture {number} of what the camera saw", { number: index + 1 });
    return html`<button key=${id} class="picture" type="button" onclick=${magnify}>
      <img src="/api/pictures/${id}.jpg" alt=${described} />
    </button>`;
  };
  const hint =
    pictures.length > 1
      ? phrase("Swipe for the next picture. Tap to look closer.")
      : phrase("Tap the picture to look closer.");
  return html`<div><div class="evidence">${pictures.map(picture)}</div><small class="soft">${hint}</small></div>`;
}

function magnify({ currentTarget: frame, clientX, clientY }) {
  const { left, top } = frame.getBoundingClientRect();
  if (frame.classList.toggle("magnified"))
    frame.firstChild.style.transformOrigin = `${clientX - left}px ${clientY - top}px`;
}

/** Stays on the same call while play goes on, and closes if that call or its game goes away. */
export function openCall(seq) {
  const content = () => {
    const { game } = state.snapshot;
    const call = game?.events.find((event) => event.seq === seq);
    return call && [html`<p class="said">${call.text}</p>`, evidence(call), overrules(call, game)];
  };
  openSheet(phrase("Was this right?"), content, { game: state.snapshot.now.game });
}

function overrules(call, game) {
  const pick = (choice) => closing(() => choose(choice));
  const plain = (choice, sign) => button(choice.label, pick(choice), { key: choice.label, sign });
  // The table always ends the list with taking the call back.
  const others = call.overrules.slice(0, -1);
  const drawn = viewOf(game.set).overrules({ ...call, overrules: others }, game, pick);
  return [drawn ?? others.map((choice) => plain(choice)), plain(call.overrules.at(-1), "undo")];
}
