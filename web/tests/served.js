// `cargo book` itself, on a copy of the exercises.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { open } from "./browser.js";

export const COURSE = fileURLToPath(new URL("../..", import.meta.url));
/** The reader's own files. */
export const WORK = mkdtempSync(join(tmpdir(), "reader-"));
cpSync(join(COURSE, "crates/lab/skeletons"), join(WORK, "exercises"), { recursive: true });
const env = { ...process.env, COURSE_WORK: WORK, COURSE_HIDE_GPUS: "1" };
/** The first build of something may take this long. */
export const LONG = { timeout: 600_000 };

const running = new Set();
after(async () => {
  await Promise.all([...running].map((server) => server.stop()));
  rmSync(WORK, { recursive: true, maxRetries: 5 });
});

export async function serve(...options) {
  const port = options.includes("--port") ? [] : ["--port", "0"];
  const stdio = ["ignore", "pipe", "inherit"];
  const child = spawn("cargo", ["book", ...port, ...options], { cwd: COURSE, env, stdio });
  const ended = once(child, "exit");
  const failed = ended.then(() => ["cargo book ended"]);
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
  const address = new URL(line.replace("The book is at ", ""));
  const server = {
    top: `${address.origin}/`,
    port: address.port,
    token: address.searchParams.get("token"),
    async stop() {
      running.delete(server);
      child.kill("SIGKILL");
      await ended;
    },
    /** Opens a page with the token. */
    open: (test, path, options = {}) =>
      open(test, `${path}?token=${server.token}`, { top: server.top, ...options }),
  };
  running.add(server);
  return server;
}

export const cargo = (...words) =>
  spawnSync("cargo", words, { cwd: COURSE, env, encoding: "utf8" });
export const read = (path) => readFileSync(join(WORK, path), "utf8");
export const write = (path, text) => writeFileSync(join(WORK, path), text);
/** The text of each copy in `.lab/kept/`. */
export const kept = () =>
  readdirSync(join(WORK, ".lab/kept")).map((name) => read(`.lab/kept/${name}`));

export async function until(isSo, what) {
  for (let tries = 0; !(await isSo()); tries += 1) {
    if (tries === 600) throw new Error(`it never happened: ${what ?? isSo}`);
    await setTimeout(50);
  }
}

export const editorText = (page) =>
  page.locator(".editor").evaluate((it) => it.env.editor.getValue());

/** Selects `old` in the editor, and types over it. */
export async function type(page, old, text) {
  await page.locator(".editor").evaluate((element, old) => {
    const { editor } = element.env;
    if (!editor.find(old, { caseSensitive: true })) throw new Error(`there is no ${old}`);
    editor.focus();
  }, old);
  await page.keyboard.insertText(text);
}

/** The numbers of the lines that the editor has marked. */
export const markedLines = (page) =>
  page.locator(".editor").evaluate((it) =>
    it.env.editor.session
      .getAnnotations()
      .map(({ row }) => row + 1)
      .sort((a, b) => a - b),
  );

/** The number of the editor's line that holds `words`. */
export async function lineOf(page, words) {
  return (await editorText(page)).split("\n").findIndex((line) => line.includes(words)) + 1;
}
