// The editor that mdBook ships, which is Ace.
import { make } from "../dom.js";
import { marksIn } from "./marks.js";

const DARK_THEMES = ".ayu, .coal, .navy";
/** mdBook's scripts define these. */
const { ace, editors } = /** @type {any} */ (window);

/** @param {string} label @param {() => void} onRun */
export function makeEditor(label, onRun) {
  const element = make("div", { class: "editor" });
  const editor = ace.edit(element, {
    mode: "ace/mode/rust",
    theme: document.documentElement.matches(DARK_THEMES)
      ? "ace/theme/tomorrow_night"
      : "ace/theme/dawn",
    minLines: 8,
    maxLines: 26,
    wrap: true,
    newLineMode: "unix",
    showPrintMargin: false,
    showFoldWidgets: false,
    // It would add a closing brace, and then keep the one that is typed as well.
    behavioursEnabled: false,
  });
  const { session } = editor;
  const { Range } = ace.require("ace/range");
  // mdBook changes the theme of each of these with its own.
  editors.push(editor);
  editor.textInput.getElement().ariaLabel = `${label}. Escape leaves the editor.`;
  editor.commands.addCommands([
    {
      name: "run",
      bindKey: { win: "Ctrl-Enter|Ctrl-S", mac: "Command-Enter|Command-S" },
      exec: onRun,
    },
    // Tab indents, so a keyboard needs another way out.
    { name: "leave", bindKey: "Esc", exec: () => after.focus() },
  ]);
  // These would fetch parts of Ace that mdBook does not ship.
  editor.commands.removeCommands([
    "gotoline",
    "find",
    "replace",
    "showSettingsMenu",
    "openCommandPallete",
    "goToNextError",
    "goToPreviousError",
  ]);
  const after = make("span", { tabindex: "-1" });

  /** @type {number[]} */
  let tints = [];
  const clearTints = () => tints.splice(0).forEach((tint) => session.removeMarker(tint));
  session.on("change", clearTints);

  return {
    elements: [element, after],
    /** @returns {string} */
    text: () => session.getValue(),
    /** Undo goes back no further than this, or one key could take away all that came from elsewhere. @param {string} text */
    replace(text) {
      const [cursor, top] = [editor.getCursorPosition(), session.getScrollTop()];
      session.setValue(text);
      editor.selection.moveToPosition(cursor);
      session.setScrollTop(top);
    },
    focus: () => editor.focus(),
    /** @param {() => void} listener */
    onChange: (listener) => session.on("change", listener),
    /** Folds the comment that opens the file, which the page has shown already. */
    foldTask() {
      const last =
        session.doc
          .getAllLines()
          .findIndex((/** @type {string} */ line) => !line.startsWith("//!")) - 1;
      if (last > 0)
        session.addFold(" the task ", new Range(0, 3, last, session.getLine(last).length));
    },
    /** Scrolls to the first line that holds `words`. @param {RegExp} words */
    showLineWith(words) {
      const row = session.doc
        .getAllLines()
        .findIndex((/** @type {string} */ line) => words.test(line));
      if (row < 0) return;
      editor.resize(true);
      editor.gotoLine(row + 1, 0, false);
      editor.scrollToLine(Math.max(0, row - 2), false, false);
    },
    /** Marks the lines of `path` that `output` points at. @param {string} output @param {string} path */
    mark(output, path) {
      const marks = marksIn(output, path);
      clearTints();
      session.setAnnotations(marks.map(({ line, text, type }) => ({ row: line - 1, text, type })));
      tints = marks.map(({ line, type }) =>
        session.addMarker(
          new Range(line - 1, 0, line - 1, Infinity),
          `tint tint-${type}`,
          "fullLine",
        ),
      );
      if (marks.length) editor.scrollToLine(marks[0].line - 1, true, false);
    },
  };
}
