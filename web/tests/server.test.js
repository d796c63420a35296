// `cargo book` refuses what it should, and stays usable.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { WORK, kept, read, serve, until, write } from "./served.js";

const server = await serve();
const MAP = "exercises/ch03-kernels/map.rs";

/** Unlike `fetch`, it sends any path and any `Host`. A header that is `undefined` is left out. */
function send({ path = "/api", method = "POST", body = "", headers = {}, to = server, signal }) {
  const all = Object.entries({ Authorization: `Bearer ${to.token}`, ...headers });
  const sent = Object.fromEntries(all.filter(([, value]) => value !== undefined));
  return new Promise((resolve, reject) => {
    const options = {
      host: "127.0.0.1",
      port: to.port,
      path,
      method,
      headers: sent,
      signal,
      agent: false,
    };
    request(options, async (response) =>
      resolve({
        status: response.statusCode,
        headers: response.headers,
        text: await text(response),
      }),
    )
      .on("error", reject)
      .end(body);
  });
}
const ask = (asked, options) => send({ body: JSON.stringify(asked), ...options });
const answer = async (asked, options) => JSON.parse((await ask(asked, options)).text);
const overwrite = (document, text, options) => ask({ do: "overwrite", document, text }, options);

test("nothing is changed without the token, from another origin, or under another host name", async () => {
  const before = read(MAP);
  for (const [headers, reason] of [
    [{ Authorization: undefined }, /token is missing/],
    [{ Authorization: "Bearer " }, /token is missing/],
    [{ Authorization: `Bearer ${"0".repeat(32)}` }, /token is missing/],
    [{ Origin: "http://other.example" }, /own pages/],
    [{ Origin: "http://127.0.0.1:1" }, /own pages/],
    [{ Origin: "null" }, /own pages/],
    [{ Host: "other.example", Origin: "http://other.example" }, /name `other.example`/],
    [{ Host: "localhost.other.example" }, /does not answer to/],
  ]) {
    const { status, text } = await overwrite("lab/map", "lost", { headers });
    assert.equal(status, 403, JSON.stringify(headers));
    assert.match(text, reason);
  }
  assert.equal(read(MAP), before);
});

test("the book can be read without the token, but not framed, and nothing outside it can", async () => {
  const get = (path, headers) =>
    send({ path, method: "GET", headers: { Authorization: undefined, ...headers } });
  const page = await get("/labs/map.html");
  assert.deepEqual([page.status, page.headers["x-frame-options"]], [200, "SAMEORIGIN"]);
  assert(!page.text.includes(server.token));
  assert.equal((await get("/", { Host: "other.example" })).status, 403);
  assert.equal((await get("/api")).status, 405);
  for (const path of [
    "/../Cargo.toml",
    "/%2e%2e/Cargo.toml",
    "/..%2fCargo.toml",
    `/${WORK}/${MAP}`,
  ])
    assert.equal((await get(path)).status, 404, path);
});

test("a proxy's host name is answered only when it is allowed", async () => {
  const to = await serve("--allow-host", "book.example");
  const headers = { Host: "book.example", Origin: "https://book.example" };
  assert.equal((await ask({ do: "hello" }, { to, headers })).status, 200);
  assert.equal((await ask({ do: "hello" }, { headers })).status, 403);
  await to.stop();
});

test("only a lab, an explorer's kernel or the playground can be named, and only a quoted output run", async () => {
  const outside = [
    "lab/../x",
    "lab/map.rs",
    "lab/..\\x",
    MAP,
    `${WORK}/x`,
    "explorer/first/..",
    "explorer/../first",
    "explorer/first/reduce",
    "playground/x",
    "",
  ];
  for (const document of outside) {
    for (const asked of [
      { do: "open", document },
      { do: "overwrite", document, text: "" },
      { do: "start", job: { compile: document } },
    ]) {
      const { status, text } = await ask(asked);
      assert.equal(status, 400, document);
      assert.match(text, /is not a lab|there is no lab/);
    }
  }
  assert(!existsSync(`${WORK}/x`) && !existsSync(`${WORK}/.lab/scratch`));
  for (const rerun of ["run Cargo.toml", "output ../x", "judged map Cargo.toml"])
    assert.match((await ask({ do: "start", job: { rerun } })).text, /no page of the book quotes/);
  assert.match((await send({ body: "{" })).text, /the request cannot be read/);
});

test("a request that is too large is refused, whether or not it says so first", async () => {
  const before = read(MAP);
  const claimed = await send({ headers: { "Content-Length": `${2 ** 50}` } });
  assert.deepEqual([claimed.status, claimed.text], [413, "a page may send 256 KiB at most"]);
  const headers = { "Transfer-Encoding": "chunked" };
  assert.equal((await overwrite("lab/map", "x".repeat(256 * 1024), { headers })).status, 413);
  assert.equal(read(MAP), before);
});

test("a file that is not UTF-8 is kept before it is saved over, and one from Windows opens clean", async () => {
  const clean = read(MAP);
  write(MAP, `\ufeff${clean.replaceAll("\n", "\r\n")}`);
  assert.equal((await answer({ do: "open", document: "lab/map" })).text, clean);
  write(MAP, Buffer.from("// 37 \xb0C\n", "latin1"));
  const { version } = await answer({ do: "open", document: "lab/map" });
  const saved = await answer({ do: "save", document: "lab/map", text: clean, base: version });
  assert.deepEqual([saved.kept, kept().length], [[".lab/kept/map-1.rs"], 1]);
});

/** The compiler never finishes with this. */
const ENDLESS = "#![allow(long_running_const_eval)]\npub const NEVER: () = loop {};\n";
const compilers = () =>
  spawnSync("pgrep", ["-f", `${WORK}/.lab/scratch/playground.rs`]).status === 0;
const compile = (options) => ask({ do: "start", job: { compile: "playground" } }, options);

test("a fifth job is refused, and a job that is given up takes its compiler with it", async () => {
  await overwrite("playground", ENDLESS);
  const stop = new AbortController();
  const five = Array.from({ length: 5 }, () => compile({ signal: stop.signal }).catch(() => {}));
  const refused = await Promise.race(five);
  assert.deepEqual(
    [refused.status, refused.text],
    [429, "4 things are running already; wait for one, or stop it"],
  );
  await until(compilers);
  assert.equal((await ask({ do: "open", document: "lab/map" })).status, 200);
  stop.abort();
  await until(() => !compilers());
  await ask({ do: "reset", document: "playground" });
  assert.deepEqual(JSON.parse((await compile()).text).kernels, ["square"]);
});

test("a job ends at the time limit, and when the server does", async () => {
  await overwrite("playground", ENDLESS);
  const hasty = await serve("--time-limit", "1");
  assert.match((await compile({ to: hasty })).text, /stopped after 1 s/);
  await until(() => !compilers());
  assert.equal((await ask({ do: "hello" }, { to: hasty })).status, 200);

  const to = await serve();
  const job = compile({ to }).catch(() => {});
  await until(compilers);
  await to.stop();
  await job;
  await until(() => !compilers());
});
