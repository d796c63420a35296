//! One file of kernels to LLVM IR, with one call of rustc.

use crate::builder::Flavour;
use crate::compile::Compiled;
use crate::error::{Error, Result};
use crate::paths::{Scratch, read, write};
use crate::process::{capture, isolated, json_lines};
use crate::runtime::{DESCRIBING, Runtime, TARGET, allow_asm};
use crate::tools::Tools;
use crate::{diagnostics, fingerprint, ir, one_file};
use std::path::{Path, PathBuf};

const CRATE_NAME: &str = "kernel";
const DEVICE_HALF: &str = "the-device-half.rs";

pub(crate) struct KernelFile<'a> {
    pub root: &'a Path,
    pub file: &'a str,
    pub flavour: Flavour,
    pub colour: bool,
}

impl KernelFile<'_> {
    pub fn compile(&self, tools: &Tools, runtime: &Runtime) -> Result<Compiled> {
        let scratch = Scratch::new()?;
        let text_before = read(&self.root.join(self.file))?;
        let rustc = |more: &[&str]| self.rustc(tools, runtime, &scratch, &text_before, more);
        let messages = rustc(&["--emit=llvm-ir,dep-info"])?;
        let ir = read(&scratch.file("kernel.ll"))?;
        let debug_ir = match ir::has_structs(&ir) {
            true => rustc(&DESCRIBING).and_then(|_| read(&scratch.file("kernel.ll")))?,
            false => String::new(),
        };
        let mut sources = files_read(&read(&scratch.file("kernel.d"))?);
        sources.retain(|path| path != self.file && !path.ends_with(DEVICE_HALF));
        sources.insert(0, self.file.to_owned());
        let paths: Vec<_> = sources.iter().map(String::as_str).collect();
        let fingerprint = fingerprint::of_sources(self.root, &paths, self.flavour);
        if read(&self.root.join(self.file))? != text_before {
            // Saved again while rustc ran: the fingerprint would vouch for the wrong text.
            return self.compile(tools, runtime);
        }
        Ok(Compiled {
            root: self.root.to_owned(),
            name: CRATE_NAME.into(),
            ir,
            debug_ir,
            mir: String::new(),
            loose_types: diagnostics::loose_types(&messages),
            sources,
            fingerprint,
        })
    }

    /// Compiles the file; or its device half, if its `text` has one, under the file's name. Gives rustc's messages.
    fn rustc(
        &self,
        tools: &Tools,
        runtime: &Runtime,
        scratch: &Scratch,
        text: &str,
        more: &[&str],
    ) -> Result<Vec<serde_json::Value>> {
        let mut rustc = isolated(&tools.rust.program("rustc"));
        rustc.current_dir(self.root).env("RUSTC_BOOTSTRAP", "1").env("CUDA_ARCH", "700");
        rustc.args(["--crate-name", CRATE_NAME, "--crate-type=rlib", "--edition=2024"]);
        rustc.args(["--target", TARGET, "--error-format=json"]).args(allow_asm(text));
        rustc.args(self.colour.then_some("--json=diagnostic-rendered-ansi"));
        // Kernels written for rust-cuda are often of an older edition.
        rustc.args(["-Aunsafe_op_in_unsafe_fn", "-Astatic_mut_refs"]);
        rustc.args(self.flavour.flags());
        // `force` links cuda_std, and the panic handler with it, even where no line names it.
        rustc.args(runtime.rustc_arguments(&[
            ("force:cuda_std", "cuda_std"),
            ("kernel_support", "kernel_support"),
        ])?);
        let mut input = PathBuf::from(self.file);
        rustc.args(more);
        if let Some(half) = one_file::device_half(text) {
            input = scratch.file(DEVICE_HALF);
            write(&input, &half)?;
            rustc.arg(format!("--remap-path-prefix={}={}", input.display(), self.file));
        }
        let ran = capture(rustc.arg("--out-dir").arg(scratch.file("")).arg("--").arg(input))?;
        let messages = json_lines(&ran.stderr);
        if ran.succeeded {
            return Ok(messages);
        }
        Err(match diagnostics::crash_of_rustc(&ran.stderr, self.root, &[self.file.into()]) {
            Some(refusal) => refusal.into_error(self.root),
            None if messages.is_empty() => Error::Tool { tool: "rustc".into(), output: ran.stderr },
            None => Error::Compile(diagnostics::rendered(&messages)),
        })
    }
}

/// The files that rustc read, sorted. Its list gives each a line `path:` of its own.
pub(crate) fn files_read(dependency_list: &str) -> Vec<String> {
    let paths = dependency_list.lines().filter_map(|line| line.strip_suffix(':'));
    let mut paths: Vec<_> = paths.map(|path| path.replace("\\ ", " ").replace('\\', "/")).collect();
    paths.sort();
    paths
}
