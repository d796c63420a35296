//! Weights in safetensors files, whole or in shards.

use crate::{Config, Tensor, Weights, small_files};
use anyhow::{Context, Result, anyhow, bail, ensure};
use gpu::{bf16, f16};
use hub::Source;
use memmap2::Mmap;
use safetensors::tensor::Metadata;
use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;
use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::path::Path;

const WHOLE: &str = "model.safetensors";
const INDEX: &str = "model.safetensors.index.json";

/// A checkpoint that has every tensor that its model needs.
pub struct Files {
    shards: Vec<Shard>,
}

struct Shard {
    bytes: Mmap,
    /// Where the tensors start.
    start: usize,
    tensors: Metadata,
}

#[derive(Deserialize)]
struct Index {
    weight_map: HashMap<String, String>,
}

impl Shard {
    fn open(path: &Path) -> Result<Self> {
        // SAFETY: nothing may change the file while the model is loading, as for any mapped file.
        let bytes = unsafe { Mmap::map(&File::open(path)?)? };
        ensure!(
            !bytes.starts_with(b"version https://git-lfs"),
            "it is only Git's pointer to the weights; run `git lfs pull`"
        );
        let (header, tensors) = SafeTensors::read_metadata(&bytes).map_err(|error| {
            anyhow!("it is cut short, or is not a safetensors file ({error}); delete it, and get it again")
        })?;
        Ok(Self { bytes, start: size_of::<u64>() + header, tensors })
    }
}

impl Files {
    /// Whether the weights are on this computer already.
    pub fn are_here(source: &Source) -> bool {
        source.is_here(WHOLE) || source.is_here(INDEX)
    }

    /// Finds or fetches the files, and checks each tensor's shape and type without reading it.
    pub fn open(source: &Source, config: &Config) -> Result<Self> {
        // Room for `f32`s, for a tied table that is stored twice, and for the header.
        let most_bytes = 4 * (config.layer_weights() + 2 * config.table_weights()) + (100 << 20);
        let first = source.file(&[WHOLE, INDEX], most_bytes)?;
        let mut paths = vec![first.clone()];
        if first.ends_with(INDEX) {
            let index: Index = small_files::json(&first)?;
            paths.clear();
            for name in index.weight_map.values().collect::<BTreeSet<_>>() {
                let is_plain = name.ends_with(".safetensors") && !name.contains(['/', '\\', ':']);
                ensure!(
                    is_plain,
                    "{} names the shard {name:?}, which is not a safetensors file beside it",
                    first.display()
                );
                paths.push(source.file(&[name], most_bytes)?);
            }
        }
        let open = |path: &Path| {
            Shard::open(path).with_context(|| format!("cannot use {}", path.display()))
        };
        let files = Self { shards: paths.iter().map(|path| open(path)).collect::<Result<_>>()? };
        for tensor in config.tensors() {
            files.find(&tensor).with_context(|| format!("cannot use the weights of {source}"))?;
        }
        // Without its later layers, a model would run and give nonsense.
        let (layers, next) = (config.layers, config.layer(config.layers).attention_norm);
        ensure!(
            files.find(&next).is_err(),
            "the weights of {source} have more layers than the {layers} in its config.json"
        );
        Ok(files)
    }

    /// Whether any tensor is `f32` or `f16`, and so is rounded to `bf16` as it is read.
    pub fn are_rounded(&self, config: &Config) -> bool {
        config
            .tensors()
            .iter()
            .any(|tensor| self.find(tensor).is_ok_and(|(ty, _)| ty != Dtype::BF16))
    }

    fn find(&self, Tensor { name, shape }: &Tensor) -> Result<(Dtype, &[u8])> {
        let found = self.shards.iter().find_map(|shard| Some((shard, shard.tensors.info(name)?)));
        let (shard, info) = found.with_context(|| format!("the tensor `{name}` is missing"))?;
        ensure!(
            info.shape == *shape,
            "`{name}` has the shape {:?}, where config.json says {shape:?}",
            info.shape
        );
        if ![Dtype::BF16, Dtype::F16, Dtype::F32].contains(&info.dtype) {
            bail!("`{name}` is of {:?}, and only BF16, F16 and F32 are supported", info.dtype);
        }
        let (from, to) = info.data_offsets;
        Ok((info.dtype, &shard.bytes[shard.start..][from..to]))
    }
}

impl Weights for Files {
    fn read(&self, tensor: &Tensor) -> Result<Vec<bf16>> {
        let (ty, bytes) = self.find(tensor)?;
        let (halves, words) = (bytes.as_chunks::<2>().0.iter(), bytes.as_chunks::<4>().0.iter());
        let numbers: Vec<bf16> = match ty {
            Dtype::BF16 => halves.map(|bytes| bf16::from_le_bytes(*bytes)).collect(),
            Dtype::F16 => {
                halves.map(|bytes| bf16::from_f32(f16::from_le_bytes(*bytes).into())).collect()
            }
            _ => words.map(|bytes| bf16::from_f32(f32::from_le_bytes(*bytes))).collect(),
        };
        ensure!(
            numbers.iter().all(|number| number.is_finite()),
            "the tensor `{}` holds a NaN or an infinity",
            tensor.name
        );
        Ok(numbers)
    }
}
