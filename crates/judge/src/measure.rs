//! What an answer did on one case, and what is kept of that.

use crate::cost::{self, Cost, Source};
use gpu::{Counters, Location, Log};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;
use std::time::Duration;

/// The log of one run of an answer.
pub struct Seen {
    pub log: Log,
    /// The most bytes that it added to what the device held.
    pub held: u64,
}

impl Deref for Seen {
    type Target = Log;

    fn deref(&self) -> &Log {
        &self.log
    }
}

impl Seen {
    pub fn total(&self, cost: &Cost) -> u64 {
        match cost.source {
            Source::Lines(of) => of(&self.counters()),
            Source::Whole(of) => of(self),
        }
    }

    /// The line that has the most of something, over all launches, and how much it has.
    pub fn costliest(&self, of: impl Fn(&Counters) -> u64) -> Option<(Line, u64)> {
        let mut lines = BTreeMap::<&Location, Counters>::new();
        for (location, counters) in self.outcomes.iter().flat_map(|outcome| &outcome.lines) {
            *lines.entry(location).or_default() += *counters;
        }
        let (location, counters) = lines.iter().rev().max_by_key(|(_, counters)| of(counters))?;
        (of(counters) > 0).then(|| (Line::at(location), of(counters)))
    }
}

/// A line of a kernel. It is shown as rustc shows one, with its text if the file can be read.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Line {
    pub file: String,
    pub number: u32,
}

impl Line {
    pub(crate) fn at(location: &Location) -> Self {
        Self { file: location.file.clone(), number: location.line }
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { file, number } = self;
        write!(f, "  --> {file}:{number}")?;
        let text = std::fs::read_to_string(file).unwrap_or_default();
        match text.lines().nth((*number as usize).wrapping_sub(1)) {
            Some(code) => write!(f, "\n   | {}", code.trim()),
            None => Ok(()),
        }
    }
}

/// The figures of one case.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Measure {
    /// What the answer was given, such as `33 element(s)`.
    pub given: String,
    /// By each cost's key.
    totals: BTreeMap<String, u64>,
    /// For a cost that lines spend, the one that spent the most.
    lines: BTreeMap<String, Line>,
    /// Instructions, each counted once a thread.
    work: u64,
    /// The launches and copies; and how many of them lie outside the longest chain of waits.
    pub pieces: u64,
    pub free_pieces: u64,
    /// Only a GPU has one.
    pub time: Option<Duration>,
}

impl Measure {
    pub(crate) fn of(given: &str, seen: &Seen) -> Self {
        let mut totals = BTreeMap::new();
        let mut lines = BTreeMap::new();
        for cost in cost::ALL {
            totals.insert(cost.key.to_owned(), seen.total(cost));
            if let Source::Lines(of) = cost.source {
                lines.extend(seen.costliest(of).map(|(line, _)| (cost.key.to_owned(), line)));
            }
        }
        let busiest = seen.outcomes.iter().flat_map(|outcome| &outcome.sharing.busiest);
        if let Some(thread) = busiest.max_by_key(|thread| thread.instructions) {
            lines.insert(cost::CHAIN.key.into(), Line::at(&thread.location));
        }
        Self {
            given: given.into(),
            totals,
            lines,
            work: seen.outcomes.iter().map(|outcome| outcome.sharing.instructions).sum(),
            pieces: seen.overlap.pieces,
            free_pieces: seen.overlap.pieces - seen.overlap.longest_chain,
            time: None,
        }
    }

    pub fn total(&self, cost: &Cost) -> u64 {
        self.totals.get(cost.key).copied().unwrap_or(0)
    }

    pub fn costliest_line(&self, cost: &Cost) -> Option<&Line> {
        self.lines.get(cost.key)
    }

    /// How many threads would be needed for all the work, if each were as busy as the busiest.
    pub fn width(&self) -> u64 {
        self.work.checked_div(self.total(&cost::CHAIN)).unwrap_or(0)
    }

    /// The position of the case that is shared among the most threads, or else copies the most.
    pub fn widest(cases: &[Self]) -> Option<usize> {
        let size = |case: &Self| (case.width(), case.work, case.total(&cost::BYTES_COPIED));
        (0..cases.len()).rev().max_by_key(|at| size(&cases[*at]))
    }
}
