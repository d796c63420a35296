//! Checks on what gets built.

use anyhow::{Result, bail, ensure};
use lab::cargo;
use lab::checker::libraries;
use std::collections::BTreeSet;

/// Each system has crates of its own, and Cargo can list them from any other.
const SYSTEMS: [&str; 3] =
    ["x86_64-unknown-linux-gnu", "x86_64-pc-windows-msvc", "aarch64-apple-darwin"];
const ADVICE: &str = "docs/architecture.md says how to keep to one build";

/// Cargo gives a crate the features that the chosen packages ask for. If two commands differ in
/// those, going from one to the other compiles again, and relinks a program that may be running.
pub fn check_one_build() -> Result<()> {
    let commands = commands()?;
    for system in SYSTEMS {
        check_features(system, &commands)?;
    }
    cargo::build(&["--lib", "--bins", "--tests"])?;
    for arguments in &commands {
        let artifacts = cargo::build(arguments)?.into_iter();
        let again: Vec<_> = artifacts.filter(|one| !one.is_fresh).map(|one| one.name).collect();
        let command = arguments.join(" ");
        ensure!(again.is_empty(), "`cargo build {command}` compiled {again:?} again. {ADVICE}");
    }
    println!("{} commands share one build.", commands.len());
    Ok(())
}

/// What readers, the checker and CI have Cargo build.
fn commands() -> Result<Vec<Vec<String>>> {
    let programs = ["lab", "book", "benches", "xtask"].map(String::from);
    let programs = cargo::packages_in("chapters")?.into_iter().chain(programs);
    let mut commands: Vec<_> = programs.map(|name| vec![format!("--package={name}")]).collect();
    commands.push(["--package=solutions", "--tests"].map(String::from).into());
    commands.push(["--package=lab", "--package=kernel-tests", "--tests"].map(String::from).into());
    commands.push(libraries::cargo_arguments(&[]));
    commands.extend(libraries::on_request()?.chunks(1).map(libraries::cargo_arguments));
    Ok(commands)
}

fn check_features(system: &str, commands: &[Vec<String>]) -> Result<()> {
    let of_all = crates(system, &["--tests".into()])?;
    for arguments in commands {
        if let Some((name, features)) = crates(system, arguments)?.difference(&of_all).next() {
            let wanted = of_all.iter().filter(|(other, _)| other == name);
            let wanted: Vec<_> = wanted.map(|(_, features)| features).collect();
            bail!(
                "on {system}, `cargo build {}` gives {name} the features {features:?}, and \
                 `cargo test` gives it {wanted:?}. {ADVICE}",
                arguments.join(" ")
            );
        }
    }
    Ok(())
}

/// Each crate that `cargo build` with these arguments would compile, and its features.
fn crates(system: &str, arguments: &[String]) -> Result<BTreeSet<(String, String)>> {
    let has_tests = arguments.iter().any(|argument| argument == "--tests");
    let mut tree = cargo::command();
    tree.args(["tree", "--prefix=none", "--format={p}|{f}|", "--target", system]);
    tree.args(["--edges", if has_tests { "normal,build,dev" } else { "normal,build" }]);
    tree.args(arguments.iter().filter(|argument| argument.starts_with("--package")));
    let output = tree.output()?;
    ensure!(output.status.success(), "{}", plain_text::lossy(&output.stderr));
    let one = |line: &str| {
        let mut fields = line.split('|').map(String::from);
        fields.next().zip(fields.next())
    };
    Ok(plain_text::lossy(&output.stdout).lines().filter_map(one).collect())
}

pub fn reproduce_ptx() -> Result<()> {
    lab::ensure_tools()?;
    let mut different = Vec::new();
    for package in lab::committed_kernels()? {
        different.extend(package.unreproduced()?);
    }
    ensure!(different.is_empty(), "these are built differently here: {different:#?}");
    println!("Every kernel builds to its committed PTX.");
    Ok(())
}
