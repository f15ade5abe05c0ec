import { classes, html, render } from "../lib/html.js";
import { Input } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { hear, isAudible, toggleSound } from "./buzzer.js";
import { STOPPED, control, follow } from "./link.js";
import { showTable } from "./table.js";

const REFUSAL_MS = 4000;
const PHONE_HEIGHT = 868;

const HABITS = { own_piles: "Own piles", onlookers: "Onlookers", shadow: "Shadow" };

const part = (id) => document.getElementById(id);
let state = null;
let trouble = "";
let troubleTimer = 0;
let sounds = 0;
let buttonDown = false;

function complain(text) {
  trouble = text;
  clearTimeout(troubleTimer);
  if (text) troubleTimer = setTimeout(complain, REFUSAL_MS, "");
  redraw();
}

const send = (name, args) => control(name, args).catch((error) => complain(error.message));

function press(down) {
  if (down !== buttonDown) send("button", { state: down ? "down" : "up" });
  buttonDown = down;
}

function theButton() {
  const onkey = (down) => (event) => [" ", "Enter"].includes(event.key) && press(down);
  const hold = (event) => {
    event.target.setPointerCapture(event.pointerId);
    press(true);
  };
  const release = () => press(false);
  return html`<button class=${classes("the-button", { down: state.pressed })} aria-label="The table's button"
    aria-disabled=${!state.ready} onpointerdown=${hold} onlostpointercapture=${release} onblur=${release}
    onkeydown=${onkey(true)} onkeyup=${onkey(false)} />`;
}

function theBuzzer() {
  const onclick = () => {
    toggleSound();
    redraw();
  };
  return html`<button class="the-buzzer" aria-label="Hear the buzzer" aria-pressed=${isAudible()}
    onclick=${onclick}>
    ${sounds > 0 && html`<span key=${sounds} class="ripple" />`}${icon(isAudible() ? "speech" : "silence")}
  </button>`;
}

function controls() {
  const action = (label, onclick) =>
    html`<button class="button" disabled=${!state.ready} onclick=${onclick}>${label}</button>`;
  const habit = ([name, on]) => option(HABITS[name], on, () => send("habit", { name, state: on ? "off" : "on" }));
  const dim = ({ target }) => send("light", { percent: Number(target.value) });
  return html`<div class="box">
      <div>${theButton()}<small>Tap or hold</small></div>
      <div>${theBuzzer()}<small>${isAudible() ? "Sound is on" : "Sound is off"}</small></div>
    </div>
    <div class="settings">
      <div class="segments">
        ${option("Watch", state.watching, () => send("watch"))}
        ${option("Play", !state.watching, () => send("take_over"))}
      </div>
      <button class="button" onclick=${() => send("game", { game: state.game })}>New game</button>
      <div class="segments habits" role="group" aria-label="Habits">
        ${Object.entries(state.habits).map(habit)}
      </div>
      <label class="light">
        Light<${Input} type="range" min="0" max="100" value=${state.light} oninput=${dim} />
      </label>
    </div>
    <div class="actions">
      ${state.stunts.map((name) => action(name, () => send("stunt", { name })))}
      ${action("Wave a hand", () => send("wave"))}
    </div>`;
}

const option = (label, on, onclick) => html`<button aria-pressed=${on} onclick=${onclick}>${label}</button>`;

function caption() {
  return html`<span class="lens">${icon("camera")}What the camera sees</span>
    <div class=${classes("caption", { trouble: trouble || state.problem })} role="status">
      <p>${trouble || state.caption}</p>
      ${state.learning !== null && html`<progress value=${state.learning} aria-label="Learning the set" />`}
    </div>`;
}

function redraw() {
  if (!state) return;
  const game = ({ name, title }) => option(title, name === state.game, () => send("game", { game: name }));
  render(state.games.map(game), part("games"));
  render(caption(), part("caption"));
  render(controls(), part("controls"));
}

follow(
  "/api/demo/state",
  async (response) => {
    state = await response.json();
    if (hear(state.notes)) sounds += 1;
    redraw();
  },
  () => complain(STOPPED),
);
showTable(part("table"), send);

const phone = part("phone");
new ResizeObserver(() => phone.style.setProperty("--scale", phone.clientHeight / PHONE_HEIGHT)).observe(phone);
