import { attempt } from "../lib/api.js";
import { connect } from "../lib/connection.js";
import { html } from "../lib/html.js";
import { state } from "../lib/state.js";
import { button, note } from "../parts/controls.js";

let name = "";

const logo = html`<img class="logo" src="/static/icon.svg" alt="" />`;

export function waitingScreen() {
  return html`<main key="waiting" class="join">${logo}<p class="soft">Finding the table…</p></main>`;
}

export function joinScreen() {
  const content = state.access === "outside" ? invitation() : instructions();
  return html`<main key="join" class="join">${logo}${content}</main>`;
}

function invitation() {
  return html`<h1>Pull up a chair!</h1>
    <p>This table has a camera, so a phone sees nothing until somebody there lets it in.</p>
    <label class="field">
      Name this phone
      <input value=${name} maxlength="24" placeholder="Kitchen phone" autocomplete="off"
        oninput=${({ target }) => (name = target.value)} onkeydown=${({ key }) => key === "Enter" && ask()} />
    </label>
    ${button("Ask to join", ask, { look: "primary" })}`;
}

function instructions() {
  const beat = (look, word) => html`<li><span class="beat ${look}" />${word}</li>`;
  const crowded = state.access === "crowded";
  return html`<h1>Now press the table's button</h1>
    <ol class="beats">${beat("tap", "Tap")}${beat("tap", "Tap")}${beat("hold", "Hold")}</ol>
    <p>Tap twice, then hold until it beeps. This works between games, for the next two minutes.</p>
    <div role="alert">
      ${crowded && note("Another phone is asking too. The button lets nobody in until one stops.")}
    </div>
    ${button("Stop asking", () => attempt("DELETE", "/api/join").then(connect))}`;
}

const ask = () => attempt("POST", "/api/join", { name }).then(connect);
