//! Making a lab's judge: a small program around its check, compiled by rustc alone against
//! libraries that Cargo has built.

use super::libraries::{Externs, Needs};
use crate::catalog::Lab;
use crate::root;
use anyhow::{Context, Result, anyhow};
use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

const MAIN: &str = "the_check.rs";

/// What the check names, and `answer` too.
pub fn needs(lab: &Lab, answer: Option<&Path>) -> Needs {
    let check = root().join(lab.check_path());
    Needs::of([check].into_iter().chain(answer.map(|file| root().join(file))))
}

/// A judge that holds the answer in `file`; or rustc's complaint.
pub fn for_host_lab(lab: &Lab, file: &Path, folder: &Path) -> Result<Result<PathBuf, String>> {
    let name = &lab.name;
    let yours = format!("#[path = {:?}] mod yours;", root().join(file));
    let call = format!("judge::host_lab(|device| check::check(device, yours::{name}))");
    let externs = needs(lab, Some(file)).build()?;
    let program = folder.join(format!("judge{EXE_SUFFIX}"));
    let advice = format!(
        "\n\nThe check calls `pub fn {name}`, so keep its name, parameters and result as they were."
    );
    Ok(match compile(&(yours + &source(lab, &call)), &externs, &program)? {
        Ok(()) => Ok(program),
        Err(message) if message.contains(MAIN) => Err(message + &advice),
        Err(message) => Err(message),
    })
}

/// A judge that takes any answer as PTX. It is kept until the check or a library changes.
pub fn for_kernel_lab(lab: &Lab) -> Result<PathBuf> {
    let needs = needs(lab, None);
    let externs = needs.build()?;
    let source = source(lab, "judge::kernel_lab(check::check)");

    let mut hasher = DefaultHasher::new();
    (&source, &needs).hash(&mut hasher);
    for library in externs.values() {
        library.metadata()?.modified()?.hash(&mut hasher);
    }
    let folder = kernel_builder::work_dir().join("judges").join(&lab.name);
    let program = folder.join(format!("{:016x}{EXE_SUFFIX}", hasher.finish()));

    fs::create_dir_all(&folder)?;
    let lock = File::create(folder.with_extension("lock"))?;
    lock.lock()?;
    if !program.exists() {
        // Windows keeps an older judge that is still running, which does no harm.
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder)?;
        let partial = folder.join(format!("partial{EXE_SUFFIX}"));
        compile(&source, &externs, &partial)?
            .map_err(|message| anyhow!("{} does not compile:\n{message}", lab.check_path()))?;
        fs::rename(&partial, &program)?;
    }
    Ok(program)
}

fn source(lab: &Lab, call: &str) -> String {
    let check = root().join(lab.check_path());
    format!(
        "\n#[path = {check:?}] mod check;\nfn main() -> std::process::ExitCode {{\n    {call}\n}}\n"
    )
}

fn compile(source: &str, externs: &Externs, program: &Path) -> Result<Result<(), String>> {
    let main = program.with_file_name(MAIN);
    fs::write(&main, source)?;

    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
    rustc.current_dir(root());
    rustc.args(["--edition=2024", "--color=never", "-Awarnings", "-Cstrip=debuginfo"]);
    rustc.arg(format!("--remap-path-prefix={}=", root().display()));
    for (name, library) in externs {
        rustc.arg(format!("--extern={name}={}", library.display()));
    }
    // Cargo was not asked for this one by name, so it lies among all the others.
    let all_libraries = externs["anyhow"].parent().context("a library is in no folder")?;
    rustc.arg(format!("-Ldependency={}", all_libraries.display()));
    let output = rustc.arg("-o").arg(program).arg(&main).output().context("cannot run rustc")?;
    Ok(match output.status.success() {
        true => Ok(()),
        false => Err(String::from_utf8_lossy(&output.stderr).trim_end().to_owned()),
    })
}
