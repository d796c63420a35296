//! What follows from `exercises/labs.toml` and the labs' own files.

use super::{Files, dependency, example, list, read};
use anyhow::{Result, ensure};
use lab::checker::libraries::{self, Needs};
use lab::variant::FOLDER;
use lab::{Catalog, EARLIER_SKELETONS, Lab, LabKind, chapters, outline, root};
use std::collections::BTreeSet;

pub fn generate(files: &mut Files) -> Result<()> {
    let catalog = Catalog::load()?;
    check(&catalog)?;
    let labs = &catalog.labs;
    skeletons(files, labs)?;
    manifests(files, labs)?;
    files.put("solutions/tests/labs/all.rs", references(labs));
    for lab in labs.iter().filter(|lab| lab.kind != LabKind::Host) {
        // Building it is left until later; this keeps it from the sweep.
        let path = format!("solutions/ptx/{}.ptx", lab.name);
        files.0.insert(path.clone(), read(&path).ok());
    }
    files.sweep("solutions/ptx", ".ptx")
}

/// Each entry has its three files, and each file its entry, so that none is passed over.
fn check(catalog: &Catalog) -> Result<()> {
    let (chapters, mut expected) = (chapters::all()?, BTreeSet::new());
    for lab in &catalog.labs {
        let Lab { name, chapter, .. } = lab;
        let is_known = chapters.iter().any(|known| known.name == *chapter);
        ensure!(is_known, "the lab `{name}` is in `{chapter}`, which is no chapter");
        for path in [lab.exercise_path(), lab.solution_path(), lab.check_path()] {
            ensure!(root().join(&path).is_file(), "the lab `{name}` needs {path}");
            ensure!(expected.insert(path), "exercises/labs.toml has two labs called `{name}`");
        }
    }
    for path in [list("exercises", ".rs")?, list("solutions", ".rs")?].concat() {
        let is_a_labs = matches!(
            path.split('/').collect::<Vec<_>>()[..],
            [_, folder, _] if folder.starts_with("ch")
        );
        ensure!(
            !is_a_labs || expected.contains(&path),
            "{path} is of no lab in exercises/labs.toml"
        );
    }
    let answers =
        catalog.labs.iter().flat_map(|lab| lab.wrong.iter().chain(&lab.right).chain(&lab.serial));
    let named: BTreeSet<String> =
        answers.filter_map(|answer| Some(format!("{FOLDER}/{}", answer.file.as_ref()?))).collect();
    for path in list(FOLDER, ".rs")? {
        ensure!(named.contains(&path), "{path} is no answer in exercises/labs.toml");
    }
    catalog.routes.iter().try_for_each(|route| catalog.route(&route.name).map(drop))
}

/// Readers may still hold a skeleton that is replaced, so it is remembered.
fn skeletons(files: &mut Files, labs: &[Lab]) -> Result<()> {
    let mut earlier: BTreeSet<String> =
        read(EARLIER_SKELETONS)?.lines().map(String::from).collect();
    for lab in labs {
        let new = read(&lab.exercise_path())?;
        let is_solved = outline(&lab::split(&new).1) == outline(&lab::split(&lab.solution()?).1);
        ensure!(!is_solved, "{} holds the solution, not a skeleton", lab.exercise_path());
        earlier.extend(lab.skeleton().map(|old| format!("{} {}", lab.name, outline(&old))));
        earlier.remove(&format!("{} {}", lab.name, outline(&new)));
        files.put(&lab.skeleton_path(), new);
    }
    files.put(EARLIER_SKELETONS, earlier.into_iter().map(|line| line + "\n").collect());
    files.sweep("crates/lab/skeletons", ".rs")
}

fn manifests(files: &mut Files, labs: &[Lab]) -> Result<()> {
    let target = |prefix: &str, Lab { name, chapter, .. }: &Lab| {
        example(&format!("{prefix}_{name}"), &format!("{chapter}/{name}.rs"))
    };
    let dependencies = |packages: Vec<String>| {
        let all = packages.iter().map(String::as_str).chain(libraries::ALWAYS);
        all.collect::<BTreeSet<_>>().into_iter().map(dependency).collect::<String>()
    };
    let exercises = labs.iter().map(|lab| target("lab", lab)).collect();
    files.fill("exercises/Cargo.toml", &[exercises, dependencies(libraries::on_request()?)])?;

    let kernels = labs.iter().filter(|lab| lab.kind == LabKind::Kernel);
    let kernels = kernels.map(|lab| target("solution", lab)).collect();
    let sources = labs.iter().flat_map(|lab| [lab.check_path(), lab.solution_path()]);
    let named = Needs::of(sources.map(|path| root().join(path))).packages()?;
    files.fill("solutions/Cargo.toml", &[kernels, dependencies(named)])
}

/// A module that joins each solution to its check.
fn references(labs: &[Lab]) -> String {
    let (mut modules, mut entries) = (String::new(), String::new());
    for lab in labs {
        let name = &lab.name;
        let arguments = match lab.kind {
            LabKind::Host | LabKind::Project => {
                modules += &format!("#[path = \"../../{}/{name}.rs\"]\nmod {name};\n", lab.chapter);
                format!("trial, {name}::{name}")
            }
            LabKind::Kernel => format!("&load(trial, \"{name}\", &crate::ptx::{name}::CODE)?"),
        };
        // The blank line keeps rustfmt from sorting them.
        modules += &format!("#[path = \"../../checks/{name}.rs\"]\nmod {name}_check;\n\n");
        entries += &format!("    (\"{name}\", |trial| {name}_check::check({arguments})),\n");
    }
    format!(
        "//! Generated by `cargo xtask generate`.\n\n{modules}use crate::{{Reference, load}};\n\n\
         #[rustfmt::skip]\npub const REFERENCES: &[Reference] = &[\n{entries}];\n"
    )
}
