//! What follows from the chapters' folders.

use super::{Files, dependency, read};
use anyhow::{Result, ensure};
use lab::chapters::{self, Chapter};

pub fn generate(files: &mut Files) -> Result<()> {
    let (chapters, summary) = (chapters::all()?, read("src/SUMMARY.md")?);
    for Chapter { name, number, .. } in &chapters {
        let page = format!(
            "# Solutions for chapter {number}\n\nTry [each lab and its hints](../{name}/labs.md) \
             first. Yours need not look like these to be right.\n\n{{{{#solutions {name}}}}}\n"
        );
        files.put(&format!("src/solutions/{name}.md"), page);
        let pages = ["index", "quiz", "labs"].map(|page| format!("{name}/{page}.md"));
        for page in pages.into_iter().chain([format!("solutions/{name}.md")]) {
            ensure!(summary.contains(&format!("({page})")), "src/SUMMARY.md should list {page}");
        }
        let manifest = read(&format!("chapters/{name}/Cargo.toml"))?;
        for other in chapters.iter().map(|other| &other.name) {
            let is_used = manifest.contains(&format!("../{other}\""));
            ensure!(!is_used, "{name} depends on {other}; move what they share to libraries/");
        }
    }
    files.sweep("src/solutions", ".md")?;
    files.fill("docs/curriculum.md", &[curriculum(&chapters)?])?;
    let unsearched = |it: &Chapter| format!("\"{}/quiz.md\" = {{ enable = false }}\n", it.name);
    files.fill("book.toml", &[chapters.iter().map(unsearched).collect()])?;
    benchmarks(files, &chapters)
}

fn curriculum(chapters: &[Chapter]) -> Result<String> {
    let labs = lab::all()?;
    let mut table =
        String::from("\n| chapter | the reader learns and runs | labs |\n|---|---|---|\n");
    for Chapter { name, about, .. } in chapters {
        let own = labs.iter().filter(|lab| lab.chapter == *name);
        let own: Vec<String> = own.map(|lab| format!("`{}`", lab.name)).collect();
        table += &format!("| `{name}` | {} | {} |\n", about.covers, own.join(", "));
    }
    Ok(table + "\n")
}

/// The benchmarks run every chapter's `EXPERIMENTS`, and any `MORE_EXPERIMENTS`.
fn benchmarks(files: &mut Files, chapters: &[Chapter]) -> Result<()> {
    let (mut dependencies, mut experiments) = (String::new(), String::new());
    for Chapter { name, .. } in chapters {
        let Ok(library) = read(&format!("chapters/{name}/src/lib.rs")) else { continue };
        dependencies += &dependency(name);
        if library.contains("EXPERIMENTS") {
            experiments += &format!("    &{}::EXPERIMENTS,\n", name.replace('-', "_"));
        }
        if library.contains("MORE_EXPERIMENTS") {
            experiments += &format!("    {}::MORE_EXPERIMENTS,\n", name.replace('-', "_"));
        }
    }
    files.fill("benches/Cargo.toml", &[dependencies])?;
    files.fill("benches/src/lib.rs", &[experiments])
}
