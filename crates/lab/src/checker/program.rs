//! Making a lab's judge: a small program around its check, compiled by rustc alone against
//! libraries that Cargo has built.

use super::Judged;
use super::libraries::{Externs, Needs};
use crate::catalog::Lab;
use crate::{Built, root};
use anyhow::{Context, Result, anyhow};
use kernel_builder::{Ptx, one_file};
use proc_macro2::TokenStream;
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

/// Compiles the kernels of a file that holds host code too, for a program that is made in `folder`.
pub fn embed_kernels(file: &Path, folder: &Path) -> Judged<()> {
    let text = plain_text::read(root().join(file))?;
    // With a bracket left open, it is the host's compiler that shows the lines as they were written.
    let has_kernels = text.parse::<TokenStream>().is_ok_and(|tokens| {
        let code = tokens.to_string().replace(' ', "");
        code.contains("#[kernel") || code.contains("::kernel]")
    });
    if !has_kernels {
        return Ok(Ok(()));
    }
    let mark = one_file::MARK;
    if one_file::device_half(&text).is_none() {
        return Ok(Err(format!(
            "the kernels belong in a module that has `{mark}` on the line above it"
        )));
    }
    let Built { optimised, checking, .. } = match Built::or_complaint(file)? {
        Ok(built) => built,
        Err(complaint) => {
            let advice =
                "Kernels can use only `core`, `cuda_std`, `kernel_support`, and their own module.";
            let is_out_of_reach =
                ["E0425", "E0432", "E0433"].iter().any(|code| complaint.contains(code));
            return Ok(Err(if is_out_of_reach {
                format!("{complaint}\n\n{advice}")
            } else {
                complaint
            }));
        }
    };
    let ptx = |text| Ptx { text, root: root() };
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    kernel_builder::embed(folder, &name, &ptx(optimised), checking.map(ptx).as_ref())?;
    Ok(Ok(()))
}

/// A judge that holds the answer in `file`.
pub fn around_answer(lab: &Lab, file: &Path, folder: &Path, is_optimised: bool) -> Judged<PathBuf> {
    let name = &lab.name;
    let yours = format!("#[path = {:?}] mod yours;", root().join(file));
    let call = format!("judge::host_lab(|trial| check::check(trial, yours::{name}))");
    let externs = needs(lab, Some(file)).build()?;
    let program = folder.join(format!("judge{EXE_SUFFIX}"));
    let advice = format!(
        "\n\nThe check calls `pub fn {name}`, so keep its name, parameters and result as they were."
    );
    Ok(match compile_judge(&(yours + &source(lab, &call)), &externs, &program, is_optimised)? {
        Ok(()) => Ok(program),
        Err(message) if message.contains(MAIN) => Err(message + &advice),
        Err(message) => Err(message),
    })
}

/// A judge that takes any answer as PTX. It is kept until the check or a library changes.
pub fn for_kernel_lab(lab: &Lab, is_optimised: bool) -> Result<PathBuf> {
    let needs = needs(lab, None);
    let name = format!("{}{}", lab.name, if is_optimised { "-bench" } else { "" });
    kept(&name, &needs, EXE_SUFFIX, |program| {
        let source = source(lab, "judge::kernel_lab(check::check)");
        compile_judge(&source, &needs.build()?, program, is_optimised)?
            .map_err(|message| anyhow!("{} does not compile:\n{message}", lab.check_path()))
    })
}

/// A file that `make` writes once for these sources and their libraries.
pub fn kept(
    name: &str,
    needs: &Needs,
    ending: &str,
    make: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    (needs, kernel_builder::toolchain_stamp()).hash(&mut hasher);
    for library in needs.build()?.values() {
        library.metadata()?.modified()?.hash(&mut hasher);
    }
    let folder = kernel_builder::work_dir().join("judges").join(name);
    let file = folder.join(format!("{:016x}{ending}", hasher.finish()));

    fs::create_dir_all(&folder)?;
    let lock = File::create(folder.with_extension("lock"))?;
    lock.lock()?;
    if !file.exists() {
        // Windows keeps an older judge that is still running, which does no harm.
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder)?;
        let partial = folder.join(format!("partial{ending}"));
        make(&partial)?;
        fs::rename(&partial, &file)?;
    }
    Ok(file)
}

fn source(lab: &Lab, call: &str) -> String {
    let check = root().join(lab.check_path());
    format!(
        "\n#[path = {check:?}] mod check;\nfn main() -> std::process::ExitCode {{\n    {call}\n}}\n"
    )
}

fn compile_judge(
    source: &str,
    externs: &Externs,
    program: &Path,
    is_optimised: bool,
) -> Judged<()> {
    let main = program.with_file_name(MAIN);
    fs::write(&main, source)?;
    compile(&main, externs, program, is_optimised)
}

/// Compiles a program, which finds any embedded kernels in its own folder.
pub fn compile(main: &Path, externs: &Externs, program: &Path, is_optimised: bool) -> Judged<()> {
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
    rustc.current_dir(root()).env("OUT_DIR", program.parent().unwrap_or(program));
    rustc.args(is_optimised.then_some("-O"));
    rustc.args(["--edition=2024", "--color=never", "-Awarnings", "-Cstrip=debuginfo"]);
    rustc.arg(format!("--remap-path-prefix={}=", root().display()));
    for (name, library) in externs {
        rustc.arg(format!("--extern={name}={}", library.display()));
    }
    // Cargo was not asked for this one by name, so it lies among all the others.
    let all_libraries = externs["anyhow"].parent().context("a library is in no folder")?;
    rustc.arg(format!("-Ldependency={}", all_libraries.display()));
    let output = rustc
        .arg("-o")
        .arg(program)
        .arg("--crate-name=program")
        .arg(main)
        .output()
        .context("cannot run rustc")?;
    Ok(match output.status.success() {
        true => Ok(()),
        false => Err(String::from_utf8_lossy(&output.stderr).trim_end().to_owned()),
    })
}
