import { toast } from "../parts/toast.js";
import { phrase } from "./phrases.js";
import { redraw } from "./state.js";

const PATIENCE_MS = 15000;
const UPLOAD_PATIENCE_MS = 60000;

/** A refusal is thrown as an error that also has the rest of the answer, such as `stale` or `choices`. */
export async function request(method, url, body, patienceMs) {
  const isFile = body instanceof Blob;
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), patienceMs ?? (isFile ? UPLOAD_PATIENCE_MS : PATIENCE_MS));
  const content = body && {
    body: isFile ? body : JSON.stringify(body),
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
  };
  let response, answer;
  try {
    response = await fetch(url, { method, signal: abort.signal, ...content });
    answer = await response.json();
  } catch {
    throw new Error(
      phrase("The table did not answer. Check that it is on, and that this phone is on its network."),
    );
  } finally {
    clearTimeout(timer);
  }
  if (!response.ok) throw Object.assign(new Error(answer.error), answer);
  return answer;
}

/** The answer, or null once the refusal has been shown. */
export function attempt(method, url, body, patienceMs) {
  return request(method, url, body, patienceMs).catch((error) => {
    toast(error.message, { error: true });
    return null;
  });
}

const resources = new Map();

/** `{data, error}` for a screen to draw now. The page is redrawn when a fresher answer arrives. */
export function fetched(url, patienceMs) {
  if (!resources.has(url)) resources.set(url, {});
  const resource = resources.get(url);
  if (!resource.asked) {
    const asked = (resource.asked = Symbol());
    const settle = (result) => resource.asked === asked && Object.assign(resource, result);
    request("GET", url, null, patienceMs)
      .then(
        (data) => settle({ data, error: null }),
        (error) => settle({ error: error.message }),
      )
      .then(redraw);
  }
  return resource;
}

/** What is on screen is fetched again, and stays until the answer comes. */
export function refresh() {
  for (const resource of resources.values()) resource.asked = null;
  redraw();
}

export function forgetFetched() {
  resources.clear();
}
