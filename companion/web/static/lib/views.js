// Loads each set's view from games/<set>.js, with its style sheet. A view exports:
//
//   emblem(name)                 the picture on the tile of the game with that name
//   table(game)                  the game in play, from the snapshot's `game`. It takes the room that is left
//
// and, where the plain view will not do:
//
//   answers(choices, game)       buttons for the choices that answer the headline, which stay in sight
//   isAside(choice, game)        whether a choice can wait in the drawer instead
//   extras(game)                 anything else for the drawer
//   overrules(call, game, pick)  buttons for a call's overrules, in place of a plain list
//   illustrate(event, game)      a drawing of one event, for the history
//   isChatter(event)             whether an event is left out of lists and speech

import { choiceButtons } from "../parts/choices.js";
import { redraw } from "./state.js";

const PLAIN = {
  emblem: () => null,
  table: () => null,
  answers: (choices) => choiceButtons(choices),
  isAside: () => false,
  extras: () => null,
  overrules: () => null,
  illustrate: () => null,
  isChatter: () => false,
};

const views = new Map();

/** Until the view has arrived, a plain one stands in: the headline and the choices are enough to play. */
export function viewOf(set) {
  if (set && !views.has(set)) {
    views.set(set, PLAIN);
    load(set);
  }
  return views.get(set) ?? PLAIN;
}

let failures = 0;

async function load(set) {
  // A browser remembers a failed import by its address, so each retry has a new one.
  const address = (ending) => `/static/games/${set}.${ending}${failures ? `?try=${failures}` : ""}`;
  const sheet = Object.assign(document.createElement("link"), { rel: "stylesheet", href: address("css") });
  const styled = new Promise((onload, onerror) => Object.assign(sheet, { onload, onerror }));
  document.head.append(sheet);
  try {
    const [view] = await Promise.all([import(address("js")), styled]);
    views.set(set, { ...PLAIN, ...view });
    redraw();
  } catch {
    failures += 1;
    sheet.remove();
    views.delete(set);
  }
}
