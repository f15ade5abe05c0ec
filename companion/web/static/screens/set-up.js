import { send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/state.js";
import { liveView } from "../parts/camera.js";
import { button, iconButton, note, sizedFor } from "../parts/controls.js";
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
  const { instruction, problem, taken, working, corners_of: outlined } = setup;
  const beginOutline = () => {
    outlining = { picture: setup.picture, corners: startingCorners(), src: `/api/setup/taken.jpg?${Date.now()}` };
    redraw();
  };
  return [
    h(
      "div.banner",
      { role: "status", class: sizedFor(instruction) },
      h("small", `Picture ${taken + (working ? 0 : 1)}`),
      h("p", instruction),
    ),
    h("div", { role: "alert" }, problem && note(problem, { look: "error" })),
    outlined && button(`Mark ${outlined} myself`, beginOutline, { sign: "target" }),
    liveView(),
    h(
      "div.dock",
      taken > 0 &&
        iconButton("undo", "Take the last picture again", () => send("retake"), { disabled: !!working }),
      mainButton(setup, "Take the picture", "camera", () => send("tap")),
    ),
  ];
}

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
  if (working) return button(`${working}…`, null, { look: "working", sign: "turn", disabled: true });
  return button(label, onclick, { look: "primary", sign });
}

function learned({ summary, game }) {
  const finish = async () => (await send("leave_setup")) && location.replace(`#play/${game}`);
  return [
    h("div.banner.good", { role: "status" }, h("p", "All set!"), h("small", summary)),
    h(
      "div.evidence",
      h("img", { src: "/api/setup/overlay.jpg", alt: "A set-up picture, marked with what was learned" }),
    ),
    h("p.soft.centred", "The marks should sit on your pieces. If they do not, set up again."),
    h("div.dock", button("Done", finish, { look: "primary", sign: "tick" })),
  ];
}
