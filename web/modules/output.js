// What a program or the simulator printed, as text.
import { make } from "./dom.js";

const HEADLINE = /^((?:error|warning)(?:\[[\w-]+\])?: .*\n?)/m;
/** A line that starts with a word, and is not spaced out as a table is. */
const SENTENCE = /^([A-Za-z`](?!.* {2}).*\n?)/m;

/**
 * Lines that match `foldable` may fold, so that a narrow screen shows all of them. The rest must
 * not, for their marks point at the line above.
 * @param {string} text
 */
export function asLines(text, foldable = HEADLINE) {
  const parts = text.split(foldable);
  return parts.map((part, at) => (at % 2 ? make("span", { class: "headline" }, part) : part));
}

/** @param {string} text */
export function outputBox(text, foldable = HEADLINE) {
  return make("pre", { class: "output", tabindex: "0" }, ...asLines(text, foldable));
}

/** What the checker says is mostly sentences. @param {string} text */
export function verdictBox(text) {
  return outputBox(text, SENTENCE);
}
