// The only way that these modules make HTML. A string always becomes text, never markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @param {string} text @param {() => void} action */
export function button(text, action) {
  const element = make("button", { type: "button" }, text);
  element.addEventListener("click", action);
  return element;
}

/** @param {string} label @param {string} name @param {string} value */
export function field(label, name, value, maxlength = "20") {
  return make(
    "label",
    {},
    label,
    make("input", { name, value, autocomplete: "off", spellcheck: "false", maxlength }),
  );
}

/** @param {string[]} heads @param {(Node | string)[][]} rows */
export function table(heads, rows) {
  const head = make("thead", {}, make("tr", {}, ...heads.map((text) => make("th", {}, text))));
  const body = rows.map((row) => make("tr", {}, ...row.map((cell) => make("td", {}, cell))));
  return make(
    "div",
    { class: "table-wrapper" },
    make("table", {}, head, make("tbody", {}, ...body)),
  );
}

/** @param {number} number @param {string} noun */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {string} page from the top of the book @param {string} text */
export function link(page, text) {
  return make("a", { href: new URL(page, ROOT).href }, text);
}

/** The top of the book, wherever it is served from. */
export const ROOT = new URL("..", import.meta.url);
