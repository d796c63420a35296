// What is said of a whole launch: its verdict, its findings and its counters.
import { link, make } from "./dom.js";
import { outputBox } from "./output.js";

/** @typedef {import("./types.js").Report} Report */

/** A link to the page about a kind of finding. @param {string} kind */
export function meaningOf(kind) {
  return link(`findings/${kind}.html`, `What “${kind}” means`);
}

/** A line for each thing that is wrong, or one to say that nothing is. @param {Report} report */
export function verdict({ answer, findings }) {
  const lines = findings.map(({ is_error, text }) =>
    make("p", { class: is_error ? "bad" : "doubtful" }, text.split("\n")[0]),
  );
  if (typeof answer === "object")
    lines.push(make("p", { class: "bad" }, `Wrong answer: ${answer.wrong}.`));
  const clean =
    answer === "right"
      ? "The answer matches the CPU's, and the simulator found no mistakes."
      : "The simulator found no mistakes, but it does not know the right answer.";
  return lines.length ? lines : [make("p", { class: "clean" }, clean)];
}

/** @param {Report} report */
export function details({ findings, counters, command, output }) {
  const finding = (/** @type {import("./types.js").Finding} */ { is_error, text, kind }) =>
    make(
      "div",
      { class: is_error ? "finding error" : "finding" },
      outputBox(text),
      meaningOf(kind),
    );
  const counter = (/** @type {[string, number]} */ [name, number]) =>
    make("li", {}, `${name} `, make("b", {}, number.toLocaleString("en")));
  const atATerminal = make(
    "details",
    {},
    make("summary", {}, "The same launch at a terminal"),
    make("pre", { class: "command" }, command ?? ""),
  );
  return [
    ...(output ? [make("p", {}, "The kernel printed:"), outputBox(output)] : []),
    ...findings.map(finding),
    ...(command ? [atATerminal] : []),
    make("ul", { class: "counters", "aria-label": "Counters" }, ...counters.map(counter)),
  ];
}

/** What the cells' looks mean. */
export function key() {
  const entry = (/** @type {string} */ look, /** @type {string} */ words, only = "") =>
    make(
      "li",
      { class: only },
      make("span", { class: "cells tight" }, make("span", { class: look })),
      words,
    );
  return make(
    "ul",
    { class: "key", "aria-label": "Key" },
    entry("w0 read", "read"),
    entry("w0 written", "written"),
    entry("faulty", "wrong", "with-faults"),
    entry("edge", "a sector starts", "with-sectors"),
    entry("in-vain", "moved in vain", "with-sectors"),
    make("li", {}, "The colour is the last warp's, and small numbers are block:thread."),
  );
}
