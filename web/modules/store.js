// What the book remembers, in this browser alone. `docs/book.md` gives the format.

const PREFIX = "gpu-programming-in-rust/";
const KEY = `${PREFIX}progress`;
const FORMAT = 1;
const NOTE_FORMAT = 1;

/** @typedef {{ format: number, read: string[], answers: Record<string, { choice: string, is_right: boolean }> }} Progress */

/** @returns {Progress} */
const empty = () => ({ format: FORMAT, read: [], answers: {} });

/** @param {string} text @returns {Progress | undefined} */
function parse(text) {
  try {
    const saved = JSON.parse(text);
    if (saved.format > FORMAT) return saved;
    const isSound =
      Array.isArray(saved.read) && Object.values(saved.answers).every((answer) => answer.choice);
    return saved.format === FORMAT && isSound ? saved : undefined;
  } catch {
    return undefined;
  }
}

/** Gives `undefined` if nothing can be kept: storage is off, or holds a later format. */
export function load() {
  try {
    const text = localStorage.getItem(KEY);
    if (text === null) return empty();
    const saved = parse(text);
    if (!saved) localStorage.setItem(`${KEY}/damaged`, text);
    return saved && saved.format > FORMAT ? undefined : (saved ?? empty());
  } catch {
    return undefined;
  }
}

/** Reads it afresh first, since another tab may have added to it. @param {(progress: Progress) => void} change */
export function update(change) {
  const progress = load();
  if (!progress) return;
  change(progress);
  try {
    localStorage.setItem(KEY, JSON.stringify(progress));
  } catch {
    // Storage is full. What was there stays.
  }
}

export function forget() {
  update((progress) => Object.assign(progress, empty()));
}

/** The name of the route that the reader chose, if any. */
export function loadRoute() {
  return loadNote("route")?.name;
}

/** Returns whether it could be kept. @param {string} name */
export function saveRoute(name) {
  return saveNote("route", { name });
}

/** @param {string} name @returns {{ format?: number }} */
function stored(name) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name) ?? "{}") ?? {};
  } catch {
    return {};
  }
}

/** A small value that is kept beside the progress. @param {string} name @returns {Record<string, string> | undefined} */
export function loadNote(name) {
  const { format, ...note } = stored(name);
  return format === NOTE_FORMAT ? note : undefined;
}

/** Returns whether it could be kept. A later format is left alone. @param {string} name @param {Record<string, string> | undefined} note */
export function saveNote(name, note) {
  if ((stored(name).format ?? 0) > NOTE_FORMAT) return false;
  try {
    if (note) localStorage.setItem(PREFIX + name, JSON.stringify({ format: NOTE_FORMAT, ...note }));
    else localStorage.removeItem(PREFIX + name);
    return true;
  } catch {
    return false;
  }
}

/** The names of the notes that start so. @param {string} start */
export function notesUnder(start) {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start));
    return keys.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}
