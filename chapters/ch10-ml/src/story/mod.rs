//! The chapter's sections.

pub mod digits;
mod drawing;
pub mod own_file;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use learning::{Dataset, Network, Training};

// ANCHOR: progress
/// Trains a network behind a progress bar, and keeps each epoch's loss.
fn train(data: &Dataset, how: Training) -> Result<(Network, Vec<f64>)> {
    let style = ProgressStyle::with_template("training {bar:30} epoch {pos}/{len}  {msg}")?;
    let (bar, mut losses) = (ProgressBar::new(how.epochs as u64).with_style(style), Vec::new());
    let network = Network::fit(data, how, |loss| {
        losses.push(loss);
        bar.set_message(format!("loss {loss:.3}"));
        bar.inc(1);
    });
    bar.finish_and_clear();
    Ok((network?, losses))
}
// ANCHOR_END: progress

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
