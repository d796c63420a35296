// An editor that is kept in step with a file. `crates/lab/src/document.rs` is the other half.
import { button, make } from "../dom.js";
import { keepDraft, leftDrafts } from "./drafts.js";
import { makeEditor } from "./editor.js";
import { ask, reason } from "./server.js";

const [SAVE_AFTER_MS, LOOK_EVERY_MS] = [400, 1500];

/** @typedef {{ path: string, text: string, version: string, kept: string[], is_conflict: boolean }} Contents */

export class EditedFile {
  #name;
  /** The version of the file that the editor's text started from, and that text if it is known. */
  #base = { version: "", text: /** @type {string | undefined} */ (undefined) };
  #isInConflict = false;
  /** Whether a copy of what is unsaved is in the browser's storage. */
  #isDraftKept = true;
  /** One request at a time. @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #state = make("span", { class: "saving", role: "status" });
  #kept = make("p", { class: "notice", role: "status", hidden: "" });
  #conflict = make(
    "div",
    { class: "notice conflict", role: "alert", hidden: "" },
    make(
      "p",
      {},
      "The file has been changed elsewhere, so what you typed here is not saved. Whichever you choose, a copy of the other is kept.",
    ),
    button("Keep what is here", () => this.#settle("overwrite")),
    " ",
    button("Take the file", () => this.#settle("set-aside")),
  );
  path = "";
  /** Called after each look at the file. */
  onLook = () => {};

  /** @param {string} name as the server knows it @param {() => void} onRun */
  constructor(name, onRun) {
    this.#name = name;
    this.editor = makeEditor("The code", onRun);
    this.element = make("div", { class: "file" });
  }

  /** Loads the file, or what was typed and never saved. */
  async open() {
    const file = await this.#ask({ do: "open" });
    this.path = file.path;
    this.editor.replace(file.text);
    this.#base = { version: file.version, text: this.editor.text() };
    let isRestored = false;
    for (const { text, base, forget } of leftDrafts(this.#name)) {
      if (text !== file.text && isRestored) {
        // One that the server will not take stays in the browser.
        if (!(await this.#ask({ do: "set-aside", text }).catch(() => false))) continue;
      } else if (text !== file.text) {
        this.editor.replace(text);
        if (base !== file.version) this.#base = { version: base, text: undefined };
        isRestored = true;
        if (!keepDraft(this.#name, { text, base })) continue;
      }
      forget();
    }
    const heading = make("p", { class: "path" }, make("code", {}, this.path), this.#state);
    this.element.append(heading, ...this.editor.elements, this.#conflict, this.#kept);

    let timer = 0;
    this.editor.onChange(() => {
      this.#noteDraft();
      if (!this.#state.matches(".bad")) this.#state.textContent = "Saving…";
      clearTimeout(timer);
      timer = setTimeout(() => this.save().catch(() => {}), SAVE_AFTER_MS);
    });
    addEventListener("beforeunload", (event) => this.#isDraftKept || event.preventDefault());
    const look = async () => {
      const isInUse = !document.hidden && this.element.isConnected;
      if (isInUse || this.#isUnsaved())
        await this.save()
          .then(this.onLook)
          .catch(() => {});
      setTimeout(look, LOOK_EVERY_MS);
    };
    setTimeout(look);
  }

  /** Brings the file and the editor into step, and gives the version that both then have. */
  save() {
    return this.#inTurn(async () => {
      const text = this.editor.text();
      const isSaving = this.#isUnsaved();
      const file = await this.#ask(
        isSaving ? { do: "save", text, base: this.#base.version } : { do: "open" },
      );
      const hasChanged = !isSaving && file.version !== this.#base.version;
      this.#isInConflict = file.is_conflict || (hasChanged && this.editor.text() !== text);
      if (this.#isInConflict) throw new Error("the file has been changed elsewhere");
      if (hasChanged) this.#take(file);
      else this.#base = { version: file.version, text };
      return file.version;
    });
  }

  /** Puts back the text that the file started with. */
  async reset() {
    if (!confirm(`Start ${this.path} again? A copy of what it holds is kept.`)) return false;
    await this.#settle("reset");
    return true;
  }

  /** @param {"overwrite" | "set-aside" | "reset"} how */
  #settle(how) {
    const settle = async () => {
      const text = this.editor.text();
      if (how === "reset" && this.#isUnsaved()) await this.#ask({ do: "set-aside", text });
      const file = await this.#ask(how === "reset" ? { do: how } : { do: how, text });
      // What was typed while the server answered is in no copy, so it stays.
      if (how === "overwrite") this.#base = { version: file.version, text };
      else if (this.editor.text() === text) this.#take(file);
      else return;
      this.#isInConflict = false;
    };
    return this.#inTurn(settle).catch(() => {});
  }

  /** @param {Contents} file */
  #take({ text, version }) {
    this.editor.replace(text);
    this.#base = { version, text: this.editor.text() };
  }

  /** @template T @param {() => Promise<T>} work */
  #inTurn(work) {
    const done = this.#queue.then(work);
    this.#queue = done.then(
      () => this.#showState(),
      (error) => this.#showState(reason(error)),
    );
    return done;
  }

  /** @param {string} [trouble] */
  #showState(trouble) {
    this.#noteDraft();
    this.#conflict.hidden = !this.#isInConflict;
    const safety = this.#isDraftKept ? "It is kept in this browser" : "Do not close this page";
    const whenUnsaved = trouble ? `Not saved: ${trouble}. ${safety}.` : "Saving…";
    const words = this.#isUnsaved() ? whenUnsaved : trouble ? `Saved, but ${trouble}.` : "Saved";
    if (this.#state.textContent !== words) this.#state.textContent = words;
    this.#state.classList.toggle("bad", !!trouble);
  }

  #isUnsaved() {
    return this.editor.text() !== this.#base.text;
  }

  #noteDraft() {
    const draft = this.#isUnsaved()
      ? { text: this.editor.text(), base: this.#base.version }
      : undefined;
    this.#isDraftKept = keepDraft(this.#name, draft) || !draft;
  }

  /** @param {{ do: string, text?: string, base?: string }} request @returns {Promise<Contents>} */
  async #ask(request) {
    const file = await ask({ ...request, document: this.#name });
    for (const copy of file.kept) {
      this.#kept.hidden = false;
      this.#kept.append("An earlier text is kept as ", make("code", {}, copy), ". ");
    }
    return file;
  }
}
