export const count = (number, thing) => `${number} ${thing}${number === 1 ? "" : "s"}`;

export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

export const capitalised = (word) => word.charAt(0).toUpperCase() + word.slice(1).replaceAll("_", " ");

export const minutes = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

export function dated(stamp) {
  const date = new Date(stamp);
  return isNaN(date) ? "" : date.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}
