// What a program or the simulator printed, as text.
import { make } from "./dom.js";

const HEADLINE = /^((?:error|warning)(?:\[[\w-]+\])?: .*\n?)/m;

/**
 * The first line of an error may fold, so that a narrow screen shows all of it. The rest must not,
 * for its marks point at the line above.
 * @param {string} text
 */
export function asLines(text) {
  const parts = text.split(HEADLINE);
  return parts.map((part, at) => (at % 2 ? make("span", { class: "headline" }, part) : part));
}

/** @param {string} text */
export function outputBox(text) {
  return make("pre", { class: "output", tabindex: "0" }, ...asLines(text));
}
