// Run, on a quoted output: the same program on this computer, beside what was recorded.
import { button, make } from "../dom.js";
import { outputBox } from "../output.js";
import { jobRunner, reason } from "./server.js";

/** @param {Element} printed */
export function offerRerun(printed) {
  const jobs = jobRunner();
  const caption = make("p", { role: "status" });
  const own = make("div", { class: "rerun", hidden: "" }, caption);
  const run = button("Run", async () => {
    run.disabled = true;
    own.hidden = false;
    own.replaceChildren(caption);
    caption.textContent = "Running. The first time, it has to be compiled, which can take minutes.";
    try {
      /** @type {{ command: string, device: string | null, text: string }} */
      const { command, device, text } = await jobs.start({
        rerun: printed.getAttribute("data-rerun") ?? "",
      });
      caption.replaceChildren(
        "On this computer: ",
        make("code", {}, command),
        device ? `. ${device}` : "",
      );
      own.append(outputBox(text));
    } catch (error) {
      caption.textContent = `Not run: ${reason(error)}.`;
    }
    run.disabled = false;
  });
  printed.firstElementChild?.append(make("span", { class: "actions" }, jobs.stop, run));
  printed.append(own);
}
