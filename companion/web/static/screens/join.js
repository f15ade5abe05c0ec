import { attempt } from "../lib/api.js";
import { connect } from "../lib/connection.js";
import { ignoreSecondTap } from "../lib/double-tap.js";
import { html } from "../lib/html.js";
import { phrase, phrase_in } from "../lib/phrases.js";
import { state } from "../lib/state.js";
import { button, note } from "../parts/controls.js";

let name = "";
let underWay = false;

const logo = html`<img class="logo" src="/static/icon.svg" alt="" />`;

export function waitingScreen() {
  return html`<main key="waiting" class="join">${logo}<p class="soft">${phrase("Finding the table…")}</p></main>`;
}

export function joinScreen() {
  const content = state.access === "outside" ? invitation() : instructions();
  return html`<main key="join" class="join">${logo}${content}</main>`;
}

function invitation() {
  return html`<h1>${phrase("Pull up a chair!")}</h1>
    <p>${phrase("This table has a camera, so a phone sees nothing until somebody there lets it in.")}</p>
    <label class="field">
      ${phrase("Name this phone")}
      <input value=${name} maxlength="24" placeholder=${phrase("Kitchen phone")} autocomplete="off"
        oninput=${({ target }) => (name = target.value)} onkeydown=${({ key }) => key === "Enter" && askToJoin(false)} />
    </label>
    ${button(phrase("Ask to join"), () => askToJoin(false), { look: "primary" })}
    ${button(phrase("Ask only to watch"), () => askToJoin(true), { look: "quiet" })}`;
}

function instructions() {
  const beat = (look, word) => html`<li><span class="beat ${look}" />${word}</li>`;
  const [tap, hold] = [phrase_in("the button", "Tap"), phrase_in("the button", "Hold")];
  const crowded = state.access === "crowded";
  return html`<h1>${phrase("Now press the table's button")}</h1>
    <ol class="beats">${beat("tap", tap)}${beat("tap", tap)}${beat("hold", hold)}</ol>
    <p>${phrase("Tap twice, then hold until it beeps. You have two minutes.")}</p>
    <div role="alert">
      ${crowded && note(phrase("Another phone is asking too. The button lets nobody in until one stops."))}
    </div>
    ${button(phrase("Stop asking"), () => attempt("DELETE", "/api/join").then(connect))}`;
}

/** Asking again before the first answer brings its cookie would count as a second phone. */
export async function askToJoin(guest) {
  if (underWay) return;
  underWay = true;
  ignoreSecondTap();
  await attempt("POST", "/api/join", { name, guest });
  await connect();
  underWay = false;
}
