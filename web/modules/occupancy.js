// The block-size explorer: how well a block fills each of several real cards.
import { field, make, table } from "./dom.js";
import { latestOnly, onAsking } from "./simulator.js";

/** @typedef {import("./types.js").Card} Card */
/** @template T @typedef {import("./types.js").Reply<T>} Reply */

/** @param {Element} place @param {import("./types.js").Block} block */
export function startOccupancy(place, { threads, registers, shared }) {
  const form = make(
    "form",
    { "aria-label": "The block" },
    field("threads", "threads", threads),
    field("registers each", "registers", registers),
    field("shared bytes", "shared", shared),
    make("button", { class: "main" }, "Work it out"),
  );

  /** @param {Card} card */
  function row({ name, blocks, percent, limit, sweep }) {
    const chosen = Math.ceil(Number(new FormData(form).get("threads")) / 32) - 1;
    const bars = sweep.map((share, at) => {
      const bar = make("span", {
        class: at === chosen ? "now" : "",
        title: `${32 * (at + 1)} threads: ${inWords(share)}`,
      });
      bar.style.height = `${share ?? 0}%`;
      return bar;
    });
    const best = Math.max(...sweep.map((share) => share ?? 0));
    const label = best
      ? `At best ${best}%, first with ${32 * (sweep.indexOf(best) + 1)} threads`
      : "A launch would be refused at every size";
    return [
      name,
      `${blocks}`,
      percent === null ? make("b", { class: "refused" }, inWords(percent)) : inWords(percent),
      limit,
      make("div", { class: "sweep", role: "img", "aria-label": label }, ...bars),
    ];
  }

  const result = make("div", { class: "result" });
  const refusal = make("div", { class: "refusal", role: "alert" });
  const live = make("div", { class: "live" }, form, refusal, result);
  place.append(live);
  const ask = latestOnly((/** @type {Reply<Card[]>} */ reply) => {
    const heads = ["card", "blocks", "occupancy", "limited by", "32 to 1,024 threads"];
    refusal.textContent = "error" in reply ? `Not run: ${reply.error}.` : "";
    result.replaceChildren(...("ok" in reply ? [table(heads, reply.ok.map(row))] : []));
    if ("ok" in reply) place.classList.add("running");
    live.ariaBusy = "false";
  });
  const run = () => {
    const [threads, registers, shared] = [...new FormData(form).values()].map(String);
    live.ariaBusy = "true";
    ask({ occupancy: { threads, registers, shared } });
  };
  onAsking(form, run);
  run();
}

/** @param {number | null} percent */
function inWords(percent) {
  return percent === null ? "launch refused" : `${percent}%`;
}
