import { attempt } from "../lib/api.js";
import { connect } from "../lib/connection.js";
import { h } from "../lib/dom.js";
import { state } from "../lib/state.js";
import { button, note } from "../parts/controls.js";

let name = "";

const logo = () => h("img.logo", { src: "/static/icon.svg", alt: "" });

export function waitingScreen() {
  return h("main.join", { key: "waiting" }, logo(), h("p.soft", "Finding the table…"));
}

export function joinScreen() {
  return h("main.join", { key: "join" }, logo(), state.access === "outside" ? invitation() : instructions());
}

function invitation() {
  const field = h("input", {
    value: name,
    maxlength: 24,
    placeholder: "Kitchen phone",
    autocomplete: "off",
    oninput: ({ target }) => (name = target.value),
    onkeydown: ({ key }) => key === "Enter" && ask(),
  });
  return [
    h("h1", "Pull up a chair!"),
    h("p", "This table has a camera, so a phone sees nothing until somebody there lets it in."),
    h("label.field", "Name this phone", field),
    button("Ask to join", ask, { look: "primary" }),
  ];
}

function instructions() {
  const beat = (look, word) => h("li", h(`span.beat.${look}`), word);
  const crowded = state.access === "crowded";
  return [
    h("h1", "Now press the table's button"),
    h("ol.beats", beat("tap", "Tap"), beat("tap", "Tap"), beat("hold", "Hold")),
    h("p", "Tap twice, then hold until it beeps. This works between games, for the next two minutes."),
    h(
      "div",
      { role: "alert" },
      crowded && note("Another phone is asking too. The button lets nobody in until one stops."),
    ),
    button("Stop asking", () => attempt("DELETE", "/api/join").then(connect)),
  ];
}

const ask = () => attempt("POST", "/api/join", { name }).then(connect);
