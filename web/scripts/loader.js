// mdBook loads only plain scripts, so this one brings in the modules. Browsers refuse modules to a
// page that was opened as a file, which keeps its still figures.
if (location.protocol === "file:") {
  for (const explorer of document.querySelectorAll(".explorer")) explorer.classList.add("unserved");
} else if (document.currentScript instanceof HTMLScriptElement) {
  import(new URL("../../built/main.js", document.currentScript.src).href);
}
