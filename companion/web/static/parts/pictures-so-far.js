// The pictures of a set-up so far, and photos sent from this phone in their place.

import { attempt } from "../lib/api.js";
import { send } from "../lib/commands.js";
import { classes, html } from "../lib/html.js";
import { phrase } from "../lib/phrases.js";
import { redraw, state } from "../lib/state.js";
import { button, fileButton, note, panel } from "./controls.js";
import { icon } from "./icons.js";
import { closeSheet, closing, openSheet } from "./sheet.js";
import { toast } from "./toast.js";

const MAX_PHOTO_BYTES = 25e6;

export let sending = false;

const address = ({ name, attempt }) => `/api/setup/pictures/${encodeURIComponent(name)}.jpg?${attempt}`;

export function picturesSoFar({ pictures, picture: current }) {
  const thumbnail = (picture) =>
    html`<button key=${picture.name} class=${classes("thumbnail", { faulty: picture.problem })} type="button"
      aria-current=${picture.name === current ? "step" : null}
      onclick=${() => openSheet(picture.title, () => enlarged(picture.name))}>
      <img src=${address(picture)} alt="" />
      <span>${picture.problem && icon("warning")}${picture.title}</span>
    </button>`;
  const content = html`<p class="soft">${phrase("Tap one to replace it.")}</p>
    <div class="pictures-so-far">${pictures.map(thumbnail)}</div>`;
  return pictures.length > 0 && panel(phrase("Pictures so far"), content);
}

function enlarged(name) {
  const { setup, camera } = state.snapshot;
  const picture = setup?.pictures.find((each) => each.name === name);
  const retake = closing(() => send("retake", { picture: name }));
  return (
    picture && [
      html`<img class="enlarged" src=${address(picture)} alt=${picture.title} />`,
      picture.problem && note(picture.problem, { look: "error" }),
      camera &&
        button(phrase("Take it again"), retake, { look: "primary", sign: "camera", disabled: !!setup.working }),
      photoButton(name, phrase("Replace it with a photo"), camera ? "plain" : "primary"),
    ]
  );
}

export function photoButton(picture, label, look) {
  const disabled = sending || !!state.snapshot.setup.working;
  const use = (file) => sendPhoto(file, picture);
  return fileButton(label, use, { look, sign: "phone", accept: "image/*", disabled });
}

async function sendPhoto(file, picture) {
  closeSheet();
  if (file.size > MAX_PHOTO_BYTES)
    return toast(phrase("That photo is over the limit of 25 MB. Save a smaller copy as JPEG."), { error: true });
  sending = true;
  redraw();
  await attempt("POST", `/api/setup/upload?picture=${encodeURIComponent(picture)}`, file);
  sending = false;
  redraw();
}
