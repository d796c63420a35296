//! Softmax, layer norm, RMS norm and attention, behind safe functions that check shapes and choose
//! the launch. Each queues its work, and returns.

#![warn(missing_docs)]

mod flash;
mod norms;
mod plain;
pub mod reference;
mod rows;
mod shape;

pub use flash::{ampere_into, attention_into, hopper_into, tiled_into, turing_into};
pub use norms::{Gradients, Norm, layer_norm_into, rms_norm_into};
pub use plain::{online_into, probabilities_into, stored_into};
pub use rows::{a_block_a_row, softmax_into};
pub use shape::{Inputs, Shape};
