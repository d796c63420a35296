// The stepper shows what each page promises.
import assert from "node:assert/strict";
import { test } from "node:test";
import { choose, open, press, set, settled } from "./browser.js";

/** What the page shows at every step. `cell` selects one cell to follow. */
async function allSteps(page, cell = "nothing") {
  await settled(page);
  return page.evaluate((cell) => {
    const slider = document.querySelector(".controls input");
    const texts = (selector) =>
      [...document.querySelectorAll(selector)].map((it) => it.textContent);
    return Array.from({ length: Number(slider.max) }, (_, at) => {
      slider.value = at;
      slider.dispatchEvent(new Event("input"));
      return {
        code: texts(".current > span").join(" "),
        status: texts(".status")[0],
        warps: texts(".warp b"),
        active: document.querySelectorAll(".warp .active").length,
        value: document.querySelector(cell)?.title.match(/= (\S+),/)[1],
      };
    });
  }, cell);
}

const buffer = (page, name) =>
  page.locator(".live .buffer", { has: page.locator(`code:text-is("${name}")`) });
const status = (page) => page.locator(".status").innerText();

test("the tree sum steps by statement, and shows shared memory as it is at each", async (t) => {
  const page = await open(t, "ch06-cooperation/reduce.html");
  const steps = await allSteps(page, ".live .valued > span");
  const on = (words) => steps.filter(({ code }) => code.includes(words));
  assert.deepEqual(
    on("fetch_add").map(({ active }) => active),
    [1],
  );
  assert.deepEqual(on("fn by_tree"), []);
  assert.equal(on("if thread == 0").length, 8);
  const adders = on("sum +=").map(({ active }) => active);
  assert.deepEqual(adders, [32, 32, 32, 32, 32, 32, 32, 16, 8, 4, 2, 1]);
  // 200 ones, of which slot 0 gathers every 128th, then every 64th, and so on.
  const sums = [...new Set(steps.map(({ value }) => value))];
  assert.deepEqual(sums, ["_", "1", "2", "4", "7", "13", "25", "50", "100", "200"]);
  const shown = await page
    .locator(".live .valued > span")
    .first()
    .evaluate((it) => getComputedStyle(it, "::after").content);
  assert.equal(shown, '"200"');
});

test("divergence loses one thread at each turn", async (t) => {
  const steps = await allSteps(await open(t, "ch04-sizing/divergence.html"));
  const counts = steps.map(({ active }) => active);
  assert.deepEqual(counts, [8, 8, 8, 7, 7, 6, 6, 5, 5, 4, 4, 3, 3, 2, 2, 1, 1, 8]);
  assert.match(steps[5].status, /with 6 threads \(2 to 7\)/);
});

test("warp 0 is seen to wait for warp 1", async (t) => {
  const steps = await allSteps(await open(t, "ch05-memory/barriers.html"));
  const [first, last] = steps.filter(({ code }) => code.includes("sync_threads"));
  assert.match(first.status, /warp 0 .* waits at the barrier for warp 1\./);
  assert.deepEqual(steps[steps.indexOf(first) + 1].warps, ["32 waiting", "32 active"]);
  assert.match(last.status, /warp 1 .* reaches the barrier last, so it opens/);
  assert.deepEqual(steps[steps.indexOf(last) + 1].warps, ["32 active", ""]);
  assert.deepEqual(steps.at(-1).warps, ["finished", "32 active"]);
});

test("sectors and wasted bytes are drawn, and reads look unlike writes", async (t) => {
  const page = await open(t, "ch05-memory/coalescing.html");
  await settled(page);
  await press(page, "Next access");
  assert.match(await status(page), /16 sectors .* with 384 of 512 bytes in vain/);
  const count = (name, look) => buffer(page, name).locator(look).count();
  const looks = [".edge", ".in-vain", ".read", ".written"];
  assert.deepEqual(await Promise.all(looks.map((look) => count("input", look))), [16, 96, 32, 0]);
  assert.deepEqual(await Promise.all(looks.map((look) => count("output", look))), [4, 0, 0, 32]);
  const style = (look, property) =>
    page
      .locator(`.live .buffers ${look}`)
      .first()
      .evaluate((it, name) => getComputedStyle(it)[name], property);
  assert.notEqual(
    await style(".read", "backgroundColor"),
    await style(".written", "backgroundColor"),
  );
  assert.match(await style(".in-vain", "backgroundImage"), /gradient/);
  assert.equal(await style(".edge", "borderLeftWidth"), "2px");
});

test("the cell that raced is marked, and one press goes to the step", async (t) => {
  const page = await open(t, "ch06-cooperation/atomics.html");
  await choose(page, "plain += 1");
  await press(page, "First mistake");
  assert.match(await status(page), /writes count\[0\]; finding: race/);
  const marked = await page
    .locator(".buffers .faulty")
    .evaluateAll((all) => all.map((it) => it.title));
  assert.equal(marked.length, 1);
  assert.match(marked[0], /^\[0\] = 1, written .* finding: race/);
});

test("the threads that go wrong are named, and so is a read that comes too early", async (t) => {
  const page = await open(t, "ch03-kernels/guards.html");
  await choose(page, "guard removed: a slice");
  await press(page, "First mistake");
  assert.match(
    await status(page),
    /reads input\[8 to 12\] \(threads 0 to 4\).* panic \(threads 5 to 7\)/,
  );
  assert.equal(await page.locator(".warp .mistaken").count(), 3);

  await page.goto(page.url().replace("ch03-kernels/guards", "ch05-memory/barriers"));
  await choose(page, "barrier removed");
  const steps = await allSteps(page);
  assert.match(steps[3].status, /reads TILE\[32 to 63\], before it is written/);
});

test("every cell of a large transpose is drawn as touched", async (t) => {
  const page = await open(t, "ch05-memory/transpose.html");
  await set(page, { grid: "2,2", size: "64" });
  assert.equal(await buffer(page, "input").locator(".read").count(), 4096);
  assert.equal(await buffer(page, "output").locator(".written").count(), 4096);
});

test("cells past the last step are touched too, and a later block can be stepped", async (t) => {
  const page = await open(t, "ch07-matmul/coalesced.html");
  await set(page, { grid: "4,4", size: "64" });
  assert.match(await status(page), /Only [\d,]+ steps/);
  assert.equal(await buffer(page, "c").locator(".written").count(), 4096);
  await page.fill("[name=first-block]", "15");
  await press(page, "Step");
  await page.getByText(/Step 1 of \d+: warp 0 of block 15/).waitFor();
  assert.equal(await buffer(page, "c").locator(".written").count(), 4096 - 256);
});

test("a wrong answer is called wrong, even with no finding", async (t) => {
  const page = await open(t, "ch06-cooperation/reduce.html");
  await set(page, { size: "1000" });
  assert.equal(
    await page.locator(".verdict").innerText(),
    "Wrong answer: total[0] should be 1000, but is 256.",
  );
  await set(page, { grid: "4" });
  assert.match(await page.locator(".verdict").innerText(), /^The answer matches the CPU's/);
});

test("a stride of 0 reads one number", async (t) => {
  const page = await open(t, "ch05-memory/coalescing.html");
  await set(page, { size: "0" });
  assert.match(await page.locator(".verdict").innerText(), /no mistakes/);
  await press(page, "Next access");
  assert.match(await status(page), /reads input: 1 sector \(0\)/);
});

test("the first press after typing counts, and a change keeps the place", async (t) => {
  const page = await open(t, "ch05-memory/banks.html");
  await settled(page);
  await page.fill("[name=size]", "8");
  // A hand is slower than the simulator, so the new run is drawn while the button is down.
  await page.getByRole("button", { name: "Back" }).click({ delay: 300 });
  await page.getByText("reads TILE: 8 wavefronts").waitFor();
  await set(page, { size: "32" });
  assert.match(await status(page), /reads TILE: 32 wavefronts/);
});

test("on a phone, the line in hand and a finding's first line are in view", async (t) => {
  const viewport = { width: 360, height: 640 };
  /** Whether all its text is on the screen, and within whatever scrolls round it. */
  const isInView = (element) => {
    const range = document.createRange();
    range.selectNodeContents(element);
    const frame = (element.closest("pre") ?? element).getBoundingClientRect();
    const [top, bottom] = [Math.max(0, frame.top), Math.min(innerHeight, frame.bottom)];
    const right = Math.min(innerWidth, frame.right);
    const boxes = [...range.getClientRects()].filter((box) => box.width > 8);
    return boxes.every((box) => box.right <= right + 8 && box.top >= top && box.bottom <= bottom);
  };
  const page = await open(t, "ch07-matmul/registers.html", { viewport });
  await settled(page);
  await page.locator(".explorer .controls").evaluate((it) => it.scrollIntoView());
  for (let step = 0; step < 12; step += 1) {
    await press(page, "Next access");
    assert(await page.locator(".current > span").first().evaluate(isInView), await status(page));
  }

  const guards = await open(t, "ch03-kernels/guards.html", { viewport });
  await guards.locator(".explorer form").evaluate((it) => it.scrollIntoView({ block: "center" }));
  await choose(guards, "guard removed: a pointer");
  assert(await guards.locator(".verdict .bad").evaluate(isInView));
  for (const headline of [".finding .headline", ".printed .headline"]) {
    await guards
      .locator(headline)
      .first()
      .evaluate((it) => it.scrollIntoView({ block: "center" }));
    assert(await guards.locator(headline).first().evaluate(isInView), headline);
  }
});
