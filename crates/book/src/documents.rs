//! The files that pages may edit. A page gives a name, which is looked up and is never a path.

use crate::directives::read;
use crate::scenes;
use anyhow::{Context, Result, bail};
use lab::{Document, Lab};

/// What the playground starts with.
pub const PLAYGROUND: &str = "kernels/playground/square.rs";

pub fn lab(name: &str) -> Result<Lab> {
    let found = lab::all()?.into_iter().find(|lab| lab.name == name);
    found.with_context(|| format!("there is no lab `{name}`"))
}

/// `name` is `lab/NAME`, `explorer/SCENE/MODULE` or `playground`.
pub fn find(name: &str) -> Result<Document> {
    let root = lab::root();
    match name.split('/').collect::<Vec<_>>()[..] {
        ["lab", name] => Document::of_lab(&lab(name)?),
        ["playground"] => {
            let start = read(&root, PLAYGROUND)?;
            Document::scratch("playground", |_| start)
        }
        ["explorer", scene, module] if scenes::has_module(&root, scene, module)? => {
            let source = read(&root, &format!("kernels/device/{module}.rs"))?;
            Document::scratch(&format!("{scene}-{module}"), |to_the_top| copy(&source, to_the_top))
        }
        _ => bail!("`{name}` is not a lab, an explorer's kernel or the playground"),
    }
}

/// A file of the book's kernels, for a reader to change. The modules that it declares stay where they are.
fn copy(source: &str, to_the_top: &str) -> String {
    let lines = source.lines().filter(|line| !line.trim_start().starts_with("// ANCHOR"));
    let text: String = lines.map(|line| format!("{line}\n")).collect();
    text.replace("#[path = \"", &format!("#[path = \"{to_the_top}/kernels/device/"))
}
