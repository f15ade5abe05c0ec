// The camera's picture and advice. Each asks for the next only once it has the last, and only while it is
// on screen, so a slow phone takes fewer and a table that nobody watches can rest.

import { request } from "../lib/api.js";
import { draw, h } from "../lib/dom.js";
import { state } from "../lib/state.js";
import { note } from "./controls.js";
import { icon } from "./icons.js";

const PICTURE_MS = 200;
const ADVICE_MS = 1000;

function poller(pauseMs, poll) {
  return class extends HTMLElement {
    async connectedCallback() {
      while (this.isConnected) {
        // A failure leaves the last answer showing. The page has its own sign for a lost connection.
        if (!document.hidden) await poll(this).catch(() => null);
        await new Promise((resume) => setTimeout(resume, pauseMs));
      }
    }
  };
}

async function showPicture(element) {
  const response = await fetch("/api/live.jpg");
  if (!response.ok) return;
  const src = URL.createObjectURL(await response.blob());
  draw(element, h("img", { src, alt: "What the camera sees now" }));
  await element.firstChild.decode().finally(() => URL.revokeObjectURL(src));
}

async function showAdvice(element) {
  const { advice } = await request("GET", "/api/advice");
  const fine = note("The light and the focus look fine.", { look: "good", sign: "tick" });
  draw(element, advice.length ? advice.map((text) => note(text)) : fine);
}

customElements.define("live-picture", poller(PICTURE_MS, showPicture));
customElements.define("aiming-advice", poller(ADVICE_MS, showAdvice));

export function liveView() {
  if (!state.snapshot.camera)
    return h("div.viewfinder.blind", icon("camera"), h("p", "No picture from a camera."));
  return h(
    "div.stack",
    h("div.viewfinder", h("live-picture"), h("span.live", "Live")),
    h("aiming-advice.stack", { role: "status" }),
  );
}
