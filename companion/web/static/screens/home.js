import { send } from "../lib/api.js";
import { classes, html } from "../lib/html.js";
import { gameNamed, state } from "../lib/state.js";
import { viewOf } from "../lib/views.js";
import { dated, listed } from "../lib/words.js";
import { button } from "../parts/controls.js";
import { icon } from "../parts/icons.js";

export function emblem({ name, set }) {
  return html`<span class="emblem" aria-hidden="true">${viewOf(set).emblem(name)}</span>`;
}

export function homeScreen() {
  const { games } = state.snapshot;
  const hint = games.some((game) => game.set_up)
    ? "Or lay a game on the table and tap the button."
    : "Choose a game, and show the camera your set.";
  return html`<main key="home" class="stack">
    <h1 class="greeting">What shall we play?</h1>
    <div class="tiles">${games.map(tile)}</div>
    <p class="soft centred">${hint}</p>
  </main>`;
}

function tile(game) {
  const { name, title, min_players: fewest, max_players: most, set_up: good } = game;
  return html`<a class="tile" href="#play/${name}">
    ${emblem(game)}
    <b>${title}</b>
    <small>${fewest === most ? `${most} players` : `${fewest} to ${most} players`}</small>
    <span class=${classes("tag", { good })}>
      ${good ? [icon("tick"), "Ready"] : [icon("camera"), "Not set up"]}
    </span>
  </a>`;
}

export function offerScreen(offer) {
  return html`<main key="offer" class="stack offer">
    ${emblem(gameNamed(offer.game))}
    <h1>${`Carry on with ${offer.title}?`}</h1>
    <p>${`${listed(offer.players)} did not finish this game.`}</p>
    <p class="soft">${`Begun ${dated(offer.started)}`}</p>
    ${button("Carry on", () => send("resume"), { look: "primary" })}
    ${button("No, put it away", () => send("decline"), { sign: "box" })}
  </main>`;
}
