//! `cargo book`, and the preprocessor that `mdbook build` calls.

mod assets;
mod charts;
mod contents;
mod directives;
mod documents;
mod explorers;
mod glossary;
mod jargon;
mod jobs;
mod lab_page;
mod links;
mod maths;
mod measure;
mod origin;
mod preprocess;
mod quiz;
mod routes;
mod scenes;
mod serve;
mod sweep;
mod transcripts;

use anyhow::Result;
use clap::{Parser, Subcommand};
use mdbook_driver::MDBook;
use mdbook_preprocessor::Preprocessor;
use preprocess::Course;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::SystemTime;

/// Builds the book and serves it on this computer, where its pages can edit and run kernels.
#[derive(Parser)]
#[command(bin_name = "cargo book")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serving: serve::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Write the book to book/
    Build,
    /// Run what the pages quote, on the simulator, and save its output
    Record {
        /// Only say whether the saved output is still what is printed
        #[arg(long)]
        check: bool,
    },
    /// Run the kernels that the quizzes ask about, and check their answers
    Quiz { chapter: Option<String> },
    /// Time the charts' experiments on your GPU, so that the charts show it beside ours
    Measure,
    /// What the server calls
    #[command(hide = true)]
    Job,
    /// What mdBook calls
    #[command(hide = true)]
    Preprocess { supports_renderer: Vec<String> },
}

fn main() -> ExitCode {
    let (cli, root) = (Cli::parse(), lab::root());
    // A job that has lost its server must live on, to end the processes that it started.
    if !matches!(cli.command, Some(Command::Job)) {
        course::output::stop_when_closed();
    }
    course::exit_code(match cli.command {
        None => serve::serve(&root, cli.serving),
        Some(Command::Build) => build(&root)
            .map(|folder| println!("The book is at {}", folder.join("index.html").display())),
        Some(Command::Record { check }) => transcripts::record(&root, check),
        Some(Command::Quiz { chapter }) => quiz::check(&root, chapter.as_deref()),
        Some(Command::Measure) => measure::measure(&root),
        Some(Command::Job) => jobs::carry_out(),
        Some(Command::Preprocess { supports_renderer }) if supports_renderer.is_empty() => {
            preprocess_stdin()
        }
        Some(Command::Preprocess { .. }) => Ok(()),
    })
}

/// Builds the book at `root`, and returns the folder that it was written to.
fn build(root: &Path) -> Result<PathBuf> {
    let (started, mut book) = (SystemTime::now(), MDBook::load(root)?);
    // It has the name of the command in book.toml, and so takes that command's place.
    book.with_preprocessor(Course).build()?;
    let folder = book.build_dir_for("html");
    // The server goes by this date, and a page may have changed since the build began.
    File::options().write(true).open(folder.join("index.html"))?.set_modified(started)?;
    Ok(folder)
}

fn folder(root: &Path) -> Result<PathBuf> {
    Ok(MDBook::load(root)?.build_dir_for("html"))
}

fn preprocess_stdin() -> Result<()> {
    let (context, book) = mdbook_preprocessor::parse_input(std::io::stdin())?;
    Ok(serde_json::to_writer(std::io::stdout(), &Course.run(&context, book)?)?)
}
