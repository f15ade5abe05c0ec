// What can be done with a call that was put right.

import { answer } from "../lib/commands.js";
import { html } from "../lib/html.js";
import { phrase } from "../lib/phrases.js";
import { redraw } from "../lib/state.js";
import { button, downloadLink, iconButton } from "./controls.js";

let dismissed = false;

/** A chance to learn is offered above the game until it is dismissed. Otherwise the offers wait below it. */
export function wrongCallOffers(game) {
  dismissed &&= game.can_learn;
  const dismiss = () => {
    dismissed = true;
    redraw();
  };
  const prominent = game.can_learn && !dismissed;
  const save = [phrase("Save this wrong call"), html`<small>${phrase("It holds pictures of the table.")}</small>`];
  const content = [
    game.can_learn && button(phrase("Learn from it"), () => answer("learn")),
    game.can_save_call && downloadLink(save, "/api/wrong-call.zip"),
    prominent && iconButton("cross", phrase("Not now"), dismiss),
  ];
  const offers = content.some(Boolean) && html`<div class="wrong-call">${content}</div>`;
  return prominent ? { above: offers } : { below: offers };
}
