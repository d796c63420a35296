// The page's side of the worker, which starts when it is first asked something.

/** @typedef {import("./types.js").Request} Request */
/** @template T @typedef {import("./types.js").Reply<T>} Reply */

const MOST_SECONDS = 30;

/** @type {Worker | undefined} */
let worker;
/** The worker does one thing at a time. */
let queue = Promise.resolve();

/** @template T @param {Request} request @returns {Promise<Reply<T>>} */
function simulate(request) {
  const running = (worker ??= new Worker(new URL("worker.js", import.meta.url), {
    type: "module",
  }));
  return new Promise((resolve) => {
    const giveUp = (/** @type {string} */ error) => {
      clearTimeout(timer);
      running.terminate();
      worker = undefined;
      resolve({ error });
    };
    const tooLong = `it was stopped after ${MOST_SECONDS} s, which is the limit in the page`;
    const timer = setTimeout(() => giveUp(tooLong), 1000 * MOST_SECONDS);
    running.onerror = () => giveUp("the simulator could not be loaded");
    running.onmessage = ({ data }) => {
      clearTimeout(timer);
      resolve(data);
    };
    running.postMessage(request);
  });
}

/**
 * Gives a way to ask the simulator. Only the latest answer is shown.
 * @template T
 * @param {(reply: Reply<T>) => void} show
 */
export function latestOnly(show) {
  /** @type {Request | undefined} */
  let latest;
  return (/** @type {Request} */ request) => {
    latest = request;
    const answer = async () => {
      if (request !== latest) return;
      /** @type {Reply<T>} */
      const reply = await simulate(request);
      if (request === latest) show(reply);
    };
    return (queue = queue.then(answer).catch(reportError));
  };
}

/** Calls `run` whenever the form is changed or sent. @param {HTMLFormElement} form @param {() => void} run */
export function onAsking(form, run) {
  form.addEventListener("change", run);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    run();
  });
}
