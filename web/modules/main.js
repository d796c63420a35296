// Brings to life whatever this page has, and loads no more than that needs.
import { draw, trackProgress } from "./progress.js";
import { startQuestion } from "./quiz.js";
import { offerRoutes } from "./routes.js";

if (!location.pathname.endsWith("/print.html")) {
  trackProgress();
  for (const place of document.querySelectorAll(".route-chooser")) offerRoutes(place, draw);
  for (const form of document.forms) if (form.matches(".question")) startQuestion(form);
  for (const place of document.querySelectorAll(".explorer:not(.unbuilt)")) {
    const [scene, block] = [place.getAttribute("data-scene"), place.getAttribute("data-block")];
    if (scene) (await import("./explorer.js")).startExplorer(place, JSON.parse(scene));
    if (block) (await import("./occupancy.js")).startOccupancy(place, JSON.parse(block));
  }
}
