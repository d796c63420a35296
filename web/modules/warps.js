// The warps of one block at one step: which lanes run, which wait at the barrier, and which have finished.
import { count, make } from "./dom.js";

const [LANES, COLOURS] = [32, 6];

/** @typedef {import("./types.js").Report} Report */
/** @typedef {"active" | "mistaken" | "waiting" | "idle" | "finished"} State */

/** A class of its own for each warp, as far as the colours go. @param {Report} report @param {number} block @param {number} warp */
export function colour({ threads }, block, warp) {
  return `w${(block * Math.ceil(threads / LANES) + warp) % COLOURS}`;
}

/** Each lane's state during step `now`, warp by warp. @param {Report} report @param {number} now */
export function laneStates({ steps, threads, first_block, warps_before }, now) {
  const step = steps[now];
  const before = step.block === first_block ? warps_before : {};
  const warps = Array.from({ length: Math.ceil(threads / LANES) }, (_, warp) => ({
    ...(before[warp] ?? { waiting: 0, finished: 0 }),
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
      if (warp === step.warp && step.mistakes.some(({ lanes }) => isIn(lanes))) return "mistaken";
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
      how("mistaken") && `${how("mistaken")} going wrong`,
      how("waiting") && `${how("waiting")} waiting`,
      how("finished") === lanes.length && "finished",
    ];
    return make(
      "div",
      { class: `warp ${colour(report, block, warp)}` },
      make("span", {}, `warp ${warp}`, make("b", {}, words.filter(Boolean).join(", "))),
      make("div", { "aria-hidden": "true" }, ...lanes.map((state) => make("i", { class: state }))),
    );
  });
}

/** Each once. @param {number[]} numbers */
const inOrder = (numbers) => [...new Set(numbers)].sort((a, b) => a - b);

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
  const threadsOf = (/** @type {number} */ mask) =>
    states[warp].flatMap((_, lane) => ((mask >>> lane) & 1 ? [LANES * warp + lane] : []));
  const threads = threadsOf(lanes);
  /** Says which, if they are not all the step's. @param {number[]} some */
  const only = (some) =>
    some.length > 0 && some.length < threads.length
      ? ` (${some.length === 1 ? "thread" : "threads"} ${ranges(some)})`
      : "";
  const which = threads.length < states[warp].length ? ` (${ranges(threads)})` : "";
  const awaited = states.flatMap((own, other) => (own.includes("idle") ? [other] : []));
  const barrier = opens
    ? "reaches the barrier last, so it opens"
    : `waits at the barrier for ${awaited.length === 1 ? "warp" : "warps"} ${ranges(awaited)}`;
  const words = accesses.map(({ verb, buffer, cells, cost }) => {
    const touched = inOrder(cells.map(([, cell]) => cell));
    const part = withCosts || touched.length === 0 ? `: ${cost}` : `[${ranges(touched)}]`;
    const isEarly = verb === "reads" && cells.some(([, , value]) => value === "_");
    const who =
      buffers[buffer].end.length === buffers[buffer].len
        ? inOrder(cells.map(([thread]) => thread))
        : [];
    return `${verb} ${buffers[buffer].name}${part}${only(who)}${isEarly ? ", before it is written" : ""}`;
  });
  const findings = [...new Set(mistakes.map(({ kind }) => kind))].map((kind) => {
    const mask = mistakes.reduce((all, it) => (it.kind === kind ? all | it.lanes : all), 0);
    return `finding: ${kind}${only(threadsOf(mask))}`;
  });
  const parts = [
    `warp ${warp} of block ${block}, with ${count(threads.length, "thread")}${which}`,
    ...(words.length > 4 ? [...words.slice(0, 3), `and ${words.length - 3} more accesses`] : words),
    ...(waits ? [barrier] : []),
    ...findings,
  ];
  return `${parts.join("; ")}.`;
}
