import { html } from "../lib/html.js";

const dot = (x, y) => `M${x} ${y}h.01`;
const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const HORN = "M3 9.5v5h4l5 4.5V5L7 9.5z";

// Strokes on a 24 by 24 grid.
const PATHS = {
  die: `M7 3h10a4 4 0 0 1 4 4v10a4 4 0 0 1-4 4H7a4 4 0 0 1-4-4V7a4 4 0 0 1 4-4${dot(8, 8)}${dot(12, 12)}${dot(16, 16)}`,
  cup: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3.5c0 3 1 5 3.7 5.5M17 6h3.5c0 3-1 5-3.7 5.5M12 15v5M8 20h8",
  menu: "M4 6h16M4 12h16M4 18h16",
  sliders: "M4 7h16M4 17h16M9 4v6M15 14v6",
  wifi: `M2.5 9a14 14 0 0 1 19 0M6.5 13.5a8 8 0 0 1 11 0${ring(12, 18.5, 1)}`,
  screen: "M3 5h18v11H3zM8 20h8M12 16v4",
  camera: `M3 8h4l2-3h6l2 3h4v11H3z${ring(12, 13, 3)}`,
  speech: `${HORN}M16 9c1.5 2 1.5 4 0 6M19 6c3 4 3 8 0 12`,
  silence: `${HORN}M16.5 9.5l5 5M21.5 9.5l-5 5`,
  undo: "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-4",
  redo: "M15 4l5 5-5 5M20 9H10a5.5 5.5 0 0 0 0 11h4",
  clock: `${ring(12, 12, 9)}M12 7v5l3 3`,
  flag: "M5 21V4h14l-3.5 4.5L19 13H5",
  tick: "M5 12.5l5 5 9-11",
  cross: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  up: "M12 20V4M5 11l7-7 7 7",
  down: "M12 4v16M5 13l7 7 7-7",
  warning: `M12 3L2 20h20zM12 10v3.5${dot(12, 16.8)}`,
  turn: "M4 11a8 8 0 0 1 14.5-3.5M19 3v5h-5M20 13a8 8 0 0 1-14.5 3.5M5 21v-5h5",
  skip: "M4 6l7 6-7 6zM13 6l7 6-7 6z",
  save: "M12 3v12M7 10l5 5 5-5M4 20h16",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  phone: "M8 2.5h8a2 2 0 0 1 2 2v15a2 2 0 0 1-2 2H8a2 2 0 0 1-2-2v-15a2 2 0 0 1 2-2M11 18h2",
  power: "M12 3v8M7 6a8 8 0 1 0 10 0",
  box: "M3 5h18v4H3zM5 9v11h14V9M10 13h4",
  star: "M12 3l2.7 5.8 6.3.8-4.6 4.4 1.2 6.3-5.6-3.1-5.6 3.1 1.2-6.3L3 9.6l6.3-.8z",
  bolt: "M13 2L5 14h6l-1 8 9-12h-6z",
  equal: "M5 9h14M5 15h14",
  burst: "M12 2l2 6 6-3-3 6 5 2-6 2 2 6-5-4-4 5-1-6-6-1 5-4-3-6 6 3z",
  target: `${ring(12, 12, 9)}${ring(12, 12, 4.5)}${dot(12, 12)}`,
};

export function icon(name) {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
}
