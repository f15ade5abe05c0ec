import { answer } from "../lib/commands.js";
import { classes, html } from "../lib/html.js";
import { phrase, plural } from "../lib/phrases.js";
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
    ? phrase("Or lay a game on the table and tap the button.")
    : phrase("Choose a game, and show the camera your set.");
  return html`<main key="home" class="stack">
    <h1 class="greeting">${phrase("What shall we play?")}</h1>
    <div class="tiles">${games.map(tile)}</div>
    <p class="soft centred">${hint}</p>
  </main>`;
}

function tile(game) {
  const { name, title, min_players: fewest, max_players: most, set_up: good } = game;
  const players =
    fewest === most
      ? plural("{count} player", "{count} players", most)
      : phrase("{fewest} to {most} players", { fewest, most });
  return html`<a class="tile" href="#play/${name}">
    ${emblem(game)}
    <b>${title}</b>
    <small>${players}</small>
    <span class=${classes("tag", { good })}>
      ${good ? [icon("tick"), phrase("Ready")] : [icon("camera"), phrase("Not set up")]}
    </span>
  </a>`;
}

export function offerScreen(offer) {
  const { length } = offer.players;
  const names = listed(offer.players);
  const unfinished = plural("{names} did not finish this game.", "{names} did not finish this game.", length, {
    names,
  });
  return html`<main key="offer" class="stack offer">
    ${emblem(gameNamed(offer.game))}
    <h1>${phrase("Carry on with {game}?", { game: offer.title })}</h1>
    <p>${unfinished}</p>
    <p class="soft">${phrase("Begun {date}", { date: dated(offer.started) })}</p>
    ${button(phrase("Carry on"), () => answer("resume"), { look: "primary" })}
    ${button(phrase("No, put it away"), () => answer("decline"), { sign: "box" })}
  </main>`;
}
