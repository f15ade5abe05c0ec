import { choose, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { gameNamed, redraw, state } from "../lib/state.js";
import { album, photoButton, sending } from "../parts/album.js";
import { liveView } from "../parts/camera.js";
import { colourFields } from "../parts/colours.js";
import { button, iconButton, note, panel, sizedFor } from "../parts/controls.js";
import { outline, startingCorners } from "../parts/outline.js";

/** The corners being dragged, and the picture that they are for. */
let outlining = null;

export function setUpScreen(setup) {
  if (outlining && (outlining.picture !== setup.picture || !(setup.corners_of || setup.working))) outlining = null;
  const leave = iconButton("cross", "Leave set-up", () => send("leave_setup"));
  const content = setup.summary ? learned(setup) : outlining ? corners(setup) : aiming(setup);
  return h("main.stack", { key: "set-up" }, h("header.bar", h("h1", `Set up ${setup.title}`), leave), content);
}

function aiming(setup) {
  const { picture, picture_title: title, instruction, problem, taken, working, corners_of: outlined } = setup;
  const { camera } = state.snapshot;
  const place = setup.pictures.findIndex(({ name }) => name === picture);
  const beginOutline = () => {
    outlining = { picture: setup.picture, corners: startingCorners(), src: `/api/setup/taken.jpg?${Date.now()}` };
    redraw();
  };
  return [
    h(
      "div.banner",
      { role: "status", class: sizedFor(instruction) },
      h("small", place < 0 ? `Picture ${setup.pictures.length + 1}: ${title}` : `Again: ${title}`),
      h("p", instruction),
    ),
    h("div", { role: "alert" }, problem && note(problem, { look: "error" })),
    outlined && button(`Mark ${outlined} myself`, beginOutline, { sign: "target" }),
    h("div.stack", choices(setup)),
    camera
      ? [liveView(), photoButton(picture, "Use a photo from this phone", "quiet")]
      : h("p.soft.centred", "The table has no camera just now. Take each photo from above, with this phone."),
    album(setup),
    h(
      "div.dock",
      taken > 0 &&
        iconButton("undo", "Take the last picture again", () => send("retake"), { disabled: !!working }),
      camera || working || sending
        ? mainButton(setup, "Take the picture", "camera", () => send("tap"))
        : photoButton(picture, "Use a photo from this phone", "primary"),
    ),
  ];
}

const choices = (setup) => setup.choices.map((choice) => button(choice.label, () => choose(choice)));

function corners(setup) {
  const stop = () => {
    outlining = null;
    redraw();
  };
  outlining.of = setup.corners_of ?? outlining.of;
  return [
    h("div.banner.long", h("p", `Drag the four rings onto the corners of ${outlining.of}.`)),
    outline(outlining.src, outlining.corners),
    h("div", { role: "alert" }, setup.problem && note(setup.problem, { look: "error" })),
    h(
      "div.dock",
      iconButton("back", "Back to the camera", stop),
      mainButton(setup, "Use these corners", "tick", () => send("outline", { corners: outlining.corners })),
    ),
  ];
}

function mainButton({ working }, label, sign, onclick) {
  const busy = sending ? "Sending" : working;
  if (busy) return button(`${busy}…`, null, { look: "working", sign: "turn", disabled: true });
  return button(label, onclick, { look: "primary", sign });
}

function learned(setup) {
  const { summary, game } = setup;
  const finish = async () => (await send("leave_setup")) && location.replace(`#play/${game}`);
  return [
    h("div.banner.good", { role: "status" }, h("p", "All set!"), h("small", summary)),
    h(
      "div.evidence",
      h("img", { src: "/api/setup/overlay.jpg", alt: "A set-up picture, marked with what was learned" }),
    ),
    h("p.soft.centred", "The marks should sit on your pieces. If they do not, replace a picture."),
    gameNamed(game).colours.length > 0 && panel("Colours", colourFields(gameNamed(game))),
    album(setup),
    choices(setup),
    h("div.dock", mainButton(setup, "Done", "tick", finish)),
  ];
}
