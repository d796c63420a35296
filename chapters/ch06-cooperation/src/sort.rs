//! Sorting by digits.

use anyhow::Result;
use course::experiment::{Experiment, Trial, columns};
use course::recorded::Work;
use course::{check_against_cpu, grouped, host_vec, section};
use gpu::{Buffer, Stream};
use kernels::compact::{mark_bit, split};
use std::ops::Range;

pub const LADDER: Experiment = Experiment {
    name: "sort",
    sizes: (10_000, 50_000_000),
    bytes: |len| 36 * len,
    columns: &[columns::TRAFFIC],
    run: ladder,
};

/// What sorting a bit at a time needs, besides the keys.
struct Splitter {
    stream: Stream,
    scanner: ops::Scanner,
    ones: Buffer<u32>,
    ones_before: Buffer<u32>,
    spare: Buffer<u32>,
}

impl Splitter {
    fn new(stream: &Stream, len: usize) -> gpu::Result<Self> {
        let ones = stream.alloc(len)?;
        let ones_before = stream.alloc(len)?;
        let spare = stream.alloc(len)?;
        let scanner = ops::Scanner::new(stream, len)?;
        Ok(Self { stream: stream.clone(), scanner, ones, ones_before, spare })
    }

    fn sort(&mut self, keys: &mut Buffer<u32>, bits: Range<u32>) -> gpu::Result<()> {
        let Self { stream, scanner, ones, ones_before, spare } = self;
        // ANCHOR: by_bits
        let config = ops::covering(keys.len(), 256, 256);
        for bit in bits {
            // SAFETY: all the buffers have one length.
            unsafe { mark_bit(stream, config, keys, bit, ones)? };
            scanner.scan_into(ones, ones_before)?;
            // SAFETY: `ones_before` is the scan of `ones`.
            unsafe { split(stream, config, keys, ones, ones_before, spare)? };
            std::mem::swap(keys, spare);
        }
        // ANCHOR_END: by_bits
        Ok(())
    }
}

pub fn step_by_step(stream: &Stream) -> Result<()> {
    section("A sort, step by step");
    let mut numbers = [5, 2, 7, 0, 6, 3, 4, 1];
    let mut keys = stream.clone_htod(&numbers)?;
    let mut splitter = Splitter::new(stream, numbers.len())?;
    let show = |label: &str, keys: &[u32]| {
        let binary: Vec<_> = keys.iter().map(|key| format!("{key:03b}")).collect();
        println!("{label:14}{}   {keys:?}", binary.join(" "));
    };
    show("at the start:", &numbers);
    for bit in 0..3 {
        splitter.sort(&mut keys, bit..bit + 1)?;
        show(&format!("after bit {bit}:"), &stream.clone_dtoh(&keys)?);
    }
    numbers.sort_unstable();
    check_against_cpu(&numbers, &stream.clone_dtoh(&keys)?)
}

fn ladder(trial: &mut Trial, len: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    // Floats that are not negative sort as their bits do.
    let mut bits = host_vec(len, |i| ops::uniform(1, i as u64).to_bits())?;
    let input = stream.clone_htod(&bits)?;
    let mut splitter = Splitter::new(stream, len)?;
    bits.sort_unstable();
    trial.describe(format!("{} f32 keys", grouped(len as u64)));
    trial.compare(
        ("one-bit-a-pass", Work::Unstated),
        (&mut stream.alloc(len)?, &bits),
        |keys| {
            stream.memcpy_dtod(&input, keys)?;
            splitter.sort(keys, 0..32)
        },
    )?;
    let input = ops::random_uniform(stream, 1, len)?;
    let mut sorter = ops::Sorter::new(stream, len)?;
    let expected = host_vec(len, |i| f32::from_bits(bits[i]))?;
    trial.compare(
        ("eight-bits-a-pass", Work::Unstated),
        (&mut stream.alloc(len)?, &expected),
        |sorted| sorter.sort_into(&input, sorted),
    )
}
