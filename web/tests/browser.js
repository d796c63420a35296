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
const summary = readFileSync(new URL("../../src/SUMMARY.md", import.meta.url), "utf8");
/** Every page, in order. */
export const PATHS = [...summary.matchAll(/\((\S+)\.md\)/g)].map(([, path]) => `${path}.html`);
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

const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
assert(executablePath, "put chromium on the PATH, or name it in CHROMIUM");
assert(existsSync(BOOK), "run `cargo book build` first");
const browser = await chromium.launch({ executablePath, args: FLAGS });
after(() => Promise.all([browser.close(), server.close()]));

/** Opens a page as a new reader. The test fails if the page logs an error or asks for anything elsewhere. */
export async function open(test, path, options = {}) {
  const context = await browser.newContext(options);
  const [page, faults, requests] = [await context.newPage(), [], []];
  page.on("pageerror", (error) => faults.push(`${page.url()}: ${error}`));
  page.on("console", (message) => {
    if (message.type() === "error")
      faults.push(`${page.url()}: ${message.text()} ${message.location().url}`);
  });
  context.on("request", (request) => requests.push(request.url()));
  test.after(async () => {
    await context.close();
    assert.deepEqual([...faults, ...requests.filter((url) => !url.startsWith(TOP))], []);
  });
  await page.goto(TOP + path);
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
