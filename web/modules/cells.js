// One buffer as a picture. `crates/book/src/explorers.rs` draws the still figures in the same form.
import { make } from "./dom.js";
import { colour } from "./warps.js";

const [ROOMY_CELLS, ROOMY_COLUMNS] = [128, 16];
/** Shared memory of up to so many cells always shows its values. */
const VALUED_CELLS = 256;
/** A cell is wide enough for so many letters of its value, and a row for so many. */
const [FEWEST_LETTERS, MOST_LETTERS, ROW_LETTERS] = [4, 9, 72];
/** @type {Cell} */
const UNWRITTEN = { value: "_", by: null };

/** @typedef {import("./types.js").Report} Report */
/** @typedef {import("./types.js").Cell} Cell */

/** What happened to each drawn cell, step by step. @param {Report} report @param {number} number */
function histories({ buffers, steps }, number) {
  const { first, end } = buffers[number];
  /** @type {(Cell & { at: number, by: import("./types.js").Touch })[][]} */
  const touches = end.map(() => []);
  /** @type {{ at: number, block: number, kind: string }[][]} */
  const mistakes = end.map(() => []);
  steps.forEach((step, at) => {
    const { block } = step;
    for (const { writes, cells } of step.accesses.filter((access) => access.buffer === number)) {
      for (const [thread, cell, value] of cells)
        touches[cell - first].push({ at, value, by: { block, thread, writes } });
    }
    for (const { kind, cell } of step.mistakes)
      if (cell?.[0] === number) mistakes[cell[1] - first]?.push({ at, block, kind });
  });
  return { touches, mistakes };
}

/** @param {Report} report @param {number} number */
export function picture(report, number) {
  const { name, is_shared, len, columns, sector, first, start, end, wrong } =
    report.buffers[number];
  const { touches, mistakes } = histories(report, number);
  const isRoomy = end.length <= ROOMY_CELLS && (columns ?? 0) <= ROOMY_COLUMNS;
  const cells = end.map(() => make("span"));
  const grid = make(
    "div",
    { class: isRoomy ? "cells roomy" : "cells tight", role: "img" },
    ...cells,
  );
  if (columns || !isRoomy) grid.style.setProperty("--columns", `${columns ?? 32}`);
  grid.classList.toggle("valued", is_shared && end.length <= VALUED_CELLS);
  const values = [...start, ...end, ...touches.flat()].map(({ value }) => value.length);
  const longest = values.reduce((most, length) => Math.max(most, length), 0);
  const room = Math.min(MOST_LETTERS, Math.floor(ROW_LETTERS / (columns ?? 1)));
  const letters = Math.max(FEWEST_LETTERS, Math.min(longest, room));
  grid.style.setProperty("--letters", `${letters}`);
  const [note, pointed] = [make("span"), make("span", { class: "pointed" })];
  grid.addEventListener("pointerover", ({ target }) => {
    pointed.textContent = (target instanceof HTMLElement && target.closest("span")?.title) || "";
  });
  grid.addEventListener("mouseleave", () => pointed.replaceChildren());
  const sectorOf = (/** @type {number} */ index) => Math.floor((first + index) / sector);

  /** Draws it as it was after step `now`, or after the whole launch. @param {number} now */
  function show(now) {
    const isOver = now === report.steps.length;
    // Each block has its own shared memory, so only one block's can be drawn.
    const block = report.steps.at(now)?.block ?? report.first_block;
    const isSeen = (/** @type {number} */ at, /** @type {number} */ theirs) =>
      at <= now && (!is_shared || theirs === block);
    const latest = touches.map((own) => own.findLast(({ at, by }) => isSeen(at, by.block)));
    const before = (/** @type {number} */ index) =>
      is_shared && block !== report.first_block ? UNWRITTEN : start[index];
    const states = isOver ? end : latest.map((touch, index) => touch ?? before(index));
    const isUsed = states.map((state, index) => (isOver ? !!state.by : latest[index]?.at === now));
    const moved = new Set(
      isUsed.flatMap((is, index) => (is && !is_shared ? [sectorOf(index)] : [])),
    );

    states.forEach(({ value, by }, index) => {
      const mistake = mistakes[index].find((it) => isSeen(it.at, it.block))?.kind;
      const lastWrite = touches[index].findLast((touch) => touch.by.writes);
      const right = isOver || (lastWrite && lastWrite.at <= now) ? wrong[first + index] : undefined;
      const verb = by?.writes ? "written" : "read";
      const classes = [
        by && `${colour(report, by.block, Math.floor(by.thread / 32))} ${verb}`,
        isUsed[index] && !isOver && "now",
        !is_shared && (first + index) % sector === 0 && "edge",
        !isUsed[index] && moved.has(sectorOf(index)) && "in-vain",
        (mistake || right) && "faulty",
      ];
      const title = [
        `[${first + index}] = ${value}`,
        by ? `${verb} by thread ${by.thread} of block ${by.block}` : "not touched",
        mistake && `finding: ${mistake}`,
        right && `should be ${right}`,
      ];
      update(
        cells[index],
        classes.filter(Boolean).join(" "),
        title.filter(Boolean).join(", "),
        states[index],
      );
    });
    const part = len > end.length ? `, cells ${first} to ${first + end.length - 1} of ${len}` : "";
    note.textContent =
      (is_shared ? `, shared memory of block ${block}` : "") + (len ? part : " is empty");
    grid.ariaLabel = `${states.filter((state) => state.by).length} of the ${end.length} cells drawn were touched`;
  }

  /** @param {HTMLElement} cell @param {string} className @param {string} title @param {Cell} state */
  function update(cell, className, title, { value, by }) {
    if (cell.className !== className) cell.className = className;
    if (cell.title === title) return;
    cell.title = title;
    const shown = value.length > letters ? `${value.slice(0, letters - 1)}…` : value;
    if (isRoomy)
      cell.replaceChildren(shown, make("small", {}, by ? `${by.block}:${by.thread}` : ""));
    else cell.dataset.value = shown;
  }

  const heading = make("p", {}, make("code", {}, name), note, " ", pointed);
  const kind = [columns && !isRoomy && "square", !columns && !is_shared && "list"];
  const element = make(
    "div",
    { class: ["buffer", ...kind].filter(Boolean).join(" ") },
    heading,
    grid,
  );
  return { element, show };
}
