import assert from "node:assert/strict";
import { test } from "node:test";
import { TOP, open } from "./browser.js";

const KEY = "gpu-programming-in-rust/progress";
// As format 1 is written. Every later book must read this.
const FORMAT_1 = `{"format":1,"read":["ch01-gpus/index.html"],"answers":{"ch03-kernels/rounding-down":{"choice":"7723c684","is_right":true}}}`;

async function withStored(t, text) {
  const page = await open(t, "welcome/setup.html");
  await page.evaluate(([key, text]) => localStorage.setItem(key, text), [KEY, text]);
  await page.goto(TOP);
  return page;
}

async function readToTheEnd(page, path) {
  await page.goto(TOP + path);
  await page.locator(".page-links").scrollIntoViewIfNeeded();
}

const stored = (page, key) => page.evaluate((key) => localStorage.getItem(key), key);

test("a quiz is answered by keyboard, explained, and remembered", async (t) => {
  const page = await open(t, "ch03-kernels/quiz.html");
  const question = page.locator(".question").first();
  await question.locator(".check").waitFor();
  assert(!(await question.locator("details").isVisible()));
  while (!(await question.evaluate((form) => form.querySelector("input:focus") !== null)))
    await page.keyboard.press("Tab");

  const verdicts = [];
  for (let choice = 0; choice < 4; choice += 1) {
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    const label = await question.locator("label:has(:checked)").innerText();
    verdicts.push([label.includes("race"), await question.getByRole("status").innerText()]);
  }
  assert.deepEqual(verdicts.toSorted(), [
    ...Array(3).fill([false, "Not that one."]),
    [true, "Right."],
  ]);
  assert.match(await question.locator("details").innerText(), /Each thread runs/);
  await page.reload();
  await question.getByText(verdicts[0][1]).waitFor();
});

async function answer(question, isRight) {
  const right = `[value="${await question.getAttribute("data-right")}"]`;
  await question
    .locator(isRight ? right : `input:not(${right})`)
    .first()
    .check();
  await question.getByRole("button", { name: "Check" }).click();
}

test("a wrong answer stays wrong when it is changed after the reveal", async (t) => {
  const page = await open(t, "ch03-kernels/quiz.html");
  const question = page.locator(".question").first();
  await answer(question, false);
  await answer(question, true);
  await question.getByText("Your first answer is the one that counts.").waitFor();
  await page.goto(TOP);
  await page.getByText("answered 1 question, 0 rightly").waitFor();
});

test("a quiz is read only when every question is answered", async (t) => {
  const page = await open(t, "ch03-kernels/quiz.html");
  const [first, ...others] = await page.locator(".question").all();
  for (const question of others) await answer(question, true);
  await page.locator(".page-links").scrollIntoViewIfNeeded();
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))));
  assert.deepEqual(JSON.parse(await stored(page, KEY)).read, []);
  await answer(first, false);
  await page.locator('.sidebar a.read[href$="ch03-kernels/quiz.html"]').waitFor();
});

test("Go on with passes over what is read, and follows another tab", async (t) => {
  const read = ["cpu-and-gpu", "cuda", "index"].map((page) => `ch01-gpus/${page}.html`);
  const page = await withStored(t, JSON.stringify({ format: 1, read, answers: {} }));
  await page.locator(".progress a", { hasText: "What is in this computer?" }).waitFor();
  await readToTheEnd(await page.context().newPage(), "ch01-gpus/devices.html");
  await page.locator(".progress a", { hasText: "Two computers, two memories" }).waitFor();
});

test("a page that is read to its end is ticked, and the welcome leads on from it", async (t) => {
  const page = await open(t, "");
  await readToTheEnd(page, "ch01-gpus/cuda.html");
  await page.locator(".sidebar a.read", { hasText: "CUDA, the driver" }).waitFor();
  await page.goto(TOP);
  await page.locator(".progress a", { hasText: "What is in this computer?" }).waitFor();
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Forget" }).click();
  assert.equal(await page.locator(".progress").innerText(), "");
});

test("format 1 opens whole", async (t) => {
  const page = await withStored(t, FORMAT_1);
  await page.getByText(/read 1 of \d+ pages, and answered 1 question, 1 rightly/).waitFor();
  await page.goto(`${TOP}ch03-kernels/quiz.html`);
  await page.locator('[data-id$="rounding-down"][data-verdict=right]').waitFor();
});

test("a later format is left alone", async (t) => {
  const page = await withStored(t, '{"format":2}');
  await page.getByText("newer book's progress").waitFor();
  await readToTheEnd(page, "ch01-gpus/cuda.html");
  await page.goto(TOP);
  assert.equal(await stored(page, KEY), '{"format":2}');
});

test("damaged progress is set aside, and the book starts afresh", async (t) => {
  const page = await withStored(t, '{"format":1,"read":7');
  await readToTheEnd(page, "ch01-gpus/cuda.html");
  await page.locator(".sidebar a.read").waitFor();
  assert.equal(await stored(page, `${KEY}/damaged`), '{"format":1,"read":7');
});
