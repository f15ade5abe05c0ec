import { attempt, fetched, refresh, send } from "../lib/api.js";
import { html } from "../lib/html.js";
import { canSpeak, speaking, toggleSpeech } from "../lib/speech.js";
import { dated } from "../lib/words.js";
import { liveView } from "../parts/camera.js";
import { button, note, once, panel, toggle, words } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { confirmFirst, openSheet } from "../parts/sheet.js";
import { toast } from "../parts/toast.js";

export function moreScreen() {
  return html`<main key="more" class="stack">
    <h1 class="unseen">More</h1>
    <section class="panel stack">
      ${canSpeak && toggle("Read the calls aloud on this phone", speaking, toggleSpeech)}
      ${button("Show the camera", () => openSheet("The camera", liveView), { sign: "camera" })}
    </section>
    <div class="stack">${once(fetched("/api/phones"), phonePanels)}</div>
    <div class="stack">${once(fetched("/api/about"), aboutPanels)}</div>
  </main>`;
}

function phonePanels({ phones, address, warning }) {
  const invitation = html`<img class="qr" src="/api/address.svg" alt="A QR code of the table's address" />
    <p class="address">${address}</p>
    <p class="soft centred">Scan it, ask to join, then tap the table's button twice and hold.</p>
    <a class="button quiet" href="/card" target="_blank">Print a card for the table</a>`;
  return [
    panel("Invite a phone", invitation),
    (phones.length > 0 || !!warning) &&
      panel("Phones that may look", warning && note(warning), phones.map(phoneRow)),
  ];
}

function phoneRow(phone) {
  const forget = async () => {
    const answer = await attempt("DELETE", `/api/phones/${phone.id}`);
    if (answer?.warning) toast(answer.warning, { error: true });
    refresh();
    return true;
  };
  const explanation = "It sees nothing more until the button lets it in again.";
  const ask = () => confirmFirst(`Forget ${phone.name}?`, explanation, "Forget it", forget);
  const since = phone.connected ? "Looking now" : `Joined ${dated(phone.admitted)}`;
  return html`<div key=${phone.id} class="row">
    ${icon("phone")}${words(phone.name, phone.this ? "This phone" : since)}
    ${button("Forget", ask, { look: "quiet", "aria-label": `Forget ${phone.name}` })}
  </div>`;
}

function aboutPanels({ gestures, can_shut_down: canShutDown }) {
  const gesture = ({ gesture: what, when, does }) =>
    html`<div><dt>${what}<small>${when}</small></dt><dd>${does}</dd></div>`;
  const shutDown = () =>
    confirmFirst("Shut the table down?", "Unplug it and plug it back in to start it again.", "Shut down", () =>
      send("shut_down"),
    );
  return [
    panel("The table's button", html`<dl class="gestures">${gestures.map(gesture)}</dl>`),
    canShutDown && button("Shut the table down", shutDown, { sign: "power" }),
  ];
}
