//! Running a judge, within limits, and reading its verdict.

use super::Judged;
use crate::root;
use judge::{Order, PASSED, Report};
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const OUTPUT_LIMIT: u64 = 16 << 20;
/// How much of a long output a verdict keeps, from its end.
const SHOWN_LINES: usize = 60;

/// The order, the report and the judge's output all go in `folder`.
pub fn run(judge: &Path, mut order: Order, folder: &Path, time_limit: Duration) -> Judged<Report> {
    let order_path = folder.join("order.json");
    let output_path = folder.join("output");
    order.report = folder.join("report.json");
    fs::write(&order_path, serde_json::to_vec(&order)?)?;
    let output = File::create(&output_path)?;

    let mut judge = Command::new(judge);
    judge.arg(order_path).current_dir(root()).env("RUST_BACKTRACE", "0");
    // A judge ends when this pipe closes, so it cannot outlive us.
    judge.stdin(Stdio::piped());
    let mut child = judge.stdout(output.try_clone()?).stderr(output.try_clone()?).spawn()?;
    let start = Instant::now();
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
    let bytes = fs::read(output_path)?;
    let text = String::from_utf8_lossy(&bytes);
    let lines: Vec<&str> = text.trim_end().lines().collect();
    let said = lines[lines.len().saturating_sub(SHOWN_LINES)..].join("\n");
    let reason = match ending {
        Ok(status) if status.success() && said.ends_with(PASSED) && order.report.is_file() => {
            return Ok(Ok(serde_json::from_slice(&fs::read(&order.report)?)?));
        }
        Ok(status) if matches!(status.code(), Some(1 | 101)) && !said.is_empty() => said,
        Ok(status) => format!("{said}\nit ended before the check was over ({status})"),
        Err(reason) => format!("{said}\n{reason}"),
    };
    Ok(Err(reason.trim_start().into()))
}
