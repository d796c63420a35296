//! Attention, from stored scores up to Hopper.

use crate::{random, some_of};
use anyhow::{Result, bail};
use attention::reference::{self, mismatch};
use attention::{Inputs, Shape};
use course::experiment::{Column, Experiment, Trial, columns};
use course::recorded::Work;
use course::{Table, grouped, section};
use gpu::bytemuck::Pod;
use gpu::{Buffer, Device, Stream, bf16, f16, format_bytes};
use rayon::prelude::*;

/// The numbers in all of a token's heads, on a GPU. The simulator has one head.
const WIDTH: usize = 2048;

type Rung<T> = fn(&Stream, Inputs<T>, &mut Buffer<T>, Shape) -> gpu::Result<()>;

/// A type that a rung works in.
trait Number: Pod + Into<f32> + Send {
    /// How far a result may be from the CPU's, as a share of the largest in its row.
    const TOLERANCE: f64;
    const ROUND: fn(f32) -> Self;
}

impl Number for f32 {
    const TOLERANCE: f64 = 1e-4;
    const ROUND: fn(f32) -> Self = |number| number;
}

impl Number for f16 {
    const TOLERANCE: f64 = 2e-3;
    const ROUND: fn(f32) -> Self = f16::from_f32;
}

impl Number for bf16 {
    const TOLERANCE: f64 = 1.5e-2;
    const ROUND: fn(f32) -> Self = bf16::from_f32;
}

/// Seeded queries, keys and values, of which a shape takes as many as it needs.
struct Seeded<T> {
    on_the_host: [Vec<f32>; 3],
    on_the_device: [Buffer<T>; 3],
}

impl<T: Number> Seeded<T> {
    fn new(stream: &Stream, len: usize) -> Result<Self> {
        let on_the_host = [random(1, len)?, random(2, len)?, random(3, len)?];
        let upload = |i: usize| {
            let rounded: Vec<T> =
                on_the_host[i].par_iter().map(|number| T::ROUND(*number)).collect();
            stream.clone_htod(&rounded)
        };
        Ok(Self { on_the_device: [upload(0)?, upload(1)?, upload(2)?], on_the_host })
    }

    fn inputs(&self, shape: Shape) -> gpu::Result<Inputs<'_, T>> {
        let [q, k, v] = &self.on_the_device;
        let keys = 0..shape.key_numbers();
        Ok(Inputs {
            q: q.slice(0..shape.query_numbers())?,
            k: k.slice(keys.clone())?,
            v: v.slice(keys)?,
        })
    }

    fn check(&self, stream: &Stream, shape: Shape, output: &Buffer<T>) -> Result<()> {
        let numbers = self.on_the_host.each_ref().map(Vec::as_slice);
        for row in some_of(shape.heads * shape.queries) {
            let expected =
                reference::attention(numbers, shape, row / shape.queries, row % shape.queries);
            let found =
                stream.clone_dtoh(&output.slice(row * shape.size..(row + 1) * shape.size)?)?;
            let found: Vec<f32> = found.into_iter().map(T::into).collect();
            if let Some(mismatch) = mismatch(&expected, &found, T::TOLERANCE) {
                bail!("in row {row}, {mismatch}");
            }
        }
        Ok(())
    }

    fn enter(&self, trial: &mut Trial, name: &str, rung: Rung<T>, shape: Shape) -> Result<()> {
        let stream = &trial.stream.clone();
        trial.contender(
            (name, Work::Flops(shape.flops())),
            &mut stream.alloc_zeros(shape.query_numbers())?,
            |output| Ok(rung(stream, self.inputs(shape)?, output, shape)?),
            |output| self.check(stream, shape, output),
        )
    }
}

/// Measures the memory that stored scores take, beside that of the inputs and the output.
pub fn memory() -> Result<()> {
    section("The cost of storing the scores");
    let mut table =
        Table::new(&["tokens", "inputs and output", "more, if stored", "more, if tiled"]);
    for len in [64, 128, 256] {
        let simulator = Device::simulator();
        let (stream, shape) = (&simulator.default_stream(), Shape::new(1, len, 64));
        let seeded = Seeded::<f32>::new(stream, shape.query_numbers())?;
        let mut output = stream.alloc(shape.query_numbers())?;
        let needed = simulator.allocated();
        let mut cells = vec![len.to_string(), format_bytes(needed)];
        for rung in [attention::stored_into, attention::tiled_into] {
            simulator.reset_peak();
            rung(stream, seeded.inputs(shape)?, &mut output, shape)?;
            seeded.check(stream, shape, &output)?;
            cells.push(format_bytes(simulator.peak_allocated() - needed));
        }
        table.text_row(cells);
    }
    println!("Measured on the simulator, with one head of 64:\n{table}");
    Ok(())
}

/// Counts what a causal mask saves, and what sharing the keys does.
pub fn skipping() -> Result<()> {
    section("Skipping tiles and sharing keys");
    let simulator = Device::simulator();
    let (stream, full) = (&simulator.default_stream(), Shape::new(2, 256, 64));
    let seeded = Seeded::<f16>::new(stream, full.query_numbers())?;
    let mut output = stream.alloc(full.query_numbers())?;
    let mut table = Table::new(&["", "mma instructions", "loaded", "keys and values"]);
    let sharing = Shape { key_heads: 1, ..full.causal() };
    for (name, shape) in
        [("no mask", full), ("causal", full.causal()), ("causal, grouped", sharing)]
    {
        let (result, log) = simulator.logged(|| {
            attention::turing_into(stream, seeded.inputs(shape)?, &mut output, shape)?;
            stream.synchronize()
        });
        result?;
        seeded.check(stream, shape, &output)?;
        let (counters, kept) = (log.counters(), 2 * size_of::<f16>() * shape.key_numbers());
        table.row(&[
            &name,
            &grouped(counters.matrix_products),
            &format_bytes(counters.global_load_bytes),
            &format_bytes(kept as u64),
        ]);
    }
    println!(
        "Counted on the simulator, with 2 heads of 64 and 256 tokens; every result matches the CPU's:\n{table}"
    );
    Ok(())
}

const SHARED_LOADS: Column = ("shared loads", |counters| grouped(counters.shared_load_requests));

/// Its size is the length of the sequence.
pub const LADDER: Experiment = Experiment {
    name: "attention",
    sizes: (128, 4096),
    bytes: |len| 128 * len * len + 16 * WIDTH as u128 * len,
    columns: &[columns::GLOBAL, columns::INTENSITY, SHARED_LOADS, columns::INSTRUCTIONS],
    run: ladder,
};

fn ladder(trial: &mut Trial, len: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let heads = if trial.is_timed() { WIDTH / 128 } else { 1 };
    let shape = Shape::new(heads, len, 128);
    let plural = if heads == 1 { "" } else { "s" };
    trial.describe(format!("{heads} head{plural} of 128 and {} tokens", grouped(len as u64)));
    {
        let seeded = Seeded::new(stream, shape.query_numbers())?;
        seeded.enter(trial, "stored-scores", attention::stored_into, shape)?;
        seeded.enter(trial, "online", attention::online_into, shape)?;
        seeded.enter(trial, "tiled", attention::tiled_into, shape)?;
    }
    Seeded::new(stream, shape.query_numbers())?.enter(
        trial,
        "Turing",
        attention::turing_into,
        shape,
    )?;
    let seeded = Seeded::new(stream, shape.query_numbers())?;
    seeded.enter(trial, "Ampere", attention::ampere_into, shape)?;
    seeded.enter(trial, "Hopper", attention::hopper_into, shape)
}

/// Its size is the tokens in the batch, and so the longest sequence.
pub const PORTABLE: Experiment = Experiment {
    name: "flash-portable",
    sizes: (48, 16_384),
    bytes: |tokens| 8 * WIDTH as u128 * tokens,
    columns: &[],
    run: |trial, tokens| every_length(trial, tokens, attention::ampere_into),
};

/// The same for Hopper's kernel.
pub const HOPPER: Experiment = Experiment {
    name: "flash-hopper",
    run: |trial, tokens| every_length(trial, tokens, attention::hopper_into),
    ..PORTABLE
};

fn every_length(trial: &mut Trial, tokens: usize, rung: Rung<bf16>) -> Result<()> {
    // Every short sequence fills a whole tile, so the simulator does only the longest.
    let (width, batches) =
        if trial.is_timed() { (WIDTH, &[16, 4, 1][..]) } else { (128, &[1][..]) };
    trial.describe(format!(
        "{} tokens of {} numbers, in bf16",
        grouped(tokens as u64),
        grouped(width as u64)
    ));
    let seeded = Seeded::new(&trial.stream.clone(), tokens * width)?;
    for size in [64, 128] {
        for mask in ["", ",-causal"] {
            for batch in batches.iter().filter(|batch| **batch <= tokens) {
                let len = tokens / batch;
                let shape = Shape {
                    is_causal: !mask.is_empty(),
                    ..Shape::new(batch * width / size, len, size)
                };
                let name = format!("heads-of-{size},-length-{}{mask}", grouped(len as u64));
                seeded.enter(trial, &name, rung, shape)?;
            }
        }
    }
    Ok(())
}
