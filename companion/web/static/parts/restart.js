import { send } from "../lib/commands.js";
import { html } from "../lib/html.js";
import { phrase } from "../lib/phrases.js";
import { note } from "./controls.js";

/** In a game or a set-up, the table asks first. */
export const restartTable = () => send("restart");

export function restartAlert({ needed, possible, under_way: underWay }) {
  const news = (text) => note(text, { look: "news", sign: "turn" });
  if (underWay) return news(phrase("The table is restarting."));
  if (!needed) return null;
  if (!possible) return news(phrase("To finish the change, stop the companion with Ctrl-C and start it again."));
  return html`<button type="button" onclick=${restartTable}>
    ${news(phrase("To finish the change, tap here to restart the table."))}
  </button>`;
}
