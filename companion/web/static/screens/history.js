import { fetched, refresh, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { gameNamed, redraw, state } from "../lib/state.js";
import { count, dated, listed } from "../lib/words.js";
import { button, once, panel, row, segments } from "../parts/controls.js";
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
  return h(
    "main.stack",
    { key: "history" },
    h("h1.unseen", "History"),
    segments("What to show", parts, parts[Number(showStandings)][0], (hash) => location.replace(hash)),
    showStandings ? once(fetched("/api/standings"), standings) : once(fetched("/api/games"), games),
  );
}

export function result({ status, winners, players }) {
  if (status !== "finished") return status === "playing" ? "Still being played" : "Put away unfinished";
  if (winners.length) return `${listed(winners.map((seat) => players[seat - 1]))} won`;
  return players.length === 1 ? "Practice" : "A draw";
}

const nothingYet = (text) => h("div.empty", icon("cup"), h("p", text));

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
  return row(
    "a.panel",
    { href: `#history/${past.id}`, key: past.id },
    {
      lead: emblem(game),
      title: result(past),
      detail: [`${game.title}: ${past.players.join(", ")}`, h("br"), dated(past.started)],
      end: icon("next"),
    },
  );
}

function standings({ standings: rows }) {
  const tables = state.snapshot.games
    .map((game) => [game, rows.filter((each) => each.game === game.name)])
    .filter(([, players]) => players.length);
  if (!tables.length) return nothingYet("Finish a game, and its players appear here.");
  return tables.map(([game, players]) =>
    panel(
      game.title,
      h(
        "ol.standings",
        players.map((p) => standing(p, players)),
      ),
    ),
  );
}

function standing(player, everyone) {
  const { name, won, played, timed_turns: timed, best_seconds: best, mean_seconds: mean } = player;
  const rank = 1 + everyone.filter((other) => other.won > won).length;
  return row(
    "li",
    {},
    {
      lead: h("span.rank", { class: { first: rank === 1 && won > 0 } }, rank),
      title: name,
      detail: timed > 0 && [
        `Best ${best.toFixed(1)} s · average ${mean.toFixed(1)} s`,
        h("br"),
        count(timed, "timed turn"),
      ],
      end: h("span.score", h("b", won), h("small", `won of ${played}`)),
    },
  );
}
