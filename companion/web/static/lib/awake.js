// Keeps the screen on during a game. Browsers offer a wake lock only over HTTPS or on localhost, so on a
// home network a silent video plays behind the page instead, which keeps Chrome lit. It does nothing on an iPhone.

import { isIphone } from "./iphone.js";

let wanted = false;
let lock = null;
let video = null;

export function keepAwake(now) {
  if (now === wanted) return;
  wanted = now;
  apply();
}

document.addEventListener("visibilitychange", apply);

async function apply() {
  lock?.release();
  video?.pause();
  if (!wanted || document.hidden) return;
  try {
    if (navigator.wakeLock) lock = await navigator.wakeLock.request("screen");
    else if (!isIphone) await (video ??= blankVideo()).play();
    if (!wanted) apply();
  } catch {
    // Refused, as in battery saving. The phone then sleeps as usual.
  }
}

function blankVideo() {
  const canvas = Object.assign(document.createElement("canvas"), { width: 2, height: 2 });
  const element = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
  element.className = "awake";
  element.ariaHidden = "true";
  element.srcObject = canvas.captureStream(1);
  canvas.getContext("2d").fillRect(0, 0, 2, 2);
  document.body.append(element);
  return element;
}
