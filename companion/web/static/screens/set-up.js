import { choose, send } from "../lib/api.js";
import { classes, html } from "../lib/html.js";
import { gameNamed, redraw, state } from "../lib/state.js";
import { picturesSoFar, photoButton, sending } from "../parts/pictures-so-far.js";
import { liveView } from "../parts/camera.js";
import { colourFields } from "../parts/colours.js";
import { button, iconButton, note, panel, sizedFor } from "../parts/controls.js";
import { outline, startingCorners } from "../parts/outline.js";

/** The corners being dragged, and the picture that they are for. */
let outlining = null;

export function setUpScreen(setup) {
  if (outlining && (outlining.picture !== setup.picture || !(setup.corners_of || setup.working))) outlining = null;
  const leave = iconButton("cross", "Leave set-up", () => send("leave_setup"));
  return html`<main key="set-up" class="stack">
    <header class="bar"><h1>${`Set up ${setup.title}`}</h1>${leave}</header>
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
  const retake = iconButton("undo", "Take the last picture again", () => send("retake"), { disabled: !!working });
  const blind = "The table has no camera just now. Take each photo from above, with this phone.";
  return html`<div class=${classes("banner", sizedFor(instruction))} role="status">
      <small>${place < 0 ? `Picture ${setup.pictures.length + 1}: ${title}` : `Again: ${title}`}</small>
      <p>${instruction}</p>
    </div>
    <div role="alert">${problem && note(problem, { look: "error" })}</div>
    ${outlined && button(`Mark ${outlined} myself`, beginOutline, { sign: "target" })}
    <div class="stack">${choices(setup)}</div>
    ${camera
      ? [liveView(), photoButton(picture, "Use a photo from this phone", "quiet")]
      : html`<p class="soft centred">${blind}</p>`}
    ${picturesSoFar(setup)}
    <div class="dock">
      ${taken > 0 && retake}
      ${camera || working || sending
        ? mainButton(setup, "Take the picture", "camera", () => send("tap"))
        : photoButton(picture, "Use a photo from this phone", "primary")}
    </div>`;
}

const choices = (setup) => setup.choices.map((choice) => button(choice.label, () => choose(choice)));

function corners(setup) {
  const stop = () => {
    outlining = null;
    redraw();
  };
  outlining.of = setup.corners_of ?? outlining.of;
  return html`<div class="banner long"><p>${`Drag the four rings onto the corners of ${outlining.of}.`}</p></div>
    ${outline(outlining.src, outlining.corners)}
    <div key="problem" role="alert">${setup.problem && note(setup.problem, { look: "error" })}</div>
    <div key="dock" class="dock">
      ${iconButton("back", "Back to the camera", stop)}
      ${mainButton(setup, "Use these corners", "tick", () => send("outline", { corners: outlining.corners }))}
    </div>`;
}

function mainButton({ working }, label, sign, onclick) {
  const busy = sending ? "Sending" : working;
  if (busy) return button(`${busy}…`, null, { look: "working", sign: "turn", disabled: true });
  return button(label, onclick, { look: "primary", sign });
}

function learned(setup) {
  const { summary, game } = setup;
  const finish = async () => (await send("leave_setup")) && location.replace(`#play/${game}`);
  return html`<div class="banner good" role="status"><p>All set!</p><small>${summary}</small></div>
    <div class="evidence">
      <img src="/api/setup/overlay.jpg" alt="A set-up picture, marked with what was learned" />
    </div>
    <p class="soft centred">The marks should sit on your pieces. If they do not, replace a picture.</p>
    ${gameNamed(game).colours.length > 0 && panel("Colours", colourFields(gameNamed(game)))}
    ${picturesSoFar(setup)}
    ${choices(setup)}
    <div key="done" class="dock">${mainButton(setup, "Done", "tick", finish)}</div>`;
}
