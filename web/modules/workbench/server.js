// Asking `cargo book`. `docs/workbench.md` lists the requests.
import { ROOT, button } from "../dom.js";
import { loadNote, saveNote } from "../store.js";

const NOTE = "token";
const OFFERED = "gpu-programming-in-rust/offered-token";
/** The one in this page's address, for a browser that cannot store it. @type {string | undefined} */
let ownToken;

/** It is read afresh, since the server may have been started again, and opened in another tab. */
const currentToken = () => loadNote(NOTE)?.token ?? ownToken;

/**
 * Throws an `Error` whose message is for the reader.
 * @param {{ do: string } & Record<string, unknown>} request
 * @param {{ signal?: AbortSignal, token?: string }} options
 * @returns {Promise<any>}
 */
export async function ask(request, { signal, token = currentToken() } = {}) {
  const headers = { Authorization: `Bearer ${encodeURIComponent(token ?? "")}` };
  const body = JSON.stringify(request);
  let response, text;
  try {
    response = await fetch(new URL("api", ROOT), { method: "POST", headers, body, signal });
    text = await response.text();
  } catch {
    throw new Error(
      signal?.aborted
        ? "you stopped it"
        : "`cargo book` does not answer; start it again, and open the address that it prints",
    );
  }
  if (!response.ok) throw new Error(text || `the server said ${response.status}`);
  return JSON.parse(text);
}

/** @param {unknown} error */
export function reason(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {string | undefined} token */
async function isAccepted(token) {
  return (
    !!token &&
    ask({ do: "hello" }, { token }).then(
      () => true,
      () => false,
    )
  );
}

/**
 * Tries the token that `web/scripts/loader.js` took from the address of this page, or of one that was
 * soon left. Any site can link here with a wrong one, which must not replace the right one.
 */
async function tryOfferedToken() {
  const storage = sessionStorageIfOn();
  const offered = storage?.getItem(OFFERED) ?? new URLSearchParams(location.search).get("token");
  if (!offered || offered === currentToken() || !(await isAccepted(offered))) return;
  ownToken = offered;
  if (saveNote(NOTE, { token: offered })) storage?.removeItem(OFFERED);
}

function sessionStorageIfOn() {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}

/** Settles once this browser has the server's token. @param {() => void} onRefused called if it has not yet */
export async function connect(onRefused) {
  await tryOfferedToken();
  for (let tried; ;) {
    const token = currentToken();
    if (token !== tried && (await isAccepted(token))) return;
    tried = token;
    onRefused();
    if (currentToken() === token)
      await new Promise((next) => addEventListener("storage", next, { once: true }));
  }
}

/** Starts jobs one at a time, with a Stop button that is there while one runs. */
export function jobRunner() {
  /** @type {AbortController | undefined} */
  let running;
  const stop = button("Stop", () => running?.abort());
  stop.hidden = true;
  /** @param {Record<string, string>} job */
  async function start(job) {
    running?.abort();
    const own = (running = new AbortController());
    stop.hidden = false;
    try {
      return await ask({ do: "start", job }, { signal: own.signal });
    } finally {
      if (running === own) stop.hidden = true;
    }
  }
  return { stop, start };
}
