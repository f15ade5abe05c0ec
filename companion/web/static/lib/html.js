// Only a template's own words are markup. Whatever goes in through ${} stays text.

import htm from "../vendor/htm/htm.module.js";
import { h } from "../vendor/preact/preact.module.js";

export { Component, render } from "../vendor/preact/preact.module.js";
export const html = htm.bind(h);

/** `classes("token", { lost })` is "token lost" or "token". */
export const classes = (always, flags) => [always, ...Object.keys(flags).filter((name) => flags[name])].join(" ");
