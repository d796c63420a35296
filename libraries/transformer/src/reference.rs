//! The same model on the CPU, in `f32`, with its weights laid out as a checkpoint has them.

use crate::quantise::Quantised;
use crate::{Bits, Config, Tensor, Weights};
use anyhow::Result;
use attention::Norm;
use attention::reference::{normal, softmax, widened};
use rayon::prelude::*;

/// A vector for each token.
type Rows = Vec<Vec<f32>>;

struct Cpu<'a> {
    config: &'a Config,
    weights: &'a dyn Weights,
}

/// The logits that follow each of `tokens`, with the layers' weights rounded to so many `bits`.
pub fn logits(config: &Config, weights: &dyn Weights, bits: Bits, tokens: &[u32]) -> Result<Rows> {
    let cpu = Cpu { config, weights };
    let table = cpu.read(&config.table(), Bits::Sixteen)?;
    let embed = |token: &u32| table[*token as usize * config.width..][..config.width].to_vec();
    let mut residual: Rows = tokens.iter().map(embed).collect();
    for number in 0..config.layers {
        let layer = config.layer(number);
        let normed = cpu.norm(&residual, &layer.attention_norm)?;
        let queries = cpu.rotate(cpu.multiply(&normed, &layer.queries, bits)?);
        let keys = cpu.rotate(cpu.multiply(&normed, &layer.keys, bits)?);
        let values = cpu.multiply(&normed, &layer.values, bits)?;
        let change = cpu.multiply(&cpu.attend(&queries, &keys, &values), &layer.output, bits)?;
        residual = combine(&residual, &change, |a, b| a + b);

        let normed = cpu.norm(&residual, &layer.gated_norm)?;
        let (gate, up) =
            (cpu.multiply(&normed, &layer.gate, bits)?, cpu.multiply(&normed, &layer.up, bits)?);
        let inner = combine(&gate, &up, |gate, up| gate / (1.0 + (-gate).exp()) * up);
        residual = combine(&residual, &cpu.multiply(&inner, &layer.down, bits)?, |a, b| a + b);
    }
    cpu.multiply(&cpu.norm(&residual, &config.last_norm())?, &config.logits_matrix(), Bits::Sixteen)
}

fn combine(a: &Rows, b: &Rows, both: impl Fn(f32, f32) -> f32) -> Rows {
    let row = |(a, b): (&Vec<f32>, &Vec<f32>)| a.iter().zip(b).map(|(a, b)| both(*a, *b)).collect();
    a.iter().zip(b).map(row).collect()
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Cpu<'_> {
    fn read(&self, tensor: &Tensor, bits: Bits) -> Result<Vec<f32>> {
        let numbers = self.weights.read(tensor)?;
        if bits == Bits::Sixteen {
            return Ok(numbers.into_par_iter().map(f32::from).collect());
        }
        let quantised = Quantised::new(&numbers, bits);
        Ok((0..numbers.len()).into_par_iter().map(|i| quantised.weight(i)).collect())
    }

    fn multiply(&self, x: &Rows, tensor: &Tensor, bits: Bits) -> Result<Rows> {
        let matrix = self.read(tensor, bits)?;
        Ok(x.iter()
            .map(|vector| matrix.par_chunks(vector.len()).map(|row| dot(row, vector)).collect())
            .collect())
    }

    fn norm(&self, x: &Rows, tensor: &Tensor) -> Result<Rows> {
        let gains = self.read(tensor, Bits::Sixteen)?;
        let row = |vector: &Vec<f32>| {
            let normal = normal(Norm::Rms, &widened(vector), self.config.epsilon.into());
            normal.iter().zip(&gains).map(|(number, gain)| *number as f32 * gain).collect()
        };
        Ok(x.iter().map(row).collect())
    }

    fn rotate(&self, mut x: Rows) -> Rows {
        let size = self.config.head_size;
        for (position, vector) in x.iter_mut().enumerate() {
            for head in vector.chunks_mut(size) {
                for pair in 0..size / 2 {
                    let (sine, cosine) =
                        (position as f32 * self.config.rotary.frequency(pair, size)).sin_cos();
                    let (x, y) = (head[pair], head[pair + size / 2]);
                    head[pair] = x * cosine - y * sine;
                    head[pair + size / 2] = x * sine + y * cosine;
                }
            }
        }
        x
    }

    fn attend(&self, queries: &Rows, keys: &Rows, values: &Rows) -> Rows {
        let Config { heads, key_heads, head_size: size, .. } = *self.config;
        let mut output = vec![vec![0.0; heads * size]; queries.len()];
        for position in 0..queries.len() {
            for head in 0..heads {
                let key_start = head / (heads / key_heads) * size;
                let query = &queries[position][head * size..][..size];
                let score = |key: &Vec<f32>| {
                    f64::from(dot(query, &key[key_start..])) / (size as f64).sqrt()
                };
                let scores: Vec<f64> = keys[..=position].iter().map(score).collect();
                for (probability, value) in softmax(&scores).into_iter().zip(values) {
                    for i in 0..size {
                        output[position][head * size + i] +=
                            probability as f32 * value[key_start + i];
                    }
                }
            }
        }
        output
    }
}
