//! From rustc's IR to PTX: `llvm-link`, `opt` and `llc`, with our own edits between them.

use crate::architecture::ARCHITECTURES;
use crate::builder::{Flavour, Ptx};
use crate::diagnostics::{self, Loose};
use crate::error::{Error, Result};
use crate::ir::{self, Notes};
use crate::paths::{Scratch, read, write};
use crate::process::run;
use crate::ptx;
use crate::runtime::{Runtime, TARGET};
use crate::tools::Tools;
use kernel_abi::header::Header;
use kernel_abi::symbol;
use std::path::PathBuf;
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
const KEPT_SYMBOLS: &str = concat!(
    "-internalize-public-api-list=",
    symbol!(entry_prefix),
    "*,",
    symbol!(export_prefix),
    "*,",
    symbol!(panic_record)
);

/// What rustc made of a file or a crate.
#[derive(Default)]
pub(crate) struct Compiled {
    /// The folder that `sources` start from.
    pub root: PathBuf,
    /// The reader's own files. The first declares the others.
    pub sources: Vec<String>,
    /// Only a file has one. Cargo knows when a crate is fresh.
    pub fingerprint: Option<String>,
    /// The name with which the paths of its own types start.
    pub name: String,
    pub ir: String,
    /// The IR again, with full debug information, if [`ir::has_structs`].
    pub debug_ir: String,
    /// Its MIR, likewise. Empty for a file, which has no dependencies whose types need a public path.
    pub mir: String,
    pub loose_types: Vec<Loose>,
}

/// What only [`CudaBuilder`](crate::CudaBuilder) asks for.
#[derive(Default)]
pub(crate) struct Tuning {
    /// The oldest, as its place in [`ARCHITECTURES`]. A kernel may still require a later one.
    pub architecture: Option<usize>,
    pub fuses: bool,
    pub flushes_subnormals: bool,
    pub fast_sqrt: bool,
    pub fast_division: bool,
    /// Whether a panic ends in a trap, for a host that does not read the panic record.
    pub traps: bool,
    pub drops_lines: bool,
}

impl Tuning {
    fn llc_flags(&self) -> impl Iterator<Item = &'static str> {
        let flags = [
            (self.fast_sqrt, "-nvptx-prec-sqrtf32=0"),
            (self.fast_division, "-nvptx-prec-divf32=0"),
        ];
        flags.into_iter().filter_map(|(is_on, flag)| is_on.then_some(flag))
    }
}

pub(crate) struct Module {
    pub ptx: Ptx,
    /// What `llc` was given.
    pub ir: String,
}

pub(crate) fn lower(
    compiled: Compiled,
    flavour: Flavour,
    tuning: &Tuning,
    tools: &Tools,
    runtime: &Runtime,
) -> Result<Module> {
    let (scratch, root) = (Scratch::new()?, &compiled.root);
    let sources: Vec<_> = compiled.sources.iter().map(String::as_str).collect();
    let own_ir = ir::before_linking(&compiled.ir, tuning);
    let notes = Notes::read(&own_ir, &compiled)?;
    let (architecture, ptx_version) =
        ARCHITECTURES[notes.architecture.max(tuning.architecture.unwrap_or(0))];

    // Each tool reads text from one file and writes text to another.
    let step = |name: &str, input: &str, command: &mut Command| {
        let (from, to) = (scratch.file(&format!("{name}.in.ll")), scratch.file(name));
        write(&from, input)?;
        let after = (name == "link").then(|| runtime.bitcode());
        match run(command.arg(&from).args(after).arg("-o").arg(&to)) {
            Err(Error::Tool { output, .. }) => {
                let kernel = notes.kernel_named_in(&output);
                let fallback = (kernel.file.as_str(), kernel.line);
                Err(diagnostics::crash_of_llvm(&output, &sources, fallback).into_error(root))
            }
            other => other.and_then(|_| read(&to)),
        }
    };
    let machine = [format!("-mcpu={architecture}"), format!("-mattr=+ptx{ptx_version}")];
    let (passes, level) = match flavour {
        Flavour::Optimised => ("default<O3>", "-O3"),
        Flavour::Checking => (CHECKING_PASSES, "-O0"),
    };

    let mut link = Command::new(&tools.llvm.link);
    let linked = step("link", &own_ir, link.args(["-S", "--only-needed"]))?;
    let lowered = ir::after_linking(&linked, flavour, architecture, tuning);
    let lowered = lowered.map_err(|refusal| refusal.into_error(root))?;

    let opt = |name: &str, input: &str, target: &str, passes: &str| {
        let mut opt = Command::new(&tools.llvm.opt);
        opt.args(["-S", UNROLLING, KEPT_SYMBOLS]);
        opt.arg(format!("-mtriple={target}")).args(machine.iter().filter(|_| target == TARGET));
        step(name, input, opt.arg(format!("-passes=internalize,globaldce,{passes}")))
    };
    let threaded = match flavour {
        Flavour::Optimised => opt("thread", &lowered, "unknown", ITERATOR_PASSES)?,
        Flavour::Checking => lowered,
    };
    ir::before_optimising(&threaded, &sources, &notes).map_err(|it| it.into_error(root))?;
    let optimised = opt("opt", &threaded, TARGET, passes)?;
    let ir = ir::after_optimising(&optimised, &sources, &notes);
    let ir = ir.map_err(|refusal| refusal.into_error(root))?;

    let mut llc = Command::new(&tools.llvm.llc);
    let assembly = step("llc", &ir, llc.arg(level).args(&machine).args(tuning.llc_flags()))?;
    let code = ptx::tidy(&assembly, &sources, &notes, !tuning.drops_lines);
    let header = Header { fingerprint: compiled.fingerprint.as_deref(), sources, ..notes.header };
    Ok(Module { ptx: Ptx { text: format!("{header}{code}"), root: root.clone() }, ir })
}
