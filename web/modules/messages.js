// mdBook's search goes by words, and so misses many a pasted message. This looks for the message whole.
import { ROOT, link, make } from "./dom.js";

const PAGE = "after/troubleshooting.html";
/** A search must be this long to count as a part of a message. */
const SHORTEST = 8;
const MOST_SHOWN = 5;

/** @typedef {{ text: string, anchor: string }} Message */

/** @param {string} text */
const plain = (text) => text.toLowerCase().replaceAll("`", "").replace(/\s+/g, " ").trim();

/** What stands as code in a heading or a table's first column, and what a paragraph says a message is. */
async function allMessages() {
  const html = await (await fetch(new URL(PAGE, ROOT))).text();
  const page = new DOMParser().parseFromString(html, "text/html");
  /** @type {Message[]} */
  const messages = [];
  let anchor = "";
  for (const part of page.querySelectorAll("main :is(h1, h2, h3, :not(pre) > code)")) {
    const text = part.textContent;
    const isInProse = text.includes(" ") && !/^(cargo|git|rustup|pip|use|--)\b/.test(text);
    if (part.id) anchor = part.id;
    else if (part.closest("h3, td:first-child") || isInProse) messages.push({ text, anchor });
  }
  return messages;
}

/** `…` in a message stands for anything. @param {string} search @param {Message} message */
function matches(search, { text }) {
  const pieces = plain(text)
    .split("…")
    .map((piece) => piece.trim());
  const isWithin =
    plain(text).length >= SHORTEST && pieces.every((piece) => search.includes(piece));
  return (
    isWithin ||
    search === plain(text) ||
    (search.length >= SHORTEST && plain(text).includes(search))
  );
}

export function searchMessages() {
  const bar = document.querySelector("#mdbook-searchbar");
  if (!(bar instanceof HTMLInputElement)) return;
  const found = make("ul", { class: "messages", "aria-label": "Messages in Troubleshooting" });
  bar.form?.after(found);
  /** @type {Promise<Message[]> | undefined} */
  let messages;
  const show = async () => {
    const all = await (messages ??= allMessages().catch(() => []));
    const search = plain(bar.value);
    const distance = (/** @type {Message} */ { text }) => Math.abs(text.length - search.length);
    const hits = all.filter((message) => matches(search, message));
    const nearest = hits.sort((a, b) => distance(a) - distance(b)).slice(0, MOST_SHOWN);
    found.replaceChildren(
      ...nearest.map(({ text, anchor }) =>
        make("li", {}, "Troubleshooting: ", link(`${PAGE}#${anchor}`, text)),
      ),
    );
  };
  bar.addEventListener("input", show);
}
