// Doing a lab in its page, in any browser.
import assert from "node:assert/strict";
import { press } from "./browser.js";
import { LONG, cargo, editorText, lineOf, markedLines, read, type } from "./served.js";

export const ready = (page) => page.locator('.lab[aria-busy="false"]').waitFor(LONG);
const standing = (name) =>
  JSON.parse(cargo("lab", "list", "--json").stdout).find((lab) => lab.name === name).status;

export async function check(t, page) {
  const start = performance.now();
  await press(page, "Check");
  await page.waitForFunction(() => document.querySelector(".outcome:is(.clean, .bad)"), null, LONG);
  t.diagnostic(`the verdict came ${Math.round(performance.now() - start)} ms after Check`);
  return `${await page.locator(".outcome").innerText()}\n${await page.locator(".checked").innerText()}`;
}

export async function failStepMendAndPass(t, page) {
  const path = "exercises/ch03-kernels/map.rs";
  const todo = "// TODO: convert element `i`, and write it to element `i` of `fahrenheit`.";
  assert(!page.url().includes("token"));
  assert.match(await check(t, page), /^Not started/);

  await type(page, todo, "unsafe { *fahrenheit.add(i) = degrees[0] * 1.8 + 32.0 };");
  const line = await lineOf(page, "degrees");
  assert.match(await check(t, page), /cannot find value `degrees`/);
  assert((await markedLines(page)).includes(line));
  await page.locator(".ace_gutter-cell.ace_error").first().waitFor();

  await type(page, "degrees[0]", "celsius[0]");
  assert.match(await check(t, page), /^Not passed yet[^]*element 1 should be/);
  assert.deepEqual(await markedLines(page), [line]);
  await press(page, "Step through this case");
  assert.match(await page.locator(".listing .current").innerText(), /celsius\[0\] \* 1\.8/);
  assert.match(
    await page.locator(".status").innerText(),
    /reads celsius\[0\]; writes fahrenheit\[0 to 1\]/,
  );
  assert.match(
    await page.locator(".buffers .faulty").getAttribute("title"),
    /^\[1\] = .* should be/,
  );
  await press(page, "Back");
  await page.locator(".listing .current", { hasText: "if i < celsius.len()" }).waitFor();

  await type(page, "celsius[0]", "celsius[i]");
  assert.match(await check(t, page), /^Passed/);
  assert.deepEqual(await markedLines(page), []);
  await page.locator(".sidebar a.passed", { hasText: "Map" }).waitFor({ state: "attached" });
  assert.equal(read(path), await editorText(page));
  assert.equal(standing("map"), "passed");
}
