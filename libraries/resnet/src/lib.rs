//! ResNet-18, which says which of 1,000 things is in a picture.
//!
//! Its weights are published without a graph, so [`published`] builds one round them.

#![warn(missing_docs)]

mod graph;
mod picture;
mod weights;

pub use picture::{SIDE, prepare};

use anyhow::{Context, Result};
use hub::Source;
use onnx::Model;

/// The weights' name on huggingface.co.
pub const NAME: &str = "timm/resnet18.a1_in1k";
/// Their file.
pub const FILE: &str = "model.safetensors";
/// How many things it knows.
pub const CLASSES: usize = 1000;
/// The channels of its first layer. Each of the later stages doubles them.
pub const WIDTH: usize = 64;

/// The network, with the weights that `source` has. It takes `[batch, 3, rows, columns]`, and gives
/// `[batch, 1000]` logits.
pub fn published(source: &Source) -> Result<Model> {
    let path = source.file(&[FILE], onnx::MOST_BYTES)?;
    weights::from_file(&path)
        .with_context(|| format!("cannot use {} as ResNet-18's weights", path.display()))
}

/// The same graph with seeded weights, and so many channels in its first layer. It knows nothing, and
/// at a `width` of [`WIDTH`] takes just as long.
pub fn seeded(width: usize) -> Result<Model> {
    weights::seeded(width)
}

/// The five likeliest classes, the likeliest first.
pub fn top_five(probabilities: &[f32]) -> Vec<usize> {
    let mut classes: Vec<usize> = (0..probabilities.len()).collect();
    classes.sort_by(|a, b| probabilities[*b].total_cmp(&probabilities[*a]));
    classes.truncate(5);
    classes
}

/// What a class is called; `data/README.md` has the names' credit.
pub fn class_name(class: usize) -> Option<&'static str> {
    include_str!("../../../data/imagenet/classes.txt").lines().nth(class)
}
