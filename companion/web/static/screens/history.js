import { fetched } from "../lib/api.js";
import { send } from "../lib/commands.js";
import { classes, html } from "../lib/html.js";
import { phrase, plural } from "../lib/phrases.js";
import { gameNamed, redraw, state } from "../lib/state.js";
import { dated, listed, tenths } from "../lib/words.js";
import { button, once, panel, segments, words } from "../parts/controls.js";
import { exportLinks } from "../parts/exports.js";
import { icon } from "../parts/icons.js";
import { confirmFirst } from "../parts/sheet.js";
import { emblem } from "./home.js";

let pagesShown = 1;

addEventListener("hashchange", () => (pagesShown = 1));

export function historyScreen(showStandings) {
  const parts = [
    ["#history", phrase("Games")],
    ["#history/standings", phrase("Standings")],
  ];
  return html`<main key="history" class="stack">
    <h1 class="unseen">${phrase("History")}</h1>
    ${segments(phrase("What to show"), parts, parts[Number(showStandings)][0], (hash) => location.replace(hash))}
    ${showStandings ? once(fetched("/api/standings"), standings) : once(fetched("/api/games"), games)}
  </main>`;
}

export function result({ status, winners, players }) {
  if (status === "damaged") return phrase("Damaged");
  if (status === "playing") return phrase("Still being played");
  if (players.length === 1) return phrase("Practice");
  if (status !== "finished") return phrase("Put away unfinished");
  const names = listed(winners.map((seat) => players[seat - 1]));
  return winners.length ? plural("{names} won", "{names} won", winners.length, { names }) : phrase("A draw");
}

const nothingYet = (text) => html`<div class="empty">${icon("cup")}<p>${text}</p></div>`;

function games(first) {
  if (!first.games.length) return nothingYet(phrase("No games yet. Play one!"));
  const deleteAll = () => send("delete", { all: true });
  const ask = () =>
    confirmFirst(
      phrase("Delete every game?"),
      phrase("Their pictures and standings go too, for good."),
      phrase("Delete them all"),
      deleteAll,
    );
  return [pageOf(first, 1), button(phrase("Delete all games"), ask, { look: "quiet", sign: "bin" })];
}

function pageOf({ games: listedGames, more }, number) {
  const showOlder = () => {
    pagesShown += 1;
    redraw();
  };
  const older = () =>
    number < pagesShown
      ? once(fetched(`/api/games?before=${listedGames.at(-1).id}`), (page) => pageOf(page, number + 1))
      : button(phrase("Older games"), showOlder);
  return [listedGames.map(gameRow), more && older()];
}

function gameRow(past) {
  const game = gameNamed(past.game);
  const detail = [game.title, listed(past.players), dated(past.started)];
  return html`<a key=${past.id} class="panel row" href="#history/${past.id}">
    ${emblem(game)}${words(result(past), lines(detail))}${icon("next")}
  </a>`;
}

const lines = (texts) => texts.filter(Boolean).map((text) => html`<div>${text}</div>`);

/** One table for each game and division. The rows come sorted so. */
function standings({ standings: rows, exports }) {
  if (!rows.length) return nothingYet(phrase("Give the players names and finish a game, and they appear here."));
  const tableOf = (row) => [gameNamed(row.game).title, row.division_title].filter(Boolean).join(" · ");
  const table = (title) => {
    const players = rows.filter((row) => tableOf(row) === title);
    return panel(title, html`<ol class="standings">${players.map((player) => standing(player, players))}</ol>`);
  };
  return [[...new Set(rows.map(tableOf))].map(table), exportLinks("/api/standings", exports)];
}

function standing(player, everyone) {
  const { name, won, played, timed_turns: timed, best_seconds: best, mean_seconds: mean } = player;
  const rank = 1 + everyone.filter((other) => other.won > won).length;
  const times = timed > 0 && [
    phrase("Best {best} s · average {mean} s", { best: tenths(best), mean: tenths(mean) }),
    plural("{count} timed turn", "{count} timed turns", timed),
  ];
  const wins = html`<span class="score"><b>${won}/${played}</b><small>${phrase("Games won")}</small></span>`;
  return html`<li class="row">
    <span class=${classes("rank", { first: rank === 1 && won > 0 })}>${rank}</span>
    ${words(name, times && lines(times))}${played > 0 && wins}
  </li>`;
}
