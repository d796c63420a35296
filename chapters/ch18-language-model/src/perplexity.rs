//! How well a model predicts a text.

use crate::talk::{load, show_progress};
use anyhow::{Context, Result, ensure};
use attention::reference::{softmax, widened};
use course::grouped;
use gpu::{Device, format_bytes};
use hub::Source;
use std::path::Path;
use transformer::{Bits, Config, Sequence, Text, Way};

const MOST_BYTES: u64 = 1 << 20;

// ANCHOR: perplexity
/// e to the power of the mean surprise at each token but the first. A model that was always choosing
/// evenly among so many tokens would be surprised just as much.
pub fn perplexity(sequence: &mut Sequence, tokens: &[u32]) -> Result<f64> {
    let mut total_surprise = 0.0;
    for (done, pair) in tokens.windows(2).enumerate() {
        show_progress(&format!("reading token {} of {}", done + 1, tokens.len()));
        sequence.push(pair[0])?;
        let probabilities = softmax(&widened(&sequence.logits()?));
        let probability = probabilities
            .get(pair[1] as usize)
            .context("the text has a token that the model does not know")?;
        total_surprise -= probability.ln();
    }
    show_progress("");
    Ok((total_surprise / (tokens.len() - 1) as f64).exp())
}
// ANCHOR_END: perplexity

/// Prints the perplexity of a file's text, which must fit in the model's context.
pub fn of_file(device: &Device, source: &Source, bits: Bits, way: Way, file: &Path) -> Result<()> {
    let name = file.display();
    let about = file.metadata().with_context(|| format!("cannot read {name}"))?;
    ensure!(about.is_file(), "{name} is not a file");
    ensure!(about.len() <= MOST_BYTES, "{name} is larger than the limit of 1 MiB");
    let words = plain_text::read(file).with_context(|| format!("cannot read {name}"))?;
    let config = Config::open(source)?;
    let tokens = Text::open(source)?.encode(&words)?;
    let (len, context) = (tokens.len(), config.context);
    ensure!(
        (2..=context).contains(&len),
        "{name} must have from 2 to {context} tokens, and has {len}"
    );
    config.check_fits(device, bits, len)?;

    let model = load(device, source, &config, bits)?;
    let found = perplexity(&mut Sequence::new(&model, way)?, &tokens)?;
    let weights = format_bytes(config.device_bytes(bits));
    println!(
        "At {bits} bits the weights take {weights}, and the perplexity over {} tokens is {found:.2}.",
        grouped(len as u64)
    );
    Ok(())
}
