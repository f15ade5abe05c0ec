import { attempt, fetched } from "../lib/api.js";
import { send } from "../lib/commands.js";
import { html } from "../lib/html.js";
import { phrase } from "../lib/phrases.js";
import { state } from "../lib/state.js";
import { dated } from "../lib/words.js";
import { openCamera } from "../parts/camera.js";
import { button, linkRow, note, once, panel, toggle, words } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { confirmFirst } from "../parts/sheet.js";
import { thisPhone } from "../parts/this-phone.js";
import { toast } from "../parts/toast.js";
import { voicePanel } from "../parts/voice.js";
import { backupScreen } from "./backup.js";
import { checksScreen } from "./checks.js";
import { defaultsScreen, settingsScreen } from "./settings.js";
import { wifiLink, wifiScreen } from "./wifi.js";

const SCREENS = new Map([
  ["settings", settingsScreen],
  ["checks", checksScreen],
  ["backup", backupScreen],
  ["wifi", wifiScreen],
]);

export function moreScreen(detail) {
  const { games, voice } = state.snapshot;
  const game = games.find(({ name }) => name === detail);
  if (game) return defaultsScreen(game);
  if (SCREENS.has(detail)) return SCREENS.get(detail)();
  return html`<main key="more" class="stack">
    <h1 class="unseen">${phrase("More")}</h1>
    ${voicePanel(voice)} ${thisPhone()}
    ${button(phrase("Show the camera"), openCamera, { sign: "camera" })}
    ${linkRow("#watch", "screen", phrase("Scoreboard"))}
    ${linkRow("#more/settings", "sliders", phrase("Settings"))}
    ${wifiLink()}
    ${linkRow("#more/checks", "tick", phrase("Check the table"))}
    ${linkRow("#more/backup", "save", phrase("Back up and restore"))}
    <div class="stack">${once(fetched("/api/phones"), phonePanels)}</div>
    <div class="stack">${once(fetched("/api/about"), aboutPanels)}</div>
  </main>`;
}

function phonePanels({ phones, address, warning }) {
  const invitation = html`<img class="qr" src="/api/address.svg" alt=${phrase("A QR code of the table's address")} />
    <p class="address">${address}</p>
    <p class="soft centred">${phrase("Scan it, ask to join, then tap the table's button twice and hold.")}</p>
    <a class="button quiet" href="/card" target="_blank">${phrase("Print a card for the table")}</a>`;
  return [
    panel(phrase("Invite a phone"), invitation),
    (phones.length > 0 || !!warning) &&
      panel(phrase("Phones that may look"), warning && note(warning), phones.map(phoneRow)),
  ];
}

function phoneRow(phone) {
  const { id, name, guest } = phone;
  const alter = async (method, body) => {
    const answer = await attempt(method, `/api/phones/${id}`, body);
    if (answer?.warning) toast(answer.warning, { error: true });
    return true;
  };
  const explanation = phrase("It sees nothing more until the button lets it in again.");
  const ask = () =>
    confirmFirst(phrase("Forget {name}?", { name }), explanation, phrase("Forget it"), () => alter("DELETE"));
  const since = phone.connected ? phrase("Looking now") : phrase("Joined {date}", { date: dated(phone.admitted) });
  return html`<div key=${id} class="phone">
    <div class="row">
      ${icon("phone")}${words(name, phone.this ? phrase("This phone") : since)}
      ${button(phrase("Forget"), ask, { look: "quiet", "aria-label": phrase("Forget {name}", { name }) })}
    </div>
    ${!phone.this && toggle(phrase("{name} may only watch", { name }), guest, (on) => alter("POST", { guest: on }))}
  </div>`;
}

function aboutPanels({ gestures, can_shut_down: canShutDown }) {
  const gesture = ({ gesture: what, when, does }) =>
    html`<div><dt>${what}<small>${when}</small></dt><dd>${does}</dd></div>`;
  const explanation = phrase("Unplug it and plug it back in to start it again.");
  const shutDown = () =>
    confirmFirst(phrase("Shut the table down?"), explanation, phrase("Shut down"), () => send("shut_down"));
  return [
    panel(phrase("The table's button"), html`<dl class="gestures">${gestures.map(gesture)}</dl>`),
    canShutDown && button(phrase("Shut the table down"), shutDown, { sign: "power" }),
  ];
}
