//! `cargo pack`: the chapters, tests and benchmarks in one archive, for a machine with no Rust.

use anyhow::{Context, Result, ensure};
use flate2::{Compression, write::GzEncoder};
use kernel_builder::tools::Rust;
use kernel_builder::{Flavour, KernelBuilder};
use lab::cargo::{self, Artifact};
use lab::{Built, root};
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

const TOP: &str = "gpu-course";
/// What tests and benchmarks read. Chapters read nothing: their kernels and data are embedded.
const SOURCES: [&str; 7] = [
    "exercises",
    "solutions",
    "crates/lab/skeletons",
    kernel_tests::FOLDER,
    "released",
    "src",
    "data/language",
];
/// Packages whose programs need Rust or the checkout.
const LEFT_OUT: [&str; 3] = ["book", "kernel-builder", "xtask"];

type Archive = tar::Builder<GzEncoder<File>>;

pub fn pack(path: Option<PathBuf>) -> Result<()> {
    let path = path.unwrap_or_else(|| root().join("target").join("gpu-course.tar.gz"));
    eprintln!("Building the programs.");
    let programs = cargo::build(&["--bins", "--tests", "--bench=*"])?;
    let file = File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
    let mut archive = tar::Builder::new(GzEncoder::new(file, Compression::default()));
    for program in programs.iter().filter(|artifact| artifact.is_executable) {
        add_program(&mut archive, program)?;
    }
    for folder in SOURCES {
        archive.append_dir_all(format!("{TOP}/{folder}"), root().join(folder))?;
    }
    add_test_ptx(&mut archive)?;
    add(&mut archive, "run.sh", plain_text::normalise(include_str!("run.sh")).as_bytes())?;
    archive.into_inner()?.finish()?;
    println!("{} ({})", path.display(), gpu::format_bytes(path.metadata()?.len()));
    Ok(())
}

fn add_program(archive: &mut Archive, program: &Artifact) -> Result<()> {
    let folder = match program.kind.as_str() {
        _ if LEFT_OUT.contains(&&*program.package) => return Ok(()),
        "bin" if program.is_test => return Ok(()),
        "bin" => "bin",
        "bench" => "benches",
        _ => "tests",
    };
    let (rust, scratch) = (Rust::find()?, lab::checker::scratch_dir()?);
    let (objcopy, stripped) = (
        rust.sysroot.join("lib/rustlib").join(&rust.host).join("bin/rust-objcopy"),
        scratch.path().join("program"),
    );
    let status =
        Command::new(&objcopy).arg("--strip-all").arg(&program.path).arg(&stripped).status();
    ensure!(
        status.is_ok_and(|status| status.success()),
        "{} could not strip {}",
        objcopy.display(),
        program.name
    );
    let name =
        if program.kind == "lib" { format!("{}-unit", program.name) } else { program.name.clone() };
    add(archive, &format!("{folder}/{name}{}", std::env::consts::EXE_SUFFIX), &fs::read(stripped)?)
}

/// The tests' kernels, already compiled, where the builder's cache looks for them.
fn add_test_ptx(archive: &mut Archive) -> Result<()> {
    eprintln!("Compiling the tests' kernels.");
    for entry in fs::read_dir(root().join(kernel_tests::FOLDER))? {
        let file = entry?.path();
        if file.extension().is_some_and(|extension| extension == "rs") {
            Built::from(KernelBuilder::new(&file))?;
            for flavour in [Flavour::Optimised, Flavour::Checking] {
                let cached = KernelBuilder::new(&file).flavour(flavour).cache_file()?;
                let name = cached.file_name().unwrap_or_default().to_string_lossy();
                add(archive, &format!("target/kernels/ptx/{name}"), &fs::read(&cached)?)?;
            }
        }
    }
    Ok(())
}

fn add(archive: &mut Archive, name: &str, bytes: &[u8]) -> Result<()> {
    let mut header = tar::Header::new_gnu();
    header.set_size(bytes.len() as u64);
    header.set_mode(0o755);
    header.set_mtime(std::time::UNIX_EPOCH.elapsed()?.as_secs());
    Ok(archive.append_data(&mut header, format!("{TOP}/{name}"), bytes)?)
}
