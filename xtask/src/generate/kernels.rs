//! What follows from the folders in `kernels/`.

use super::{Files, example, list, read};
use anyhow::{Context, Result};
use lab::chapters;

/// Each folder of kernels, and what the names of its targets start with.
const FOLDERS: [(&str, &str); 4] =
    [("device", ""), ("findings", "finding_"), ("playground", "playground_"), ("quiz", "quiz_")];

pub fn generate(files: &mut Files) -> Result<()> {
    let mut targets = String::new();
    for (folder, prefix) in FOLDERS {
        for module in modules(folder)? {
            targets += &example(&format!("{prefix}{module}"), &format!("{folder}/{module}.rs"));
        }
    }
    files.fill("kernels/Cargo.toml", &[targets])?;
    files.fill("kernels/README.md", &[index()?])
}

/// The names of the Rust files that lie directly in a folder.
fn modules(folder: &str) -> Result<Vec<String>> {
    let folder = format!("kernels/{folder}");
    let module = |path: &String| {
        let name = path[folder.len() + 1..].strip_suffix(".rs")?;
        (!name.contains('/')).then(|| name.to_owned())
    };
    Ok(list(&folder, ".rs")?.iter().filter_map(module).collect())
}

/// A row for each file: the chapters whose pages show it, and the packages that launch it.
fn index() -> Result<String> {
    let text_of = |folder: &str, ending: &str| -> Result<String> {
        list(folder, ending)?.iter().map(|path| read(path)).collect()
    };
    let mut pages = Vec::new();
    for chapter in chapters::all()? {
        pages.push((chapter.number.to_string(), text_of(&format!("src/{}", chapter.name), ".md")?));
    }
    let mut packages = vec![("`ops`".to_owned(), text_of("crates/ops/src", ".rs")?)];
    for folder in ["libraries", "chapters"] {
        for name in lab::cargo::packages_in(folder)? {
            packages.push((format!("`{name}`"), text_of(&format!("{folder}/{name}/src"), ".rs")?));
        }
    }

    let mut table =
        String::from("\n| file | shown in chapter | launched by | holds |\n|---|---|---|---|\n");
    for module in modules("device")? {
        let path = format!("kernels/device/{module}.rs");
        let shown = names_where(&pages, |text| text.contains(&path));
        let launched = names_where(&packages, |code| imports(code, &module));
        let comment = lab::split(&read(&path)?).0.replace('\n', " ");
        let holds = comment.split_inclusive(". ").next().map(str::trim);
        let holds = holds.with_context(|| format!("{path} should start with a `//!` comment"))?;
        table += &format!("| [{module}](device/{module}.rs) | {shown} | {launched} | {holds} |\n");
    }
    Ok(table + "\n")
}

fn names_where(texts: &[(String, String)], test: impl Fn(&str) -> bool) -> String {
    let names = texts.iter().filter(|(_, text)| test(text)).map(|(name, _)| name.as_str());
    names.collect::<Vec<_>>().join(", ")
}

/// Whether `code` has `kernels::module`, or `kernels::{…, module, …}`.
fn imports(code: &str, module: &str) -> bool {
    let is_gap = |letter: char| !letter.is_alphanumeric() && letter != '_';
    code.split("kernels::").skip(1).any(|rest| match rest.strip_prefix('{') {
        Some(list) => {
            let mut paths = list.split('}').next().unwrap_or(list).split(',');
            paths.any(|path| path.trim().split(is_gap).next() == Some(module))
        }
        None => rest.split(is_gap).next() == Some(module),
    })
}
