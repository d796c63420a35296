//! The names of devices.

use crate::error::Error;
use std::fmt;
use std::str::FromStr;

/// How many simulated devices there are.
pub const SIMULATORS: usize = 4;

/// One device, as `gpu:0` or `sim:0` names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum DeviceId {
    /// An NVIDIA GPU, by the driver's number.
    Gpu(usize),
    /// A simulated one, numbered below [`SIMULATORS`].
    Sim(usize),
}

impl fmt::Display for DeviceId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Gpu(number) => write!(f, "gpu:{number}"),
            Self::Sim(number) => write!(f, "sim:{number}"),
        }
    }
}

/// What `--device` can say.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    /// A usable GPU, or else the simulator.
    Auto,
    /// No device, for a program that has a CPU version.
    Cpu,
    /// This one, and no other.
    Device(DeviceId),
}

impl Choice {
    /// What `COURSE_DEVICE` says, or `Auto` where it is not set.
    pub fn from_env() -> Result<Self, Error> {
        std::env::var("COURSE_DEVICE")
            .ok()
            .filter(|text| !text.is_empty())
            .map_or(Ok(Self::Auto), |text| text.parse())
    }
}

/// Also takes the spellings of TensorFlow (`/gpu:0`), PyTorch (`cuda:0`) and `gpu0`.
impl FromStr for Choice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let lower = text.trim().to_ascii_lowercase();
        let bare = lower.strip_prefix("/device:").or(lower.strip_prefix('/')).unwrap_or(&lower);
        let (kind, number) =
            bare.split_at(bare.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(bare.len()));
        let number = if number.is_empty() {
            Some(0)
        } else {
            number.strip_prefix(':').unwrap_or(number).parse().ok()
        };
        match (kind, number) {
            _ if bare == "auto" => Ok(Self::Auto),
            ("cpu", Some(0)) => Ok(Self::Cpu),
            ("gpu" | "cuda", Some(number)) => Ok(Self::Device(DeviceId::Gpu(number))),
            ("sim", Some(number)) => Ok(Self::Device(DeviceId::Sim(number))),
            _ => Err(Error::NotADevice(text.to_owned())),
        }
    }
}
