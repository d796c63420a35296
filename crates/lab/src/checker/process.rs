//! Running a judge, within limits, and reading its verdict.

use super::Verdict;
use crate::root;
use anyhow::Result;
use judge::PASSED;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const OUTPUT_LIMIT: u64 = 16 << 20;
/// How much of a long output a verdict keeps, from its end.
const SHOWN_LINES: usize = 60;

pub fn run(mut judge: Command, output_path: &Path, time_limit: Duration) -> Result<Verdict> {
    let output = File::create(output_path)?;
    judge.current_dir(root()).env("RUST_BACKTRACE", "0").stdin(Stdio::null());
    let (mut child, start) =
        (judge.stdout(output.try_clone()?).stderr(output.try_clone()?).spawn()?, Instant::now());
    let ending = loop {
        if let Some(status) = child.try_wait()? {
            break Ok(status);
        } else if start.elapsed() > time_limit {
            break Err(format!(
                "it was stopped after {time_limit:?}; is there a loop that never ends?"
            ));
        } else if output.metadata()?.len() > OUTPUT_LIMIT {
            break Err(format!("it was stopped after printing {OUTPUT_LIMIT} bytes"));
        }
        std::thread::sleep(Duration::from_millis(10));
    };
    if ending.is_err() {
        child.kill()?;
        child.wait()?;
    }
    let mut bytes = Vec::new();
    File::open(output_path)?.read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let lines: Vec<&str> = text.trim_end().lines().collect();
    let said = lines[lines.len().saturating_sub(SHOWN_LINES)..].join("\n");
    Ok(match ending {
        Ok(status) if status.success() && said.ends_with(PASSED) => Verdict::Passed,
        Ok(status) if matches!(status.code(), Some(1 | 101)) && !said.is_empty() => {
            Verdict::Failed(said)
        }
        Ok(status) => Verdict::Failed(
            format!("{said}\nit ended before the check was over ({status})").trim_start().into(),
        ),
        Err(reason) => Verdict::Failed(format!("{said}\n{reason}").trim_start().into()),
    })
}
