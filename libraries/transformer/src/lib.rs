//! A language model of Llama's shape, which runs wholly on the course's kernels.
//!
//! A [`Config`] and some [`Weights`] make a [`Model`] on a device. A [`Sequence`] reads tokens, and
//! chooses the next. [`Text`] turns words into tokens and back.

#![warn(missing_docs)]

mod batched;
mod cache;
mod config;
mod files;
mod fused;
mod matrix;
mod model;
mod plain;
pub mod quantise;
pub mod reference;
mod rotary;
mod sequence;
mod small_files;
mod text;
mod weights;

pub use config::Config;
pub use files::Files;
pub use fused::Part;
pub use model::Model;
pub use plain::{Kernels, STEPS};
pub use quantise::Bits;
pub use rotary::{Rotary, Scaling};
pub use sequence::{Sampling, Sequence, Way};
pub use text::{Message, Text, TextStream};
pub use weights::{Seeded, Tensor, Weights};

/// The model that the course uses, on huggingface.co.
pub const NAME: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";
