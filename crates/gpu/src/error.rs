use crate::choice::DeviceId;
use simulator::Finding;
use std::fmt;
use std::sync::Arc;

/// A value, or the [`Error`] that a device gave.
pub type Result<T> = std::result::Result<T, Error>;

/// What can go wrong with a device.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// This text names no device.
    #[error(
        "`{0}` is not a device. Write auto, gpu, sim or cpu; add a number to choose one, as in gpu:1"
    )]
    NotADevice(String),
    /// The device that was asked for is not there, or cannot be used.
    #[error("cannot use {wanted}: {reason}.\nThe devices here are: {}", available.join(", "))]
    Unavailable {
        /// What was asked for.
        wanted: String,
        /// Why it cannot be had.
        reason: String,
        /// The names of those that can.
        available: Vec<String>,
    },
    /// An allocation does not fit.
    #[error(
        "{} does not fit on {device}, which has {} free of {}",
        format_bytes(*wanted), format_bytes(*free), format_bytes(*total)
    )]
    OutOfMemory {
        /// Where it was to go.
        device: DeviceId,
        /// Its size in bytes.
        wanted: u128,
        /// The bytes that are free.
        free: u128,
        /// The bytes that the device has.
        total: u128,
    },
    /// Something of one device was handed to another.
    #[error(
        "{what} belongs to {owner}{}, and cannot be used on {user}",
        if owner == user { " as opened elsewhere" } else { "" }
    )]
    WrongDevice {
        /// Such as a buffer.
        what: String,
        /// The device that it belongs to.
        owner: DeviceId,
        /// The device that it was handed to.
        user: DeviceId,
    },
    /// A card or a driver cannot run this module; the text says what would.
    #[error("{0}")]
    TooOld(String),
    /// Lengths or shapes that do not go together.
    #[error("{0}")]
    Shape(String),
    /// Something other than a launch was queued while a graph was being recorded.
    #[error("a graph holds only launches: copy, clear and wait before it or after it")]
    NotInGraph,
    /// A kernel could not be launched, or went wrong.
    #[error("{0}")]
    Kernel(Box<Failure>),
    /// A module cannot be read, or lacks a kernel, or was given the wrong arguments.
    #[error(transparent)]
    Module(#[from] simulator::Error),
    /// The GPU's driver refused.
    #[error("the GPU's driver could not {doing}: {reason}")]
    Driver {
        /// What it was asked to do.
        doing: &'static str,
        /// What it said.
        reason: String,
    },
}

impl Error {
    /// The findings, if a kernel is at fault.
    pub fn findings(&self) -> &[Finding] {
        match self {
            Self::Kernel(failure) => &failure.findings,
            _ => &[],
        }
    }

    pub(crate) fn kernel(findings: Vec<Finding>, sources: &Sources) -> Self {
        Self::Kernel(Box::new(Failure { findings, sources: sources.clone() }))
    }
}

/// The path and the text of each of a module's source files.
pub(crate) type Sources = Arc<[(String, String)]>;

/// Findings, with the source that they point into.
pub struct Failure {
    /// Each mistake, at its line.
    pub findings: Vec<Finding>,
    pub(crate) sources: Sources,
}

impl Failure {
    /// The findings as rustc would show them, with their lines of source.
    pub fn render(&self, colour: bool) -> String {
        let rendered: Vec<_> =
            self.findings.iter().map(|finding| finding.render(&self.sources, colour)).collect();
        rendered.join("\n\n")
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}\n")
    }
}

/// A size in decimal units: `48 B`, `120.0 MB`.
pub fn format_bytes(bytes: impl Into<u128>) -> String {
    let bytes = bytes.into();
    let power = (bytes.max(1).ilog10() / 3).min(5);
    match ["B", "kB", "MB", "GB", "TB", "PB"][power as usize] {
        "B" => format!("{bytes} B"),
        unit => format!("{:.1} {unit}", bytes as f64 / 1000f64.powi(power as i32)),
    }
}
