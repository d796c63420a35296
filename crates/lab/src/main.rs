//! `cargo lab`.

use anstream::{eprintln, println};
use anyhow::Result;
use clap::{Parser, Subcommand};
use lab::doctor;
use lab::tutor::{Tutor, commands, watch::watch};
use std::path::PathBuf;
use std::process::ExitCode;

/// With no command: shows your current lab, checks it each time that you save, and moves on.
#[derive(Parser)]
#[command(bin_name = "cargo lab")]
struct Cli {
    /// Follow this route from now on: whole, workshop or data
    #[arg(long, global = true, value_name = "NAME")]
    route: Option<String>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Jump to a lab, and go on from there
    Go { name: String },
    /// List the labs, and how far you are with each
    List {
        /// Print an array of objects
        #[arg(long)]
        json: bool,
    },
    /// Check a lab; without a name, go on as far as one that does not pass
    Check { name: Option<String> },
    /// Show one more hint
    Hint { name: Option<String> },
    /// Leave a lab for later
    Skip { name: Option<String> },
    /// Start a lab again, and keep a copy of your attempt
    Reset { name: Option<String> },
    /// Show a lab's solution, and why it works
    Solution { name: Option<String> },
    /// Time your attempt beside the solution and the library; without a GPU, count their costs
    Bench { name: Option<String> },
    /// List the GPUs and the simulated devices
    Devices,
    /// Run any kernel, and see its buffers, mistakes and costs; or run a whole program
    #[command(after_help = lab::run::ARGUMENT_HELP)]
    Run(lab::run::Args),
    /// Start a project of your own, in a new or empty folder
    New {
        dir: PathBuf,
        /// Take the course's crates from this repository, and not from this checkout
        #[arg(long, value_name = "URL")]
        git: Option<String>,
    },
    /// Install the tools that compile kernels
    Setup,
    /// Say what is installed, what is missing, and how to get it
    Doctor,
    /// Rewrite the committed PTX of kernels that have changed
    Ptx {
        /// Only say whether any has
        #[arg(long)]
        check: bool,
    },
}

/// Exits with 0 for yes, 1 for no, and 2 where the question could not be answered.
fn main() -> ExitCode {
    let words = lab::run::shield_negatives(std::env::args_os());
    match run(Cli::parse_from(words)) {
        Ok(is_yes) => ExitCode::from(u8::from(!is_yes)),
        Err(error) => {
            match error.downcast_ref() {
                Some(kernel_builder::Error::Compile(message)) => eprintln!("{message}"),
                _ => drop(course::exit_code(Err(error))),
            }
            ExitCode::from(2)
        }
    }
}

fn run(Cli { route, command }: Cli) -> Result<bool> {
    let tutor = || Tutor::new(route.as_deref());
    let Some(command) = command else { return watch(&mut tutor()?, None) };
    match command {
        Command::Go { name } => watch(&mut tutor()?, Some(&name)),
        Command::List { json } => commands::list(&tutor()?, json),
        Command::Check { name } => commands::check(&mut tutor()?, name.as_deref()),
        Command::Hint { name } => commands::hint(&mut tutor()?, name.as_deref()),
        Command::Skip { name } => commands::skip(&mut tutor()?, name.as_deref()),
        Command::Reset { name } => commands::reset(&mut tutor()?, name.as_deref()),
        Command::Solution { name } => commands::solution(&tutor()?, name.as_deref()),
        Command::Bench { name } => commands::bench(&tutor()?, name.as_deref()),
        Command::Devices => doctor::devices(),
        Command::Run(args) => lab::run::command(&args),
        Command::New { dir, git } => lab::project::create(&dir, git.as_deref()),
        Command::Setup => setup(),
        Command::Doctor => doctor::report(),
        Command::Ptx { check } => lab::refresh_ptx(check),
    }
}

fn setup() -> Result<bool> {
    lab::ensure_tools()?;
    println!("The kernel tools are ready.");
    Ok(true)
}
