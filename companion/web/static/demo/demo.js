import { draw, h } from "../lib/dom.js";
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
  return h("button.the-button", {
    "aria-label": "The table's button",
    "aria-disabled": !state.ready,
    class: { down: state.pressed },
    onpointerdown: (event) => {
      event.target.setPointerCapture(event.pointerId);
      press(true);
    },
    onlostpointercapture: () => press(false),
    onkeydown: onkey(true),
    onkeyup: onkey(false),
    onblur: () => press(false),
  });
}

function theBuzzer() {
  const onclick = () => {
    toggleSound();
    redraw();
  };
  return h(
    "button.the-buzzer",
    { "aria-label": "Hear the buzzer", "aria-pressed": isAudible(), onclick },
    sounds > 0 && h("span.ripple", { key: sounds }),
    icon(isAudible() ? "speech" : "silence"),
  );
}

function box() {
  return h(
    "div.box",
    h("div", theButton(), h("small", "Tap or hold")),
    h("div", theBuzzer(), h("small", isAudible() ? "Sound is on" : "Sound is off")),
  );
}

function actions() {
  const button = (label, onclick) => h("button.button", { disabled: !state.ready, onclick }, label);
  return h(
    "div.actions",
    state.stunts.map((name) => button(name, () => send("stunt", { name }))),
    button("Wave a hand", () => send("wave")),
  );
}

function mode() {
  const option = (label, watching, name) =>
    h("button", { "aria-pressed": state.watching === watching, onclick: () => send(name) }, label);
  return h("div.segments", option("Watch", true, "watch"), option("Play", false, "take_over"));
}

function light() {
  const oninput = (event) => send("light", { percent: Number(event.target.value) });
  return h("label.light", "Light", h("input", { type: "range", min: 0, max: 100, value: String(state.light), oninput }));
}

function habits() {
  const toggle = ([name, on]) =>
    h("button", { "aria-pressed": on, onclick: () => send("habit", { name, state: on ? "off" : "on" }) }, HABITS[name]);
  return h("div.segments.habits", { role: "group", "aria-label": "Habits" }, Object.entries(state.habits).map(toggle));
}

function caption() {
  return h(
    "div.caption",
    { role: "status", class: { trouble: Boolean(trouble || state.problem) } },
    h("p", trouble || state.caption),
    state.learning !== null && h("progress", { value: state.learning, "aria-label": "Learning the set" }),
  );
}

function redraw() {
  if (!state) return;
  const game = ({ name, title }) =>
    h("button", { "aria-pressed": name === state.game, onclick: () => send("game", { game: name }) }, title);
  const again = h("button.button", { onclick: () => send("game", { game: state.game }) }, "New game");
  draw(part("games"), state.games.map(game));
  draw(part("caption"), h("span.lens", icon("camera"), "What the camera sees"), caption());
  draw(part("controls"), box(), h("div.settings", mode(), again, habits(), light()), actions());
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
