// Lists, dates and numbers, as this phone's language writes them.

import { locale } from "./phrases.js";

export const listed = (names) => new Intl.ListFormat(locale).format(names);

export const tenths = (number) =>
  number.toLocaleString(locale, { minimumFractionDigits: 1, maximumFractionDigits: 1 });

export const minutes = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

export function dated(stamp) {
  const date = new Date(stamp);
  return isNaN(date) ? "" : date.toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
}
