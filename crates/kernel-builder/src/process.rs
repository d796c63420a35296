//! Running other programs.

use crate::error::{Error, Result};
use serde_json::Value;
use std::env;
use std::path::Path;
use std::process::Command;

/// A command that inherits no flags, wrappers or target folder from the Cargo that runs us.
pub(crate) fn isolated(program: &Path) -> Command {
    // Where packages come from is the reader's business; how they are compiled is ours.
    const KEPT: [&str; 6] = [
        "CARGO_HOME",
        "CARGO_HTTP",
        "CARGO_NET",
        "CARGO_REGISTRY",
        "CARGO_REGISTRIES",
        "CARGO_SOURCE",
    ];
    const DROPPED: [&str; 4] = ["CARGO", "RUSTC", "RUSTFLAGS", "CLIPPY"];
    let mut command = Command::new(program);
    for (name, _) in env::vars_os() {
        let starts_with = |prefix: &&str| name.to_string_lossy().starts_with(prefix);
        if DROPPED.iter().any(starts_with) && !KEPT.iter().any(starts_with) {
            command.env_remove(&name);
        }
    }
    // Empty values also switch off wrappers named in a Cargo configuration file.
    command.env("RUSTC_WRAPPER", "").env("RUSTC_WORKSPACE_WRAPPER", "");
    // If rustc crashes, it would otherwise leave a report among the reader's files.
    command.env("RUSTC_ICE", "0");
    command
}

/// What a program wrote, and how it ended.
pub(crate) struct Ran {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

/// Runs `command`. It is an error only if it cannot be started.
pub(crate) fn capture(command: &mut Command) -> Result<Ran> {
    let output = command.output().map_err(|cause| failure(command, &cause.to_string()))?;
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
    Ok(Ran { succeeded: output.status.success(), stdout, stderr })
}

/// Runs `command` and returns its standard output; a failure carries its standard error.
pub(crate) fn run(command: &mut Command) -> Result<String> {
    let ran = capture(command)?;
    // LLVM follows its one line of complaint with pages of its own stack.
    let complaint = ran.stderr.split("PLEASE submit a bug report").next().unwrap_or_default();
    if ran.succeeded { Ok(ran.stdout) } else { Err(failure(command, complaint)) }
}

fn failure(command: &Command, output: &str) -> Error {
    let program = Path::new(command.get_program()).file_stem().unwrap_or_default();
    Error::Tool { tool: program.to_string_lossy().into_owned(), output: output.into() }
}

/// The lines of `text` that are JSON objects, as Cargo and rustc write their messages.
pub(crate) fn json_lines(text: &str) -> Vec<Value> {
    text.lines()
        .filter_map(|line| serde_json::from_str(line).ok())
        .filter(Value::is_object)
        .collect()
}
