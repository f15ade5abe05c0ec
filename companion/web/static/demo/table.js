// The camera's picture, and the pointer on it.

import { follow } from "./link.js";

const CLICK_PIXELS = 10;

export function showTable(canvas, send) {
  const context = canvas.getContext("2d", { alpha: false });
  follow("/api/demo/picture", async (response) => {
    const picture = await createImageBitmap(await response.blob());
    context.drawImage(picture, 0, 0);
    picture.close();
  });

  const within = (share, size) => Math.min(Math.max(Math.round(share * size), 0), size - 1);
  const pixel = (event) => ({
    x: within(event.offsetX / canvas.clientWidth, canvas.width),
    y: within(event.offsetY / canvas.clientHeight, canvas.height),
  });

  let press = null;
  canvas.onpointerdown = (event) => {
    if (!event.isPrimary || event.button) return;
    canvas.setPointerCapture(event.pointerId);
    press = { began: pixel(event), dragging: false };
  };
  canvas.onpointermove = (event) => {
    if (!press || !event.isPrimary) return;
    const at = pixel(event);
    if (!press.dragging && Math.hypot(at.x - press.began.x, at.y - press.began.y) > CLICK_PIXELS) {
      press.dragging = true;
      send("grab", press.began);
    }
    if (press.dragging) send("drag", at);
  };
  canvas.onpointerup = (event) => {
    if (!press || !event.isPrimary) return;
    send(press.dragging ? "drop" : "poke", pixel(event));
    press = null;
  };
  canvas.onpointercancel = () => {
    if (press?.dragging) send("drop", press.began);
    press = null;
  };
}
