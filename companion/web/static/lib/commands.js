// Each command says what it answers, so that the table refuses it once that has passed.

import { ask } from "../parts/sheet.js";
import { toast } from "../parts/toast.js";
import { request } from "./api.js";
import { ignoreSecondTap } from "./double-tap.js";
import { state } from "./state.js";

const underWay = new Set();

/** For the game on the screen, however far it has gone. Gives whether the table obeyed. */
export const send = (command, args = {}) => post(command, args, { game: state.snapshot.now.game });

/** For this very moment of the game: an answer to a question, an undo, a pass. */
export function answer(command, args = {}) {
  ignoreSecondTap();
  return post(command, args, state.snapshot.now);
}

export const choose = (choice) => answer(choice.command, choice.args);

async function post(command, args, answers) {
  const which = JSON.stringify([command, args]);
  if (underWay.has(which)) return false;
  underWay.add(which);
  try {
    await request("POST", "/api/command", { command, args, answers });
    return true;
  } catch ({ message, choices, stale }) {
    if (choices) ask(message, choices, choose, answers);
    else if (!stale) toast(message, { error: true });
    return false;
  } finally {
    underWay.delete(which);
  }
}
