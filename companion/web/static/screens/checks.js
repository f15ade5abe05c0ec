// Tests of the button, buzzer and camera, and what `doctor` finds.

import { fetched, forgetFetched } from "../lib/api.js";
import { send } from "../lib/commands.js";
import { html } from "../lib/html.js";
import { phrase } from "../lib/phrases.js";
import { redraw, state } from "../lib/state.js";
import { openCamera } from "../parts/camera.js";
import { button, downloadLink, note, once, panel, titleBar, words } from "../parts/controls.js";
import { closeSheet, openSheet } from "../parts/sheet.js";

// It reads every stored game.
const PATIENCE_MS = 5 * 60 * 1000;
const LOOKS = {
  ok: { look: "good", sign: "tick" },
  unchecked: { look: "plain", sign: "minus" },
  problem: { look: "error", sign: "warning" },
};

const checkUp = () => fetched("/api/doctor", PATIENCE_MS);

export function checksScreen() {
  const again = () => {
    forgetFetched();
    redraw();
  };
  return html`<main key="checks" class="stack">
    ${titleBar(phrase("Check the table"), "#more")}
    ${button(phrase("Test the button"), testButton, { sign: "target" })}
    ${button(phrase("Test the buzzer"), testBuzzer, { sign: "speech" })}
    ${button(phrase("Show the camera"), openCamera, { sign: "camera" })}
    ${panel(null, once(checkUp(), findingList), button(phrase("Check again"), again, { look: "quiet", sign: "turn" }))}
    ${downloadLink(phrase("Download the log"), "/api/log.txt", "save")}
  </main>`;
}

function findingList({ findings }) {
  const problemsFirst = (one, other) => (other.result === "problem") - (one.result === "problem");
  return [...findings]
    .sort(problemsFirst)
    .map(({ title, result, text }) => note(words(title, text), LOOKS[result]));
}

async function testButton() {
  const content = () => {
    const found = state.snapshot.button_test;
    const look = found?.result === "unchecked" ? { look: "news", sign: "target" } : LOOKS[found?.result];
    return html`<div role="status">${found && note(found.text, look)}</div>`;
  };
  if (await send("test_button")) openSheet(phrase("Test the button"), content, { game: state.snapshot.now.game });
}

async function testBuzzer() {
  let unheard = false;
  const showCure = () => {
    unheard = true;
    redraw();
  };
  const question = () => [
    html`<p class="said">${phrase("Did the buzzer sound three times, then stop?")}</p>`,
    html`<div class="choices">${button(phrase("Yes"), closeSheet)}${button(phrase("No"), showCure)}</div>`,
  ];
  const content = () => (unheard ? once(checkUp(), ({ buzzer_cure: cure }) => note(cure)) : question());
  if (await send("test_buzzer")) openSheet(phrase("Test the buzzer"), content);
}
