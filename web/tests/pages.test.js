import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { BOOK, PATHS, TOP, open, settled } from "./browser.js";

const PAGES = PATHS.map((path) => TOP + path);

const WORKBENCH = ".editor, .actions, .notice, button:text-is('Edit the kernel')";

const linked = (page, rel) =>
  page.evaluate((rel) => document.querySelector(`.page-links [rel=${rel}]`)?.href, rel);

test("every page links to its neighbours, fits a phone, and loads the simulator only for an explorer", async (t) => {
  const page = await open(t, "index.html", { viewport: { width: 390, height: 800 } });
  const wide = [];
  let places = 0;
  for (const [index, address] of PAGES.entries()) {
    if (index > 0) await page.goto(address);
    await settled(page);
    assert.equal(await linked(page, "prev"), PAGES[index - 1], address);
    assert.equal(await linked(page, "next"), PAGES[index + 1], address);
    const here = await page.locator(".explorer").count();
    assert.equal(await page.locator(".explorer.running").count(), here, address);
    assert.equal(await page.locator(".finding").count(), 0, address);
    assert.equal(
      page.asked.splice(0).filter((url) => url.endsWith(".wasm") || !url.startsWith(TOP)).length,
      Math.min(here, 1),
      address,
    );
    // The workbench's controls need `cargo book`, so here there must be none.
    assert.equal(await page.locator(WORKBENCH).count(), 0, address);
    if (await page.locator("main").evaluate((main) => main.scrollWidth > main.clientWidth + 1))
      wide.push(address);
    places += here;
  }
  assert.deepEqual(wide, []);
  assert(places >= 12);
});

test("on a static host a lab's page is whole, and says how to get the rest", async (t) => {
  const page = await open(t, "labs/map.html");
  assert.match(await page.locator(".lab").innerText(), /pub unsafe fn map[^]*cargo lab check map/);
  await page.getByText("Hint 1").click();
  assert(await page.locator(".hint p").first().isVisible());
  await page.locator(".lab").getByRole("link", { name: "the workbench" }).click();
  await page.waitForURL(`${TOP}welcome/workbench.html`);
});

test("the simulator is under 1 MB compressed", () => {
  assert(gzipSync(readFileSync(`${BOOK}/built/explorer.wasm`)).length < 1e6);
});

test("search finds a page", async (t) => {
  const page = await open(t, "");
  await page.keyboard.press("s");
  await page.locator("#mdbook-searchbar").pressSequentially("swizzling");
  await page.locator('#mdbook-searchresults a[href*="swizzle.html"]').first().waitFor();
});

test("maths is drawn by the browser itself", async (t) => {
  const page = await open(t, "ch10-ml/search.html", { javaScriptEnabled: false });
  assert((await page.locator("math").first().boundingBox()).width > 0);
});

test("a trace stands in for the explorer without scripts, and in print", async (t) => {
  const plain = await open(t, "", { javaScriptEnabled: false });
  assert.equal(
    await plain.locator(".still .cells").last().locator("span").last().innerText(),
    "18\n2:1",
  );

  const page = await open(t, "");
  await settled(page);
  const shown = () =>
    Promise.all([".still", ".live"].map((part) => page.locator(part).isVisible()));
  assert.deepEqual(await shown(), [false, true]);
  await page.emulateMedia({ media: "print" });
  assert.deepEqual(await shown(), [true, false]);
});

test("the whole book as one page keeps its still figures", async (t) => {
  const page = await open(t, "print.html");
  assert((await page.locator(".still").count()) >= 12);
  assert.equal(await page.locator(".live").count(), 0);
});
