//! What a sequence keeps on the device: the key-value cache, and one token's vectors.

use crate::Model;
use gpu::{Buffer, Result};
use kernels::decoding::{MOST_QUADS, PARTIAL_NUMBERS};

// ANCHOR: cache
/// For each layer, a row of keys and a row of values for each position. It has the angles too.
pub(crate) struct Cache {
    /// The positions that there is room for.
    pub room: usize,
    pub keys: Vec<Buffer<f32>>,
    pub values: Vec<Buffer<f32>>,
    pub cosines: Buffer<f32>,
    pub sines: Buffer<f32>,
}
// ANCHOR_END: cache

impl Cache {
    pub fn new(model: &Model, room: usize) -> Result<Self> {
        let (stream, config) = (&model.stream, &model.config);
        stream.device().check_room(u128::from(config.cache_bytes()) * room as u128)?;
        let layers = || {
            (0..config.layers)
                .map(|_| stream.alloc_zeros(room * config.layout().key_width()))
                .collect::<Result<_>>()
        };
        let angles = config.rotary.angles(room, config.head_size);
        let table = |of: fn(f32) -> f32| {
            stream.clone_htod(&angles.iter().copied().map(of).collect::<Vec<_>>())
        };
        Ok(Self {
            room,
            keys: layers()?,
            values: layers()?,
            cosines: table(f32::cos)?,
            sines: table(f32::sin)?,
        })
    }

    /// A larger one, with the same first `positions`.
    pub fn grown(&self, model: &Model, room: usize, positions: usize) -> Result<Self> {
        let mut larger = Self::new(model, room)?;
        let kept = 0..positions * model.config.layout().key_width();
        let from = self.keys.iter().chain(&self.values);
        for (from, to) in from.zip(larger.keys.iter_mut().chain(&mut larger.values)) {
            model
                .stream
                .memcpy_dtod(&from.slice(kept.clone())?, &mut to.slice_mut(kept.clone())?)?;
        }
        Ok(larger)
    }
}

/// The vectors of the token in hand.
pub(crate) struct Vectors {
    /// The token, and then its position.
    pub step: Buffer<u32>,
    /// The residual stream, to which every layer adds.
    pub residual: Buffer<f32>,
    /// The queries; and where they are not put straight in the cache, the keys and the values.
    pub heads: Buffer<f32>,
    pub attended: Buffer<f32>,
    pub inner: Buffer<f32>,
    pub logits: Buffer<f32>,
    /// For `cached::attend`.
    pub partials: Buffer<f32>,
    pub finished: Buffer<u32>,
}

/// The most parts into which a head's cache is cut.
pub(crate) const MOST_PARTS: usize = 16;

impl Vectors {
    pub fn new(model: &Model) -> Result<Self> {
        let (stream, config) = (&model.stream, &model.config);
        let quads = config.heads * MOST_QUADS as usize;
        Ok(Self {
            step: stream.alloc(2)?,
            residual: stream.alloc(config.width)?,
            heads: stream.alloc_zeros(config.layout().width())?,
            attended: stream.alloc(config.layout().query_width())?,
            inner: stream.alloc(config.inner)?,
            logits: stream.alloc(config.padded_vocabulary())?,
            partials: stream.alloc_zeros(quads * MOST_PARTS * PARTIAL_NUMBERS)?,
            finished: stream.alloc_zeros(quads)?,
        })
    }
}
