// What readers of the release have in their browsers and bookmarks: `released/`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { BOOK, TOP, open } from "./browser.js";

const KEY = "gpu-programming-in-rust/progress";
const released = (path) => readFileSync(new URL(`../../released/${path}`, import.meta.url), "utf8");

test("every released address still leads somewhere", () => {
  for (const address of released("addresses.txt").trim().split("\n")) {
    const [page, anchor] = address.split("#");
    const html = readFileSync(`${BOOK}/${page}`, "utf8");
    assert(!anchor || html.includes(` id="${anchor}"`), address);
  }
});

test("released progress opens whole", async (t) => {
  const text = released("stored/browser.json");
  const { read, answers } = JSON.parse(text);
  const ids = Object.keys(answers);
  const page = await open(t, "welcome/setup.html");
  await page.evaluate(([key, text]) => localStorage.setItem(key, text), [KEY, text]);
  await page.goto(TOP);
  const inChapters = read.filter((path) => path.startsWith("ch"));
  const summary = `read ${inChapters.length} of \\d+ pages, and answered ${ids.length} questions, ${ids.length} rightly`;
  await page.getByText(new RegExp(summary)).waitFor();

  for (const chapter of new Set(ids.map((id) => id.split("/")[0]))) {
    await page.goto(`${TOP}${chapter}/quiz.html`);
    for (const id of ids.filter((id) => id.startsWith(chapter)))
      await page.locator(`[data-id="${id}"][data-verdict=right]`).waitFor();
  }
});
