// mdBook loads only plain scripts, so this one brings in the modules. Browsers refuse modules to a
// page that was opened as a file, which keeps its still figures.
if (location.protocol === "file:") {
  for (const explorer of document.querySelectorAll(".explorer")) explorer.classList.add("unserved");
} else if (document.currentScript instanceof HTMLScriptElement) {
  import(new URL("../../built/main.js", document.currentScript.src).href);
}

// The token of `cargo book` is put by at once, since the reader may leave before the modules load.
// It should not stay in the history either, or go out with a link that is shared.
try {
  const address = new URL(location.href);
  const token = address.searchParams.get("token");
  if (token) {
    sessionStorage.setItem("gpu-programming-in-rust/offered-token", token);
    address.searchParams.delete("token");
    history.replaceState(null, "", address);
  }
} catch {
  // Storage is off, so the token stays where it is.
}
