// What mdBook's pages lack for a reader with only a keyboard.
{
  /** @param {Element} element @param {string} label */
  const makePressable = (element, label) => {
    if (!(element instanceof HTMLElement)) return;
    Object.assign(element, { role: "button", ariaLabel: label });
    // mdBook puts the sidebar's links in the order of tabs, and takes them out, as it opens and shuts.
    if (!element.hasAttribute("tabindex")) element.tabIndex = 0;
    element.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      element.click();
    });
  };
  for (const toggle of document.querySelectorAll("#mdbook-sidebar-toggle"))
    makePressable(toggle, "Show or hide the contents");
  for (const toggle of document.querySelectorAll(".chapter-fold-toggle")) {
    const title = toggle.previousElementSibling?.textContent.trim();
    makePressable(toggle, `Show or hide the pages of ${title}`);
  }
  // The contents come before their button, so that Tab would lead away from them.
  document.querySelector("#mdbook-sidebar-toggle-anchor")?.addEventListener("change", () => {
    const entry = document.querySelector(".sidebar-visible .sidebar a.active");
    const isByKeyboard = document.querySelector("#mdbook-sidebar-toggle:focus-visible");
    if (entry instanceof HTMLElement && isByKeyboard) entry.focus({ preventScroll: true });
  });

  const main = document.querySelector("main");
  const skip = Object.assign(document.createElement("a"), {
    className: "skip-link",
    href: "#mdbook-content",
    textContent: "Skip to the page",
  });
  skip.addEventListener("click", (event) => {
    event.preventDefault();
    main?.setAttribute("tabindex", "-1");
    main?.focus();
  });
  document.body.prepend(skip);

  /** @param {Element} element */
  const isWide = (element) => element.scrollWidth > element.clientWidth + 1;
  const watcher = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (isWide(target)) target.setAttribute("tabindex", "0");
      else target.removeAttribute("tabindex");
    }
  });
  for (const box of document.querySelectorAll("main :is(pre > code, .table-wrapper)"))
    watcher.observe(box);

  // mdBook turns the page at an arrow key. Within these, the key scrolls or moves instead.
  const OWN_ARROWS = "pre, .table-wrapper[tabindex], .live, .rerun";
  main?.addEventListener("keydown", (event) => {
    const isArrow = event.key === "ArrowLeft" || event.key === "ArrowRight";
    if (isArrow && event.target instanceof Element && event.target.closest(OWN_ARROWS))
      event.stopPropagation();
  });
}
