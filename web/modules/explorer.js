// The kernel explorer: a launch to change, and a stepper for what it did.
import { field, link, make } from "./dom.js";
import { onAsking } from "./simulator.js";
import { Stepper } from "./stepper.js";

/** @typedef {ReturnType<typeof makeExplorer>} Explorer */

/** Nothing runs until it is asked to. @param {Element} place @param {import("./types.js").Scene} scene */
export function makeExplorer(place, scene) {
  const { launch, size_name, variants } = scene;
  const options = variants.map(({ label }, at) => make("option", { value: `${at}` }, label));
  const choice = make("select", { name: "variant" }, ...options);
  const form = make(
    "form",
    { "aria-label": "The launch" },
    ...(options.length > 1 ? [make("label", {}, "kernel", choice)] : []),
    field("grid (blocks)", "grid", launch.grid),
    field("block (threads)", "block", launch.block),
    ...(size_name ? [field(size_name, "size", launch.size)] : []),
    make("button", { class: "main" }, "Run"),
  );
  const stepper = new Stepper(scene.shows_sectors);
  const live = make("div", { class: "live" }, form, stepper.element);
  place.append(live);

  const explorer = {
    scene,
    live,
    form,
    stepper,
    /** The book's kernel, with the launch that the form asks for. */
    asked() {
      const data = new FormData(form);
      const [grid, block, size] = ["grid", "block", "size"].map((name) =>
        String(data.get(name) ?? "0"),
      );
      return { variant: variants[choice.selectedIndex], launch: { grid, block, size } };
    },
    /** The workbench puts its own here, while the kernel is being edited. @returns {Promise<unknown>} */
    run: () => stepper.run(explorer.asked()),
  };
  onAsking(form, () => explorer.run());
  return explorer;
}

/** @param {Element} place @param {import("./types.js").Scene} scene */
export function startExplorer(place, scene) {
  const explorer = makeExplorer(place, scene);
  const workbench = link("welcome/workbench.html", "the workbench");
  explorer.live.append(
    make("p", { class: "offer" }, "To edit this kernel, open the book in ", workbench, "."),
  );
  // The still figure stays until there is something to take its place.
  new MutationObserver((_, observer) => {
    if (explorer.live.querySelector(".result[hidden]")) return;
    place.classList.add("running");
    observer.disconnect();
  }).observe(explorer.live, { subtree: true, attributeFilter: ["hidden"] });
  explorer.run();
  return explorer;
}
