//! A PTX interpreter that says what hardware will not: which line went wrong, and what each cost.
//!
//! [`Module::load`] parses and decodes PTX once. [`Module::launch`] runs a kernel on a [`Memory`],
//! a warp at a time, and returns an [`Outcome`]. Nothing here reads a file or a clock.
//! `docs/simulator.md` describes the model and where it stops.

mod alu;
pub mod arguments;
mod builds;
mod check;
mod contract;
mod counters;
mod decode;
mod error;
mod exec;
mod finding;
mod footprint;
mod interface;
mod launch;
pub mod limits;
mod memory;
mod names;
mod occupancy;
mod overlap;
mod panic;
mod program;
mod ptx;
mod render;
mod shape;
mod sharing;
mod streams;
mod tensor_map;
pub mod watch;
mod wide;

pub use builds::Builds;
pub use check::Writers;
pub use counters::Counters;
pub use error::{Error, PtxError};
pub use finding::{Finding, Kind, Location, Severity};
pub use footprint::Reach;
pub use interface::{Interface, Kernel, Parameter, RustParameter};
pub use kernel_abi::layout::Layout;
pub use launch::{AccessKind, Options, Outcome, Stride, Touch, Trace, Tracing};
pub use memory::{Memory, SavedBuffer};
pub use names::of_parameter as parameter_name;
pub use occupancy::{Limit, Multiprocessor, Needs, Occupancy};
pub use overlap::{Overlap, Timeline};
pub use panic::PanicRecord;
pub use program::Module;
pub use shape::{Dim3, LaunchConfig, Thread};
pub use sharing::{Busiest, Sharing};
pub use streams::{Stamp, StreamOrder, Work};
pub use tensor_map::{Swizzle, Tiling};
