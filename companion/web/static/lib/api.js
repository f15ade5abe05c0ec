import { toast } from "../parts/toast.js";
import { redraw } from "./state.js";

const PATIENCE_MS = 15000;
const UPLOAD_PATIENCE_MS = 60000;
const NO_ANSWER = "The table did not answer. Check that it is on, and that this phone is on its network.";

export async function request(method, url, body) {
  const isFile = body instanceof Blob;
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), isFile ? UPLOAD_PATIENCE_MS : PATIENCE_MS);
  const content = body && {
    body: isFile ? body : JSON.stringify(body),
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
  };
  let response, answer;
  try {
    response = await fetch(url, { method, signal: abort.signal, ...content });
    answer = await response.json();
  } catch {
    throw new Error(NO_ANSWER);
  } finally {
    clearTimeout(timer);
  }
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** The answer, or null once the refusal has been shown. */
export function attempt(method, url, body) {
  return request(method, url, body).catch((error) => {
    toast(error.message, { error: true });
    return null;
  });
}

const underWay = new Set();

/** Whether the table obeyed. A double tap sends one command. */
export async function send(command, args = {}) {
  const which = JSON.stringify([command, args]);
  if (underWay.has(which)) return false;
  underWay.add(which);
  const answer = await attempt("POST", "/api/command", { command, args });
  underWay.delete(which);
  return answer !== null;
}

export const choose = (choice) => send(choice.command, choice.args);

const resources = new Map();

/** `{data, error}` for a screen to draw now. The page is redrawn when a fresher answer arrives. */
export function fetched(url) {
  if (!resources.has(url)) resources.set(url, {});
  const resource = resources.get(url);
  if (!resource.asked) {
    const asked = (resource.asked = Symbol());
    const settle = (result) => resource.asked === asked && Object.assign(resource, result);
    request("GET", url)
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
