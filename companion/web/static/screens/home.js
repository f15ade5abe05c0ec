import { send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { gameNamed, state } from "../lib/state.js";
import { viewOf } from "../lib/views.js";
import { dated, listed } from "../lib/words.js";
import { button } from "../parts/controls.js";
import { icon } from "../parts/icons.js";

export function emblem({ name, set }) {
  return h("span.emblem", { "aria-hidden": true }, viewOf(set).emblem(name));
}

export function homeScreen() {
  const { games } = state.snapshot;
  const hint = games.some((game) => game.set_up)
    ? "Or lay a game on the table and tap the button."
    : "Choose a game, and show the camera your set.";
  return h(
    "main.stack",
    { key: "home" },
    h("h1.greeting", "What shall we play?"),
    h("div.tiles", games.map(tile)),
    h("p.soft.centred", hint),
  );
}

function tile(game) {
  const { name, title, min_players: fewest, max_players: most, set_up: isSetUp } = game;
  return h(
    "a.tile",
    { href: `#play/${name}` },
    emblem(game),
    h("b", title),
    h("small", `${fewest === most ? most : `${fewest} to ${most}`} players`),
    isSetUp ? h("span.tag.good", icon("tick"), "Ready") : h("span.tag", icon("camera"), "Not set up"),
  );
}

export function offerScreen(offer) {
  return h(
    "main.stack.offer",
    { key: "offer" },
    emblem(gameNamed(offer.game)),
    h("h1", `Carry on with ${offer.title}?`),
    h("p", `${listed(offer.players)} did not finish this game.`),
    h("p.soft", `Begun ${dated(offer.started)}`),
    button("Carry on", () => send("resume"), { look: "primary" }),
    button("No, put it away", () => send("decline"), { sign: "box" }),
  );
}
