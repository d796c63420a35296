// Finds the lines of one file that the compiler, the simulator or the checker points at.

/** @typedef {{ line: number, text: string, type: "error" | "warning" }} Mark */

/** All three write as rustc does. @param {string} output @param {string} path @returns {Mark[]} */
export function marksIn(output, path) {
  /** @type {Map<number, Mark>} */
  const marks = new Map();
  let [headline, isInFile, quoted] = ["", false, 0];
  /** @param {number} line @param {string} text */
  const mark = (line, text) => {
    const known = marks.get(line);
    if (known && !known.text.includes(text)) known.text += `\n${text}`;
    if (!known)
      marks.set(line, { line, text, type: text.startsWith("warning") ? "warning" : "error" });
  };
  const rows = output.split("\n");
  for (const [at, row] of rows.entries()) {
    const named = row
      .split(`${path}:`)
      .slice(1)
      .map((rest) => parseInt(rest))
      .filter((line) => line > 0);
    if (/^(error|warning)\b/.test(row)) headline = row;
    if (/^\s*(-->|:::) /.test(row)) {
      isInFile = named.length > 0;
      for (const line of named) mark(line, headline || rows[at - 1] || row);
    } else {
      // In a sentence, the one before says what went wrong.
      for (const line of named) mark(line, rows.slice(Math.max(0, at - 1), at + 1).join("\n"));
    }
    const isUnderlined = /^\s+\|[\s|_]*[-^]/.test(row);
    if (isInFile && quoted && isUnderlined) mark(quoted, headline);
    quoted = Number(row.match(/^\s*(\d+) \|/)?.[1] ?? 0);
  }
  return [...marks.values()];
}
