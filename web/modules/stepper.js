// Runs a launch and steps through it: a warp's statement, its lanes, and the cells that they touch.
import { picture } from "./cells.js";
import { button, count, make } from "./dom.js";
import { latestOnly } from "./simulator.js";
import { details, key, verdict } from "./summary.js";
import { describe, drawWarps, laneStates } from "./warps.js";

/** @typedef {import("./types.js").Report} Report */
/** @typedef {import("./types.js").Run} Run */

/** Its controls outlive each run, so a press is never lost to one that has just started. */
export class Stepper {
  /** @type {Report | undefined} */
  #report;
  /** @type {Run | undefined} */
  #run;
  /** Settles when the latest run is shown. @type {Promise<unknown>} */
  #shown = Promise.resolve();
  /** @type {ReturnType<typeof picture>[]} */
  #pictures = [];
  // One place past the last step stands for the finished launch.
  #slider = make("input", { type: "range", min: "0", "aria-label": "Step" });
  #toTrouble = button("First mistake", () => this.goToTrouble());
  #verdict = make("div", { class: "verdict", role: "status" });
  #refusal = make("div", { class: "refusal", role: "alert" });
  #listing = make("pre", { class: "listing", tabindex: "0" });
  #status = make("p", { class: "status", role: "status" });
  #warps = make("div", { class: "warps" });
  #buffers = make("div", { class: "buffers" });
  #details = make("div");
  #sectors = make("input", { type: "checkbox", name: "sectors" });
  #firstBlock = make("input", { type: "number", min: "0", name: "first-block" });
  #blockChoice = make("label", {}, "steps start at block ", this.#firstBlock);
  #result = make("div", { class: "result", hidden: "" });
  #controls = make(
    "div",
    { class: "controls" },
    button("Back", () => this.#move((at) => Math.max(0, at - 1))),
    button("Step", () => this.#move((at, { steps }) => (at + 1) % (steps.length + 1))),
    button("Next access", () => this.#move(nextAccess)),
    this.#toTrouble,
    this.#slider,
  );
  element = make("div", { class: "stepper" }, this.#refusal, this.#result);
  #ask = latestOnly((/** @type {import("./types.js").Reply<Report>} */ reply) => {
    if (!this.#run) return;
    if ("ok" in reply) this.#load(reply.ok);
    else this.refuse(`Not run: ${reply.error}.`);
  });

  /** @param {boolean} showsSectors */
  constructor(showsSectors) {
    this.#sectors.checked = showsSectors;
    this.#sectors.addEventListener("change", () => this.#move((at) => at));
    const options = make(
      "p",
      { class: "options" },
      make("label", {}, this.#sectors, " sectors and banks"),
      make(
        "label",
        { class: "with-tight" },
        make("input", { type: "checkbox", name: "values" }),
        " every value",
      ),
      this.#blockChoice,
    );
    const views = [this.#listing, this.#status, this.#warps, this.#buffers];
    this.#result.append(this.#controls, this.#verdict, ...views, key(), options, this.#details);
    this.#slider.addEventListener("input", () => this.#go(this.#slider.valueAsNumber));
    this.#firstBlock.addEventListener("change", () => {
      if (this.#run && this.#firstBlock.reportValidity())
        this.run({ ...this.#run, firstBlock: this.#firstBlock.valueAsNumber || 0 });
    });
  }

  /** Gives the report, if there is one. @param {Run | Promise<Run | undefined>} pending */
  run(pending) {
    this.element.ariaBusy = "true";
    this.#run = undefined;
    const shown = Promise.resolve(pending).then(async (run) => {
      if (this.#shown !== shown) return undefined;
      this.#run = run;
      if (run) await this.#ask(run);
      if (this.#shown === shown) this.element.ariaBusy = "false";
      return this.#result.hidden ? undefined : this.#report;
    });
    this.#shown = shown;
    return shown;
  }

  /** Shows `words` in place of a run. @param {string} words */
  refuse(words) {
    this.#refusal.textContent = words;
    this.#result.hidden = true;
  }

  goToTrouble() {
    return this.#move((_, { trouble, steps }) => trouble ?? steps.length);
  }

  /** @param {(at: number, report: Report) => number} where */
  async #move(where) {
    for (let awaited; awaited !== this.#shown;) await (awaited = this.#shown);
    if (this.#report) this.#go(where(this.#slider.valueAsNumber, this.#report));
    // A reader who has scrolled the other way is looking at the cells, and is left there.
    const line = this.#listing.querySelector(".current");
    if (line && this.#listing.getBoundingClientRect().bottom > innerHeight)
      this.#listing.scrollIntoView({ block: "nearest" });
  }

  /** @param {Report} report */
  #load(report) {
    const at = this.#report
      ? samePlace(this.#report, this.#slider.valueAsNumber, report)
      : report.steps.length;
    this.#report = report;
    this.#refusal.textContent = "";
    this.#result.hidden = false;
    this.#slider.max = `${report.steps.length}`;
    this.#toTrouble.hidden = report.trouble === null;
    this.#blockChoice.hidden = isWhole(report);
    Object.assign(this.#firstBlock, { max: report.blocks - 1, value: report.first_block });
    this.#verdict.replaceChildren(...verdict(report));
    this.#listing.replaceChildren(...lines(report));
    this.#pictures = report.buffers.map((_, buffer) => picture(report, buffer));
    // Shared memory goes between the first argument and the rest, as the data does.
    const rank = (/** @type {number} */ at) =>
      at === 0 ? 0 : report.buffers[at].is_shared ? 1 : 2;
    const order = [...report.buffers.keys()].sort((a, b) => rank(a) - rank(b));
    this.#buffers.replaceChildren(...order.map((buffer) => this.#pictures[buffer].element));
    this.#details.replaceChildren(...details(report));
    this.#go(at);
  }

  /** @param {number} at */
  #go(at) {
    const report = this.#report;
    if (!report) return;
    const step = report.steps.at(at);
    this.#slider.valueAsNumber = at;
    [...this.#listing.children].forEach((line, number) => {
      line.classList.toggle(
        "current",
        !!step && step.lines.start <= number && number < step.lines.end,
      );
    });
    const line = this.#listing.querySelector(step ? ".current" : ".faulty");
    if (line instanceof HTMLElement)
      this.#listing.scrollTop =
        line.offsetTop - (this.#listing.clientHeight - line.offsetHeight) / 2;
    for (const { show } of this.#pictures) show(at);
    const states = step ? laneStates(report, at) : [];
    this.#warps.replaceChildren(...drawWarps(report, step?.block ?? 0, states));
    this.#status.textContent = step
      ? `Step ${at + 1} of ${report.steps.length}: ${describe(report, at, states, this.#sectors.checked)}`
      : ending(report);
  }
}

/** @param {Report} report */
function lines({ listing, findings }) {
  const faulty = new Set(findings.flatMap((finding) => finding.lines));
  return listing.map(({ number, text }, at) => {
    const code = make("span", {}, text.trimStart());
    code.style.setProperty("--indent", `${text.length - text.trimStart().length}`);
    return make(
      "span",
      faulty.has(at) ? { class: "faulty" } : {},
      make("small", {}, `${number}`),
      code,
    );
  });
}

/** The next step that touches memory, which is where the pictures change. @param {number} at @param {Report} report */
function nextAccess(at, { steps }) {
  const from = (at + 1) % (steps.length + 1);
  const found = steps.findIndex((step, other) => other >= from && step.accesses.length > 0);
  return found < 0 ? steps.length : found;
}

/**
 * The step of the new run that is most like step `at` of the old: the same turn of the same
 * statement, by the same warp if that still runs it.
 * @param {Report} old @param {number} at @param {Report} report
 */
function samePlace(old, at, report) {
  const step = old.steps.at(at);
  if (!step) return report.steps.length;
  const text = old.listing[step.lines.start]?.text;
  const turns = (/** @type {Report} */ { steps, listing }, /** @type {boolean} */ isAnyWarp) =>
    [...steps.keys()].filter((other) => {
      const { block, warp, lines } = steps[other];
      const isSameWarp = block === step.block && warp === step.warp;
      return (isAnyWarp || isSameWarp) && listing[lines.start]?.text === text;
    });
  const own = turns(report, false);
  const alike = own.length ? own : turns(report, true);
  return alike[turns(old, false).indexOf(at)] ?? alike.at(-1) ?? Math.min(at, report.steps.length);
}

/** @param {Report} report */
function ending(report) {
  const { steps, first_block, warps_before } = report;
  if (steps.length === 0) return "No thread ran a statement.";
  const some = count(steps.length, "step");
  if (isWhole(report)) return `The launch took ${some}. Press Step to go through them.`;
  const where = Object.keys(warps_before).length ? "part of the way through" : "with";
  return `The launch is over, and the cells show all of it. Only ${some} of it can be gone through, starting ${where} block ${first_block}.`;
}

/** Whether its steps are all that the launch took. @param {Report} report */
function isWhole({ is_cut, first_block, warps_before }) {
  return !is_cut && first_block === 0 && Object.keys(warps_before).length === 0;
}
