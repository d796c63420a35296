//! A model's sizes, from its `config.json`.

use crate::rotary::{self, Rotary, Scaling};
use crate::{Bits, small_files};
use anyhow::{Context, Result, anyhow, bail, ensure};
use gpu::Device;
use hub::Source;
use kernels::decoding::{Layout, PIECE, ROWS, WEIGHTS_A_SCALE};
use serde::Deserialize;
use serde_json::Value;

// ANCHOR: config
/// The shape of a model.
#[derive(Debug, Clone, PartialEq)]
pub struct Config {
    /// How many different tokens there are.
    pub vocabulary: usize,
    /// The numbers that stand for one token, from layer to layer.
    pub width: usize,
    /// The numbers in the middle of a gated layer.
    pub inner: usize,
    /// How many times attention and a gated layer come round.
    pub layers: usize,
    /// The heads of queries.
    pub heads: usize,
    /// The heads of keys, and of values.
    pub key_heads: usize,
    /// The numbers in a head.
    pub head_size: usize,
    /// The most tokens that a sequence may have.
    pub context: usize,
    // ANCHOR_END: config
    /// For every RMS norm.
    pub epsilon: f32,
    /// Its rotary positions.
    pub rotary: Rotary,
    /// Whether the table of embeddings also makes the logits.
    pub is_tied: bool,
    /// The token that starts a text that has no other.
    pub first_token: Option<u32>,
    /// The tokens that end an answer.
    pub last_tokens: Vec<u32>,
}

/// The keys that matter, under transformers' names.
#[derive(Deserialize)]
struct Written {
    vocab_size: u32,
    hidden_size: u32,
    intermediate_size: u32,
    num_hidden_layers: u32,
    num_attention_heads: u32,
    num_key_value_heads: Option<u32>,
    head_dim: Option<u32>,
    max_position_embeddings: Option<u32>,
    sliding_window: Option<u32>,
    rms_norm_eps: Option<f32>,
    hidden_act: Option<String>,
    attention_bias: Option<bool>,
    mlp_bias: Option<bool>,
    tie_word_embeddings: Option<bool>,
    rope_theta: Option<f32>,
    rope_scaling: Option<rotary::Written>,
    rope_parameters: Option<rotary::Written>,
    partial_rotary_factor: Option<f32>,
    bos_token_id: Option<u32>,
    eos_token_id: Option<Tokens>,
}

#[derive(Deserialize)]
struct Generation {
    eos_token_id: Option<Tokens>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`eos_token_id` should be a token's number, or a list of them")]
enum Tokens {
    One(u32),
    Several(Vec<u32>),
}

impl Tokens {
    fn list(self) -> Vec<u32> {
        match self {
            Self::One(token) => vec![token],
            Self::Several(tokens) => tokens,
        }
    }
}

impl Config {
    /// Reads a model's `config.json`, and refuses what this library cannot run.
    pub fn open(source: &Source) -> Result<Self> {
        let path = source.file(&["config.json"], small_files::MOST_BYTES)?;
        let mut config = Self::parse(small_files::json(&path)?)
            .with_context(|| format!("cannot run {source}"))?;
        let generation: Option<Generation> =
            small_files::optional_json(source, "generation_config.json")?;
        if let Some(tokens) = generation.and_then(|generation| generation.eos_token_id) {
            config.last_tokens = tokens.list();
        }
        Ok(config)
    }

    fn parse(json: Value) -> Result<Self> {
        let is_mistral = match json["model_type"].as_str() {
            Some("llama") => false,
            Some("mistral") => true,
            Some(other) => bail!(
                "its architecture is {other:?}, and only \"llama\" and \"mistral\" are supported"
            ),
            None => bail!("its config.json has no `model_type`"),
        };
        ensure!(
            json["quantization_config"].is_null(),
            "its weights are quantised already; use the original, and --bits"
        );
        let written: Written = serde_path_to_error::deserialize(json).map_err(|error| {
            anyhow!("at `{}` in its config.json: {}", error.path(), error.inner())
        })?;
        let activation = written.hidden_act.as_deref().unwrap_or("silu");
        ensure!(
            activation == "silu",
            "its activation is {activation:?}, and only \"silu\" is supported"
        );
        ensure!(
            ![written.attention_bias, written.mlp_bias].contains(&Some(true)),
            "its layers have biases, which are not supported"
        );
        let rotary = written.rope_scaling.or(written.rope_parameters).unwrap_or_default();
        ensure!(
            rotary
                .partial_rotary_factor
                .or(written.partial_rotary_factor)
                .is_none_or(|part| part == 1.0),
            "its `partial_rotary_factor` rotates only part of a head, which is not supported"
        );

        let heads = written.num_attention_heads;
        // Within its window, a sliding window hides nothing.
        let window = written.sliding_window.filter(|_| is_mistral).unwrap_or(u32::MAX);
        let config = Self {
            vocabulary: written.vocab_size as usize,
            width: written.hidden_size as usize,
            inner: written.intermediate_size as usize,
            layers: written.num_hidden_layers as usize,
            heads: heads as usize,
            key_heads: written.num_key_value_heads.unwrap_or(heads) as usize,
            head_size: written.head_dim.unwrap_or(written.hidden_size / heads.max(1)) as usize,
            context: written.max_position_embeddings.unwrap_or(2048).min(window).min(1 << 24)
                as usize,
            epsilon: written.rms_norm_eps.unwrap_or(1e-6),
            rotary: rotary.rotary(written.rope_theta)?,
            is_tied: written.tie_word_embeddings.unwrap_or(false),
            first_token: written.bos_token_id,
            last_tokens: written.eos_token_id.map(Tokens::list).unwrap_or_default(),
        };
        config.check(Bits::Sixteen)?;
        Ok(config)
    }

    /// SmolLM2-1.7B's proportions, at that `width`, which is a multiple of 64. At 2,048 it is that model's shape.
    pub fn of_width(width: usize) -> Self {
        Self {
            vocabulary: 24 * width,
            width,
            inner: 4 * width,
            layers: (24 * width / 2048).max(2),
            heads: width / 64,
            key_heads: width / 64,
            head_size: 64,
            context: 8192,
            epsilon: 1e-5,
            rotary: Rotary { base: 130_000.0, scaling: Scaling::None },
            is_tied: true,
            first_token: None,
            last_tokens: Vec::new(),
        }
    }

    /// Checks that the kernels take these sizes.
    pub(crate) fn check(&self, bits: Bits) -> Result<()> {
        for (key, size, most) in [
            ("vocab_size", self.vocabulary, 1 << 20),
            ("hidden_size", self.width, 1 << 15),
            ("intermediate_size", self.inner, 1 << 17),
            ("num_hidden_layers", self.layers, 1024),
            ("num_attention_heads", self.heads, 1024),
            ("head_dim", self.head_size, 128),
            ("max_position_embeddings", self.context, 1 << 24),
        ] {
            ensure!(
                (1..=most).contains(&size),
                "its `{key}` is {size}, and must be from 1 to {most}"
            );
        }
        let (heads, key_heads) = (self.heads, self.key_heads);
        ensure!(
            heads.is_multiple_of(key_heads),
            "its {heads} heads of queries cannot share {key_heads} heads of keys equally"
        );
        let step = if bits == Bits::Sixteen { PIECE } else { WEIGHTS_A_SCALE };
        for (what, size, step) in [
            ("`head_dim`", self.head_size, 4),
            ("`hidden_size`", self.width, step),
            ("`intermediate_size`", self.inner, step),
            ("heads' total width", self.layout().query_width(), step),
        ] {
            ensure!(
                size.is_multiple_of(step),
                "its {what} is {size}, and at {bits} bits must be a multiple of {step}"
            );
        }
        ensure!(
            self.vocabulary as u64 * (self.width as u64) < 1 << 32,
            "its table of embeddings has over 2³² numbers"
        );
        ensure!(self.epsilon >= 0.0, "its `rms_norm_eps` is negative");
        Ok(())
    }

    /// Checks that the device has room for the model, and for a cache of so many `tokens`.
    pub fn check_fits(&self, device: &Device, bits: Bits, tokens: usize) -> Result<()> {
        self.check(bits).context("cannot run this model")?;
        let weights = self.device_bytes(bits);
        let bytes = weights + tokens as u64 * self.cache_bytes();
        device.check_room(bytes.into()).with_context(|| {
            let weights = gpu::format_bytes(weights);
            format!("at {bits} bits the model's weights take {weights}, and it is too large for this device")
        })?;
        // A product keeps its vector in shared memory, beside a little else.
        let most =
            (device.properties().multiprocessor.shared_bytes as usize - 4096) / size_of::<f32>();
        let widest = self.width.max(self.inner).max(self.layout().query_width());
        ensure!(
            widest <= most,
            "the model is too wide for this device: it has vectors of {widest} numbers, and the limit is {most}"
        );
        Ok(())
    }

    /// Checks that a prompt of so many `tokens` leaves room in the context for one more.
    pub fn check_prompt(&self, tokens: usize) -> Result<()> {
        let context = self.context;
        ensure!(
            tokens < context,
            "the prompt has {tokens} tokens, and the model's context holds {context}, with the answer"
        );
        Ok(())
    }

    pub(crate) fn layout(&self) -> Layout {
        Layout {
            heads: self.heads as u32,
            key_heads: self.key_heads as u32,
            size: self.head_size as u32,
        }
    }

    /// The rows of the matrix that makes the logits, which has spare ones to fill its last group.
    pub(crate) fn padded_vocabulary(&self) -> usize {
        self.vocabulary.next_multiple_of(ROWS)
    }

    /// The weights in all the layers' matrices.
    pub fn layer_weights(&self) -> u64 {
        let layout = self.layout();
        let rows = layout.width() + layout.query_width() + 3 * self.inner;
        self.layers as u64 * rows as u64 * self.width as u64
    }

    /// The weights in the table of embeddings.
    pub fn table_weights(&self) -> u64 {
        self.vocabulary as u64 * self.width as u64
    }

    /// The bytes of weights that one token reads. The logits' matrix always has 16 bits.
    pub fn bytes_a_token(&self, bits: Bits) -> u64 {
        bits.bytes(self.layer_weights()) + 2 * self.table_weights()
    }

    /// The bytes that the weights take on a device.
    pub fn device_bytes(&self, bits: Bits) -> u64 {
        self.bytes_a_token(bits) + if self.is_tied { 0 } else { 2 * self.table_weights() }
    }

    /// The bytes that each token adds to the key-value cache.
    pub fn cache_bytes(&self) -> u64 {
        (self.layers * 2 * self.layout().key_width() * size_of::<f32>()) as u64
    }
}
