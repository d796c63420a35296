//! Where the weights come from: a safetensors file, or a seed.

use crate::{WIDTH, graph};
use anyhow::{Context, Result, anyhow, ensure};
use onnx::Model;
use onnx::proto::{FLOAT, Tensor};
use safetensors::{Dtype, SafeTensors};
use std::cell::Cell;
use std::path::Path;

pub fn from_file(path: &Path) -> Result<Model> {
    ensure!(path.metadata()?.len() <= onnx::MOST_BYTES, "it is larger than the limit of 1 GiB");
    let bytes = std::fs::read(path)?;
    ensure!(
        !bytes.starts_with(b"version https://git-lfs"),
        "it is only Git's pointer to them; run `git lfs pull`"
    );
    let file = SafeTensors::deserialize(&bytes).map_err(|error| {
        anyhow!(
            "it is cut short, or is not a safetensors file ({error}); delete it, and get it again"
        )
    })?;
    let model = graph::build(WIDTH, &|name, shape| {
        let found = file.tensor(name).ok().with_context(|| format!("it has no tensor `{name}`"))?;
        ensure!(
            found.shape() == shape,
            "`{name}` has the shape {:?}, and not {shape:?}",
            found.shape()
        );
        ensure!(found.dtype() == Dtype::F32, "`{name}` is of {:?}, and not F32", found.dtype());
        Ok(Tensor::from_raw(FLOAT, shape, found.data().to_vec()))
    })?;
    // A deeper ResNet has all of this one's tensors too, and without its others would give nonsense.
    let is_used = |name: &str| model.graph.initializer.iter().any(|stored| stored.name == name);
    let spare = file
        .names()
        .into_iter()
        .filter(|name| !is_used(name) && !name.ends_with("num_batches_tracked"))
        .min();
    match spare {
        Some(name) => {
            Err(anyhow!("it is another network's: ResNet-18 has no `{}`", name.escape_debug()))
        }
        None => Ok(model),
    }
}

pub fn seeded(width: usize) -> Result<Model> {
    let seed = Cell::new(0);
    graph::build(width, &|name, shape| {
        seed.set(seed.get() + 1);
        // These ranges keep each layer's outputs about as large as its inputs.
        let inputs: usize = shape[1..].iter().product();
        let (middle, reach) = match shape {
            [_] if name.ends_with("weight") || name.ends_with("var") => (1.0, 0.25),
            [_] => (0.0, 0.25),
            _ => (0.0, (3.0 / inputs as f32).sqrt()),
        };
        let number = |i: usize| middle + reach * (2.0 * ops::uniform(seed.get(), i as u64) - 1.0);
        Ok(Tensor::from_floats(shape, (0..shape[0] * inputs).map(number)))
    })
}
