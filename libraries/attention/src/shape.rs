//! The shape of an attention, and its inputs.

use gpu::{DeviceSlice, Error, Result, View};
use kernels::heads::Heads;

// ANCHOR: shape
/// The queries and the output are `heads`×`queries`×`size`. The keys and the values are each
/// `key_heads`×`keys`×`size`. For a batch, count the heads of all its sequences.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    /// The heads of queries.
    pub heads: usize,
    /// The heads of keys and values. Each serves an equal run of the heads of queries.
    pub key_heads: usize,
    /// The queries in a head.
    pub queries: usize,
    /// The keys in a head.
    pub keys: usize,
    /// The numbers in one query, key or value.
    pub size: usize,
    /// If so the last query sees every key, and each earlier one sees one fewer. One that sees none
    /// gets zeros.
    pub is_causal: bool,
}
// ANCHOR_END: shape

/// The three inputs of an attention.
#[derive(Clone, Copy)]
pub struct Inputs<'a, T> {
    /// The queries.
    pub q: View<'a, T>,
    /// The keys.
    pub k: View<'a, T>,
    /// The values.
    pub v: View<'a, T>,
}

impl<'a, T> Inputs<'a, T> {
    /// From any buffers or views.
    pub fn new(
        q: &'a impl DeviceSlice<T>,
        k: &'a impl DeviceSlice<T>,
        v: &'a impl DeviceSlice<T>,
    ) -> Self {
        Self { q: q.as_view(), k: k.as_view(), v: v.as_view() }
    }
}

impl Shape {
    /// A sequence of `len` tokens that attends to itself, with a head of keys for each head of queries.
    pub fn new(heads: usize, len: usize, size: usize) -> Self {
        Self { heads, key_heads: heads, queries: len, keys: len, size, is_causal: false }
    }

    /// The same, under a causal mask.
    pub fn causal(self) -> Self {
        Self { is_causal: true, ..self }
    }

    /// The numbers in the queries, and in the output.
    pub fn query_numbers(self) -> usize {
        self.heads.saturating_mul(self.queries).saturating_mul(self.size)
    }

    /// The numbers in the keys, and in the values.
    pub fn key_numbers(self) -> usize {
        self.key_heads.saturating_mul(self.keys).saturating_mul(self.size)
    }

    /// The scores, masked or not.
    pub fn scores(self) -> usize {
        self.heads.saturating_mul(self.queries).saturating_mul(self.keys)
    }

    /// The multiplications and additions in both products. As is usual, a causal mask counts as half.
    pub fn flops(self) -> f64 {
        let each_score = if self.is_causal { 2.0 } else { 4.0 };
        each_score * self.scores() as f64 * self.size as f64
    }

    /// Checks the lengths of the queries, the keys, the values and the output.
    pub(crate) fn check(self, lengths: [usize; 4]) -> Result<Heads> {
        const MOST: usize = 1 << 30;
        let Self { heads, key_heads, queries, keys, size, is_causal } = self;
        let refuse = |reason: String| Err(Error::Shape(reason));
        if key_heads == 0 || heads < key_heads || !heads.is_multiple_of(key_heads) {
            return refuse(format!(
                "{heads} heads of queries cannot share {key_heads} heads of keys equally"
            ));
        }
        if heads.saturating_mul(queries.max(1)).max(keys).max(size) > MOST {
            return refuse(format!(
                "attention takes at most {MOST} queries in all, and as many keys a head"
            ));
        }
        let wanted = [
            ("queries", heads, queries),
            ("keys", key_heads, keys),
            ("values", key_heads, keys),
            ("output", heads, queries),
        ];
        for ((name, heads, rows), len) in wanted.into_iter().zip(lengths) {
            if (heads * rows).saturating_mul(size) != len {
                return refuse(format!(
                    "the {name} should be {heads}×{rows}×{size}, but the buffer has {len} numbers"
                ));
            }
        }
        Ok(Heads {
            count: heads as u32,
            group: (heads / key_heads) as u32,
            queries: queries as u32,
            keys: keys as u32,
            size: size as u32,
            is_causal: is_causal.into(),
            scale: 1.0 / (size as f32).sqrt(),
        })
    }

    /// The same from the buffers; or `None` if there is no score to work out, so that the output is zeros.
    pub(crate) fn heads_for<T>(self, inputs: &Inputs<T>, output: View<T>) -> Result<Option<Heads>> {
        let heads = self.check([inputs.q.len(), inputs.k.len(), inputs.v.len(), output.len()])?;
        Ok((self.scores() > 0 && self.size > 0).then_some(heads))
    }
}
