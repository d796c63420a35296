//! The sweep: every operation on seeded shapes from tiny to huge, each checked and then timed.
//!
//! `benches/sweep.py` has the same jobs for PyTorch, CuPy and pyarrow, by the same names.

mod arrays;
mod draw;
mod host;
mod learning;
mod lists;
mod products;
mod tables;

use anyhow::{Context, Result, bail};
use course::first_mismatch;
use course::sweep::Case;
use draw::Kind;
use gpu::Stream;
use rayon::prelude::*;
use std::fmt::Debug;
use std::path::Path;

/// A batch of runs lasts about this long, and the time is the median of several batches.
const BATCH_SECONDS: f64 = 1e-3;
const MOST_RUNS: f64 = 200.0;
const BATCHES: usize = 9;
/// Work that takes longer than this gets fewer.
const LONG_SECONDS: f64 = 5e-3;
const LONG_BATCHES: usize = 3;

pub struct Operation {
    pub name: &'static str,
    kinds: &'static [Kind],
    /// Each kind is drawn afresh for each of these.
    variants: &'static [&'static str],
    /// How many shapes each kind and variant gets.
    draws: usize,
    /// Checks one case, and returns its seconds.
    run: fn(&Run) -> Result<f64>,
}

pub fn operations() -> impl Iterator<Item = &'static Operation> {
    [products::ALL, lists::ALL, arrays::ALL, tables::ALL, learning::ALL, host::ALL]
        .into_iter()
        .flatten()
}

impl Operation {
    /// Its cases for that seed, with no times yet.
    pub fn cases(&self, seed: u64) -> Vec<Case> {
        let mut random = draw::generator(seed, self.name);
        let mut cases = Vec::new();
        for kind in self.kinds {
            for variant in self.variants {
                cases.extend((0..self.draws).map(|band| Case {
                    operation: self.name.into(),
                    kind: kind.name.into(),
                    variant: variant.to_string(),
                    sides: kind.draw(&mut random, band, self.draws),
                    seconds: 0.0,
                    peers: Default::default(),
                }));
            }
        }
        cases
    }

    /// Checks a case against the CPU, and returns its seconds, which are 0 on the simulator. Any input
    /// that the peers are to share is left in `folder`.
    pub fn measure(&self, stream: &Stream, case: &Case, folder: &Path) -> Result<f64> {
        (self.run)(&Run { stream, case, folder })
            .with_context(|| format!("{}: {}", self.name, case.describe()))
    }
}

/// One case, while it is measured.
struct Run<'r> {
    stream: &'r Stream,
    case: &'r Case,
    folder: &'r Path,
}

impl Run<'_> {
    fn sides<const N: usize>(&self) -> [usize; N] {
        self.case.sides[..].try_into().expect("an operation's kinds have the sides that it takes")
    }

    /// Runs `work` once, has `check` judge what it returns or leaves in `state`, and then times it.
    fn check_and_time<S, T, E: Into<anyhow::Error>>(
        &self,
        mut state: S,
        mut work: impl FnMut(&mut S) -> Result<T, E>,
        check: impl FnOnce(&S, T) -> Result<()>,
    ) -> Result<f64> {
        let result = work(&mut state).map_err(Into::into)?;
        check(&state, result)?;
        if self.stream.device().is_simulator() {
            return Ok(0.0);
        }
        let mut batch = |runs: usize| {
            let all = || (0..runs).try_for_each(|_| work(&mut state).map(drop).map_err(Into::into));
            anyhow::Ok(self.stream.time(all)?.unwrap_or_default().as_secs_f64() / runs as f64)
        };
        batch(1)?;
        let once = batch(1)?;
        let runs = (BATCH_SECONDS / once).clamp(1.0, MOST_RUNS) as usize;
        let batches = if once > LONG_SECONDS { LONG_BATCHES } else { BATCHES };
        let mut times = (0..batches).map(|_| batch(runs)).collect::<Result<Vec<f64>>>()?;
        times.sort_by(f64::total_cmp);
        Ok(times[batches / 2])
    }
}

/// An element of a list, from its place. A generic closure would compile all of rayon's machinery anew for each use.
type Element<'e, T> = &'e (dyn Fn(usize) -> T + Sync);

/// A list made on all cores.
fn made<T: Send>(len: usize, element: impl Fn(usize) -> T + Sync) -> Vec<T> {
    fn make<T: Send>(len: usize, element: Element<T>) -> Vec<T> {
        (0..len).into_par_iter().map(element).collect()
    }
    make(len, &element)
}

/// The places below `len` that pass a test, which is made on all cores.
fn places_where(len: usize, passes: Element<bool>) -> Vec<usize> {
    (0..len).into_par_iter().filter(|place| passes(*place)).collect()
}

/// Number `i` of what `ops::random_uniform` and `Array::random` make from `seed`.
fn uniform(seed: u64, i: usize) -> f32 {
    ops::uniform(seed, i as u64)
}

/// An error unless `found` is `len` values, each within the relative `tolerance` of what is `expected`.
fn expect<T: Copy + Into<f64> + Debug + Send + Sync>(
    found: &[T],
    (len, tolerance): (usize, f64),
    expected: impl Fn(usize) -> T + Sync,
) -> Result<()> {
    let is_wrong = |i: usize| first_mismatch(&[expected(i)], &[found[i]], tolerance).is_some();
    if found.len() == len && places_where(len, &is_wrong).is_empty() {
        return Ok(());
    }
    bail!("{}", first_mismatch(&made(len, expected), found, tolerance).context("it differs")?)
}
