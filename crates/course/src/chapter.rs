//! Starting and ending a chapter's program.

use crate::output;
use crate::recorded::Recorded;
use crate::sizing::within_the_watchdog;
use anstream::{eprintln, println};
use anstyle::{AnsiColor, Style};
use anyhow::{Result, anyhow, bail};
use gpu::{Choice, Device, Log, SimOptions, Stream, format_bytes};
use std::fmt::Display;
use std::process::ExitCode;

/// The options that every chapter takes.
#[derive(Debug, Clone, clap::Args)]
#[group(skip)]
pub struct Args {
    /// Where to run: auto, gpu:N, sim:N, or cpu where the chapter has a CPU version
    #[arg(long, default_value = "auto")]
    pub device: Choice,
    /// How large to make the problem [default: small on the simulator, full on a GPU]
    #[arg(long, value_parser = parse_size, allow_hyphen_values = true)]
    pub size: Option<usize>,
}

fn parse_size(text: &str) -> Result<usize, String> {
    match text.replace('_', "").parse() {
        Ok(size @ 1..) => Ok(size),
        _ => Err("a size is a whole number from 1 up, such as 1000 or 30_000_000".into()),
    }
}

/// A chapter's device and size.
pub struct Chapter {
    pub device: Device,
    pub stream: Stream,
    size: Option<usize>,
}

impl Chapter {
    /// Opens the device, and says which it is and why. From here on, the program stops quietly if
    /// its standard output is closed.
    pub fn start(args: &Args) -> Result<Self> {
        output::stop_when_closed();
        let (device, reason) = Device::choose(args.device)?;
        // The `println!` of `anstream` would pass over a closed pipe, and the work would go on.
        std::println!("Running on {device}, because {reason}.");
        Ok(Self::on(&device, args.size))
    }

    pub fn on(device: &Device, size: Option<usize>) -> Self {
        Self { device: device.clone(), stream: device.default_stream(), size }
    }

    /// `--size` if it was given. Otherwise `small` on the simulator; and on a GPU `full`, or less
    /// where `bytes` of that size would not fit in its free memory.
    pub fn size(&self, small: usize, full: usize, bytes: impl Fn(usize) -> usize) -> Result<usize> {
        if let Some(size) = self.size.or(self.device.is_simulator().then_some(small)) {
            return Ok(size);
        }
        let (mut size, room) = (full, self.device.free_memory()? / 10 * 8);
        while size > 1 && bytes(size) as u64 > room {
            size = size * 9 / 10;
        }
        Ok(size)
    }

    /// As [`size`](Self::size), but smaller still on a GPU so slow that a kernel might be stopped. The
    /// figures called `group/…` say how long the work takes at `full` size.
    pub fn size_for(
        &self,
        group: &str,
        (small, full): (usize, usize),
        bytes: impl Fn(usize) -> usize,
    ) -> Result<usize> {
        let Some(speed) = self.device.speed()? else { return self.size(small, full, bytes) };
        let full = within_the_watchdog(&Recorded::embedded()?, group, speed, full, &bytes)?;
        self.size(small, full, bytes)
    }
}

/// Prints a heading. The book includes a section's output by its title.
pub fn section(title: &str) {
    let bold = Style::new().bold();
    // As in `start`, it is the plain one that notices a closed pipe.
    std::println!();
    println!("{bold}== {title} =={bold:#}");
}

/// Text that differs from one computer or run to the next. The book's transcripts leave it out.
pub fn varies(text: impl Display) -> String {
    if std::env::var_os("COURSE_TRANSCRIPT").is_some() {
        "(varies)".into()
    } else {
        text.to_string()
    }
}

/// `(0..len).map(element).collect()`, but an error where the host lacks the memory.
pub fn host_vec<T>(len: usize, element: impl FnMut(usize) -> T) -> Result<Vec<T>> {
    let mut all = Vec::new();
    let bytes = format_bytes(len as u128 * size_of::<T>() as u128);
    all.try_reserve_exact(len)
        .map_err(|_| anyhow!("{bytes} does not fit in the host's memory; try a smaller --size"))?;
    all.extend((0..len).map(element));
    Ok(all)
}

/// Prints a mistake that was made on purpose. It is an error if the mistake went unnoticed.
pub fn expect_a_finding<T>(outcome: gpu::Result<T>) -> Result<()> {
    match outcome {
        Err(gpu::Error::Kernel(failure)) => println!("This goes wrong on purpose:\n\n{failure}"),
        Err(other) => return Err(other.into()),
        Ok(_) => bail!("this launch should have failed"),
    }
    Ok(())
}

/// Prints the error, if there is one, as a reader should see it.
pub fn exit_code(result: Result<()>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    let red = AnsiColor::BrightRed.on_default().bold();
    match error.downcast_ref() {
        Some(gpu::Error::Kernel(failure)) => eprintln!("{}", failure.render(true)),
        _ => eprintln!("{red}error{red:#}: {error:#}"),
    }
    ExitCode::FAILURE
}

/// Keeps the simulator from taking a kernel's long work on a large file for a loop that never ends.
pub fn allow_long_kernels(device: &Device) {
    device.set_sim_options(SimOptions { max_steps: u64::MAX, ..SimOptions::default() });
}

/// Runs `work` on a new simulator, whatever the chapter's device, and returns what it saw.
pub fn simulate<T>(options: SimOptions, work: impl FnOnce(&Stream) -> T) -> (T, Log) {
    let simulator = Device::simulator();
    simulator.set_sim_options(options);
    simulator.logged(|| work(&simulator.default_stream()))
}

/// A log in one line: `3 launches; 0 B to the device, 8 B back`.
pub fn traffic(log: &Log) -> String {
    let [up, down] =
        [log.uploads(), log.downloads()].map(|all| format_bytes(all.iter().sum::<u64>()));
    let launches = log.launches().len();
    format!(
        "{launches} launch{}; {up} to the device, {down} back",
        if launches == 1 { "" } else { "es" }
    )
}
