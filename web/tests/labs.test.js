// A lab in its page, served by `cargo book`.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { test } from "node:test";
import { open, press } from "./browser.js";
import { check, failStepMendAndPass, ready } from "./lab.js";
import {
  COURSE,
  cargo,
  editorText,
  kept,
  markedLines,
  read,
  serve,
  type,
  until,
  write,
} from "./served.js";

const server = await serve();
const saved = (page) => page.locator(".saving:text-is('Saved')").waitFor();
const solution = (path) => readFileSync(`${COURSE}/solutions/${path}.rs`, "utf8");
/** What a browser logs when the server is not there, or refuses. */
const expected = /Failed to load resource/;

async function openLab(t, name, options) {
  const page = await server.open(t, `labs/${name}.html`, options);
  await ready(page);
  return page;
}

test("a lab is failed, stepped through, mended and passed, through a forwarded port", async (t) => {
  const forwarder = createServer((near) => {
    const far = connect(server.port, "127.0.0.1");
    for (const end of [near, far]) end.on("error", () => {}).unref();
    near.pipe(far).pipe(near);
  }).unref();
  await once(forwarder.listen(0, "127.0.0.1"), "listening");
  const page = await openLab(t, "map", { top: `http://127.0.0.1:${forwarder.address().port}/` });
  await failStepMendAndPass(t, page);
  const tested = cargo("test", "--package=solutions", "yours::map");
  assert.match(tested.stdout, /yours::map \.\.\. ok/, tested.stderr);

  cargo("lab", "reset", "map");
  await page.locator(".standing:text-is('not started')").waitFor();
  assert.match(await editorText(page), /TODO/);
});

test("a race is marked at both its lines, and a project's launch can be stepped", async (t) => {
  const page = await openLab(t, "hunt_heat");
  assert.match(await check(t, page), /^Not started[^]*error\[race\]/);
  assert.equal((await markedLines(page)).length, 2);

  write(
    "exercises/ch03-kernels/whole_program.rs",
    solution("ch03-kernels/whole_program").replace("order < prices", "order <= prices"),
  );
  await page.goto(`${server.top}labs/whole_program.html`);
  await ready(page);
  assert.match(await check(t, page), /^Not passed yet/);
  await press(page, "Step through this case");
  await page.locator(".status", { hasText: /finding: / }).waitFor();
});

test("the stepper opens at a race that is deep in a long launch, and on a fault found after its case", async (t) => {
  const text = solution("ch08-arrays/n_bodies");
  const at = text.lastIndexOf("thread::sync_threads();");
  write("exercises/ch08-arrays/n_bodies.rs", `${text.slice(0, at)}// ${text.slice(at)}`);
  const page = await openLab(t, "n_bodies");
  assert.match(await check(t, page), /error\[race\]/);
  await press(page, "Step through this case");
  await page.locator(".status", { hasText: "finding: race" }).waitFor();

  write(
    "exercises/ch10-ml/assign.rs",
    solution("ch10-ml/assign").replace("fetch_add(1", "fetch_add(2"),
  );
  await page.goto(`${server.top}labs/assign.html`);
  await ready(page);
  assert.match(await check(t, page), /`nearest` is right, but in `counts`/);
  await press(page, "Step through this case");
  await page.locator(".buffer code", { hasText: "counts" }).waitFor();
});

test("an endless kernel ends, an endless program can be stopped, and what either prints is text", async (t) => {
  const page = await openLab(t, "zip");
  await type(page, "// TODO", "while thread::index_1d() < 9 {} //");
  assert.match(await check(t, page), /error\[no-progress\]/);

  await page.goto(`${server.top}labs/query.html`);
  await ready(page);
  await type(page, "// TODO", 'panic!("<img src=x> <b>bold</b>"); //');
  assert.match(await check(t, page), /<img src=x> <b>bold<\/b>/);
  assert.equal(await page.locator(".checked :is(img, b)").count(), 0);
  await type(page, "panic!", "loop {} panic!");
  await press(page, "Check");
  await press(page, "Stop");
  await page.getByText("Not checked: you stopped it.").waitFor();
  write("exercises/ch01-gpus/query.rs", solution("ch01-gpus/query"));
  assert.match(await check(t, page), /^Passed/);
});

test("a block that is typed key by key has the braces that were typed, and a warning tints its own line", async (t) => {
  const page = await openLab(t, "guard");
  await type(page, "unsafe { *changes.add(i) = prices[i + 1] - prices[i] };", " ");
  await page.keyboard.type(
    "if i + 2 < prices.len() {\nunsafe { *changes.add(i) = prices[i + 1] - prices[i] };\n}",
  );
  assert.match(await check(t, page), /warning\[unwritten\]/);
  const top = async (selector) => (await page.locator(selector).first().boundingBox()).y;
  assert(Math.abs((await top(".tint")) - (await top(".ace_gutter-cell.ace_warning"))) < 2);
});

test("the page and the terminal share their hints", async (t) => {
  const page = await openLab(t, "collatz");
  await page.getByText("Hint 1").click();
  await until(() => JSON.parse(read(".lab/progress.json")).labs.collatz?.hints === 1);
  assert.match(cargo("lab", "hint", "collatz").stdout, /Hint 2 of/);
  await page.locator(".hint[open]", { hasText: "Hint 2" }).waitFor();
});

const FIZZ = "exercises/ch03-kernels/fizzbuzz.rs";
const add = (page, words) => type(page, "use cuda_std", `/* ${words} */ use cuda_std`);
const isKept = (words) => kept().some((text) => text.includes(words));

test("an editor's save shows in the page, and what it wrote over is kept", async (t) => {
  const [page, inEditor] = [await openLab(t, "fizzbuzz"), read(FIZZ)];
  await add(page, "in the page");
  await until(() => read(FIZZ).includes("in the page"));
  write(FIZZ, `${inEditor}// in the editor\n`);
  await page.getByText("An earlier text is kept as").waitFor();
  assert.equal(await editorText(page), read(FIZZ));
  assert(read(FIZZ).includes("in the editor") && isKept("in the page"));
  await page.locator(".editor").click();
  await page.keyboard.press("Control+z");
  assert.match(await editorText(page), /in the editor/);
});

test("when two tabs both change a file, the reader chooses, and neither text is lost", async (t) => {
  const one = await openLab(t, "fizzbuzz", { expected });
  const two = await one.context().newPage();
  await two.goto(one.url());
  await ready(two);
  for (const [choice, stays, goes] of [
    ["Keep what is here", "two", "one"],
    ["Take the file", "one", "two"],
  ]) {
    await two.route("**/api", (route) => route.abort());
    await add(two, `two ${choice}`);
    await add(one, `one ${choice}`);
    await until(() => read(FIZZ).includes(`one ${choice}`));
    await two.unroute("**/api");
    await press(two, choice);
    await saved(two);
    assert(read(FIZZ).includes(`${stays} ${choice}`) && isKept(`${goes} ${choice}`), choice);
    await until(
      async () => (await editorText(one)) === read(FIZZ) && (await editorText(two)) === read(FIZZ),
    );
  }
});

test("a reload straight after typing loses nothing, and nor does Start again", async (t) => {
  const page = await openLab(t, "fizzbuzz", { expected });
  await page.route("**/api", (route) =>
    route.request().postData().includes('"save"') ? route.abort() : route.continue(),
  );
  await add(page, "just typed");
  await page.reload();
  await page.unroute("**/api");
  await until(() => read(FIZZ).includes("just typed"));
  await page.locator(".editor").click();
  await page.keyboard.press("Control+z");
  assert.match(await editorText(page), /just typed/);
  page.once("dialog", (dialog) => dialog.accept());
  await press(page, "Start again");
  await page.locator(".standing:text-is('not started')").waitFor();
  assert(isKept("just typed") && !(await editorText(page)).includes("just typed"));
});

test("a text that is too large is refused with the limit, and stays in the page", async (t) => {
  const page = await openLab(t, "launch", { expected });
  await page.locator(".editor").evaluate((it) => it.env.editor.insert("// more\n".repeat(40_000)));
  await page
    .getByText("Not saved: a page may send 256 KiB at most. It is kept in this browser.")
    .waitFor();
  await page.reload();
  await page.getByText("Not saved: a page may send").waitFor();
  assert((await editorText(page)).length > 320_000);
});

test("what is typed while the server is stopped is saved when it is back, though its tab is closed", async (t) => {
  const first = await serve();
  const page = await first.open(t, "labs/fizzbuzz.html", { expected });
  await ready(page);
  const closed = await page.context().newPage();
  await closed.goto(`${first.top}labs/collatz.html`);
  await ready(closed);
  await first.stop();
  for (const tab of [page, closed]) {
    await add(tab, "while it was stopped");
    await tab.getByText(/Not saved: .* It is kept in this browser/).waitFor();
  }
  await closed.close();

  const second = await serve("--port", first.port);
  const again = await page.context().newPage();
  await again.goto(`${second.top}labs/collatz.html?token=${second.token}`);
  for (const path of [FIZZ, "exercises/ch03-kernels/collatz.rs"])
    await until(() => read(path).includes("while it was stopped"), path);
});

test("the token is kept, though its page is left before its modules load", async (t) => {
  const page = await open(t, "toc.html", { top: server.top });
  await page.route("**/main.js", (route) =>
    route.fulfill({ contentType: "text/javascript", body: "" }),
  );
  await page.goto(`${server.top}?token=${server.token}`);
  await page.unroute("**/main.js");
  await page.goto(`${server.top}labs/guard.html`);
  await ready(page);
});

test("without the token a page only says how to get it, and a wrong one spoils nothing", async (t) => {
  const page = await open(t, "labs/guard.html", { top: server.top, expected });
  await page.locator(".notice", { hasText: "with its token" }).waitFor();
  assert.equal(await page.locator(".editor").count(), 0);
  await (await page.context().newPage()).goto(`${server.top}?token=${server.token}`);
  await ready(page);
  await page.goto(`${server.top}labs/guard.html?token=wrong`);
  await ready(page);
});
