// The built book, served under a sub-path on loopback, and a browser that notes whatever goes wrong.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const BOOK = fileURLToPath(new URL("../../book", import.meta.url));
assert(existsSync(BOOK), "run `cargo book build` first");
const contents = readFileSync(`${BOOK}/toc.html`, "utf8");
/** Every page, in order. */
export const PATHS = [...contents.matchAll(/<a href="([^"]+\.html)"/g)].map(([, path]) => path);
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};
const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  // Routing requests would block other hosts too, but it turns the cache off.
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];
const SUB_PATH = "/some/where/";

const server = createServer(async (request, response) => {
  const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
  try {
    assert(path.startsWith(SUB_PATH));
    const body = await readFile(join(BOOK, path.slice(SUB_PATH.length)));
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(200, { "Content-Type": type, "Cache-Control": "max-age=3600" }).end(body);
  } catch {
    response.writeHead(404).end();
  }
});
await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
export const TOP = `http://127.0.0.1:${server.address().port}${SUB_PATH}`;

/** A browser's program, from the environment or the path. */
export function find(setting, ...names) {
  const folders = process.env.PATH.split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const program = process.env[setting] ?? onPath.find(existsSync);
  assert(program, `put ${names[0]} on the PATH, or name it in ${setting}`);
  return program;
}

const browser = await chromium.launch({
  executablePath: find("CHROMIUM", "chromium"),
  args: FLAGS,
});
after(() => Promise.all([browser.close(), server.close()]));

/**
 * Opens a page as a new reader. The test fails if the page asks for anything elsewhere, or logs an
 * error that `expected` does not match. `top` is where the book is.
 */
export async function open(test, path, { top = TOP, expected, using = browser, ...options } = {}) {
  const context = await using.newContext(options);
  const [faults, requests] = [[], []];
  context.on("weberror", (error) => faults.push(`${error.page()?.url()}: ${error.error()}`));
  context.on("console", (message) => {
    if (message.type() === "error" && !expected?.test(message.text()))
      faults.push(`${message.page()?.url()}: ${message.text()} ${message.location().url}`);
  });
  context.on("request", (request) => requests.push(request.url()));
  test.after(async () => {
    await context.close();
    const elsewhere = requests.filter((url) => !url.startsWith(top) && !url.startsWith("data:"));
    assert.deepEqual([...faults, ...elsewhere], []);
  });
  const page = await context.newPage();
  await page.goto(top + path);
  return Object.assign(page, { asked: requests });
}

/** Waits until every explorer in the page has its answer. */
export function settled(page) {
  return page.waitForFunction(() =>
    [...document.querySelectorAll(".explorer")].every((one) =>
      one.querySelector('[aria-busy="false"]'),
    ),
  );
}

/** Fills in an explorer's form, and runs it. */
export async function set(page, fields) {
  for (const [name, text] of Object.entries(fields))
    await page.fill(`.explorer [name=${name}]`, text);
  await page.locator(".explorer .main").click();
  await settled(page);
}

export async function choose(page, label) {
  await page.selectOption(".explorer select", { label });
  await settled(page);
}

export const press = (page, name) =>
  page.getByRole("button", { name, exact: true }).first().click();
