// Where the book's pages are.
import { ROOT } from "./dom.js";

/** A page's path in the book, which is the same wherever the book is served. @param {string} address */
export function pageAt(address) {
  return new URL(address).pathname.slice(ROOT.pathname.length).replace(/(^|\/)$/, "$1index.html");
}

/** The sidebar's links to pages, without those to headings. */
export function contents() {
  return [...document.links].filter((link) => link.closest(".sidebar") && !link.hash);
}

/** The name of the lab whose page this is, if it is one. @param {string} page */
export function labAt(page) {
  return page.match(/^labs\/(\w+)\.html$/)?.[1];
}
