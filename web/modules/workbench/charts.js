// Draws the reader's own card beside ours, once `cargo book measure` has timed it.
import { make } from "../dom.js";
import { ask, reason } from "./server.js";

/** @param {Element} figure */
export async function showOwnCard(figure) {
  const caption = figure.querySelector("figcaption");
  try {
    /** @type {{ svg: string, caption: string } | null} */
    const chart = await ask({ do: "chart", directive: figure.getAttribute("data-chart") });
    if (!chart) {
      caption?.append(" With a GPU, ", make("code", {}, "cargo book measure"), " adds yours.");
      return;
    }
    const svg = new DOMParser().parseFromString(chart.svg, "image/svg+xml").documentElement;
    figure.querySelector("svg")?.replaceWith(svg);
    caption?.replaceChildren(chart.caption);
  } catch (error) {
    caption?.append(` Your own figures are left out: ${reason(error)}.`);
  }
}
