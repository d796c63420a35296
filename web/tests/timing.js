// Benchmarks: how long each explorer takes to show its default launch, and each lab its verdict.
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { BOOK, PATHS, open, press, settled } from "./browser.js";
import { COURSE, LONG, cargo, serve } from "./served.js";

/** Runs in the page. It notes how long each answer is awaited, until it has been drawn. */
function watch() {
  let asked;
  window.waits = [];
  new MutationObserver(([{ target }]) => {
    if (target.ariaBusy === "true") asked = performance.now();
    else
      requestAnimationFrame(() => setTimeout(() => window.waits.push(performance.now() - asked)));
  }).observe(document, { subtree: true, attributeFilter: ["aria-busy"] });
}

test("milliseconds: with a new worker, and on pressing Run", async (t) => {
  for (const path of PATHS.filter((path) =>
    readFileSync(`${BOOK}/${path}`, "utf8").includes("data-scene"),
  )) {
    const page = await open(t, "welcome/setup.html");
    await page.addInitScript(watch);
    await page.goto(new URL(`../${path}`, page.url()).href);
    await settled(page);
    await page.locator(".explorer .main").click();
    await page.waitForFunction(() => window.waits.length === 2);
    console.log(path, (await page.evaluate(() => window.waits)).map(Math.round));
    await page.close();
  }
});

test("milliseconds from Check to the verdict, for each lab's solution, newly typed", async (t) => {
  const server = await serve();
  const page = await server.open(t, "index.html");
  await page.getByRole("button", { name: "Edit the kernel" }).waitFor();
  for (const { name, kind, solution } of JSON.parse(cargo("lab", "list", "--json").stdout)) {
    await page.goto(`${server.top}labs/${name}.html`);
    await page.locator('.lab[aria-busy="false"]').waitFor(LONG);
    const text = `${readFileSync(`${COURSE}/${solution}`, "utf8")}// ${Date.now()}\n`;
    await page.locator(".editor").evaluate((it, text) => it.env.editor.setValue(text), text);
    const start = performance.now();
    await press(page, "Check");
    await page.waitForFunction(
      () => document.querySelector(".outcome:is(.clean, .bad)"),
      null,
      LONG,
    );
    const took = Math.round(performance.now() - start);
    console.log(kind, name, took, await page.locator(".outcome").innerText());
  }
});
