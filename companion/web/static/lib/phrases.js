// Text for people, in this phone's language. As in Python, a template is one literal with {named} values.
// Call these while drawing, not when a module loads: the catalogue arrives later.

const COOKIE = "companion_language";
const COOKIE_SECONDS = 400 * 24 * 3600;

/** What /api/messages gave. Until then, and in the demo's own controls, everything is English. */
export let catalogue = { language: "en", languages: [], plural_forms: [], messages: {} };
/** The language with this phone's region, such as "de-AT", for dates, numbers and the voice. */
export let locale = "en";

export function useCatalogue(given) {
  catalogue = given;
  locale = navigator.languages.find((tag) => tag.split("-")[0] === given.language) ?? given.language;
  document.documentElement.lang = given.language;
  document.title = phrase("Tabletop companion");
}

/** The language that was chosen on this page, or "" to follow the phone's own. */
export const chosenLanguage = () => document.cookie.match(`(?:^|; )${COOKIE}=([^;]*)`)?.[1] ?? "";

export function chooseLanguage(code) {
  document.cookie = `${COOKIE}=${code}; path=/; samesite=lax; max-age=${code ? COOKIE_SECONDS : 0}`;
  location.reload();
}

export function phrase(template, values) {
  return filled(catalogue.messages[template]?.[0] ?? template, values);
}

/** For English words that need another translation in another place. */
export function phrase_in(context, template, values) {
  return filled(catalogue.messages[`${context}\x04${template}`]?.[0] ?? template, values);
}

/** Both templates may use {count}. */
export function plural(one, many, count, values) {
  // Every plural rule repeats each hundred, from 100 on.
  const form = catalogue.plural_forms[count < 100 ? count : 100 + (count % 100)];
  return filled(catalogue.messages[one]?.[form] ?? (count === 1 ? one : many), { ...values, count });
}

function filled(template, values) {
  const shown = (value) => (typeof value === "number" ? value.toLocaleString(locale) : value);
  return template.replace(/\{(\w+)\}/g, (_, name) => shown(values[name]));
}

/** Each language of the table, as its code and its own name for itself. */
export function languageNames() {
  return catalogue.languages.map((code) => {
    const name = new Intl.DisplayNames(code, { type: "language" }).of(code);
    return [code, name[0].toUpperCase() + name.slice(1)];
  });
}
