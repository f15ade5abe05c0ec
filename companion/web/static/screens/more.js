import { attempt, fetched, refresh, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { canSpeak, speaking, toggleSpeech } from "../lib/speech.js";
import { dated } from "../lib/words.js";
import { liveView } from "../parts/camera.js";
import { button, note, once, panel, row, toggle } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { confirmFirst, openSheet } from "../parts/sheet.js";
import { toast } from "../parts/toast.js";

export function moreScreen() {
  return h(
    "main.stack",
    { key: "more" },
    h("h1.unseen", "More"),
    panel(
      null,
      canSpeak && toggle("Read the calls aloud on this phone", speaking, toggleSpeech),
      button("Show the camera", () => openSheet("The camera", liveView), { sign: "camera" }),
    ),
    h("div.stack", once(fetched("/api/phones"), phonePanels)),
    h("div.stack", once(fetched("/api/about"), aboutPanels)),
  );
}

function phonePanels({ phones, address, warning }) {
  return [
    panel(
      "Invite a phone",
      h("img.qr", { src: "/api/address.svg", alt: "A QR code of the table's address" }),
      h("p.address", address),
      h("p.soft.centred", "Scan it, ask to join, then tap the table's button twice and hold."),
      h("a.button.quiet", { href: "/card", target: "_blank" }, "Print a card for the table"),
    ),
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
  const ask = () =>
    confirmFirst(
      `Forget ${phone.name}?`,
      "It sees nothing more until the button lets it in again.",
      "Forget it",
      forget,
    );
  const since = phone.connected ? "Looking now" : `Joined ${dated(phone.admitted)}`;
  return row(
    "div",
    { key: phone.id },
    {
      lead: icon("phone"),
      title: phone.name,
      detail: phone.this ? "This phone" : since,
      end: button("Forget", ask, { look: "quiet", "aria-label": `Forget ${phone.name}` }),
    },
  );
}

function aboutPanels({ gestures, can_shut_down: canShutDown }) {
  const gesture = ({ gesture: what, when, does }) => h("div", h("dt", what, h("small", when)), h("dd", does));
  const shutDown = () =>
    confirmFirst("Shut the table down?", "Unplug it and plug it back in to start it again.", "Shut down", () =>
      send("shut_down"),
    );
  return [
    panel("The table's button", h("dl.gestures", gestures.map(gesture))),
    canShutDown && button("Shut the table down", shutDown, { sign: "power" }),
  ];
}
