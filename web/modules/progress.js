// Ticks the pages that have been read to the end, and sums them up on the welcome page.
import { button, count, make } from "./dom.js";
import { contents, labAt, pageAt } from "./pages.js";
import { chosenRoute, followRoute, isSkipped } from "./routes.js";
import { forget, load, update } from "./store.js";

/** @typedef {import("./routes.js").Route} Route */

export function trackProgress() {
  const end = document.querySelector(".page-links");
  const watcher = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    watcher.disconnect();
    markAsRead();
  });
  // A quiz is read when its last question is answered.
  if (end && !document.querySelector(".question")) watcher.observe(end);
  // Another tab may add to it, and so may the pages that Back returns from.
  addEventListener("storage", draw);
  addEventListener("pageshow", (event) => event.persisted && draw());
  draw();
}

export function markAsRead() {
  const page = pageAt(location.href);
  update((progress) => (progress.read = [...progress.read.filter((it) => it !== page), page]));
  draw();
}

/** Shows what has been read, and where the reader's route goes. */
export async function draw() {
  const route = await chosenRoute();
  followRoute(route);
  const progress = load();
  // A lab's tick is for passing it.
  for (const link of contents().filter((link) => !labAt(pageAt(link.href))))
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
  const next = [...later, ...chapters].find((link) => pages.includes(link) && !read.includes(link));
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
