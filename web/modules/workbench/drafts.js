// What has been typed and is not yet in its file. Each tab keeps its own in the browser's storage.
import { loadNote, notesUnder, saveNote } from "../store.js";

const TAB = `${Date.now()}-${Math.random().toString(36).slice(2)}`;

/** @typedef {{ text: string, base: string }} Draft */

/** Returns whether it could be kept. @param {string} name of the document @param {Draft | undefined} draft */
export function keepDraft(name, draft) {
  return saveNote(`draft/${name}/${TAB}`, draft);
}

/** Those that other tabs have left, the newest tab's first. @param {string} name of the document */
export function leftDrafts(name) {
  const others = notesUnder(`draft/${name}/`).filter((note) => !note.endsWith(TAB));
  return others
    .sort()
    .reverse()
    .flatMap((note) => {
      const { text, base } = loadNote(note) ?? {};
      return typeof text === "string"
        ? [{ text, base: `${base}`, forget: () => saveNote(note, undefined) }]
        : [];
    });
}
