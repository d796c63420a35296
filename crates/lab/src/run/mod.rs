//! `cargo lab run`: try any kernel, or a whole program.

mod execute;
mod load;
mod negatives;
mod npy;
mod program;
mod report;
mod save;

pub use execute::{Ran, execute};
pub use negatives::shield_negatives;
pub use program::complaint;
pub use report::preview;
pub use simulator::arguments::{Array, Number, Value, parse_dim};

use crate::Built;
use anyhow::{Context, Result};
use gpu::{Choice, Device, Dim3, LaunchConfig};
use simulator::limits;
use std::path::{Path, PathBuf};

pub const ARGUMENT_HELP: &str = "\
Give one ARG for each of the kernel's parameters, in any primitive number type, f16 or bf16:
  'f32[1,2.5,-3]'   these numbers        'u64[1..51]'   1, 2, … 50
  'f32[0;256]'      256 zeros            'f32[_;256]'   room for 256, never written
  x.npy             a NumPy file         5  or  2.5     a plain value
  '{a: 2.5, n: 3}'  a struct             '[{…}, {…}]'   a buffer of them
  'map(x.npy, 200x96, 128x64, 128)'      a tensor map: buffer, shape, box, swizzle
A safe kernel's matrix is three: its buffer, rows and columns. Its Block and Tiles are none.
One more, such as 'W=f32[1,2]', fills the static W in constant memory.

The exit status is 0 for a clean run or only warnings, 1 for an error in the kernel, and 2 if it
could not be run.";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A .rs file of cuda_std kernels, the folder of a crate of them, or a .ptx file from any compiler
    file: PathBuf,
    /// The kernel's name. Without one, the file is a whole program, and its `fn main` is run
    #[arg(requires_all = ["grid", "block"])]
    kernel: Option<String>,
    /// How many blocks
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = parse_dim, requires = "kernel")]
    #[arg(allow_negative_numbers = true)]
    grid: Option<Dim3>,
    /// How many threads in each block
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = parse_dim, requires = "kernel")]
    #[arg(allow_negative_numbers = true)]
    block: Option<Dim3>,
    /// Bytes of dynamic shared memory for each block
    #[arg(long, value_name = "BYTES", default_value_t = 0, requires = "kernel")]
    #[arg(allow_negative_numbers = true)]
    shared: u32,
    /// Let --shared go past 48 KiB, as `with_large_shared_mem` does
    #[arg(long, requires = "kernel")]
    large_shared: bool,
    /// auto, gpu:N or sim:N. Only the simulator finds races and counts costs
    #[arg(long, default_value = "auto")]
    device: Choice,
    /// Print one JSON object; what the kernel prints goes to standard error
    #[arg(long, requires = "kernel")]
    json: bool,
    /// Write each buffer to DIR/NAME.npy, unless that would change a file that this run reads
    #[arg(long, value_name = "DIR", requires = "kernel")]
    save: Option<PathBuf>,
    /// Give up when no block has finished in this many steps
    #[arg(long, value_name = "N", default_value_t = limits::DEFAULT_MAX_STEPS, requires = "kernel")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    #[arg(allow_negative_numbers = true)]
    max_steps: u64,
    /// The kernel's arguments
    #[arg(value_name = "ARG", value_parser = negatives::unshield)]
    arguments: Vec<String>,
}

/// Runs what would follow `cargo lab run` at the top of the course, on the simulator.
pub fn simulate(command: &str) -> Result<Ran> {
    let words = ["run"].into_iter().chain(command.split_whitespace());
    let matches = parser().try_get_matches_from(shield_negatives(words.map(Into::into)))?;
    let args = <Args as clap::FromArgMatches>::from_arg_matches(&matches)?;
    let built = load::kernels(&crate::root().join(&args.file))?;
    let (kernel, config) = args.launch().context("no kernel is named")?;
    execute(&Device::simulator(), &built, kernel, config, &args.arguments, args.max_steps, false)
}

fn parser() -> clap::Command {
    <Args as clap::Args>::augment_args(clap::Command::new("run"))
}

impl Args {
    /// The kernel and its launch; `None` for a whole program.
    fn launch(&self) -> Option<(&str, LaunchConfig)> {
        let config = LaunchConfig::new(self.grid?, self.block?);
        let config = match self.large_shared {
            true => config.with_large_shared_mem(self.shared),
            false => config.with_shared_mem(self.shared),
        };
        Some((self.kernel.as_deref()?, config))
    }
}

/// Runs the command, and returns whether the kernel was free of errors.
pub fn command(args: &Args) -> Result<bool> {
    run(args).inspect_err(|error| {
        if args.json {
            let message = anstream::adapter::strip_str(&format!("{error:#}")).to_string();
            report::print(&serde_json::json!({ "error": message }).to_string());
        }
    })
}

fn run(args: &Args) -> Result<bool> {
    let Some((kernel, config)) = args.launch() else {
        return program::run(&args.file, args.device);
    };
    let (device, reason) = Device::choose(args.device)?;
    let mut built = load::kernels(&args.file)?;
    let mut ran =
        execute(&device, &built, kernel, config, &args.arguments, args.max_steps, args.json)
            .with_context(|| format!("cannot run `{kernel}` from {}", args.file.display()))?;
    name_files_as_typed(&args.file, &mut built, &mut ran);
    let save = || match &args.save {
        Some(folder) => save::buffers(folder, &ran, &files_read(args, &built)),
        None => Ok(()),
    };
    if args.json {
        // There is only one object, so it has to wait for any error.
        save()?;
        report::print(&report::json(&device, &ran));
    } else {
        report::print(&report::text(&device, &reason, &built, &ran));
        save()?;
    }
    Ok(!ran.findings.iter().any(gpu::Finding::is_error))
}

/// The kernel's sources, and the files that its arguments may name.
fn files_read(args: &Args, built: &Built) -> Vec<PathBuf> {
    let mut files = vec![args.file.clone()];
    for (source, _) in &built.sources {
        files.push(source.into());
    }
    for text in &args.arguments {
        files.extend(simulator::arguments::files_in(text).into_iter().map(PathBuf::from));
    }
    files
}

/// Makes each path one that the reader's terminal can open.
fn name_files_as_typed(file: &Path, built: &mut Built, ran: &mut Ran) {
    let (is_rust, root) = (built.checking.is_some(), built.root.clone());
    let rename = |path: &mut String| match path.as_str() {
        simulator::Location::PTX => *path = file.display().to_string(),
        _ if file.is_dir() => *path = from_here(&root.join(&*path)),
        _ if is_rust => *path = file.with_file_name(&*path).display().to_string(),
        _ => {}
    };
    built.sources.iter_mut().for_each(|(path, _)| rename(path));
    ran.lines.iter_mut().for_each(|(location, _)| rename(&mut location.file));
    for finding in &mut ran.findings {
        rename(&mut finding.location.file);
        finding.related.iter_mut().for_each(|(location, _)| rename(&mut location.file));
    }
}

/// A whole path, without the current folder at its start.
fn from_here(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}
