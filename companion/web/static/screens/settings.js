// The settings file. Changes are saved together, so that two pins can be swapped.

import { fetched } from "../lib/api.js";
import { send } from "../lib/commands.js";
import { html } from "../lib/html.js";
import { languageNames, phrase } from "../lib/phrases.js";
import { change, redraw, state } from "../lib/state.js";
import { listed } from "../lib/words.js";
import { button, Input, linkRow, note, once, panel, picker, titleBar, toggle, words } from "../parts/controls.js";
import { restartTable } from "../parts/restart.js";
import { toast } from "../parts/toast.js";
import { matchForm } from "./start.js";

let unsaved = {};

addEventListener("hashchange", () => (unsaved = {}));

export function settingsScreen() {
  return html`<main key="settings" class="stack">
    ${titleBar(phrase("Settings"), "#more")}${once(fetched("/api/settings"), form)}
  </main>`;
}

function form({ settings, matches, problems }) {
  const { games, restart } = state.snapshot;
  const fields = (later) => settings.filter((each) => each.needs_restart === later).map(field);
  const defaults = ({ name, title }) =>
    linkRow(
      `#more/${name}`,
      null,
      title,
      matches[name] ? listed(matches[name].players) : phrase("As last played"),
    );
  return [
    problems.map((problem) => note(problem)),
    panel(null, fields(false)),
    panel(phrase("These take a restart"), fields(true)),
    restart.possible && button(phrase("Restart the table"), restartTable, { sign: "turn" }),
    html`<h2>${phrase("Usual players and house rules")}</h2>`,
    games.map(defaults),
    Object.keys(unsaved).length > 0 && saveDock(() => save(unsaved)),
  ];
}

function field({ key, label, type, value: stored, limits, choices }) {
  const value = unsaved[key] ?? stored;
  const set = (given) => change(unsaved, { [key]: given });
  if (type === "flag") return toggle(label, value, set);
  if (type === "choice") {
    const titled = (choice) => [choice.value, new Map(languageNames()).get(choice.value) ?? choice.title];
    return picker(label, choices.map(titled), value, set);
  }
  if (type === "file_only") {
    const detail = [html`<div>${value}</div>`, phrase("Only the settings file can change this.")];
    return html`<div class="file-only">${words(label, detail)}</div>`;
  }
  return html`<label class="setting number">
    <span>${label}</span>
    <${Input} type="number" min=${limits[0]} max=${limits[1]} value=${value} oninput=${({ target }) => set(target.value)} />
  </label>`;
}

const saveDock = (onclick) =>
  html`<div class="dock">${button(phrase("Save"), onclick, { look: "primary" })}</div>`;

async function save(values) {
  if (!(await send("set", { values }))) return false;
  unsaved = {};
  toast(phrase("The settings were saved."));
  scrollTo(0, 0);
  redraw();
  return true;
}

/** A game's section of the file. */
export function defaultsScreen(game) {
  const saveAs = async (match) => (await save({ [game.name]: match })) && location.replace("#more/settings");
  const content = ({ matches: { [game.name]: stored } }) => {
    const { fields, chosen } = matchForm({ ...game, usual: stored ?? game.usual });
    return [
      html`<p class="soft">${phrase("A tap starts the game with these, now and each time the table is switched on.")}</p>`,
      fields,
      stored && button(phrase("Go by the last game instead"), () => saveAs(null), { look: "quiet" }),
      saveDock(() => saveAs(chosen())),
    ];
  };
  return html`<main key="defaults ${game.name}" class="stack">
    ${titleBar(game.title, "#more/settings")}${once(fetched("/api/settings"), content)}
  </main>`;
}
