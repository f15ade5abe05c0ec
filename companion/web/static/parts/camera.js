// The camera's picture and advice. Each asks for the next only once it has the last, and only while it is
// on screen, so a slow phone takes fewer and a table that nobody watches can rest.

import { request } from "../lib/api.js";
import { html, render } from "../lib/html.js";
import { phrase, phrase_in } from "../lib/phrases.js";
import { state } from "../lib/state.js";
import { note } from "./controls.js";
import { icon } from "./icons.js";
import { openSheet } from "./sheet.js";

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
  render(html`<img src=${src} alt=${phrase("What the camera sees now")} />`, element);
  await element.firstChild.decode().finally(() => URL.revokeObjectURL(src));
}

async function showAdvice(element) {
  const { advice } = await request("GET", "/api/advice");
  const fine = note(phrase("The light and the focus look fine."), { look: "good", sign: "tick" });
  render(advice.length ? advice.map((text) => note(text)) : [fine], element);
}

customElements.define("live-picture", poller(PICTURE_MS, showPicture));
customElements.define("aiming-advice", poller(ADVICE_MS, showAdvice));

export const openCamera = () => openSheet(phrase("The camera"), liveView);

export function liveView() {
  if (!state.snapshot.camera)
    return html`<div class="viewfinder blind">${icon("camera")}<p>${phrase("No picture from a camera.")}</p></div>`;
  return html`<div class="stack">
    <div class="viewfinder"><live-picture /><span class="live">${phrase_in("camera", "Live")}</span></div>
    <aiming-advice class="stack" role="status" />
  </div>`;
}
