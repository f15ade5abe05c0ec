import { forgetFetched, refresh } from "./lib/api.js";
import { keepAwake } from "./lib/awake.js";
import { stayConnected } from "./lib/connection.js";
import { html, render } from "./lib/html.js";
import { phrase, phrase_in } from "./lib/phrases.js";
import { say } from "./lib/speech.js";
import { onRedraw, redraw, state } from "./lib/state.js";
import { viewOf } from "./lib/views.js";
import { alerts } from "./parts/alerts.js";
import { note } from "./parts/controls.js";
import { flash } from "./parts/flash.js";
import { icon } from "./parts/icons.js";
import { closeSheet } from "./parts/sheet.js";
import { toast } from "./parts/toast.js";
import { historyScreen } from "./screens/history.js";
import { homeScreen, offerScreen } from "./screens/home.js";
import { joinScreen, waitingScreen } from "./screens/join.js";
import { moreScreen } from "./screens/more.js";
import { pastGameScreen } from "./screens/past-game.js";
import { playScreen } from "./screens/play.js";
import { scoreboardScreen } from "./screens/scoreboard.js";
import { setUpScreen } from "./screens/set-up.js";
import { forgetDraft, startScreen } from "./screens/start.js";

const TABS = [
  { tab: "play", label: () => phrase_in("tab", "Play"), sign: "die", screen: tableScreen },
  { tab: "history", label: () => phrase("History"), sign: "cup", screen: pastScreen },
  { tab: "more", label: () => phrase("More"), sign: "menu", screen: moreScreen },
];

/** The address after "#" is a tab, then perhaps what to show in it: #play/dotto, #history/12, #more/settings. */
function place() {
  const [tab, detail] = location.hash.slice(1).split("/");
  return { current: TABS.find((each) => each.tab === tab) ?? TABS[0], detail };
}

/** Null for a game in play, which lays out the whole page itself. */
function tableScreen(gameName) {
  const { mode, games, game, setup, offer } = state.snapshot;
  const chosen = games.find(({ name }) => name === gameName);
  if (setup) return setUpScreen(setup);
  if (chosen && mode !== "playing") return startScreen(chosen);
  if (game) return null;
  return offer ? offerScreen(offer) : homeScreen();
}

function pastScreen(detail) {
  return /^\d+$/.test(detail) ? pastGameScreen(Number(detail)) : historyScreen(detail === "standings");
}

function page() {
  const { access, offline, snapshot } = state;
  const searching = offline && note(phrase("Looking for the table again…"), { sign: "turn" });
  const lost = html`<div class="offline" role="alert">${searching}</div>`;
  if (!snapshot) return [lost, ["unknown", "admitted"].includes(access) ? waitingScreen() : joinScreen()];
  if (state.guest || location.hash === "#watch") return [lost, scoreboardScreen(snapshot)];
  const { current, detail } = place();
  const link = ({ tab, label, sign }) =>
    html`<a href="#${tab}" aria-current=${tab === current.tab ? "page" : null}>
      ${icon(sign)}<span>${label()}</span>
    </a>`;
  const tabs = html`<nav class="tabs">${TABS.map(link)}</nav>`;
  const screen = current.screen(detail);
  return screen ? [lost, tabs, alerts(snapshot), screen] : [lost, playScreen(snapshot.game, tabs)];
}

function react(snapshot, previous) {
  const { mode, game, setup, notice, sound, asking_phone: asking, restart } = snapshot;
  if (mode === "playing" && location.hash.startsWith("#play/")) location.replace("#play");
  if (!previous) return;
  const changed = (part) => part(snapshot) !== part(previous);
  const noticed = notice && changed((each) => each.notice?.id);
  const shownInPlace = setup && [setup.instruction, setup.problem, setup.summary].includes(notice?.text);
  // The alerts say these already.
  const alerted = !notice?.error && (asking || restart.under_way);
  if (noticed && !shownInPlace && !alerted) toast(notice.text, notice);
  if (sound && changed((each) => each.sound?.id)) flash(sound);
  const news = game ? newEvents(game, previous.game) : [];
  say([noticed && notice.text, ...news.map(({ text }) => text)].filter(Boolean).join(" "));
  const asksAnew = document.querySelector(".play") && changed((each) => each.game?.view.phase);
  if (mode !== previous.mode || asksAnew || (noticed && shownInPlace)) scrollTo(0, 0);
  const counters = ["mode", "history_changed", "phones_changed", "settings_changed"];
  if (changed((each) => [lastSeq(each.game), ...counters.map((name) => each[name])].join())) refresh();
}

const lastSeq = (game) => game?.events.at(-1)?.seq ?? 0;

function newEvents(game, before) {
  const events = game.events.filter((event) => !event.data.repeats && !viewOf(game.set).isChatter(event));
  // A game that was resumed or loaded arrives with its whole past.
  return before?.id === game.id ? events.filter(({ seq }) => seq > lastSeq(before)) : events.slice(-1);
}

onRedraw(() => {
  render(page(), document.getElementById("app"));
  keepAwake(["playing", "setup"].includes(state.snapshot?.mode));
});

addEventListener("hashchange", () => {
  forgetFetched();
  forgetDraft();
  closeSheet();
  scrollTo(0, 0);
});

redraw();
stayConnected(react);
