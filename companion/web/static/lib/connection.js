// Keeps `state.access` and `state.snapshot` true, through sleep, lost Wi-Fi and a restart of the table.

import { forgetFetched, refresh, request } from "./api.js";
import { catalogue, useCatalogue } from "./phrases.js";
import { change, state } from "./state.js";

const ASKING_POLL_MS = 700;
const RETRY_MS = [200, 500, 1000, 2000, 3000];
// The table pings every 15 seconds. A link that died without closing shows only as silence.
const SILENCE_MS = 35000;

let source = null;
let timer = null;
let failures = 0;
let latestAttempt = 0;
let onSnapshot = null;

/** `listener(snapshot, previous)` runs for each snapshot. After a gap there is no previous one. */
export function stayConnected(listener) {
  onSnapshot = listener;
  addEventListener("online", connect);
  addEventListener("offline", retry);
  document.addEventListener("visibilitychange", () => (document.hidden ? hangUp() : connect()));
  connect();
}

export async function connect() {
  hangUp();
  const attempt = latestAttempt;
  const [answer] = await Promise.all([request("GET", "/api/join"), loadCatalogue()]).catch(() => []);
  if (attempt !== latestAttempt) return;
  if (!answer) return retry();
  change(state, { access: answer.state, guest: Boolean(answer.guest), movedTo: answer.moved_to });
  if (answer.state === "admitted") return listen();
  forgetFetched();
  change(state, { snapshot: null, offline: false });
  if (answer.state !== "outside") later(connect, ASKING_POLL_MS);
}

async function loadCatalogue() {
  if (!catalogue.plural_forms.length) useCatalogue(await request("GET", "/api/messages"));
}

function listen() {
  let previous = null;
  source = new EventSource("/api/events");
  source.onerror = retry;
  source.addEventListener("ping", () => later(retry, SILENCE_MS));
  source.addEventListener("snapshot", ({ data }) => {
    later(retry, SILENCE_MS);
    failures = 0;
    change(state, { snapshot: JSON.parse(data), offline: false });
    if (!previous) refresh();
    onSnapshot(state.snapshot, previous);
    previous = state.snapshot;
  });
  later(retry, SILENCE_MS);
}

function retry() {
  hangUp();
  change(state, { offline: true });
  later(connect, RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)]);
}

function hangUp() {
  latestAttempt += 1;
  clearTimeout(timer);
  source?.close();
}

function later(action, ms) {
  clearTimeout(timer);
  timer = setTimeout(action, ms);
}
