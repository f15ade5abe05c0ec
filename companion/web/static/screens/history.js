import { fetched, refresh, send } from "../lib/api.js";
import { classes, html } from "../lib/html.js";
import { gameNamed, redraw, state } from "../lib/state.js";
import { count, dated, listed } from "../lib/words.js";
import { button, once, panel, segments, words } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { confirmFirst } from "../parts/sheet.js";
import { emblem } from "./home.js";

let pagesShown = 1;

addEventListener("hashchange", () => (pagesShown = 1));

export function historyScreen(showStandings) {
  const parts = [
    ["#history", "Games"],
    ["#history/standings", "Standings"],
  ];
  return html`<main key="history" class="stack">
    <h1 class="unseen">History</h1>
    ${segments("What to show", parts, parts[Number(showStandings)][0], (hash) => location.replace(hash))}
    ${showStandings ? once(fetched("/api/standings"), standings) : once(fetched("/api/games"), games)}
  </main>`;
}

export function result({ status, winners, players }) {
  if (status !== "finished") return status === "playing" ? "Still being played" : "Put away unfinished";
  if (winners.length) return `${listed(winners.map((seat) => players[seat - 1]))} won`;
  return players.length === 1 ? "Practice" : "A draw";
}

const nothingYet = (text) => html`<div class="empty">${icon("cup")}<p>${text}</p></div>`;

function games(first) {
  if (!first.games.length) return nothingYet("No games yet. Play one!");
  const deleteAll = () => send("delete", { all: true }).finally(refresh);
  const ask = () =>
    confirmFirst(
      "Delete every game?",
      "Their pictures and standings go too, for good.",
      "Delete them all",
      deleteAll,
    );
  return [pageOf(first, 1), button("Delete all games", ask, { look: "quiet", sign: "bin" })];
}

function pageOf({ games: listedGames, more }, number) {
  const showOlder = () => {
    pagesShown += 1;
    redraw();
  };
  const older = () =>
    number < pagesShown
      ? once(fetched(`/api/games?before=${listedGames.at(-1).id}`), (page) => pageOf(page, number + 1))
      : button("Older games", showOlder);
  return [listedGames.map(gameRow), more && older()];
}

function gameRow(past) {
  const game = gameNamed(past.game);
  const detail = html`${`${game.title}: ${past.players.join(", ")}`}<br />${dated(past.started)}`;
  return html`<a key=${past.id} class="panel row" href="#history/${past.id}">
    ${emblem(game)}${words(result(past), detail)}${icon("next")}
  </a>`;
}

function standings({ standings: rows }) {
  const tables = state.snapshot.games
    .map((game) => [game, rows.filter((each) => each.game === game.name)])
    .filter(([, players]) => players.length);
  if (!tables.length) return nothingYet("Finish a game, and its players appear here.");
  return tables.map(([{ title }, players]) =>
    panel(title, html`<ol class="standings">${players.map((player) => standing(player, players))}</ol>`),
  );
}

function standing(player, everyone) {
  const { name, won, played, timed_turns: timed, best_seconds: best, mean_seconds: mean } = player;
  const rank = 1 + everyone.filter((other) => other.won > won).length;
  const times = timed > 0 && `Best ${best.toFixed(1)} s · average ${mean.toFixed(1)} s`;
  return html`<li class="row">
    <span class=${classes("rank", { first: rank === 1 && won > 0 })}>${rank}</span>
    ${words(name, times && html`${times}<br />${count(timed, "timed turn")}`)}
    <span class="score"><b>${won}</b><small>${`won of ${played}`}</small></span>
  </li>`;
}
