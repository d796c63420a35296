// The main path again, in the Firefox that is installed.
import assert from "node:assert/strict";
import { after, test } from "node:test";
// Later releases send a command that Firefox ESR does not know.
import { firefox } from "playwright-for-firefox";
import { find, open, set } from "./browser.js";
import { failStepMendAndPass, ready } from "./lab.js";
import { serve } from "./served.js";

const executablePath = find("FIREFOX", "firefox", "firefox-esr");
const using = await firefox.launch({ channel: "moz-firefox", executablePath });
after(() => using.close());

test("a lab is failed, stepped through, mended and passed", async (t) => {
  const page = await (await serve()).open(t, "labs/map.html", { using });
  await ready(page);
  await failStepMendAndPass(t, page);
});

test("an explorer runs on a static host", async (t) => {
  const page = await open(t, "ch06-cooperation/reduce.html", { using });
  await set(page, { size: "1000" });
  assert.match(await page.locator(".verdict").innerText(), /should be 1000, but is 256/);
});
