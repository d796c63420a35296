//! The checks: what they remember while a kernel runs, and what they say afterwards.

mod agent;
mod buffers;
mod clock;
mod explain;
mod not_finite;
mod order;
mod races;
mod reports;
mod shadow;
mod slips;
mod undefined;
mod unwritten;
mod views;
mod writers;

pub(crate) use agent::Agent;
pub(crate) use buffers::Buffers;
pub(crate) use clock::Clock;
pub(crate) use explain::Context;
pub(crate) use not_finite::{Birth, Mark, MarkedBytes, NotFinite, WarpMarks};
pub(crate) use order::BlockOrder;
pub(crate) use races::{Accessor, Races, Sweep};
pub(crate) use reports::{Cause, Incident, Place, Reports};
pub(crate) use shadow::Shadow;
pub(crate) use slips::{Awaited, Invalid, Slip};
pub(crate) use undefined::Undefined;
pub(crate) use views::Views;
pub use writers::Writers;
