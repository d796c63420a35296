import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { choose, open, set, settled } from "./browser.js";

const values = (page) =>
  page
    .locator(".live .buffers .cells")
    .last()
    .locator("span")
    .evaluateAll((cells) => cells.map((cell) => cell.firstChild.textContent));

test("removing the barrier shows the race at its lines, in the terminal's words", async (t) => {
  const page = await open(t, "ch05-memory/barriers.html");
  await choose(page, "barrier removed");
  const source = readFileSync(new URL("../../kernels/device/sharing.rs", import.meta.url), "utf8");
  const write = source.split("\n").findIndex((line) => line.includes("ANCHOR: no_barrier")) + 2;
  assert.deepEqual(await page.locator(".listing .faulty small").allTextContents(), [
    `${write}`,
    `${write + 1}`,
  ]);
  const finding = await page.locator(".finding pre").textContent();
  assert.match(finding, /^error\[race\]/);

  const [cargo, ...words] = (await page.locator(".command").textContent())
    .replaceAll('"', "")
    .split(" ");
  const ran = spawnSync(cargo, words, { cwd: new URL("../..", import.meta.url), encoding: "utf8" });
  assert(ran.stdout.includes(finding.trim()), ran.stdout + ran.stderr);
});

test("the result follows the launch", async (t) => {
  const page = await open(t, "");
  await set(page, { grid: "1", block: "3", size: "5" });
  assert.deepEqual(await values(page), ["0", "2", "4", "_", "_"]);
  assert.match(await page.locator(".finding").innerText(), /unwritten/);
});

test("stepping shows the line, the cells and the sectors", async (t) => {
  const page = await open(t, "ch05-memory/coalescing.html");
  await set(page, { size: "2" });
  await page.getByRole("button", { name: "Next access" }).click();
  assert.match(await page.locator(".listing .current").innerText(), /input\[i \* stride\]/);
  assert.match(
    await page.locator(".status").innerText(),
    /with 32 threads; reads input: 8 sectors/,
  );
  assert.equal(
    await page.locator(".live .cells").first().locator(".now").nth(3).getAttribute("title"),
    "[6] = 6, read by thread 3 of block 0",
  );
});

test("padding ends the bank conflicts", async (t) => {
  const page = await open(t, "ch05-memory/transpose.html");
  await settled(page);
  assert.match(await page.locator(".counters").innerText(), /shared load wavefronts 1,024/);
  await choose(page, "padded");
  assert.match(await page.locator(".counters").innerText(), /shared load wavefronts 32\b/);
});

test("bad input gets a message, as text, and the next launch works", async (t) => {
  const page = await open(t, "");
  for (const [fields, message] of [
    [{ grid: "1000000" }, /4000000 threads, and the limit in the page is 65536/],
    [{ grid: "3×2" }, /the grid: write one to three whole numbers/],
    [{ grid: "3", size: "<b>3</b>" }, /from 0 to 65536, and is `<b>3<\/b>`/],
  ]) {
    await set(page, fields);
    assert.match(await page.locator(".refusal").innerText(), message);
  }
  await set(page, { grid: "256", block: "256", size: "65536" });
  assert.match(
    await page.locator(".status").innerText(),
    /the cells show all of it. Only [\d,]+ steps/,
  );
  assert.equal(page.workers().length, 1);
});

test("every variant of every explorer runs, and each that has no finding has the right answer", async (t) => {
  const page = await open(t, "print.html");
  const replies = await page.evaluate(async () => {
    const { latestOnly } = await import("./built/simulator.js");
    const all = [];
    const ask = latestOnly((reply) =>
      all.push(reply.error ?? (reply.ok.findings.length ? "found" : reply.ok.answer)),
    );
    for (const place of document.querySelectorAll("[data-scene]")) {
      const { launch, variants } = JSON.parse(place.dataset.scene);
      for (const variant of variants) await ask({ variant, launch });
    }
    return all;
  });
  assert(replies.length >= 24);
  assert.deepEqual(new Set(replies), new Set(["right", "found"]));
});

test("occupancy follows the block", async (t) => {
  const page = await open(t, "ch04-sizing/occupancy.html");
  await set(page, { threads: "256", registers: "40" });
  assert.match(
    await page.locator(".live tr", { hasText: "H100" }).innerText(),
    /\t6\t75%\tregisters/,
  );
});

test("a block that does not fit is refused, and has no occupancy", async (t) => {
  const page = await open(t, "ch04-sizing/occupancy.html");
  await set(page, { threads: "1024", registers: "72" });
  const row = await page.locator(".live tr", { hasText: "H100" }).innerText();
  assert.match(row, /\t0\tlaunch refused\tregisters/);
});
