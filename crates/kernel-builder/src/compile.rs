//! The pipeline: rustc, `llvm-link`, `opt` and `llc`, with our own edits between them.

use crate::builder::Flavour;
use crate::error::{Error, Result};
use crate::ir::{self, Notes};
use crate::paths::{Scratch, read, write};
use crate::process::{isolated, run};
use crate::runtime::{FLAGS, Runtime, TARGET};
use crate::tools::Tools;
use crate::{fingerprint, one_file, ptx};
use kernel_abi::header::Header;
use kernel_abi::symbol;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Inlines, turns variables into registers and stops: no memory access moves or disappears.
const CHECKING_PASSES: &str =
    "always-inline,cgscc(inline),function(sroa,infer-address-spaces),globaldce";

/// LLVM threads no jumps for a GPU, so it never joins an iterator's `Some` to the loop that tests
/// for it. Such loops are then not unrolled, and their arrays land in slow local memory. These
/// passes are run first, for no target at all. They still copy nothing that is `convergent`.
const ITERATOR_PASSES: &str = "function(sroa,simplifycfg),\
    cgscc(inline,function(sroa,early-cse,instcombine<no-verify-fixpoint>,jump-threading,simplifycfg))";

/// An array stays in registers only if every loop over it is unrolled, and Rust cannot ask for that.
const UNROLLING: &str = "-unroll-threshold=4000";

/// All else is private to the module, and is dropped unless it is used.
const KEPT_SYMBOLS: &str =
    concat!("-internalize-public-api-list=", symbol!(entry_prefix), "*,", symbol!(panic_record));

const DEVICE_HALF: &str = "the-device-half.rs";

pub(crate) struct Job<'a> {
    pub root: &'a Path,
    pub file: &'a str,
    pub flavour: Flavour,
    pub colour: bool,
}

impl Job<'_> {
    pub fn run(&self, tools: &Tools) -> Result<String> {
        let runtime = Runtime::get(tools)?;
        let scratch = Scratch::new()?;
        let text_before = read(&self.root.join(self.file))?;
        let half = one_file::device_half(&text_before);
        let own_ir = self.rustc(tools, &runtime, &scratch, half.as_deref())?;
        let sources = self.sources(&read(&scratch.file("kernel.d"))?);
        let sources: Vec<_> = sources.iter().map(String::as_str).collect();
        let fingerprint =
            fingerprint::of_sources(self.root, &sources, self.flavour).unwrap_or_default();
        if read(&self.root.join(self.file))? != text_before {
            // Saved again while rustc ran: the fingerprint would vouch for the wrong text.
            return self.run(tools);
        }
        let notes = Notes::read(&own_ir, self.file)?;

        // Each tool reads text from one file and writes text to another.
        let step = |name: &str, input: &str, command: &mut Command| {
            let (from, to) = (scratch.file(&format!("{name}.in.ll")), scratch.file(name));
            write(&from, input)?;
            let after = (name == "link").then(|| runtime.bitcode());
            run(command.arg(&from).args(after).arg("-o").arg(&to))?;
            read(&to)
        };
        let machine =
            [format!("-mcpu={}", notes.architecture), format!("-mattr=+ptx{}", notes.ptx_version)];
        let (passes, level) = match self.flavour {
            Flavour::Optimised => ("default<O3>", "-O3"),
            Flavour::Checking => (CHECKING_PASSES, "-O0"),
        };

        let mut link = Command::new(&tools.llvm.link);
        let linked =
            step("link", &ir::before_linking(&own_ir), link.args(["-S", "--only-needed"]))?;
        let lowered = ir::after_linking(&linked, self.flavour, self.root)?;

        let opt = |name: &str, input: &str, target: &str, passes: &str| {
            let mut opt = Command::new(&tools.llvm.opt);
            opt.args(["-S", UNROLLING, KEPT_SYMBOLS]);
            opt.arg(format!("-mtriple={target}")).args(machine.iter().filter(|_| target == TARGET));
            step(name, input, opt.arg(format!("-passes=internalize,globaldce,{passes}")))
        };
        let threaded = match self.flavour {
            Flavour::Optimised => opt("thread", &lowered, "unknown", ITERATOR_PASSES)?,
            Flavour::Checking => lowered,
        };
        let optimised = opt("opt", &threaded, TARGET, passes)?;
        ir::check_all_defined(&optimised, self.file)?;

        let mut llc = Command::new(&tools.llvm.llc);
        let folded = ir::fold_lines(&optimised, &sources);
        let assembly = step("llc", &folded, llc.arg(level).args(&machine))?;
        let code = ptx::tidy(&assembly, &sources, &notes);
        let ir::Notes { kernels, shared, .. } = notes;
        let header = Header { fingerprint: Some(&fingerprint), sources, kernels, shared };
        Ok(format!("{header}{code}"))
    }

    /// Compiles the file; or else its device `half`, under the file's name.
    fn rustc(
        &self,
        tools: &Tools,
        runtime: &Runtime,
        scratch: &Scratch,
        half: Option<&str>,
    ) -> Result<String> {
        let mut rustc = isolated(&tools.rust.program("rustc"));
        rustc.current_dir(self.root).env("RUSTC_BOOTSTRAP", "1").env("CUDA_ARCH", "700");
        rustc.args([
            "--crate-name=kernel",
            "--crate-type=rlib",
            "--edition=2024",
            "--target",
            TARGET,
        ]);
        rustc.args([
            "--emit=llvm-ir,dep-info",
            "-Cdebuginfo=line-tables-only",
            "-Zunstable-options",
        ]);
        rustc.args(["-Zcrate-attr=no_std", "-Zcrate-attr=feature(abi_ptx, asm_experimental_arch)"]);
        // Kernels written for rust-cuda are often of an older edition.
        rustc.args(["-Aunsafe_op_in_unsafe_fn", "-Astatic_mut_refs", "-Aunused_features"]);
        rustc.arg(if self.colour { "--color=always" } else { "--color=never" });
        rustc.args(FLAGS).args(self.flavour.flags()).args(runtime.rustc_arguments()?);
        let mut input = PathBuf::from(self.file);
        if let Some(half) = half {
            input = scratch.file(DEVICE_HALF);
            write(&input, half)?;
            rustc.arg(format!("--remap-path-prefix={}={}", input.display(), self.file));
        }
        match run(rustc.arg("--out-dir").arg(scratch.file("")).arg("--").arg(input)) {
            Err(Error::Tool { output, .. }) => Err(Error::Compile(output.trim_end().into())),
            other => other.and_then(|_| read(&scratch.file("kernel.ll"))),
        }
    }

    /// The files that rustc read, ours first. Its list gives each a line `path:` of its own.
    fn sources(&self, dependency_list: &str) -> Vec<String> {
        let paths = dependency_list.lines().filter_map(|line| line.strip_suffix(':'));
        let paths = paths.map(|path| path.replace("\\ ", " ").replace('\\', "/"));
        let mut others: Vec<_> =
            paths.filter(|path| path != self.file && !path.ends_with(DEVICE_HALF)).collect();
        others.sort();
        [vec![self.file.to_owned()], others].concat()
    }
}
