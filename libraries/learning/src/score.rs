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

    /// Its accuracy: the share of the examples that it gets right.
    fn score(&self, data: &Dataset) -> Result<f64> {
        let predictions = self.predict(&data.features)?;
        let mut right = 0;
        for (prediction, label) in predictions.iter().zip(&data.labels) {
            if prediction == label {
                right += 1;
            }
        }
        Ok(f64::from(right) / data.rows() as f64)
    }
}
// ANCHOR_END: classifier

/// How often each true class got each prediction.
pub struct Confusion(BTreeMap<(u32, u32), usize>);

impl Confusion {
    /// Counts each pair of a true label and a prediction.
    pub fn new(labels: &[u32], predictions: &[u32]) -> Self {
        let mut counts = BTreeMap::new();
        for (label, prediction) in labels.iter().zip(predictions) {
            *counts.entry((*label, *prediction)).or_default() += 1;
        }
        Self(counts)
    }

    /// How many examples of class `label` were taken for `prediction`.
    pub fn count(&self, label: u32, prediction: u32) -> usize {
        self.0.get(&(label, prediction)).copied().unwrap_or(0)
    }

    /// A row for each true class, and a column for each of `predictions`.
    pub fn table(&self, classes: &[String], predictions: &[String]) -> Table {
        let headings = ["truly"].into_iter().chain(predictions.iter().map(String::as_str));
        let mut table = Table::new(&headings.collect::<Vec<_>>());
        for (label, name) in (0..).zip(classes) {
            let counts = (0..predictions.len() as u32).map(|prediction| {
                match self.count(label, prediction) {
                    0 => ".".into(),
                    count => count.to_string(),
                }
            });
            table.text_row([name.clone()].into_iter().chain(counts).collect());
        }
        table
    }
}
