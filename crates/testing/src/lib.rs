//! A test harness for tests that need something which may not be there.
//!
//! Such a test reports itself *ignored*, with the reason, and never passed.

use anyhow::Result;
use gpu::{Choice, Device, DeviceId, SimOptions};
use libtest_mimic::{Arguments, Completion, Failed, Trial};
use std::fmt;
use std::process::ExitCode;
use std::sync::OnceLock;

/// The error that makes a test report itself ignored.
#[derive(Debug)]
pub struct Ignored(pub String);

impl fmt::Display for Ignored {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Ignored {}

/// A new simulator with its checks on.
pub fn checked_simulator() -> Device {
    let device = Device::simulator();
    device.set_sim_options(SimOptions::checked());
    device
}

/// The GPU that `COURSE_DEVICE` names, or else the first. Asking for one that is not there fails.
pub fn gpu() -> Result<Device> {
    let (device, reason) = match Choice::from_env()? {
        Choice::Cpu | Choice::Device(DeviceId::Sim(_)) => {
            return Err(Ignored("COURSE_DEVICE is not a GPU".into()).into());
        }
        choice => Device::choose(choice)?,
    };
    if device.is_simulator() {
        Err(Ignored(format!("needs a GPU: {reason}")).into())
    } else {
        // The driver shuts a GPU down when its last user goes, and starting it again is slow.
        static FIRST: OnceLock<Device> = OnceLock::new();
        FIRST.get_or_init(|| Device::open(device.id()).unwrap_or_else(|_| device.clone()));
        Ok(device)
    }
}

/// ONNX Runtime, if it was found. CI sets `COURSE_NEEDS_ORT`, so that no test passes over it there.
pub fn needs_ort<T>(found: Option<T>) -> Result<T> {
    match found {
        Some(runtime) => Ok(runtime),
        None if std::env::var_os("COURSE_NEEDS_ORT").is_some() => {
            anyhow::bail!("ONNX Runtime is missing")
        }
        None => Err(Ignored("needs ONNX Runtime".into()).into()),
    }
}

/// Tests fetch a published model only if `COURSE_NEEDS_MODELS` is set, as it is in CI.
fn may_fetch() -> bool {
    std::env::var_os("COURSE_NEEDS_MODELS").is_some()
}

/// Makes a test of a published model report itself ignored, unless the model `is_here` or may be fetched.
pub fn needs_model(name: &str, is_here: bool) -> Result<()> {
    if is_here || may_fetch() {
        return Ok(());
    }
    Err(Ignored(format!("needs {name}, which COURSE_NEEDS_MODELS=1 fetches")).into())
}

/// An experiment, as far as a test need know it.
pub trait Rehearse: Sync {
    fn name(&self) -> &str;

    /// Runs it at awkward sizes, and times nothing.
    fn rehearse(&self, simulator: &Device) -> Result<()>;
}

/// Tests, for a target with `harness = false`.
#[derive(Default)]
pub struct Suite(Vec<Trial>);

impl Suite {
    pub fn test(&mut self, name: &str, test: impl FnOnce() -> Result<()> + Send + 'static) {
        self.0.push(Trial::ignorable_test(name, || match test() {
            Ok(()) => Ok(Completion::Completed),
            Err(error) if error.is::<Ignored>() => Ok(Completion::ignored_with(error)),
            Err(error) => Err(Failed::from(format!("{error:#}"))),
        }));
    }

    /// Adds `sim::NAME`.
    pub fn on_sim(
        &mut self,
        name: &str,
        test: impl FnOnce(&Device) -> Result<()> + Send + 'static,
    ) {
        self.test(&format!("sim::{name}"), || test(&checked_simulator()));
    }

    /// Adds `gpu::NAME`.
    pub fn on_gpu(
        &mut self,
        name: &str,
        test: impl FnOnce(&Device) -> Result<()> + Send + 'static,
    ) {
        self.test(&format!("gpu::{name}"), || test(&gpu()?));
    }

    /// Adds `sim::NAME` and `gpu::NAME`.
    pub fn on_both(
        &mut self,
        name: &str,
        test: impl FnOnce(&Device) -> Result<()> + Clone + Send + 'static,
    ) {
        self.on_sim(name, test.clone());
        self.on_gpu(name, test);
    }

    /// Adds a run of each experiment, with the simulator's checks on.
    pub fn experiments(&mut self, experiments: &'static [impl Rehearse]) {
        for experiment in experiments {
            let name = format!("experiment::{}", experiment.name());
            self.on_sim(&name, |device| experiment.rehearse(device));
        }
    }

    pub fn run(self) -> ExitCode {
        libtest_mimic::run(&Arguments::from_args(), self.0).exit_code()
    }
}

/// Runs one of the course's programs, and returns its exit status and all that it printed.
///
/// `built` is where Cargo put the program. A packed test finds it under `COURSE_ROOT` instead.
pub fn run_program(built: &str, arguments: &[&str]) -> Result<(Option<i32>, String)> {
    // Whatever it saves goes in a folder that is thrown away.
    let folder = tempfile::tempdir()?;
    let output = program(built).args(arguments).current_dir(&folder).output()?;
    Ok((
        output.status.code(),
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
    ))
}

/// The command for [`run_program`].
pub fn program(built: &str) -> std::process::Command {
    let built = std::path::Path::new(built);
    let packed = std::env::var_os("COURSE_ROOT")
        .zip(built.file_name())
        .map(|(root, name)| std::path::Path::new(&root).join("bin").join(name));
    let mut command = std::process::Command::new(
        packed.as_deref().filter(|path| path.is_file()).unwrap_or(built),
    );
    command.env("NO_COLOR", "1");
    if !may_fetch() {
        command.env("HF_HUB_OFFLINE", "1");
    }
    command
}

/// Runs a command whose standard output is a pipe that nobody reads. Returns its exit status, and
/// what it wrote to standard error.
pub fn run_unread(command: &mut std::process::Command) -> Result<(Option<i32>, String)> {
    let output = command.stdout(closed_pipe()?).output()?;
    Ok((output.status.code(), String::from_utf8_lossy(&output.stderr).into_owned()))
}

/// A pipe whose reader has gone.
pub fn closed_pipe() -> Result<std::io::PipeWriter> {
    let (reader, mut writer) = std::io::pipe()?;
    drop(reader);
    // A child that another test is just starting holds a copy of the reader for a moment.
    while std::io::Write::write_all(&mut writer, b"\n").is_ok() {
        std::thread::yield_now();
    }
    Ok(writer)
}

/// Checks that a program ends with status 0, and no complaint, if nobody reads its output.
pub fn expect_a_quiet_stop(built: &str, arguments: &[&str]) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (status, said) = run_unread(program(built).args(arguments).current_dir(&folder))?;
    anyhow::ensure!(status == Some(0) && said.is_empty(), "it ended with {status:?}:\n{said}");
    Ok(())
}

/// Checks that `text` holds each of `parts`.
pub fn expect_text(text: &str, parts: &[&str]) -> Result<()> {
    let missing = parts.iter().find(|part| !text.contains(**part));
    missing.map_or(Ok(()), |part| anyhow::bail!("`{part}` is not in:\n{text}"))
}

/// The tests that every chapter has: it runs and says `expected`, it refuses bad options, and it
/// stops when nobody reads it.
pub fn chapter_suite(built: &'static str, expected: &'static [&'static str]) -> Suite {
    let mut suite = Suite::default();
    suite.on_both("runs", move |device| {
        let (status, text) = run_program(built, &["--device", &device.id().to_string()])?;
        anyhow::ensure!(status == Some(0), "it failed:\n{text}");
        expect_text(&text, expected)
    });
    suite.test("stops_quietly_when_unread", move || {
        expect_a_quiet_stop(built, &["--device", "sim"])
    });
    for (name, arguments, words) in [
        ("a_misspelt_device", ["--device", "gup:0"], "`gup:0` is not a device"),
        ("an_absent_device", ["--device", "gpu:99"], "cannot use gpu:99"),
        ("a_size_of_zero", ["--size", "0"], "a whole number from 1 up"),
        ("a_negative_size", ["--size", "-1e3"], "a whole number from 1 up"),
        ("a_size_past_memory", ["--size", "900000000000000"], "does not fit on"),
    ] {
        suite.test(&format!("refuses_{name}"), move || {
            let (status, text) = run_program(built, &arguments)?;
            anyhow::ensure!(
                matches!(status, Some(1 | 2)),
                "it should refuse {arguments:?}, but ended with {status:?}:\n{text}"
            );
            expect_text(&text, &[words])
        });
    }
    suite
}
