// Printing: folds open, and `print.html?chapter=NAME` holds one chapter.
{
  /** @type {Element[]} */
  let opened = [];
  addEventListener("beforeprint", () => {
    opened = [...document.querySelectorAll("details:not([open])")];
    for (const fold of opened) fold.setAttribute("open", "");
  });
  addEventListener("afterprint", () => {
    for (const fold of opened) fold.removeAttribute("open");
  });

  /** The chapter of the page that these links end, or `labs`. @param {Element} links */
  const folderOf = (links) => links.getAttribute("data-page")?.split("/")[0] ?? "";
  const isTheWholeBook = /\/print(\.html)?$/.test(location.pathname);
  const wanted = new URLSearchParams(location.search).get("chapter");
  const allLinks = [...document.querySelectorAll("main > .page-links")];

  if (!isTheWholeBook) {
    for (const links of allLinks.filter((links) => /^ch\d/.test(folderOf(links)))) {
      const offer = Object.assign(document.createElement("a"), {
        href: `../print.html?chapter=${folderOf(links)}`,
        textContent: "Print this chapter",
      });
      const line = Object.assign(document.createElement("p"), { className: "print-chapter" });
      line.append(offer);
      links.append(line);
    }
  } else if (allLinks.some((links) => folderOf(links) === wanted)) {
    /** @type {ChildNode[]} */
    let page = [];
    let chapter = "";
    for (const node of [...(document.querySelector("main")?.childNodes ?? [])]) {
      page.push(node);
      if (!(node instanceof Element && node.matches(".page-links"))) continue;
      // A chapter's labs come straight after its other pages.
      if (folderOf(node) !== "labs") chapter = folderOf(node);
      if (chapter !== wanted) for (const part of page) part.remove();
      page = [];
    }
    document.querySelector('main > div[style*="break-before"]:first-child')?.remove();
  }
}
