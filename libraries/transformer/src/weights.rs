//! A model's tensors by name, and made-up ones for tests and timing.

use crate::Config;
use anyhow::Result;
use gpu::bf16;

/// A tensor's name in a checkpoint, and its shape.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tensor {
    /// Such as `model.norm.weight`.
    pub name: String,
    /// A vector's length; or a matrix's rows, one for each output, and its columns.
    pub shape: Vec<usize>,
}

/// Where a model's weights come from.
pub trait Weights {
    /// That tensor's numbers, row after row.
    fn read(&self, tensor: &Tensor) -> Result<Vec<bf16>>;
}

/// The tensors of one layer.
pub(crate) struct LayerTensors {
    pub attention_norm: Tensor,
    pub queries: Tensor,
    pub keys: Tensor,
    pub values: Tensor,
    pub output: Tensor,
    pub gated_norm: Tensor,
    pub gate: Tensor,
    pub up: Tensor,
    pub down: Tensor,
}

fn tensor(name: &str, shape: &[usize]) -> Tensor {
    Tensor { name: format!("{name}.weight"), shape: shape.into() }
}

impl Config {
    pub(crate) fn table(&self) -> Tensor {
        tensor("model.embed_tokens", &[self.vocabulary, self.width])
    }

    pub(crate) fn last_norm(&self) -> Tensor {
        tensor("model.norm", &[self.width])
    }

    pub(crate) fn logits_matrix(&self) -> Tensor {
        if self.is_tied { self.table() } else { tensor("lm_head", &[self.vocabulary, self.width]) }
    }

    pub(crate) fn layer(&self, number: usize) -> LayerTensors {
        let own =
            |name: &str, shape: &[usize]| tensor(&format!("model.layers.{number}.{name}"), shape);
        let (width, inner, layout) = (self.width, self.inner, self.layout());
        LayerTensors {
            attention_norm: own("input_layernorm", &[width]),
            queries: own("self_attn.q_proj", &[layout.query_width(), width]),
            keys: own("self_attn.k_proj", &[layout.key_width(), width]),
            values: own("self_attn.v_proj", &[layout.key_width(), width]),
            output: own("self_attn.o_proj", &[width, layout.query_width()]),
            gated_norm: own("post_attention_layernorm", &[width]),
            gate: own("mlp.gate_proj", &[inner, width]),
            up: own("mlp.up_proj", &[inner, width]),
            down: own("mlp.down_proj", &[width, inner]),
        }
    }

    /// Every tensor that the model needs.
    pub fn tensors(&self) -> Vec<Tensor> {
        let mut all = vec![self.table(), self.last_norm()];
        all.extend((!self.is_tied).then(|| self.logits_matrix()));
        for number in 0..self.layers {
            let LayerTensors {
                attention_norm,
                queries,
                keys,
                values,
                output,
                gated_norm,
                gate,
                up,
                down,
            } = self.layer(number);
            all.extend([attention_norm, queries, keys, values, output, gated_norm, gate, up, down]);
        }
        all
    }
}

/// Random weights, the same every time. Such a model talks nonsense, as fast as a real one.
#[derive(Debug, Clone, Copy)]
pub struct Seeded;

impl Weights for Seeded {
    fn read(&self, tensor: &Tensor) -> Result<Vec<bf16>> {
        let seed = tensor
            .name
            .bytes()
            .fold(0, |seed: u64, byte| seed.wrapping_mul(257).wrapping_add(byte.into()));
        // These ranges keep each layer's outputs about as large as its inputs.
        let (middle, reach) = match tensor.shape[..] {
            [_, columns] => (0.0, (3.0 / columns as f32).sqrt()),
            _ => (1.0, 0.5),
        };
        let number =
            |i: usize| bf16::from_f32(middle + reach * (2.0 * ops::uniform(seed, i as u64) - 1.0));
        // Drawing billions takes minutes, so they come round again. After a prime number, no two rows are alike.
        const DRAWN: usize = 65_537;
        let len: usize = tensor.shape.iter().product();
        let drawn: Vec<bf16> = (0..len.min(DRAWN)).map(number).collect();
        let mut numbers = drawn.repeat(len.div_ceil(DRAWN));
        numbers.truncate(len);
        Ok(numbers)
    }
}
