//! Real Open MPI jobs, on this computer alone.

use anyhow::{Context, Result, ensure};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use testing::{Ignored, Suite, expect_text, program, run_program};

/// `mpirun` ends a job that hangs, and with another status than any that a test expects.
const PATIENCE: &str = "120";

fn mpirun(ranks: usize, arguments: &str) -> Result<Command> {
    if !cfg!(feature = "mpi") {
        return Err(Ignored("needs Open MPI, and `--features mpi`".into()).into());
    }
    let mut command = Command::new("mpirun");
    command.args(["--oversubscribe", "--allow-run-as-root", "--timeout", PATIENCE]);
    // The ranks talk over loopback. Open MPI 5 cannot start if its launcher is held to that too.
    for (name, value) in
        [("pml", "ob1"), ("btl", "self,tcp"), ("btl_tcp_if_include", "127.0.0.0/8")]
    {
        command.args(["--mca", name, value]);
    }
    command.args(["-n", &ranks.to_string()]);
    command
        .arg(program(crate::PROGRAM).get_program())
        .args(arguments.split_whitespace())
        .env("NO_COLOR", "1");
    Ok(command)
}

fn printed(mut command: Command, status: i32) -> Result<String> {
    let output = command.output().context("cannot start it")?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    ensure!(output.status.code() == Some(status), "it ended with {}:\n{text}", output.status);
    Ok(text)
}

/// What the three jobs printed.
fn answers(text: &str) -> Result<&str> {
    let (_, from_mean) = text.split_once("== A chunked mean ==").context(text.to_owned())?;
    let end = from_mean.rfind("and the CPU's").context(text.to_owned())?;
    ensure!(from_mean.matches("ok: it matches the first worker's").count() == 3, "{text}");
    Ok(&from_mean[..end])
}

fn ranks_agree(counts: &[usize], device: &str, more: &str) -> Result<()> {
    let jobs = counts
        .iter()
        .map(|ranks| mpirun(*ranks, &format!("--device {device} {more}")))
        .collect::<Result<Vec<_>>>()?;
    let alone =
        ["--device", device, "--workers", device].into_iter().chain(more.split_whitespace());
    let (_, alone) = run_program(crate::PROGRAM, &alone.collect::<Vec<_>>())?;
    for (job, ranks) in jobs.into_iter().zip(counts) {
        let text = printed(job, 0)?;
        expect_text(&text, &[&format!("worker {} is {device}", ranks - 1)])?;
        assert_eq!(answers(&text)?, answers(&alone)?);
    }
    Ok(())
}

pub fn add(suite: &mut Suite) {
    suite.test("mpi::one_two_and_four_ranks_agree", || ranks_agree(&[1, 2, 4], "sim:0", ""));
    suite.test("mpi::more_ranks_than_rows", || ranks_agree(&[4], "sim:0", "--rows 3 --size 2"));
    suite.on_gpu("mpi::two_ranks_share_a_gpu", |gpu| ranks_agree(&[2], &gpu.id().to_string(), ""));
    suite.test("mpi::cpu_and_device_ranks_mix", || {
        let text = printed(mpirun(3, "--workers sim:0,cpu --rows 500")?, 0)?;
        answers(&text).and_then(|_| expect_text(&text, &["worker 1 is cpu", "worker 2 is sim:0"]))
    });
    suite.test("mpi::a_rank_with_no_device_ends_the_job", || {
        expect_text(
            &printed(mpirun(2, "--workers sim:0,gpu:99")?, 1)?,
            &["error: rank 1: cannot use gpu:99"],
        )
    });
    suite.test("mpi::killing_a_rank_ends_the_job", || {
        // This mean would take days.
        let mut job = mpirun(3, "--device sim --size 1000000000000")?
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let mut lines =
            BufReader::new(job.stdout.take().context("no output")?).lines().map_while(Result::ok);
        let line =
            lines.find(|line| line.starts_with("worker 1 ")).context("rank 1 never started")?;
        Command::new("sh")
            .args(["-c", &format!("kill -9 {}", line.rsplit(' ').next().unwrap_or_default())])
            .status()?;
        lines.for_each(drop);
        let status = job.wait()?;
        ensure!(status.code() == Some(128 + 9), "mpirun ended with {status}");
        Ok(())
    });
    suite.test("a_build_without_mpi_refuses_to_be_a_rank", || {
        if cfg!(feature = "mpi") {
            return Err(Ignored("this build has MPI".into()).into());
        }
        let mut command = program(crate::PROGRAM);
        command.env("OMPI_COMM_WORLD_SIZE", "2");
        expect_text(&printed(command, 1)?, &["built without MPI", "--features mpi"])
    });
}
