// The warps of one block at one step: which lanes run, which wait at the barrier, and which have finished.
import { count, make } from "./dom.js";

const [LANES, COLOURS] = [32, 6];

/** @typedef {import("./types.js").Report} Report */
/** @typedef {"active" | "waiting" | "idle" | "finished"} State */

/** A class of its own for each warp, as far as the colours go. @param {Report} report @param {number} block @param {number} warp */
export function colour({ threads }, block, warp) {
  return `w${(block * Math.ceil(threads / LANES) + warp) % COLOURS}`;
}

/** Each lane's state during step `now`, warp by warp. @param {Report} report @param {number} now */
export function laneStates({ steps, threads }, now) {
  const step = steps[now];
  const warps = Array.from({ length: Math.ceil(threads / LANES) }, () => ({
    waiting: 0,
    finished: 0,
  }));
  for (const earlier of steps.slice(0, now).filter(({ block }) => block === step.block)) {
    warps[earlier.warp].waiting |= earlier.waits;
    if (earlier.opens) for (const warp of warps) warp.waiting = 0;
    for (const [warp, lanes] of earlier.ends) warps[warp].finished |= lanes;
  }
  warps[step.warp].waiting |= step.waits;
  return warps.map(({ waiting, finished }, warp) => {
    /** @param {unknown} _ @param {number} lane @returns {State} */
    const state = (_, lane) => {
      const isIn = (/** @type {number} */ mask) => (mask >>> lane) & 1;
      if (isIn(waiting)) return "waiting";
      if (warp === step.warp && isIn(step.lanes)) return "active";
      return isIn(finished) ? "finished" : "idle";
    };
    return Array.from({ length: Math.min(LANES, threads - LANES * warp) }, state);
  });
}

/** @param {Report} report @param {number} block @param {State[][]} states */
export function drawWarps(report, block, states) {
  return states.map((lanes, warp) => {
    const how = (/** @type {State} */ state) => lanes.filter((other) => other === state).length;
    const words = [
      how("active") && `${how("active")} active`,
      how("waiting") && `${how("waiting")} waiting`,
      how("finished") === lanes.length && "finished",
    ];
    return make(
      "div",
      { class: `warp ${colour(report, block, warp)}` },
      make("span", {}, `warp ${warp} `, make("b", {}, words.filter(Boolean).join(", "))),
      make("div", { "aria-hidden": "true" }, ...lanes.map((state) => make("i", { class: state }))),
    );
  });
}

/** Such as "0 to 3, 8". @param {number[]} numbers in order */
function ranges(numbers) {
  const starts = numbers.filter((number, at) => numbers[at - 1] !== number - 1);
  const ends = numbers.filter((number, at) => numbers[at + 1] !== number + 1);
  const parts = starts.map((start, at) =>
    start === ends[at] ? `${start}` : `${start} to ${ends[at]}`,
  );
  return (parts.length > 4 ? [...parts.slice(0, 3), "…"] : parts).join(", ");
}

/** @param {Report} report @param {number} now @param {State[][]} states @param {boolean} withCosts */
export function describe({ steps, buffers }, now, states, withCosts) {
  const { block, warp, lanes, accesses, waits, opens, mistakes } = steps[now];
  const threads = states[warp].flatMap((_, lane) =>
    (lanes >>> lane) & 1 ? [LANES * warp + lane] : [],
  );
  const which = threads.length < states[warp].length ? ` (${ranges(threads)})` : "";
  const awaited = states.flatMap((own, other) => (own.includes("idle") ? [other] : []));
  const barrier = opens
    ? "reaches the barrier last, so it opens"
    : `waits at the barrier for ${awaited.length === 1 ? "warp" : "warps"} ${ranges(awaited)}`;
  const words = accesses.map(({ verb, buffer, cells, cost }) => {
    const touched = [...new Set(cells.map(([, cell]) => cell))].sort((a, b) => a - b);
    const part = withCosts || touched.length === 0 ? `: ${cost}` : `[${ranges(touched)}]`;
    return `${verb} ${buffers[buffer].name}${part}`;
  });
  const parts = [
    `warp ${warp} of block ${block}, with ${count(threads.length, "thread")}${which}`,
    ...(words.length > 4 ? [...words.slice(0, 3), `and ${words.length - 3} more accesses`] : words),
    ...(waits ? [barrier] : []),
    ...new Set(mistakes.map(({ kind }) => `finding: ${kind}`)),
  ];
  return `${parts.join("; ")}.`;
}
