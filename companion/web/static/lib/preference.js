import { redraw } from "./state.js";

/** Something that is on or off on this phone only. Without storage, it lasts for this visit. */
export function preference(name, usual) {
  const key = `companion.${name}`;
  const stored = withStorage(() => localStorage.getItem(key));
  return {
    on: stored ? stored === "on" : usual,
    set(on) {
      this.on = on;
      withStorage(() => localStorage.setItem(key, on ? "on" : "off"));
      redraw();
    },
  };
}

function withStorage(use) {
  try {
    return use();
  } catch {
    return null;
  }
}
