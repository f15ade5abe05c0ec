import { attempt, fetched } from "../lib/api.js";
import { html } from "../lib/html.js";
import { phrase } from "../lib/phrases.js";
import { redraw, state } from "../lib/state.js";
import { button, downloadLink, fileButton, note, once, panel, titleBar } from "../parts/controls.js";
import { confirmFirst } from "../parts/sheet.js";
import { toast } from "../parts/toast.js";

// The largest backup, over poor Wi-Fi.
const PATIENCE_MS = 3 * 60 * 60 * 1000;

let underWay = false;

export function backupScreen() {
  const contents = phrase(
    "One file holds the history with its pictures, the set-ups and the settings. It lets no phone in.",
  );
  const saving = [html`<p>${contents}</p>`, downloadLink(phrase("Download a backup"), "/api/backup", "save")];
  return html`<main key="backup" class="stack">
    ${titleBar(phrase("Back up and restore"), "#more")}
    ${panel(null, saving)} ${panel(null, once(fetched("/api/restore"), restoring))}
  </main>`;
}

function restoring({ can_undo: canUndo, max_bytes: most }) {
  if (underWay) return note(phrase("Restoring. Keep this page open."), { look: "news", sign: "turn" });
  if (["playing", "setup"].includes(state.snapshot.mode))
    return html`<p>${phrase("You can restore between games.")}</p>`;
  const explanation = phrase(
    "It replaces the history, set-ups and settings, and the table restarts. You can undo it.",
  );
  const confirm = (title, label, ...request) =>
    confirmFirst(title, explanation, label, () => {
      replace(...request);
      return true;
    });
  const tooBig = phrase("That file is over the limit of {most} MB for a backup. Choose another.", {
    most: most / 1e6,
  });
  const restore = (file) =>
    file.size > most
      ? toast(tooBig, { error: true })
      : confirm(phrase("Restore {file}?", { file: file.name }), phrase("Restore it"), "POST", file);
  const undo = () =>
    confirm(phrase("Bring back what the last restore replaced?"), phrase("Bring it back"), "DELETE");
  return [
    fileButton(phrase("Restore a backup"), restore, { sign: "up" }),
    canUndo && button(phrase("Undo the last restore"), undo, { sign: "undo" }),
  ];
}

async function replace(method, file) {
  underWay = true;
  redraw();
  await attempt(method, "/api/restore", file, PATIENCE_MS);
  underWay = false;
  redraw();
}
