//! Runs again, on this computer, whatever printed an output that a page quotes.

use crate::directives::{self, read};
use crate::transcripts::{self, files};
use anyhow::{Context, Result, anyhow, bail, ensure};
use lab::cargo;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const RECIPES: &str = "src/runs.toml";
/// So much of a program's output is read. Then the program is stopped.
const MOST_BYTES: u64 = 1 << 20;
/// In a recipe's command, the program that was built.
const PROGRAM: &str = "{program}";

#[derive(Debug, Serialize)]
pub struct Rerun {
    /// How a reader would do the same.
    command: String,
    /// The line in which the program names its device, if `text` leaves that out.
    device: Option<String>,
    text: String,
}

/// How to get an output. An entry of [`RECIPES`], or else what follows from the directive.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Recipe {
    /// A package to build first, and its features.
    package: Option<String>,
    features: Option<String>,
    /// `new`, or a folder of `examples/`. The command is run in a fresh copy of it.
    project: Option<String>,
    /// A file of that project, a text in it, and what to put in its place.
    edit: Option<[String; 3]>,
    command: Vec<String>,
    /// Whether the directive's title names the section to show.
    has_sections: bool,
}

/// Only a directive that stands in one of the book's pages is run.
pub fn run(root: &Path, directive: &str) -> Result<Rerun> {
    let is_quoted = directives::in_all_pages(root)?.iter().any(|other| other == directive);
    ensure!(is_quoted, "no page of the book quotes `{directive}`");
    if let Some(arguments) = directive.strip_prefix("judged ") {
        let (lab, file) = arguments.split_once(' ').unwrap_or_default();
        let command = format!("the check of {lab}, on {file}");
        return Ok(Rerun { command, device: None, text: transcripts::judged(arguments)? });
    }
    if let Some(file) = directive.strip_prefix("rejected ") {
        let command = format!("the compiler, on {file}");
        return Ok(Rerun { command, device: None, text: lab::run::complaint(Path::new(file))? });
    }
    let (recipe, title) = plan(root, directive)?;
    let scratch = lab::checker::scratch_dir()?;
    let (folder, _lock) = match &recipe.project {
        Some(project) => fresh_project(root, project, recipe.edit.as_ref())?,
        None if directive.starts_with("run ") => (root.to_owned(), None),
        // A chapter may save pictures where it runs.
        None => (scratch.path().to_owned(), None),
    };
    let program = recipe
        .package
        .as_ref()
        .map(|it| cargo::program(it, recipe.features.as_deref()))
        .transpose()?;
    let mut words = recipe.command.iter().map(|word| match &program {
        Some(program) if word == PROGRAM => program.as_os_str(),
        _ => word.as_ref(),
    });
    let mut command = match words.next().context("its command is empty")? {
        first if first == "cargo" => cargo::command(),
        first => Command::new(first),
    };
    if recipe.project.is_some() {
        command.env("CARGO_TARGET_DIR", projects().join("target"));
    }
    let printed = capture(command.args(words).current_dir(folder), title)?;

    let section = title.map(|title| transcripts::section_of(&printed, title).ok_or(title));
    let text = match section {
        None => printed.clone(),
        Some(Ok(section)) => section.to_owned(),
        Some(Err(title)) => {
            format!("It printed no section called “{title}” here, but this:\n\n{printed}")
        }
    };
    let device = printed.lines().find(|line| line.starts_with("Running on "));
    Ok(Rerun {
        command: recipe.as_typed(directive),
        device: device.filter(|line| !text.contains(line)).map(String::from),
        text: text.trim_matches('\n').into(),
    })
}

/// The recipe, and the title of the section to show.
fn plan<'d>(root: &Path, directive: &'d str) -> Result<(Recipe, Option<&'d str>)> {
    let (name, arguments) = directive.split_once(' ').unwrap_or_default();
    let (source, title) = arguments.split_once(' ').unwrap_or((arguments, ""));
    let of_package = |package: &str, arguments: Vec<&str>| Recipe {
        package: Some(package.into()),
        command: [PROGRAM].into_iter().chain(arguments).map(String::from).collect(),
        ..Recipe::default()
    };
    if name == "run" {
        // Only the simulator gives findings, and some of those kernels would hang a GPU.
        let recorded = transcripts::of_run(root, arguments)?;
        let has_a_finding = ["error[", "warning["].iter().any(|start| recorded.contains(start));
        let device = ["--device", if has_a_finding { "sim" } else { "auto" }];
        let words = ["run"].into_iter().chain(arguments.split_whitespace()).chain(device);
        return Ok((of_package("lab", words.collect()), None));
    }
    ensure!(matches!(name, "output" | "gpu-output"), "`{directive}` is not an output");
    let mut recipes: BTreeMap<String, Recipe> = toml::from_str(&read(root, RECIPES)?)?;
    let written = recipes.remove(directive).or_else(|| recipes.remove(&format!("{name} {source}")));
    let recipe = match written {
        Some(recipe) => recipe,
        None if root.join("chapters").join(source).is_dir() => {
            Recipe { has_sections: true, ..of_package(source, Vec::new()) }
        }
        None => bail!("{RECIPES} does not say how to run `{directive}`"),
    };
    let title = recipe.has_sections.then_some(title);
    Ok((recipe, title))
}

impl Recipe {
    fn as_typed(&self, directive: &str) -> String {
        let (command, package) = (self.command.join(" "), self.package.as_deref().unwrap_or(""));
        if let Some(arguments) = directive.strip_prefix("run ") {
            let device = format!("--device {}", self.command.last().map_or("", |last| last));
            return explorer::as_typed(arguments).replace("--device sim", &device);
        }
        match &self.edit {
            Some([file, _, new]) => {
                format!("{command}, with `{}` in {file}", new.lines().last().unwrap_or(""))
            }
            None if command == PROGRAM => format!("cargo run -p {package}"),
            None => command.replace(PROGRAM, &format!("target/debug/{package}")),
        }
    }
}

fn projects() -> PathBuf {
    kernel_builder::work_dir().join("projects")
}

/// Its folder, and a lock that keeps other jobs out of it. All share what they compile.
fn fresh_project(
    root: &Path,
    name: &str,
    edit: Option<&[String; 3]>,
) -> Result<(PathBuf, Option<File>)> {
    fs::create_dir_all(projects())?;
    let lock = File::create(projects().join("lock"))?;
    lock.lock()?;
    let folder = projects().join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    if name == "new" {
        lab::project::create(&folder, None)?;
    } else {
        copy_example(root, name, &folder)?;
    }
    if let Some([file, old, new]) = edit {
        let text = read(&folder, file)?;
        ensure!(text.contains(old), "{file} does not hold `{old}`");
        fs::write(folder.join(file), text.replacen(old, new, 1))?;
    }
    Ok((folder, Some(lock)))
}

fn copy_example(root: &Path, name: &str, folder: &Path) -> Result<()> {
    let example = root.join("examples").join(name);
    let crates = root.join("crates/").to_string_lossy().replace('\\', "/");
    for file in files(&example)? {
        let within = file.strip_prefix(&example)?;
        if within.starts_with("target") {
            continue;
        }
        let copy = folder.join(within);
        fs::create_dir_all(copy.parent().unwrap_or(folder))?;
        fs::copy(&file, &copy)?;
        if within.ends_with("Cargo.toml") {
            let old_way = format!("\"{}crates/", "../".repeat(within.components().count() + 1));
            fs::write(&copy, plain_text::read(&file)?.replace(&old_way, &format!("\"{crates}")))?;
        }
    }
    Ok(())
}

/// All that it prints, in order. With a `title`, it is stopped once that section is over.
fn capture(command: &mut Command, title: Option<&str>) -> Result<String> {
    let (reader, writer) = io::pipe()?;
    command.env("NO_COLOR", "1").env("RUST_BACKTRACE", "0");
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let name = command.get_program().display().to_string();
    let mut child = command.spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            anyhow!("it needs `{name}`, which is not on this computer's PATH")
        }
        _ => anyhow!("cannot run {name}: {error}"),
    })?;
    // The pipe ends only when this has let go of it too.
    command.stdout(Stdio::null()).stderr(Stdio::null());

    let mut reader = BufReader::new(reader.take(MOST_BYTES));
    let (mut printed, mut is_within) = (String::new(), title == Some(""));
    for line in reader.by_ref().split(b'\n') {
        let line = plain_text::lossy(&line?);
        if let Some(heading) = line.trim_end().strip_prefix("== ") {
            if is_within {
                break;
            }
            is_within = title.is_some() && heading.strip_suffix(" ==") == title;
        }
        printed += &format!("{}\n", line.trim_end());
    }
    if reader.get_ref().limit() == 0 {
        printed += &format!("It was stopped after printing {MOST_BYTES} bytes.");
    }
    child.kill()?;
    child.wait()?;
    Ok(printed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_quoted_output_can_be_run() -> Result<()> {
        let (root, mut planned) = (lab::root(), 0);
        for directive in directives::in_all_pages(&root)? {
            if ["output ", "gpu-output ", "run "].iter().any(|name| directive.starts_with(name)) {
                assert!(!plan(&root, &directive)?.0.command.is_empty(), "{directive}");
                planned += 1;
            }
        }
        assert!(planned > 200);
        Ok(())
    }

    #[test]
    fn a_kernel_with_a_finding_is_kept_off_the_gpu() -> Result<()> {
        let root = lab::root();
        let all = directives::in_all_pages(&root)?;
        let endless = all.iter().find(|it| it.starts_with("run ") && it.contains("no_progress"));
        let (recipe, _) = plan(&root, endless.context("no page runs an endless kernel")?)?;
        assert!(recipe.command.ends_with(&["--device".into(), "sim".into()]));
        Ok(())
    }

    #[cfg(unix)]
    #[test]
    fn a_program_that_prints_for_ever_is_stopped() -> Result<()> {
        assert!(
            capture(&mut Command::new("yes"), None)?.ends_with("after printing 1048576 bytes.")
        );
        Ok(())
    }
}
