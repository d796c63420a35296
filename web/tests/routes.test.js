import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { BOOK, PATHS, TOP, open } from "./browser.js";

const KEY = "gpu-programming-in-rust/route";
// As format 1 is written. Every later book must read this.
const FORMAT_1 = '{"format":1,"name":"data"}';
const ROUTES = JSON.parse(readFileSync(`${BOOK}/built/routes.json`, "utf8"));

const link = (page, rel) => page.locator(`.page-links [rel=${rel}]`);
const target = (page, rel) => link(page, rel).evaluate((link) => link.href);

async function withStored(t, text, path) {
  const page = await open(t, "welcome/setup.html");
  await page.evaluate(([key, text]) => localStorage.setItem(key, text), [KEY, text]);
  await page.goto(TOP + path);
  return page;
}

test("Next leads through the chosen route, and no other page", async (t) => {
  const page = await open(t, "welcome/routes.html");
  await page.getByLabel("workshop").check();
  await page.getByText("You are on the workshop route").waitFor();
  const { pages, labs } = ROUTES.find((route) => route.name === "workshop");
  const wanted = [
    ...pages.map((path) => path.replace(/md$/, "html")),
    ...labs.map((lab) => `labs/${lab}.html`),
  ];
  const addresses = PATHS.filter((path) => wanted.includes(path)).map((path) => TOP + path);
  assert.equal(addresses.length, wanted.length);
  assert(!addresses.includes(`${TOP}ch04-sizing/limits.html`));
  await page.goto(addresses[0]);
  for (const address of [...addresses.slice(1), `${TOP}after/project.html`]) {
    await page.locator(".page-links .on-route").waitFor();
    await link(page, "next").click();
    await page.waitForURL(address);
  }
});

test("format 1 opens, and a page off the route leads back to it", async (t) => {
  const page = await withStored(t, FORMAT_1, "ch07-matmul/naive.html");
  await page.getByText("This page is not on the data route").waitFor();
  assert.equal(await target(page, "prev"), `${TOP}labs/histogram.html`);
  assert.match(await link(page, "next").innerText(), /Next →\s+8\. Arrays/);
  await page.keyboard.press("ArrowRight");
  await page.waitForURL(`${TOP}ch08-arrays/index.html`);
  await page.locator(".sidebar a.skipped", { hasText: "Matrix multiplication" }).waitFor();
  await page.locator(".sidebar a:not(.skipped)", { hasText: "Dataframes" }).waitFor();
});

test("a page of labs names those of the route, and the welcome goes on along it", async (t) => {
  const page = await withStored(t, FORMAT_1, "ch06-cooperation/labs.html");
  await page.locator("div.on-route").waitFor();
  const labs = await page.locator("div.on-route a").evaluateAll((all) => all.map((a) => a.hash));
  assert.deepEqual(labs, ["#dot", "#histogram"]);
  await page.locator(".page-links").scrollIntoViewIfNeeded();
  await page.locator('.sidebar a.read[href$="ch06-cooperation/labs.html"]').waitFor();
  await page.goto(TOP);
  await page.locator(".progress a", { hasText: "Arrays" }).waitFor();
  await page.getByLabel("whole").check();
  await page.locator(".progress a", { hasText: "Matrix multiplication" }).waitFor();
  assert.equal(await page.locator(".skipped, .on-route").count(), 0);
});

test("a chapter's first page says that the route takes only a part of it", async (t) => {
  const page = await withStored(t, FORMAT_1, "ch04-sizing/index.html");
  await page.locator("div.on-route", { hasText: "only a part of this chapter" }).waitFor();
  await page.goto(`${TOP}ch01-gpus/index.html`);
  await page.locator(".page-links .on-route").waitFor();
  assert.equal(await page.locator("div.on-route").count(), 0);
});

test("a damaged or unknown route is the whole course, and a later format is left alone", async (t) => {
  for (const text of ["{", "null", '{"format":1,"name":"<b>"}', '{"format":2,"name":"data"}']) {
    const page = await withStored(t, text, "welcome/routes.html");
    assert(await page.getByLabel("whole").isChecked(), text);
    await page.getByRole("radio", { name: "data" }).check();
    const kept = await page.evaluate((key) => localStorage.getItem(key), KEY);
    assert.equal(kept, text.includes('"format":2') ? text : FORMAT_1);
  }
});

test("a term leads to its entry in the glossary", async (t) => {
  const page = await open(t, "ch01-gpus/cpu-and-gpu.html");
  const term = page.locator('main a[href*="glossary.html#"]').first();
  const meaning = await term.getAttribute("title");
  await term.click();
  const entry = await page.locator("p:has(> :target)").innerText();
  assert(meaning.length > 20 && entry.includes(meaning), entry);
});
