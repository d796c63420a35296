// Lets the reader choose a route, and makes the links to other pages follow it.
import { ROOT, make } from "./dom.js";
import { contents, labAt, pageAt } from "./pages.js";
import { loadRoute, saveRoute } from "./store.js";

/** @typedef {{ name: string, pages: string[], labs: string[] }} Route */
/** @typedef {HTMLAnchorElement | HTMLAreaElement} Link */

/** The route that leaves nothing out, and so needs nothing changed. */
const WHOLE = "whole";
const ROUTES_PAGE = "welcome/routes.html";

/** @returns {Promise<Route[]>} */
async function allRoutes() {
  return (await fetch(new URL("built/routes.json", ROOT))).json();
}

/** The short route that the reader is on, if any. */
export async function chosenRoute() {
  const name = loadRoute();
  if (!name || name === WHOLE) return undefined;
  return (await allRoutes()).find((route) => route.name === name);
}

/** A route skips only labs and the pages of chapters. @param {Route | undefined} route @param {string} page */
export function isSkipped(route, page) {
  const lab = labAt(page);
  if (route && lab) return !route.labs.includes(lab);
  if (!route || !/^ch\d/.test(page)) return false;
  return !route.pages.includes(page.replace(/\.html$/, ".md"));
}

/** @param {Element} place @param {() => void} onChange */
export async function offerRoutes(place, onChange) {
  const routes = await allRoutes();
  const chosen = routes.find((route) => route.name === loadRoute())?.name ?? WHOLE;
  const status = make("p", { role: "status" });
  const choices = routes.map((route) => {
    const input = make("input", { type: "radio", name: "route", value: route.name });
    input.checked = route.name === chosen;
    input.addEventListener("change", () => {
      status.textContent = saveRoute(route.name)
        ? `Next now follows it. For its labs, run: cargo lab --route ${route.name}`
        : "This browser cannot keep your choice, so follow the route's table instead.";
      onChange();
    });
    return make("label", {}, input, `${route.name} (${route.pages.length} pages)`);
  });
  place.replaceChildren(
    make("fieldset", {}, make("legend", {}, "Your route through the book"), ...choices, status),
  );
}

/** @param {Route | undefined} route */
export function followRoute(route) {
  const page = pageAt(location.href);
  const links = contents();
  for (const link of links) link.classList.toggle("skipped", isSkipped(route, pageAt(link.href)));

  const here = links.findIndex((link) => pageAt(link.href) === page);
  if (here < 0) return;
  const isKept = (/** @type {Link} */ link) => !isSkipped(route, pageAt(link.href));
  pointAt(links.slice(0, here).findLast(isKept), "prev", "previous");
  pointAt(links.slice(here + 1).find(isKept), "next", "next");

  for (const old of document.querySelectorAll(".on-route")) old.remove();
  if (!route) return;
  document.querySelector(".page-links")?.append(whereAmI(route, page));
  if (page.endsWith("/labs.html")) listLabs(route);
  if (page.endsWith("/index.html")) introduceChapter(route, page, links);
}

/**
 * A chapter's first page describes all of it, so say where the route takes only a part.
 * @param {Route} route
 * @param {string} page
 * @param {Link[]} links in the sidebar
 */
function introduceChapter(route, page, links) {
  if (isSkipped(route, page)) return;
  const folder = page.replace(/index\.html$/, "");
  const pages = links.map((link) => pageAt(link.href)).filter((one) => one.startsWith(folder));
  if (!pages.some((one) => isSkipped(route, one))) return;
  const words =
    `The ${route.name} route takes only a part of this chapter, and Next leads you through it. ` +
    "You can skip any other page or lab that is mentioned on the way.";
  document.querySelector("main h1")?.after(make("div", { class: "on-route" }, words));
}

/**
 * Changes our link under the page, and mdBook's arrow, which the arrow keys follow too.
 * @param {Link | undefined} entry in the sidebar
 * @param {string} rel
 * @param {string} arrow
 */
function pointAt(entry, rel, arrow) {
  if (!entry) return;
  for (const link of document.querySelectorAll(`.page-links [rel=${rel}], .nav-chapters.${arrow}`))
    link.setAttribute("href", entry.href);
  const title = document.querySelector(`.page-links [rel=${rel}]`)?.lastChild;
  title?.replaceWith(` ${entry.textContent.trim()}`);
}

/** @param {Route} route @param {string} page */
function whereAmI(route, page) {
  const words = isSkipped(route, page)
    ? `This page is not on the ${route.name} route. Next takes you back to it. `
    : `You are on the ${route.name} route. `;
  const change = make("a", { href: new URL(ROUTES_PAGE, ROOT).href }, "Change route");
  return make("p", { class: "on-route" }, words, change);
}

/** @param {Route} route */
function listLabs(route) {
  const headings = [...document.querySelectorAll("main h2")];
  const wanted = headings.filter((heading) => route.labs.includes(heading.id));
  if (wanted.length === 0) return;
  const item = (/** @type {Element} */ heading) =>
    make("li", {}, make("a", { href: `#${heading.id}` }, heading.textContent));
  const list = make("ul", {}, ...wanted.map(item));
  const note = make("div", { class: "on-route" }, `On the ${route.name} route, do only:`, list);
  document.querySelector("main h1")?.after(note);
}
