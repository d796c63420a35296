//! Three of the model's steps, on numbers that are few enough to follow.

use anyhow::{Result, ensure};
use attention::reference::softmax;
use course::{Table, section};
use gpu::{LaunchConfig, Stream, bf16};
use kernels::decoder;
use transformer::quantise::Quantised;
use transformer::{Bits, Rotary, Scaling};

/// Shows that a rotated query's score with a rotated key depends only on how far apart they are.
pub fn rotation(stream: &Stream) -> Result<()> {
    section("Rotary positions");
    const HEAD: [f32; 4] = [1.0, 0.0, 1.0, 0.0];
    let rotary = Rotary { base: 100.0, scaling: Scaling::None };
    let frequencies = [0, 1].map(|pair| rotary.frequency(pair, HEAD.len()));
    let rotated = |position: u8| -> Result<Vec<f32>> {
        let angles = frequencies.map(|frequency| f32::from(position) * frequency);
        let cosines = stream.clone_htod(&angles.map(f32::cos))?;
        let sines = stream.clone_htod(&angles.map(f32::sin))?;
        let mut head = stream.clone_htod(&HEAD)?;
        // SAFETY: there is a thread for each of the one head's pairs.
        unsafe { decoder::rotate(stream, ops::each(2), &mut head, 1, &cosines, &sines)? };
        Ok(stream.clone_dtoh(&head)?)
    };
    println!(
        "The query and the key are both {HEAD:?}, and their pairs turn {frequencies:?} radians a position."
    );
    let mut table =
        Table::new(&["query at", "key at", "rotated query", "rotated key", "dot product"]);
    for (query_at, key_at) in [(0, 0), (1, 0), (2, 0), (3, 1), (52, 50)] {
        let (query, key) = (rotated(query_at)?, rotated(key_at)?);
        let dot: f32 = query.iter().zip(&key).map(|(a, b)| a * b).sum();
        let expected: f32 = frequencies
            .iter()
            .map(|frequency| (f32::from(query_at - key_at) * frequency).cos())
            .sum();
        ensure!(
            (dot - expected).abs() < 1e-5,
            "the dot product should be {expected}, but is {dot}"
        );
        table.row(&[
            &query_at,
            &key_at,
            &format!("{query:5.2?}"),
            &format!("{key:5.2?}"),
            &format!("{dot:.3}"),
        ]);
    }
    println!("{table}");
    Ok(())
}

/// Draws from four logits many times, and compares the counts with the softmax.
pub fn sampling(stream: &Stream) -> Result<()> {
    section("Sampling");
    const LOGITS: [f32; 4] = [2.0, 1.0, 0.0, -1.0];
    const DRAWS: usize = 1000;
    let (logits, mut noise, mut chosen) =
        (stream.clone_htod(&LOGITS)?, stream.alloc(4)?, stream.alloc(DRAWS)?);
    let mut table = Table::new(&["temperature", "the softmax expects", "the device chose"]);
    for temperature in [0.0, 0.5, 1.0, 2.0f32] {
        for draw in 0..DRAWS {
            let (one_warp, mut token) =
                (LaunchConfig::new(1, 32), chosen.slice_mut(draw..draw + 1)?);
            // SAFETY: each has one block, with a thread for each logit.
            unsafe { decoder::gumbel(stream, one_warp, 1, draw as u64, &mut noise, 4)? };
            unsafe { decoder::sample(stream, one_warp, &logits, &noise, temperature, &mut token)? };
        }
        let tokens = stream.clone_dtoh(&chosen)?;
        let counts =
            [0, 1, 2, 3].map(|token| tokens.iter().filter(|chosen| **chosen == token).count());
        let sharpened = LOGITS.map(|logit| f64::from(logit) / f64::from(temperature).max(1e-9));
        let expected: Vec<f64> =
            softmax(&sharpened).iter().map(|probability| probability * DRAWS as f64).collect();
        for (count, expected) in counts.iter().zip(&expected) {
            let is_likely = (*count as f64 - expected).abs() <= 4.0 * expected.sqrt();
            ensure!(
                is_likely,
                "a token was chosen {count} times, where {expected:.0} were expected"
            );
        }
        table.row(&[
            &format!("{temperature:.1}"),
            &format!("{expected:4.0?}"),
            &format!("{counts:4?}"),
        ]);
    }
    println!("1,000 draws from the logits {LOGITS:?}:\n{table}");
    Ok(())
}

/// Rounds one run of weights to 8 bits and to 4.
pub fn rounding() {
    section("Rounding a run");
    const SHOWN: [f32; 8] = [0.5, -0.25, 0.12, 0.03, -1.0, 0.7, -0.04, 0.33];
    let run: Vec<bf16> =
        SHOWN.iter().cycle().take(32).map(|weight| bf16::from_f32(*weight)).collect();
    let [eight, four] = [Bits::Eight, Bits::Four].map(|bits| Quantised::new(&run, bits));
    let mut table = Table::new(&["weight", "8 bits", "comes back as", "4 bits", "comes back as"]);
    for i in 0..SHOWN.len() {
        let cells = [&eight, &four]
            .map(|run| [run.whole_number(i).to_string(), format!("{:.3}", run.weight(i))]);
        table.text_row([&[format!("{:.3}", run[i].to_f32())], cells.as_flattened()].concat());
    }
    println!("{table}");
    println!("The scales are {} and {}.", eight.scales[0], four.scales[0]);
    println!("At 4 bits, with 8 added to each, those eight make the word {:#010x}.", four.words[0]);
}
