import { attempt, fetched } from "../lib/api.js";
import { send } from "../lib/commands.js";
import { html } from "../lib/html.js";
import { catalogue, chooseLanguage, chosenLanguage, phrase } from "../lib/phrases.js";
import { canSpeak, speech, toggleSpeech } from "../lib/speech.js";
import { dated } from "../lib/words.js";
import { openCamera } from "../parts/camera.js";
import { button, note, once, panel, toggle, words } from "../parts/controls.js";
import { flashing } from "../parts/flash.js";
import { icon } from "../parts/icons.js";
import { confirmFirst } from "../parts/sheet.js";
import { toast } from "../parts/toast.js";

export function moreScreen() {
  return html`<main key="more" class="stack">
    <h1 class="unseen">${phrase("More")}</h1>
    ${thisPhone()}
    ${button(phrase("Show the camera"), openCamera, { sign: "camera" })}
    <div class="stack">${once(fetched("/api/phones"), phonePanels)}</div>
    <div class="stack">${once(fetched("/api/about"), aboutPanels)}</div>
  </main>`;
}

function thisPhone() {
  const languages = [["", phrase("Same as the phone")], ...Object.entries(catalogue.languages)];
  const option = ([code, title]) => html`<option value=${code} lang=${code}>${title}</option>`;
  return panel(
    phrase("This phone"),
    html`<label class="setting">
      <span>${phrase("Language")}</span>
      <select value=${chosenLanguage()} onchange=${({ target }) => chooseLanguage(target.value)}>
        ${languages.map(option)}
      </select>
    </label>`,
    canSpeak && toggle(phrase("Read the calls aloud on this phone"), speech.on, toggleSpeech),
    toggle(phrase("Flash and vibrate with the buzzer"), flashing.on, (on) => flashing.set(on)),
  );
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
  const forget = async () => {
    const answer = await attempt("DELETE", `/api/phones/${phone.id}`);
    if (answer?.warning) toast(answer.warning, { error: true });
    return true;
  };
  const explanation = phrase("It sees nothing more until the button lets it in again.");
  const { name } = phone;
  const ask = () => confirmFirst(phrase("Forget {name}?", { name }), explanation, phrase("Forget it"), forget);
  const since = phone.connected ? phrase("Looking now") : phrase("Joined {date}", { date: dated(phone.admitted) });
  return html`<div key=${phone.id} class="row">
    ${icon("phone")}${words(name, phone.this ? phrase("This phone") : since)}
    ${button(phrase("Forget"), ask, { look: "quiet", "aria-label": phrase("Forget {name}", { name }) })}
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
