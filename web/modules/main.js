// Brings to life whatever this page has, and loads no more than that needs.
import { IS_SERVED } from "./host.js";
import { searchMessages } from "./messages.js";
import { asLines } from "./output.js";
import { draw, markAsRead, trackProgress } from "./progress.js";
import { startQuiz } from "./quiz.js";
import { offerRoutes } from "./routes.js";

/** A link to one solution opens that one. */
function openSolution() {
  const heading = document.getElementById(location.hash.slice(1));
  const fold = heading?.nextElementSibling;
  if (fold?.matches("details.solution")) fold.setAttribute("open", "");
}

if (!/\/print(\.html)?$/.test(location.pathname)) {
  trackProgress();
  searchMessages();
  openSolution();
  addEventListener("hashchange", openSolution);
  for (const code of document.querySelectorAll(".printed > pre > code"))
    code.replaceChildren(...asLines(code.textContent));
  for (const place of document.querySelectorAll(".route-chooser")) offerRoutes(place, draw);
  startQuiz(
    [...document.forms].filter((form) => form.matches(".question")),
    markAsRead,
  );
  /** @type {import("./explorer.js").Explorer[]} */
  const explorers = [];
  for (const place of document.querySelectorAll(".explorer:not(.unbuilt)")) {
    const [scene, block] = [place.getAttribute("data-scene"), place.getAttribute("data-block")];
    if (scene)
      explorers.push((await import("./explorer.js")).startExplorer(place, JSON.parse(scene)));
    if (block) (await import("./occupancy.js")).startOccupancy(place, JSON.parse(block));
  }
  if (IS_SERVED) (await import("./workbench/start.js")).startWorkbench(explorers);
}
