import { html } from "../lib/html.js";
import { phrase, phrase_in } from "../lib/phrases.js";
import { downloadLink } from "./controls.js";

/** A download for each format, from `address` with that ending. */
export function exportLinks(address, formats) {
  const titled = (format) => (format === "txt" ? phrase_in("file format", "Text") : format.toUpperCase());
  // A spreadsheet splits on semicolons where the comma is the decimal mark.
  const separator = (1.5).toLocaleString().includes(",") ? "semicolon" : "comma";
  const query = (format) => (format === "csv" ? `?separator=${separator}` : "");
  const links = formats.map((format) =>
    downloadLink(titled(format), `${address}.${format}${query(format)}`, "save"),
  );
  return html`<div class="choices tight" role="group" aria-label=${phrase("Export")}>${links}</div>`;
}
