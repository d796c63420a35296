// The book as a whole: solutions, search, the keyboard and printing.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { BOOK, TOP, open } from "./browser.js";

const PHONE = { viewport: { width: 390, height: 800 } };

test("a solution's link shows that solution alone", async (t) => {
  const page = await open(t, "labs/zip.html");
  await page.getByRole("link", { name: "The solution, and why it works" }).click();
  await page.locator("details[open]").waitFor();
  const shown = await page.locator("main pre:visible").allInnerTexts();
  assert.equal(shown.length, 1);
  assert.match(shown[0], /fn zip\(/);
});

test("search holds each lab's task, and no hint, solution or quiz", () => {
  const name = readFileSync(`${BOOK}/index.html`, "utf8").match(/searchindex-\w+\.js/)[0];
  const window = { search: {} };
  new Function("window", readFileSync(`${BOOK}/${name}`, "utf8"))(window);
  const { doc_urls, index } = window.search;
  assert.deepEqual(
    doc_urls.filter((url) => /^(labs|solutions)\/|quiz\.html/.test(url)),
    [],
  );
  const { body } = index.documentStore.docs[doc_urls.indexOf("ch03-kernels/labs.html#map")];
  assert(body.includes("Celsius") && !body.includes("Hint"), body);
});

test("search finds every message of the troubleshooting page, alone or within a line", async (t) => {
  const page = await open(t, "after/troubleshooting.html");
  const messages = await page.locator("main :is(h3, td:first-child) code").allTextContents();
  assert(messages.length >= 61);
  await page.goto(TOP);
  await page.keyboard.press("s");
  for (const message of messages) {
    const pasted =
      message.length > 8 ? `error: ${message.replaceAll("…", "12 things")}; sorry` : message;
    await page.fill("#mdbook-searchbar", pasted);
    const hit = page.locator(".messages").getByRole("link", { name: message, exact: true }).first();
    assert.match(await hit.getAttribute("href", { timeout: 5000 }), /troubleshooting\.html#./);
  }
});

test("a keyboard can skip to the page, and open the contents and a chapter in them", async (t) => {
  const page = await open(t, "ch01-gpus/cuda.html", PHONE);
  const focused = () =>
    page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
  await page.keyboard.press("Tab");
  assert.equal(await focused(), "Skip to the page");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Tab");
  assert(await page.evaluate(() => document.activeElement.matches("main *")));

  await page.reload();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  assert.equal(await focused(), "Show or hide the contents");
  await page.keyboard.press("Enter");
  assert.match(await focused(), /CUDA, the driver/);
  for (let tabs = 0; tabs < 30 && !/pages of 2\./.test(await focused()); tabs += 1)
    await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.waitForURL(`${TOP}ch02-placement/queue.html`);
});

test("the right arrow scrolls a wide listing, and elsewhere turns the page", async (t) => {
  const page = await open(t, "ch03-kernels/guards.html", PHONE);
  const listing = page.locator('pre > code[tabindex="0"]').first();
  await listing.click();
  await page.keyboard.press("ArrowRight");
  await page.waitForFunction(() => document.activeElement.scrollLeft > 0);
  assert.equal(page.url(), `${TOP}ch03-kernels/guards.html`);
  await page
    .locator("main > p")
    .first()
    .click({ position: { x: 2, y: 2 } });
  await page.keyboard.press("ArrowRight");
  await page.waitForURL(`${TOP}ch03-kernels/raw-pointers.html`);
});

test("a dark theme prints dark on white, with its folds open", async (t) => {
  const page = await open(t, "ch04-sizing/divergence.html", { colorScheme: "dark" });
  const lightest = () =>
    page.locator("main :is(p, h2, td, a, code, code span)").evaluateAll((all) => {
      const shown = all.filter((it) => it.checkVisibility());
      const grey = (it) =>
        getComputedStyle(it)
          .color.match(/[\d.]+/g)
          .slice(0, 3)
          .reduce((sum, part) => sum + part / 3, 0);
      return Math.max(...shown.map(grey));
    });
  const folded = page.locator("main > details > p").first();
  assert((await lightest()) > 180 && !(await folded.evaluate((it) => it.checkVisibility())));
  await page.emulateMedia({ media: "print" });
  await page.evaluate(() => Promise.all(document.getAnimations().map((it) => it.finished)));
  assert((await lightest()) < 140);
  assert(await folded.evaluate((it) => it.checkVisibility()));
});

test("one chapter can be printed, with its labs", async (t) => {
  const page = await open(t, "ch02-placement/queue.html");
  await page.getByRole("link", { name: "Print this chapter" }).click();
  await page.waitForURL(/print\.html/);
  const pages = await page
    .locator("[data-page]")
    .evaluateAll((all) => all.map((it) => it.dataset.page));
  assert.deepEqual([pages[0], pages.at(-1)], ["ch02-placement/index.md", "labs/honest_timing.md"]);
  assert.deepEqual(
    pages.filter((path) => !/^(ch02|labs)/.test(path)),
    [],
  );
  assert.equal(await page.locator("main h1").count(), pages.length);
});
