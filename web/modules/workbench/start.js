// What a page gains where `cargo book` serves it.
import { link, make } from "../dom.js";
import { contents, labAt, pageAt } from "../pages.js";
import { showOwnCard } from "./charts.js";
import { offerEditing, startPlayground } from "./kernel.js";
import { startLab } from "./lab.js";
import { offerRerun } from "./rerun.js";
import { ask, connect, reason } from "./server.js";

/** @param {import("../explorer.js").Explorer[]} explorers */
export async function startWorkbench(explorers) {
  const place = document.querySelector(".lab, .own-kernel");
  const notice = make(
    "p",
    { class: "notice", role: "status" },
    "To edit and run here, open the address that ",
    make("code", {}, "cargo book"),
    " printed, with its token. Another tab will do. ",
    link("welcome/workbench.html", "More about that"),
  );
  await connect(() => place?.prepend(notice));
  notice.remove();

  for (const explorer of explorers) offerEditing(explorer);
  for (const printed of document.querySelectorAll("[data-rerun]")) offerRerun(printed);
  for (const figure of document.querySelectorAll("[data-chart]")) showOwnCard(figure);
  try {
    if (place?.matches(".lab")) await startLab(place, tickLabs);
    else if (place) await startPlayground(place);
  } catch (error) {
    place?.prepend(
      make("p", { class: "notice", role: "alert" }, `It cannot be edited here: ${reason(error)}.`),
    );
  }
  await tickLabs();
}

/** Ticks the labs that are passed, in the contents. */
async function tickLabs() {
  const standings = await ask({ do: "standings" }).catch(() => ({}));
  for (const entry of contents()) {
    const standing = standings[labAt(pageAt(entry.href)) ?? ""];
    if (standing) entry.classList.toggle("passed", standing.status === "passed");
  }
}
