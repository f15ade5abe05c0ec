import { attempt, fetched, refresh } from "../lib/api.js";
import { html } from "../lib/html.js";
import { phrase } from "../lib/phrases.js";
import { button, linkRow, note, once, panel, titleBar, words } from "../parts/controls.js";
import { closing, confirmFirst, openSheet } from "../parts/sheet.js";

const ASK_AGAIN_MS = 3000;
const STRONG = 50;
let timer = null;

/** For the More screen. A table that does not manage its Wi-Fi gets none. */
export function wifiLink() {
  const { data, error } = fetched("/api/wifi");
  return !!(data?.link || error) && linkRow("#more/wifi", "wifi", phrase("Wi-Fi"));
}

export function wifiScreen() {
  const wifi = fetched("/api/wifi");
  if (wifi.error || wifi.data?.busy || ["apart", "joining"].includes(wifi.data?.link)) askAgainSoon();
  return html`<main key="wifi" class="stack">
    ${titleBar(phrase("Wi-Fi"), "#more")}
    ${wifi.error && note(wifi.error)}
    ${(wifi.data || !wifi.error) && once({ data: wifi.data }, panels)}
  </main>`;
}

function askAgainSoon() {
  timer ??= setTimeout(() => {
    timer = null;
    refresh();
  }, ASK_AGAIN_MS);
}

function panels(wifi) {
  if (!wifi.link) return note(phrase("Only a table installed on a Pi can choose its Wi-Fi."));
  if (wifi.link === "off")
    return note(phrase("The Pi's Wi-Fi is switched off. It stays off until the Pi has been told its country."));
  const disabled = wifi.busy;
  const row = (network) => {
    const { name, strength } = network;
    const signal = strength >= STRONG ? phrase("Strong signal") : phrase("Weak signal");
    const choose = button(phrase("Choose"), () => askToJoin(network, wifi.hotspot), {
      disabled,
      "aria-label": phrase("Choose {name}", { name }),
    });
    return html`<div key=${name} class="row">${words(name, signal)}${name !== wifi.network && choose}</div>`;
  };
  return [
    !!wifi.problem && note(wifi.problem),
    panel(
      null,
      html`<p role="status"><b>${standing(wifi)}</b></p>`,
      wifi.networks.map(row),
      button(phrase("Search for networks"), () => search(wifi), { sign: "turn", disabled }),
      button(phrase("Type a network's name"), () => askToJoin({ locked: true }, wifi.hotspot), {
        look: "quiet",
        disabled,
      }),
    ),
    hotspotPanel(wifi.hotspot),
  ];
}

function standing({ link, busy, network }) {
  if (busy || link === "joining") return phrase("The table is looking for Wi-Fi. This can take a minute.");
  if (link === "hotspot") return phrase("The table is using its own Wi-Fi.");
  return network ? phrase("The table is on {name}.", { name: network }) : phrase("The table is not on Wi-Fi.");
}

function hotspotPanel({ name, password, address }) {
  const fact = (label, value) => html`<div class="row">${words(value, label)}</div>`;
  return panel(
    phrase("The table's own Wi-Fi"),
    html`<p class="soft">${phrase("It starts when no network that the table knows is in reach.")}</p>`,
    fact(phrase("Network name"), name),
    fact(phrase("Password"), password),
    fact(phrase("Address"), address),
  );
}

async function order(what, body) {
  const taken = await attempt("POST", `/api/wifi/${what}`, body);
  if (taken) {
    refresh();
    scrollTo(0, 0);
  }
  return taken;
}

function search({ link }) {
  if (link !== "hotspot") return order("search", {});
  const explanation = phrase(
    "The table's own Wi-Fi stops for a moment. If the table finds a network that it knows, it moves there.",
  );
  return confirmFirst(phrase("Search for networks"), explanation, phrase("Search"), () => order("search", {}));
}

/** `name` is left out for a network that is not in the list. */
function askToJoin({ name, locked, saved }, hotspot) {
  const typed = { name: name ?? "", password: "" };
  const join = closing(() => order("join", typed));
  const field = (key, label) =>
    html`<label class="field">
      ${label}
      <input autocomplete="off" autocapitalize="none" autocorrect="off" spellcheck=${false} value=${typed[key]}
        oninput=${({ target }) => (typed[key] = target.value)} />
    </label>`;
  openSheet(name ?? phrase("Type a network's name"), () => [
    !name && field("name", phrase("Network name")),
    locked && field("password", phrase("Password")),
    locked && saved && html`<p class="soft">${phrase("Leave it empty to use the saved password.")}</p>`,
    html`<p>${phrase("Afterwards, put this phone on the same network, and scan the table's card again.")}</p>`,
    html`<p class="soft">
      ${phrase("If it fails, the table goes back to a network that it knows, or to its own, {name}.", {
        name: hotspot.name,
      })}
    </p>`,
    button(phrase("Connect"), join, { look: "primary" }),
  ]);
}
