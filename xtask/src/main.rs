//! `cargo xtask`: maintainers' chores.

mod assemble;
mod builds;
mod generate;
mod pack;

use clap::Parser;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Write all that is derived from labs.toml, the folders and recorded.json
    Generate {
        /// Only say what has drifted
        #[arg(long)]
        check: bool,
    },
    /// Fail if any of the course's commands would compile again what `cargo test` has built
    OneBuild,
    /// Build every kernel, and fail if that does not give the committed PTX
    Reproduce,
    /// Assemble the committed PTX for four generations of card, and fail on any warning
    Assemble {
        /// NVIDIA's assembler
        ptxas: PathBuf,
    },
    /// Put the chapters, tests and benchmarks in one archive, for a machine with no Rust
    Pack {
        /// Where to write it [default: target/gpu-course.tar.gz]
        file: Option<PathBuf>,
    },
}

fn main() -> ExitCode {
    course::exit_code(match Task::parse() {
        Task::Generate { check } => generate::all(check),
        Task::OneBuild => builds::check_one_build(),
        Task::Reproduce => builds::reproduce_ptx(),
        Task::Assemble { ptxas } => assemble::all(&ptxas),
        Task::Pack { file } => pack::pack(file),
    })
}
