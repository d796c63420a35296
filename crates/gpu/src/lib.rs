//! The host's side of GPU programming, on an NVIDIA GPU or on the simulator.
//!
//! This is a thin layer over [`cudarc`], and uses its names: a [`Stream`] allocates, copies
//! (`clone_htod` is "host to device") and launches. The driver is loaded at run time, if there is
//! one.
//!
//! ```no_run
//! let stream = Device::auto().0.default_stream();
//! let input = stream.clone_htod(&[1.0, 2.0, 3.0])?;
//! let mut output = stream.alloc(3)?;
//! unsafe { kernels::first::double(&stream, LaunchConfig::new(1, 256), &input, &mut output)? };
//! assert_eq!(stream.clone_dtoh(&output)?, [2.0, 4.0, 6.0]);
//! ```

#![warn(missing_docs)]

mod arguments;
mod bounds;
mod buffer;
mod choice;
mod copy;
mod cuda;
mod device;
mod error;
mod generated;
mod graph;
mod kept;
mod log;
mod module;
mod pinned;
mod sim;
mod speed;
mod stream;
mod tensor_map;
mod usage;

pub use bounds::fit_launch_bounds;
pub use buffer::{Buffer, DeviceSlice, DeviceSliceMut, View, ViewMut};
pub use bytemuck;
pub use choice::{Choice, DeviceId, SIMULATORS};
pub use cuda::{Driver, driver};
pub use cudarc;
pub use device::{Device, Properties};
pub use error::{Error, Failure, Result, format_bytes};
pub use graph::Graph;
pub use half::{bf16, f16};
pub use kept::KeptLaunch;
pub use log::{Activity, Log};
pub use module::{Arg, Code, Fit, Module};
pub use pinned::Pinned;
pub use simulator::{Busiest, Location, Overlap, Sharing};
pub use simulator::{Counters, Dim3, Finding, Kind, LaunchConfig, Options as SimOptions};
pub use simulator::{Limit, Multiprocessor, Needs, Occupancy, Swizzle, Tiling};
pub use speed::Speed;
pub use stream::{Event, Stream};

/// Locks a mutex. A panic elsewhere, as in a failed test, is no reason to fail here too.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
