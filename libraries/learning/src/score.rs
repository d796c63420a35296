//! Judging a classifier.

use crate::Dataset;
use anyhow::Result;
use arrays::Array;
use course::Table;
use std::collections::BTreeMap;

// ANCHOR: classifier
/// A model that gives each example a class.
pub trait Classifier {
    /// A class for each row.
    fn predict(&self, features: &Array) -> Result<Vec<u32>>;

    /// The share of the examples that it gets right.
    fn score(&self, data: &Dataset) -> Result<f64> {
        let guesses = self.predict(&data.features)?;
        let right = guesses.iter().zip(&data.labels).filter(|(guess, label)| guess == label);
        Ok(right.count() as f64 / data.rows() as f64)
    }
}
// ANCHOR_END: classifier

/// How often each true class got each guess.
pub struct Confusion(BTreeMap<(u32, u32), usize>);

impl Confusion {
    /// Counts each pair of a true label and a guess.
    pub fn new(labels: &[u32], guesses: &[u32]) -> Self {
        let mut counts = BTreeMap::new();
        for (label, guess) in labels.iter().zip(guesses) {
            *counts.entry((*label, *guess)).or_default() += 1;
        }
        Self(counts)
    }

    /// How many examples of class `label` were taken for `guess`.
    pub fn count(&self, label: u32, guess: u32) -> usize {
        self.0.get(&(label, guess)).copied().unwrap_or(0)
    }

    /// A row for each true class, and a column for each of `guesses`.
    pub fn table(&self, classes: &[String], guesses: &[String]) -> Table {
        let headings = ["truly"].into_iter().chain(guesses.iter().map(String::as_str));
        let mut table = Table::new(&headings.collect::<Vec<_>>());
        for (label, name) in (0..).zip(classes) {
            let counts = (0..guesses.len() as u32).map(|guess| match self.count(label, guess) {
                0 => ".".into(),
                count => count.to_string(),
            });
            table.text_row([name.clone()].into_iter().chain(counts).collect());
        }
        table
    }
}
