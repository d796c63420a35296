// The rest of what `cargo book` adds: edited explorers, the playground, Run, and the reader's own card.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { BOOK, PATHS, press, set, settled } from "./browser.js";
import {
  COURSE,
  LONG,
  cargo,
  editorText,
  lineOf,
  markedLines,
  serve,
  type,
  until,
  write,
} from "./served.js";

const server = await serve();
const verdict = (page) => page.locator(".verdict").innerText();

async function edit(page) {
  await press(page, "Edit the kernel");
  await page.locator(".editor").waitFor();
  await settled(page);
}

test("every explorer's copy compiles, and gives the right answer", async (t) => {
  const page = await server.open(t, "index.html");
  const modules = new Set();
  for (const path of PATHS) {
    const module = readFileSync(`${BOOK}/${path}`, "utf8").match(/module&quot;:&quot;(\w+)/)?.[1];
    if (!module || modules.has(module)) continue;
    modules.add(module);
    await page.getByRole("button", { name: /Edit the kernel|Back to the book/ }).waitFor();
    await page.goto(server.top + path);
    await edit(page);
    assert.match(await verdict(page), /^The answer matches/, path);
    assert.match(await page.locator(".command").textContent(), /\.lab\/scratch\//);
  }
  assert(modules.size >= 11);
});

test("an explorer's kernel is edited in a copy, and run again", async (t) => {
  const page = await server.open(t, "ch05-memory/barriers.html");
  await edit(page);
  await type(page, "let opposite = BLOCK - 1 - thread;", "let opposite = thread;");
  await set(page, {});
  assert.match(await verdict(page), /^Wrong answer: output\[0\] should be 63, but is 0/);

  await type(page, "let opposite = thread;", "let opposite = 0.5;");
  await set(page, {});
  assert.equal(await page.locator(".refusal").innerText(), "Not run: it does not compile.");
  assert.deepEqual(await markedLines(page), [await lineOf(page, "TILE[opposite]")]);

  await type(page, "let opposite = 0.5;", "let opposite = 64 - thread;");
  await set(page, {});
  assert.match(await verdict(page), /^error\[panic\]/);
  await until(async () => (await markedLines(page)).length === 1);

  await press(page, "Back to the book's kernel");
  await settled(page);
  assert.match(await verdict(page), /^The answer matches/);
  await page.reload();
  await edit(page);
  assert.match(await editorText(page), /64 - thread/);
});

test("the playground runs a new kernel, shows what it prints as text, and remembers the launch", async (t) => {
  const page = await server.open(t, "after/playground.html");
  await page.locator(".editor").waitFor();
  await settled(page);
  const greet =
    '#[kernel]\npub unsafe fn greet(n: u32) {\n cuda_std::println!("<i>{}</i>", n + thread::index_1d());\n}\n/// Writes';
  await type(page, "/// Writes", greet);
  await set(page, {});
  await page.selectOption("[name=kernel]", "greet");
  await set(page, { grid: "1", block: "1", arguments: "{n*2}" });
  assert.equal(await page.locator(".stepper .output").innerText(), "<i>26</i>\n");
  assert.match(await verdict(page), /does not know the right answer/);

  await page.reload();
  await page.locator(".stepper .output", { hasText: "<i>26</i>" }).waitFor();
  await type(page, "cuda_std::println", "while n > 0 {} cuda_std::println");
  await set(page, {});
  assert.match(await verdict(page), /^error\[no-progress\]/);
  await press(page, "First mistake");
  await page.locator(".listing .current", { hasText: "while n > 0" }).waitFor();
});

test("every quoted output has Run, which shows this computer's under the recorded one", async (t) => {
  const page = await server.open(t, "index.html");
  await page.getByRole("button", { name: "Edit the kernel" }).waitFor();
  for (const [path, command] of [
    ["ch03-kernels/guards.html", /cargo run -p ch03-kernels\. Running on sim:0/],
    ["findings/race.html", /cargo lab run .* --device sim/],
    ["findings/judging.html", /the check of dot/],
  ]) {
    await page.goto(server.top + path);
    const printed = page.locator(".printed").first();
    await printed.getByRole("button", { name: "Run" }).click();
    assert.equal(await page.locator(".printed:not(:has(.actions))").count(), 0);
    const own = await printed.locator(".rerun pre").textContent(LONG);
    assert.equal(own.trim(), (await printed.locator("> pre code").textContent()).trim());
    assert.match(await printed.locator(".rerun > p").innerText(), command);
  }
});

test("a chart shows the reader's card beside ours, once it is measured", async (t) => {
  const refused = cargo("book", "measure");
  assert.deepEqual([refused.status, /there is no GPU to measure/.test(refused.stderr)], [1, true]);
  const page = await server.open(t, "ch06-cooperation/fast-sum.html", { expected: /400/ });
  const chart = page.locator("[data-chart]");
  await chart.getByText("cargo book measure").waitFor();
  const bars = await chart.locator("rect").count();

  // Figures for the drawing alone: ours, at half the speed.
  const own = JSON.parse(readFileSync(`${COURSE}/data/recorded.json`, "utf8"));
  for (const name of Object.keys(own.seconds)) own.seconds[name] *= 2;
  write(".lab/measured.json", JSON.stringify({ ...own, card: "<b>Card</b>" }));
  await page.reload();
  await chart.getByText("Green is your <b>Card</b>").waitFor();
  const widths = await chart
    .locator("rect")
    .evaluateAll((all) => all.map((it) => it.width.baseVal.value));
  assert.equal(widths.length, 2 * bars);
  assert(Math.abs(widths.at(-2) - 2 * widths.at(-1)) < 0.5, `${widths}`);

  write(".lab/measured.json", "{");
  await page.reload();
  await chart.getByText(/left out: cannot use \.lab\/measured\.json/).waitFor();
});
