//! One text on its way through a model.

use crate::cache::{Cache, Vectors};
use crate::plain::Plain;
use crate::{Kernels, Model, Part, batched, fused};
use anyhow::{Context, Result, bail, ensure};
use gpu::{Arg, Buffer, Graph, LaunchConfig};
use kernels::decoder;

/// How one token goes through the layers.
#[derive(Clone)]
pub enum Way {
    /// With a launch for each step, by those kernels.
    Plain(Kernels),
    /// With five launches a layer.
    Fused,
    /// With the same launches, as one graph.
    Graph,
}

/// How the next token is chosen.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sampling {
    /// The logits are divided by it. At 0, the likeliest token is always chosen.
    pub temperature: f32,
    /// The same seed gives the same text.
    pub seed: u64,
}

/// How far the vectors on the device have taken the last token.
#[derive(PartialEq)]
enum Last {
    /// There is none, or they are of one that has been forgotten.
    Missing,
    ThroughTheLayers,
    AsFarAsTheLogits,
}

/// The tokens so far, and all that the model has made of them.
pub struct Sequence<'m> {
    model: &'m Model,
    way: Way,
    tokens: Vec<u32>,
    last: Last,
    /// Each of these two is made when first needed, and again when the cache has moved.
    graph: Option<Graph>,
    plain: Option<Plain>,
    cache: Cache,
    vectors: Vectors,
    noise: Buffer<f32>,
    chosen: Buffer<u32>,
}

impl<'m> Sequence<'m> {
    /// An empty one. Its cache grows as it needs to.
    pub fn new(model: &'m Model, way: Way) -> Result<Self> {
        Ok(Self {
            model,
            way,
            tokens: Vec::new(),
            last: Last::Missing,
            graph: None,
            plain: None,
            cache: Cache::new(model, 0)?,
            vectors: Vectors::new(model)?,
            noise: model.stream.alloc_zeros(model.config.vocabulary)?,
            chosen: model.stream.alloc(1)?,
        })
    }

    /// What it has read.
    pub fn tokens(&self) -> &[u32] {
        &self.tokens
    }

    /// Forgets all but the first `len` tokens. Their rows of the cache will simply be overwritten.
    pub fn rewind(&mut self, len: usize) {
        if len < self.tokens.len() {
            self.last = Last::Missing;
        }
        self.tokens.truncate(len);
    }

    /// Checks `tokens`, and makes room for them.
    fn admit(&mut self, tokens: &[u32]) -> Result<()> {
        const LEAST_ROOM: usize = 64;
        let config = &self.model.config;
        if let Some(token) = tokens.iter().find(|token| **token as usize >= config.vocabulary) {
            bail!("there is no token {token}: the model knows only {}", config.vocabulary);
        }
        let len = self.tokens.len() + tokens.len();
        ensure!(
            len <= config.context,
            "{len} tokens are more than the model's context, which holds {}",
            config.context
        );
        if len > self.cache.room {
            let room = len.next_power_of_two().max(LEAST_ROOM).min(config.context);
            (self.graph, self.plain) = (None, None);
            self.cache = (self.cache.grown(self.model, room, self.tokens.len()))
                .with_context(|| format!("cannot make a key-value cache for {room} tokens"))?;
        }
        Ok(())
    }

    // ANCHOR: push
    /// Queues one token's way through the layers.
    pub fn push(&mut self, token: u32) -> Result<()> {
        self.admit(&[token])?;
        let Self { model, cache, vectors, .. } = self;
        let position = self.tokens.len();
        model.stream.memcpy_htod(&[token, position as u32], &mut vectors.step)?;
        // SAFETY: the cache holds the earlier positions, and has room for this one. A graph is dropped
        // whenever a buffer of its moves.
        let mut queue =
            |stream: &_| unsafe { fused::token(stream, model, cache, vectors, &Part::ALL) };
        match (&self.way, &mut self.graph) {
            (Way::Fused, _) => queue(&model.stream)?,
            (Way::Graph, Some(graph)) => unsafe { graph.launch()? },
            (Way::Graph, none) => unsafe { none.insert(model.stream.capture(queue)?).launch()? },
            (Way::Plain(kernels), _) => {
                let plain = match &mut self.plain {
                    Some(plain) => plain,
                    none => none.insert(Plain::new(model, kernels, cache.room)?),
                };
                plain.token(model, cache, vectors, position)?
            }
        }
        self.tokens.push(token);
        self.last = Last::ThroughTheLayers;
        Ok(())
    }
    // ANCHOR_END: push

    /// Reads all but the last of `tokens` in batches, on the tensor cores, and then the last by itself.
    /// It needs heads of 64 or 128, and the simulator or compute capability 8.0.
    pub fn push_together(&mut self, tokens: &[u32]) -> Result<()> {
        batched::check_possible(self.model)?;
        let Some((last, earlier)) = tokens.split_last() else { return Ok(()) };
        self.admit(tokens)?;
        for batch in earlier.chunks(batched::MOST_TOKENS) {
            batched::read(self.model, &mut self.cache, batch, self.tokens.len())?;
            self.tokens.extend(batch);
        }
        self.push(*last)
    }

    /// Whether [`push_together`](Self::push_together) is the quicker way to read so many `tokens`. It
    /// is not on the simulator, and the plain way leaves nothing to other kernels.
    fn prefers_together(&self, tokens: usize) -> bool {
        const FEWEST: usize = 8;
        let is_plain = matches!(self.way, Way::Plain(_));
        tokens >= FEWEST
            && !is_plain
            && !self.model.stream.device().is_simulator()
            && batched::check_possible(self.model).is_ok()
    }

    /// Reads `tokens` in the quicker way, and tells `progress` how many are done.
    pub fn read(&mut self, tokens: &[u32], mut progress: impl FnMut(usize)) -> Result<()> {
        if self.prefers_together(tokens.len()) {
            self.push_together(tokens)?;
            return Ok(self.model.stream.synchronize()?);
        }
        self.admit(tokens)?;
        for (done, token) in tokens.iter().enumerate() {
            progress(done);
            self.push(*token)?;
            self.model.stream.synchronize()?;
        }
        Ok(())
    }

    /// The tokens of a prompt need no logits but the last's, so they are made only when asked for.
    fn make_logits(&mut self) -> Result<()> {
        self.check_is_current()?;
        if self.last == Last::ThroughTheLayers {
            match &mut self.plain {
                Some(plain) => plain.logits(self.model, &mut self.vectors)?,
                None => fused::logits(self.model, &mut self.vectors)?,
            }
        }
        self.last = Last::AsFarAsTheLogits;
        Ok(())
    }

    /// A score for each token that might come next.
    pub fn logits(&mut self) -> Result<Vec<f32>> {
        self.make_logits()?;
        Ok(self.model.stream.clone_dtoh(&self.vectors.logits.slice(0..self.noise.len())?)?)
    }

    // ANCHOR: choose
    /// Chooses the next token on the device, so that only four bytes come back. It is not yet pushed.
    pub fn choose(&mut self, Sampling { temperature, seed }: Sampling) -> Result<u32> {
        self.make_logits()?;
        let (stream, len, draw) = (&self.model.stream, self.noise.len(), self.tokens.len() as u64);
        let kernels =
            if let Way::Plain(kernels) = &self.way { kernels } else { &Kernels::default() };
        // SAFETY: each launch is as its kernel asks.
        unsafe {
            if temperature > 0.0 {
                decoder::gumbel(stream, ops::each(len), seed, draw, &mut self.noise, len)?;
            }
            let logits = self.vectors.logits.slice(0..len)?;
            let arguments = [
                Arg::slice(&logits),
                Arg::slice(&self.noise),
                Arg::value(temperature),
                Arg::pointer(&self.chosen),
            ];
            kernels.launch(stream, "sample", LaunchConfig::new(1, 1024), &arguments)?;
        }
        Ok(stream.clone_dtoh(&self.chosen)?[0])
    }
    // ANCHOR_END: choose

    /// The last token's attention in the last layer: for each head, a probability for each token.
    pub fn last_attention(&mut self) -> Result<Vec<f32>> {
        self.check_is_current()?;
        let (model, positions) = (self.model, self.tokens.len());
        let queries = self.vectors.heads.slice(0..model.config.layout().query_width())?;
        let mut scores = model.stream.alloc(model.config.heads * positions)?;
        let cached = (&self.cache, model.layers.len() - 1, positions);
        Kernels::default().attend(
            model,
            queries,
            cached,
            [&mut scores, &mut self.vectors.attended],
        )?;
        Ok(model.stream.clone_dtoh(&scores)?)
    }

    /// A graph of only those `parts` of every layer, to be timed. Launching it spoils the sequence.
    pub fn graph_of(&mut self, parts: &[Part]) -> Result<Graph> {
        self.check_is_current()?;
        let Self { model, cache, vectors, .. } = self;
        // SAFETY: the step is still the last token's. To launch the graph is itself unsafe.
        Ok(model
            .stream
            .capture(|stream| unsafe { fused::token(stream, model, cache, vectors, parts) })?)
    }

    fn check_is_current(&self) -> Result<()> {
        ensure!(self.last != Last::Missing, "push a token first");
        Ok(())
    }
}
