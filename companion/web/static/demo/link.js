// The demo's three routes.

export const STOPPED = "The demo has stopped. Start it again with “companion demo”.";
const RETRY_MS = 1000;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Hands `use` each new reply from a route that waits for news, and calls `lost` while there is no answer. */
export async function follow(url, use, lost) {
  let query = "";
  for (;;) {
    try {
      const response = await fetch(url + query);
      if (!response.ok) throw new Error(response.statusText);
      await use(response);
      query = `?after=${response.headers.get("X-Number")}`;
    } catch {
      query = "";
      lost?.();
      await pause(RETRY_MS);
    }
  }
}

// A drag or a slider makes far more of these than the table has frames, and only the newest matters.
const CONTINUOUS = new Set(["drag", "light"]);
const waiting = [];

/** Controls are sent one at a time, in order. Rejects with the table's refusal. */
export function control(name, args = {}) {
  return new Promise((resolve, reject) => {
    if (waiting.length > 1 && CONTINUOUS.has(name) && waiting.at(-1).body.control === name) waiting.pop().resolve();
    if (waiting.push({ body: { control: name, ...args }, resolve, reject }) === 1) sendAll();
  });
}

async function sendAll() {
  while (waiting.length) {
    const { body, resolve, reject } = waiting[0];
    await post(body).then(resolve, reject);
    waiting.shift();
  }
}

async function post(body) {
  const content = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch("/api/demo/control", content).catch(() => null);
  if (!response?.ok) throw new Error(response ? (await response.json()).error : STOPPED);
}
