import { answer, choose, send } from "../lib/commands.js";
import { classes, html } from "../lib/html.js";
import { phrase } from "../lib/phrases.js";
import { gameNamed, redraw, state } from "../lib/state.js";
import { liveView } from "../parts/camera.js";
import { colourFields } from "../parts/colours.js";
import { button, iconButton, note, panel, sizedFor } from "../parts/controls.js";
import { outline, startingCorners } from "../parts/outline.js";
import { picturesSoFar, photoButton, sending } from "../parts/pictures-so-far.js";

/** The corners being dragged, and the picture that they are for. */
let outlining = null;

export function setUpScreen(setup) {
  if (outlining && (outlining.picture !== setup.picture || !(setup.corners_of || setup.working))) outlining = null;
  const leave = iconButton("cross", phrase("Leave set-up"), () => send("leave_setup"));
  return html`<main key="set-up" class="stack">
    <header class="bar"><h1>${phrase("Set up {game}", { game: setup.title })}</h1>${leave}</header>
    ${setup.summary ? learned(setup) : outlining ? corners(setup) : aiming(setup)}
  </main>`;
}

function aiming(setup) {
  const { picture, picture_title: title, instruction, problem, taken, working, corners_of: outlined } = setup;
  const { camera } = state.snapshot;
  const place = setup.pictures.findIndex(({ name }) => name === picture);
  const beginOutline = () => {
    outlining = { picture: setup.picture, corners: startingCorners(), src: `/api/setup/taken.jpg?${Date.now()}` };
    redraw();
  };
  const retake = iconButton("undo", phrase("Take the last picture again"), () => answer("retake"), {
    disabled: !!working,
  });
  const blind = phrase("The table has no camera just now. Take each photo from above, with this phone.");
  const number = setup.pictures.length + 1;
  const step =
    place < 0 ? phrase("Picture {number}: {title}", { number, title }) : phrase("Again: {title}", { title });
  const live = [liveView(), photoButton(picture, phrase("Use a photo from this phone"), "quiet")];
  const view = camera ? live : html`<p class="soft centred">${blind}</p>`;
  return html`<div class=${classes("banner", sizedFor(instruction))} role="status">
      <small>${step}</small>
      <p>${instruction}</p>
    </div>
    <div role="alert">${problem && note(problem, { look: "error" })}</div>
    ${outlined && button(phrase("Mark the corners myself"), beginOutline, { sign: "target" })}
    <div class="stack">${choices(setup)}</div>
    ${view}
    ${picturesSoFar(setup)}
    <div class="dock">
      ${taken > 0 && retake}
      ${
        camera || working || sending
          ? mainButton(setup, phrase("Take the picture"), "camera", () => answer("tap"))
          : photoButton(picture, phrase("Use a photo from this phone"), "primary")
      }
    </div>`;
}

const choices = (setup) => setup.choices.map((choice) => button(choice.label, () => choose(choice)));

function corners(setup) {
  const stop = () => {
    outlining = null;
    redraw();
  };
  outlining.instruction = setup.how_to_outline ?? outlining.instruction;
  return html`<div class="banner long"><p>${outlining.instruction}</p></div>
    ${outline(outlining.src, outlining.corners)}
    <div key="problem" role="alert">${setup.problem && note(setup.problem, { look: "error" })}</div>
    <div key="dock" class="dock">
      ${iconButton("back", phrase("Back to the camera"), stop)}
      ${mainButton(setup, phrase("Use these corners"), "tick", () => send("outline", { corners: outlining.corners }))}
    </div>`;
}

function mainButton({ working }, label, sign, onclick) {
  const busy = sending ? phrase("Sending") : working;
  if (busy) return button(`${busy}…`, null, { look: "working", sign: "turn", disabled: true });
  return button(label, onclick, { look: "primary", sign });
}

function learned(setup) {
  const { summary, game } = setup;
  const finish = async () => (await send("leave_setup")) && location.replace(`#play/${game}`);
  return html`<div class="banner good" role="status"><p>${phrase("All set!")}</p><small>${summary}</small></div>
    <div class="evidence">
      <img src="/api/setup/overlay.jpg" alt=${phrase("A set-up picture, marked with what was learned")} />
    </div>
    <p class="soft centred">${phrase("The marks should sit on your pieces. If they do not, replace a picture.")}</p>
    ${gameNamed(game).colours.length > 0 && panel(phrase("Colours"), colourFields(gameNamed(game)))}
    ${picturesSoFar(setup)}
    ${choices(setup)}
    <div key="done" class="dock">${mainButton(setup, phrase("Done"), "tick", finish)}</div>`;
}
