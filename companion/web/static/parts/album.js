// The pictures of a set-up so far, and photos sent from this phone in their place.

import { attempt, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { redraw, state } from "../lib/state.js";
import { button, note, panel } from "./controls.js";
import { icon } from "./icons.js";
import { closeSheet, closing, openSheet } from "./sheet.js";
import { toast } from "./toast.js";

const MAX_PHOTO_BYTES = 25e6;

export let sending = false;

const address = ({ name, attempt }) => `/api/setup/pictures/${encodeURIComponent(name)}.jpg?${attempt}`;

export function album({ pictures, picture: current }) {
  const thumbnail = (picture) =>
    h(
      "button.thumbnail",
      {
        key: picture.name,
        type: "button",
        class: { faulty: picture.problem },
        "aria-current": picture.name === current ? "step" : null,
        onclick: () => openSheet(picture.title, () => enlarged(picture.name)),
      },
      h("img", { src: address(picture), alt: "" }),
      h("span", picture.problem && icon("warning"), picture.title),
    );
  return (
    pictures.length > 0 &&
    panel("Pictures so far", h("p.soft", "Tap one to replace it."), h("div.album", pictures.map(thumbnail)))
  );
}

function enlarged(name) {
  const { setup, camera } = state.snapshot;
  const picture = setup?.pictures.find((each) => each.name === name);
  const retake = closing(() => send("retake", { picture: name }));
  return (
    picture && [
      h("img.enlarged", { src: address(picture), alt: picture.title }),
      picture.problem && note(picture.problem, { look: "error" }),
      camera && button("Take it again", retake, { look: "primary", sign: "camera", disabled: !!setup.working }),
      photoButton(name, "Replace it with a photo", camera ? "plain" : "primary"),
    ]
  );
}

export function photoButton(picture, label, look) {
  const disabled = sending || !!state.snapshot.setup.working;
  const onchange = ({ target }) => sendPhoto(target, picture);
  const picker = h("input.unseen", { type: "file", accept: "image/*", onchange, disabled });
  return h(`label.button.${look}`, icon("phone"), h("span", label), picker);
}

async function sendPhoto(picker, picture) {
  const [file] = picker.files;
  if (!file) return;
  closeSheet();
  if (file.size > MAX_PHOTO_BYTES) {
    toast("That photo is over the limit of 25 MB. Save a smaller copy as JPEG.", { error: true });
  } else {
    sending = true;
    redraw();
    await attempt("POST", `/api/setup/upload?picture=${encodeURIComponent(picture)}`, file);
    sending = false;
    redraw();
  }
  picker.value = "";
}
