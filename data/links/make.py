"""Writes the graph of links between the pages of Rust's standard library documentation.

Run it with the `rust-docs` component installed. A page's links count as far as its first list of
trait implementations, since those lists are much the same on every page.
"""

import gzip
import os
import re
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
END = re.compile(
    r'id="(deref-methods|trait-implementations|synthetic-impl|implementors|foreign-impls)'
)
LINK = re.compile(r'href="([^"#:]+\.html)')
KIND = re.compile(r"(\w+)\.(\w+)\.html")


def title(page: Path) -> str:
    """`std/vec/struct.Vec.html` is `struct std::vec::Vec`."""
    match = KIND.fullmatch(page.name)
    if match is None:
        return "module " + "::".join(page.parent.parts)
    kind, name = match.groups()
    is_global = kind in ("primitive", "keyword")
    return f"{kind} " + (name if is_global else "::".join((*page.parent.parts, name)))


def main() -> None:
    sysroot = subprocess.check_output(["rustc", "--print", "sysroot"], text=True).strip()
    top = Path(sysroot, "share/doc/rust/html")
    bodies = {}
    for path in sorted((top / "std").rglob("*.html")):
        # A page that only redirects has no main content.
        _, _, body = path.read_text(encoding="utf-8").partition('id="main-content"')
        if body and path.name != "all.html":
            bodies[path.relative_to(top)] = END.split(body)[0]
    numbers = {page: number for number, page in enumerate(bodies, start=1)}
    edges = set()
    for page, body in bodies.items():
        for link in LINK.findall(body):
            target = Path(os.path.normpath(page.parent / link))
            if target in numbers and target != page:
                edges.add((numbers[page], numbers[target]))
    lines = [
        "%%MatrixMarket matrix coordinate pattern general",
        "% Row r links to column c. Line r of pages.txt names the page.",
        f"{len(numbers)} {len(numbers)} {len(edges)}",
        *(f"{row} {column}" for row, column in sorted(edges)),
    ]
    text = "".join(f"{line}\n" for line in lines)
    (HERE / "links.mtx.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    (HERE / "pages.txt").write_text("".join(f"{title(page)}\n" for page in numbers))


if __name__ == "__main__":
    main()
