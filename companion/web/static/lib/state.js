// What the page knows. Whoever changes it calls `redraw`.

export const state = {
  /** "unknown", or what /api/join last said: "outside", "asking", "crowded" or "admitted". */
  access: "unknown",
  /** Whether this phone may only watch. */
  guest: false,
  /** The table's new address, if this page came by its old port. */
  movedTo: null,
  offline: false,
  snapshot: null,
};

const painters = [];
let due = false;

export function onRedraw(painter) {
  painters.push(painter);
}

export function redraw() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    for (const paint of painters) paint();
  });
}

export function change(target, values) {
  Object.assign(target, values);
  redraw();
}

/** This release's description of a game. A stored game may be of a kind that it no longer has. */
export function gameNamed(name) {
  return state.snapshot.games.find((game) => game.name === name) ?? { name, title: name, set: null };
}
