// Editing an explorer's kernel, and the playground. The server compiles, and the page's simulator runs.
import { button, field, make } from "../dom.js";
import { makeExplorer } from "../explorer.js";
import { outputBox } from "../output.js";
import { loadNote, saveNote } from "../store.js";
import { EditedFile } from "./file.js";
import { jobRunner, reason } from "./server.js";

/** @typedef {import("../explorer.js").Explorer} Explorer */
/** @typedef {import("../types.js").Variant} Variant */
/** @typedef {{ complaint: string } | { kernels: string[], code: object }} Compiled */

/** @type {import("../types.js").Scene} */
const PLAYGROUND = {
  name: "playground",
  shows_sectors: false,
  launch: { grid: "2", block: "8", size: "13" },
  size_name: "n",
  variants: [
    {
      label: "",
      module: "",
      kernel: "square",
      arguments: "f32[0..{n}] f32[_;{n}]",
      columns: {},
      most_size: 65_536,
      reference: null,
    },
  ],
};

/** @param {Explorer} explorer */
export function offerEditing(explorer) {
  const runTheBooks = explorer.run;
  const editing = makeEditing(
    explorer,
    ({ module }) => `explorer/${explorer.scene.name}/${module}`,
  );
  const toggle = button("Edit the kernel", () => {
    const isStarting = explorer.run === runTheBooks;
    toggle.textContent = isStarting ? "Back to the book's kernel" : "Edit the kernel";
    explorer.run = isStarting ? editing.run : runTheBooks;
    editing.show(isStarting);
    explorer.run();
    if (isStarting) editing.focus();
  });
  explorer.form.append(toggle);
  explorer.live.querySelector(".offer")?.remove();
}

/** @param {Element} place */
export async function startPlayground(place) {
  const explorer = makeExplorer(place, PLAYGROUND);
  place.classList.add("explorer", "running");
  const editing = makeEditing(explorer, () => "playground");
  explorer.run = editing.run;
  editing.show(true);
  await explorer.run();
}

/** @param {Explorer} explorer @param {(variant: Variant) => string} documentOf */
function makeEditing({ scene, form, stepper, asked }, documentOf) {
  const isPlayground = scene === PLAYGROUND;
  /** @type {Map<string, Promise<EditedFile>>} */
  const files = new Map();
  /** The latest build, and the document and version that it is of. @type {{ of: string, done: Promise<Compiled> } | undefined} */
  let build;
  /** The variant that the editor and the fields were last set up for. @type {Variant | undefined} */
  let shown;
  let [isShown, wantedKernel] = [false, ""];
  const jobs = jobRunner();
  const holder = make("div");
  const complaint = make("div", { class: "complaint" });
  const kernels = make("select", { name: "kernel" });
  const argumentsField = field("arguments", "arguments", "", "2000");
  argumentsField.className = "wide";
  const argumentsInput = /** @type {HTMLInputElement} */ (argumentsField.lastElementChild);
  const fields = [...(isPlayground ? [make("label", {}, "kernel", kernels)] : []), argumentsField];
  const reset = button("Start again", async () => {
    const { variant } = asked();
    if (!(await (await fileOf(variant)).reset())) return;
    argumentsInput.value = variant.arguments;
    run();
  });
  kernels.addEventListener("input", () => (wantedKernel = kernels.value));
  const noteOf = (/** @type {Variant} */ variant) =>
    `launch/${documentOf(variant)}/${scene.variants.indexOf(variant)}`;
  form.addEventListener("input", () => {
    const typed = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
    if (isShown && shown === asked().variant) saveNote(noteOf(shown), Object.fromEntries(typed));
  });

  /** @param {Variant} variant */
  function fileOf(variant) {
    const name = documentOf(variant);
    const open = async () => {
      const file = new EditedFile(name, run);
      await file.open().catch((error) => {
        files.delete(name);
        throw error;
      });
      return file;
    };
    const file = files.get(name) ?? open();
    files.set(name, file);
    return file;
  }

  /** Shows the variant's file, and the launch that was last typed for it. @param {Variant} variant @param {EditedFile} file */
  function setUp(variant, file) {
    shown = variant;
    const typed = loadNote(noteOf(variant)) ?? {};
    argumentsInput.value = typed.arguments ?? variant.arguments;
    wantedKernel = typed.kernel ?? variant.kernel;
    for (const input of isPlayground ? form.querySelectorAll("input") : [])
      input.value = typed[input.name] ?? input.value;
    holder.replaceChildren(file.element);
    if (!isPlayground) file.editor.showLineWith(new RegExp(`\\bfn ${variant.kernel}\\b`));
  }

  /** Saves and compiles, and gives what to run. */
  async function prepare() {
    const { variant } = asked();
    const file = await fileOf(variant);
    if (shown !== variant) setUp(variant, file);
    const of = `${documentOf(variant)} ${await file.save()}`;
    if (build?.of !== of) build = { of, done: jobs.start({ compile: documentOf(variant) }) };
    const own = build;
    const compiled = await own.done.catch((error) => {
      if (build !== own) return undefined;
      build = undefined;
      throw error;
    });
    if (!compiled || !isShown) return undefined;
    complaint.replaceChildren(...("complaint" in compiled ? [outputBox(compiled.complaint)] : []));
    if ("complaint" in compiled) {
      file.editor.mark(compiled.complaint, file.path);
      throw new Error("it does not compile");
    }
    kernels.replaceChildren(...compiled.kernels.map((name) => make("option", {}, name)));
    kernels.selectedIndex = Math.max(0, compiled.kernels.indexOf(wantedKernel));
    const kernel = isPlayground ? kernels.value : variant.kernel;
    // The right answer is known only for the book's own arguments.
    const reference = argumentsInput.value === variant.arguments ? variant.reference : null;
    const edited = { ...variant, kernel, arguments: argumentsInput.value, reference };
    return { variant: edited, launch: asked().launch, code: compiled.code };
  }

  async function run() {
    const prepared = prepare().catch((error) => {
      if (isShown) stepper.refuse(`Not run: ${reason(error)}.`);
      return undefined;
    });
    const report = await stepper.run(prepared);
    if (!(await prepared) || !shown) return;
    const file = await fileOf(shown);
    file.editor.mark(report?.findings.map((finding) => finding.text).join("\n") ?? "", file.path);
  }

  /** @param {boolean} isWanted */
  function show(isWanted) {
    isShown = isWanted;
    if (!isWanted)
      return [holder, complaint, reset, jobs.stop, ...fields].forEach((part) => part.remove());
    form.before(holder);
    stepper.element.after(complaint);
    form.querySelector(".main")?.before(...fields);
    form.querySelector(".main")?.after(reset);
    form.append(jobs.stop);
  }

  /** `run` says why, if the file cannot be opened. */
  async function focus() {
    const file = await fileOf(asked().variant).catch(() => undefined);
    file?.editor.focus();
    form.scrollIntoView({ block: "nearest" });
  }

  return { run, show, focus };
}
