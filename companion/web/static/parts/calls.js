// A game's events as a list, and the sheet that shows one call beside its pictures and overrules it.

import { choose } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { state } from "../lib/state.js";
import { viewOf } from "../lib/views.js";
import { minutes } from "../lib/words.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";
import { closing, openSheet } from "./sheet.js";

const pictureAddress = (id) => `/api/pictures/${id}.jpg`;

export function eventList(events, open) {
  return h(
    "ol.events",
    events.map((event) => h("li", { key: event.seq }, eventRow(event, open(event)))),
  );
}

function eventRow(event, onclick) {
  const content = [h("time", minutes(event.t)), h("span", event.text)];
  return onclick ? h("button.event", { type: "button", onclick }, content, icon("next")) : h("div.event", content);
}

export function evidence({ pictures }) {
  const picture = (id, index) =>
    h(
      "button.picture",
      { type: "button", key: id, onclick: magnify },
      h("img", { src: pictureAddress(id), alt: `Picture ${index + 1} of what the camera saw` }),
    );
  const hint =
    pictures.length > 1 ? "Swipe for the next picture. Tap to look closer." : "Tap the picture to look closer.";
  return pictures.length > 0 && h("div", h("div.evidence", pictures.map(picture)), h("small.soft", hint));
}

function magnify({ currentTarget: frame, clientX, clientY }) {
  const { left, top } = frame.getBoundingClientRect();
  if (frame.classList.toggle("magnified"))
    frame.firstChild.style.transformOrigin = `${clientX - left}px ${clientY - top}px`;
}

/** Stays on the same call while play goes on, and closes if that call or its game goes away. */
export function openCall(seq) {
  const { id } = state.snapshot.game;
  openSheet("Was this right?", () => {
    const { game } = state.snapshot;
    const call = game?.id === id && game.events.find((event) => event.seq === seq);
    return call && [h("p.said", call.text), evidence(call), overrules(call, game)];
  });
}

function overrules(call, game) {
  const pick = (choice) => closing(() => choose(choice));
  const plain = (choice, sign) => button(choice.label, pick(choice), { key: choice.label, sign });
  // The table always ends the list with taking the call back.
  const others = call.overrules.slice(0, -1);
  const drawn = viewOf(game.set).overrules({ ...call, overrules: others }, game, pick);
  return [drawn ?? others.map((choice) => plain(choice)), plain(call.overrules.at(-1), "undo")];
}
