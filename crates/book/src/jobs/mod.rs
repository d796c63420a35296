//! Whatever a page has compiled or run. Each job has a process of its own, so that it can be stopped.
//!
//! That process is this program again. It reads its job from its input and writes one line of
//! answer. When its input closes it ends, with all that it has started: so it goes when the reader
//! presses Stop, when its time is up, and when the server does.

mod rerun;
mod work;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use std::io::{self, BufRead};
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::sync::Semaphore;

const MOST_AT_ONCE: usize = 4;
/// The first word of an answer. JSON follows the one, and a JSON string the other.
const DONE: &str = "done ";
const FAILED: &str = "failed ";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Job {
    /// Builds what this lab's check needs.
    Prepare(String),
    /// Checks this lab.
    Check(String),
    /// Compiles this document's kernels.
    Compile(String),
    /// Runs what this directive quotes.
    Rerun(String),
}

pub struct Jobs {
    program: PathBuf,
    time_limit: Duration,
    places: Semaphore,
}

impl Jobs {
    pub fn new(time_limit: Duration) -> Result<Self> {
        let places = Semaphore::new(MOST_AT_ONCE);
        Ok(Self { program: std::env::current_exe()?, time_limit, places })
    }

    pub fn busy() -> String {
        format!("{MOST_AT_ONCE} things are running already; wait for one, or stop it")
    }

    /// The job's answer as JSON; `None` if too many are running. Dropping this stops the job.
    pub async fn run(&self, job: &Job) -> Option<Result<String>> {
        let _place = self.places.try_acquire().ok()?;
        let (limit, seconds) = (self.time_limit, self.time_limit.as_secs());
        let answer = tokio::time::timeout(limit, self.in_a_process(job)).await.map_err(|_| {
            anyhow::anyhow!("it was stopped after {seconds} s, which is the server's --time-limit")
        });
        Some(answer.flatten())
    }

    async fn in_a_process(&self, job: &Job) -> Result<String> {
        let mut command = tokio::process::Command::new(&self.program);
        command.arg("job").stdin(Stdio::piped()).stdout(Stdio::piped());
        #[cfg(unix)]
        command.process_group(0);
        let mut child = command.spawn().context("cannot start a job")?;
        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
        input.write_all((serde_json::to_string(job)? + "\n").as_bytes()).await?;
        let mut lines = BufReader::new(output).lines();
        while let Some(line) = lines.next_line().await? {
            if let Some(answer) = line.strip_prefix(DONE) {
                return Ok(answer.into());
            } else if let Some(reason) = line.strip_prefix(FAILED) {
                bail!("{}", serde_json::from_str::<String>(reason)?);
            }
        }
        bail!("the job ended with no answer; the terminal of `cargo book` may say why")
    }
}

/// The `main` of a job's process.
pub fn carry_out() -> Result<()> {
    let line = io::stdin().lock().lines().next().context("this is for `cargo book` to call")??;
    let job: Job = serde_json::from_str(&line)?;
    std::thread::spawn(move || match std::panic::catch_unwind(|| work::on(&job)) {
        Ok(Ok(answer)) => println!("{DONE}{answer}"),
        Ok(Err(error)) => println!("{FAILED}{}", serde_json::json!(format!("{error:#}"))),
        Err(_) => println!("{FAILED}\"the job crashed; the terminal of `cargo book` says where\""),
    });
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    end_with_all_children()
}

#[cfg(unix)]
fn end_with_all_children() -> Result<()> {
    // SAFETY: it only sends a signal, to the group that has this process's number, if there is one.
    unsafe { libc::killpg(libc::getpid(), libc::SIGKILL) };
    Ok(())
}

#[cfg(not(unix))]
fn end_with_all_children() -> Result<()> {
    let this = std::process::id().to_string();
    std::process::Command::new("taskkill").args(["/F", "/T", "/PID", &this]).output()?;
    Ok(())
}
