// Ticks the pages that have been read to the end, and sums them up on the welcome page.
import { button, count, make } from "./dom.js";
import { contents, pageAt } from "./pages.js";
import { chosenRoute, followRoute, isSkipped } from "./routes.js";
import { forget, load, update } from "./store.js";

/** @typedef {import("./routes.js").Route} Route */

export function trackProgress() {
  const [page, end] = [pageAt(location.href), document.querySelector(".page-links")];
  const watcher = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    watcher.disconnect();
    update(
      (progress) => (progress.read = [...progress.read.filter((other) => other !== page), page]),
    );
    draw();
  });
  if (end) watcher.observe(end);
  draw();
}

/** Shows what has been read, and where the reader's route goes. */
export async function draw() {
  const route = await chosenRoute();
  followRoute(route);
  const progress = load();
  for (const link of contents())
    link.classList.toggle("read", Boolean(progress?.read.includes(pageAt(link.href))));
  document.querySelector(".progress")?.replaceChildren(...summary(progress, route));
}

/** @param {import("./store.js").Progress | undefined} progress @param {Route | undefined} route */
function summary(progress, route) {
  if (!progress)
    return [
      "This browser's storage is off, or holds a newer book's progress, so none is being kept.",
    ];
  const chapters = contents().filter((link) => /^ch\d/.test(pageAt(link.href)));
  const pages = chapters.filter((link) => !isSkipped(route, pageAt(link.href)));
  const read = pages.filter((link) => progress.read.includes(pageAt(link.href)));
  const answers = Object.values(progress.answers);
  const latest = progress.read.findLast((page) => /^ch\d/.test(page));
  if (!latest && answers.length === 0) return [];
  const later = chapters.slice(chapters.findIndex((link) => pageAt(link.href) === latest) + 1);
  const next = later.find((link) => pages.includes(link));
  const right = answers.filter((answer) => answer.is_right).length;
  return [
    make("progress", {
      max: `${pages.length}`,
      value: `${read.length}`,
      "aria-label": "Pages read",
    }),
    make(
      "p",
      {},
      `You have read ${read.length} of ${pages.length} pages, and answered ${count(answers.length, "question")}, ${right} rightly. `,
      ...(next
        ? ["Go on with ", make("a", { href: next.href }, next.textContent.trim()), "."]
        : []),
    ),
    button("Forget my progress", () => {
      if (confirm("Forget which pages you have read, and your quiz answers?")) forget();
      draw();
    }),
  ];
}
