// Runs the simulator, away from the page's own thread.

/** @typedef {{ memory: WebAssembly.Memory, buffer: (len: number) => number, answer: () => number }} Exports */

/** @type {WebAssembly.Module | undefined} */
let compiled;
/** @type {Map<string, unknown>} */
const modules = new Map();

/** @param {string} name */
async function load(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`${name} could not be loaded (${response.status})`);
  return response;
}

/** @param {import("./types.js").Request} request */
async function withCode(request) {
  if ("occupancy" in request) return request;
  const firstBlock = request.firstBlock ?? null;
  if ("replay" in request) return { replay: [request.replay, firstBlock] };
  const name = `${request.variant.module}.json`;
  if (!request.code && !modules.has(name)) modules.set(name, await (await load(name)).json());
  const code = request.code ?? modules.get(name);
  return { launch: [[code, request.variant, request.launch], firstBlock] };
}

/** @param {import("./types.js").Request} request */
async function answer(request) {
  compiled ??= await WebAssembly.compile(await (await load("explorer.wasm")).arrayBuffer());
  const bytes = new TextEncoder().encode(JSON.stringify(await withCode(request)));
  // A new instance each time gives back the memory of a large launch.
  const wasm = /** @type {Exports} */ ((await WebAssembly.instantiate(compiled)).exports);
  const view = (/** @type {number} */ len) => {
    const address = wasm.buffer(len);
    return new Uint8Array(wasm.memory.buffer, address, len);
  };
  view(bytes.length).set(bytes);
  return JSON.parse(new TextDecoder().decode(view(wasm.answer())));
}

addEventListener("message", ({ data }) => {
  answer(data)
    .catch((error) => ({ error: `the simulator could not run: ${error.message}` }))
    .then((reply) => postMessage(reply));
});
