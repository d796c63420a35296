// A lab in its page: the reader's own file, Check, and the failing case in the stepper.
import { button, make } from "../dom.js";
import { verdictBox } from "../output.js";
import { Stepper } from "../stepper.js";
import { meaningOf } from "../summary.js";
import { EditedFile } from "./file.js";
import { ask, jobRunner, reason } from "./server.js";

/** @typedef {{ given: string, launches: { kernel: string, has_findings: boolean, replay: string }[] }} FailedCase */
/** @typedef {{ verdict: keyof typeof VERDICTS, text: string, failed_case: FailedCase | null, picture: string | null }} Checked */

const VERDICTS = {
  passed: "Passed.",
  failed: "Not passed yet.",
  "not-started": "Not started. This is how the file fails as it was given.",
};

/** @param {Element} place @param {() => void} onStanding called when the lab's status changes */
export async function startLab(place, onStanding) {
  const lab = place.getAttribute("data-lab") ?? "";
  const file = new EditedFile(`lab/${lab}`, check);
  await file.open();
  const jobs = jobRunner();
  const checkButton = button("Check", check);
  Object.assign(checkButton, { className: "main", title: "Ctrl-Enter" });
  const standing = make("span", { class: "standing" });
  const headline = make("p", { class: "outcome", role: "status" });
  const result = make("div", { class: "checked" });
  const reset = button("Start again", () => file.reset());
  const actions = make("p", { class: "actions" }, checkButton, jobs.stop, reset, standing);
  place.append(make("div", { class: "live" }, file.element, actions, headline, result));
  place.classList.add("running");
  file.editor.foldTask();
  file.editor.onChange(() => place.classList.add("edited"));

  const showHints = followHints(lab);
  file.onLook = async () => {
    /** @type {{ status: string, hints: number }} */
    const { status, hints } = await ask({ do: "standing", lab });
    const words = status.replace("-", " ");
    if (standing.textContent && standing.textContent !== words) onStanding();
    standing.textContent = words;
    standing.classList.toggle("clean", status === "passed");
    showHints(hints);
  };

  // If this fails so will the check, which then says why.
  place.ariaBusy = "true";
  ask({ do: "start", job: { prepare: lab } })
    .catch(() => {})
    .finally(() => (place.ariaBusy = "false"));

  async function check() {
    if (checkButton.ariaDisabled === "true") return;
    checkButton.ariaDisabled = "true";
    const isReady = place.ariaBusy === "false";
    headline.className = "outcome";
    headline.textContent = isReady
      ? "Checking…"
      : "Getting the checker ready. The first time, this can take a minute.";
    try {
      await file.save();
      const text = file.editor.text();
      /** @type {Checked} */
      const checked = await jobs.start({ check: lab });
      const isEdited = file.editor.text() !== text;
      place.classList.toggle("edited", isEdited);
      file.editor.mark(isEdited || checked.verdict === "passed" ? "" : checked.text, file.path);
      headline.classList.add(checked.verdict === "passed" ? "clean" : "bad");
      headline.textContent = VERDICTS[checked.verdict];
      result.replaceChildren(...explain(checked));
      headline.scrollIntoView({ block: "nearest" });
      file
        .save()
        .then(file.onLook)
        .catch(() => {});
    } catch (error) {
      headline.classList.add("bad");
      headline.textContent = `Not checked: ${reason(error)}.`;
      result.replaceChildren();
    }
    checkButton.ariaDisabled = "false";
  }
}

/** The folds share their count with `cargo lab hint`. Gives a way to open those seen elsewhere. @param {string} lab */
function followHints(lab) {
  const folds = [...document.querySelectorAll("details.hint")];
  let seen = 0;
  folds.forEach((fold, at) => {
    fold.querySelector("summary")?.addEventListener("click", () => {
      seen = Math.max(seen, at + 1);
      ask({ do: "note-hints", lab, count: at + 1 }).catch(() => {});
    });
  });
  return (/** @type {number} */ count) => {
    for (const fold of folds.slice(seen, count)) fold.setAttribute("open", "");
    seen = Math.max(seen, count);
  };
}

/** @param {Checked} checked */
function explain({ text, failed_case, picture }) {
  const kinds = new Set(
    [...text.matchAll(/src\/findings\/([a-z-]+)\.md/g)].map(([, kind]) => kind),
  );
  const meanings = [...kinds].map((kind) => make("p", {}, meaningOf(kind)));
  const image = {
    class: "picture",
    alt: "What your answer drew",
    src: `data:image/png;base64,${picture}`,
  };
  const steps = make("div", { class: "failed-case" });
  return [
    ...(failed_case?.launches.length ? [offerSteps(failed_case, steps)] : []),
    ...(text ? [verdictBox(text)] : []),
    ...meanings,
    ...(picture ? [make("img", image)] : []),
    steps,
  ];
}

/** A button that puts the stepper in `place`. @param {FailedCase} failedCase @param {Element} place */
function offerSteps({ given, launches }, place) {
  const stepper = new Stepper(false);
  const options = launches.map(({ kernel }, at) => make("option", {}, `${at + 1}. ${kernel}`));
  const choice = make("select", {}, ...options);
  choice.selectedIndex = Math.max(
    0,
    launches.findIndex((launch) => launch.has_findings),
  );
  const show = async () => {
    await stepper.run({ replay: launches[choice.selectedIndex].replay });
    await stepper.goToTrouble();
  };
  choice.addEventListener("change", show);
  const offer = button("Step through this case", async () => {
    const chooser = launches.length > 1 ? [make("label", {}, " Launch ", choice)] : [];
    const heading = make("p", { tabindex: "-1" }, `With ${given}.`, ...chooser);
    place.replaceChildren(heading, stepper.element);
    place.classList.add("explorer");
    await show();
    heading.focus({ preventScroll: true });
    place.scrollIntoView({ block: "start" });
  });
  return make("p", {}, offer);
}
