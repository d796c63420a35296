//! Several ways of doing one job, each checked against the CPU and then counted or timed.
//!
//! A chapter and the benchmarks run the same experiment, so the book's figures are of the code that
//! its pages show.

use crate::recorded::{Recorded, Work};
use crate::timing::median;
use crate::{Chapter, first_mismatch};
use anyhow::{Context, Result, bail};
use bytemuck::Pod;
use gpu::{Buffer, Counters, Device, Stream};
use std::fmt::Debug;
use std::time::Duration;

pub struct Experiment {
    /// Its figures are called `name/contender`.
    pub name: &'static str,
    /// Its size on the simulator, and on a GPU.
    pub sizes: (usize, usize),
    /// The device memory that it needs at a given size.
    pub bytes: fn(u128) -> u128,
    /// What the simulator is to report of each contender.
    pub columns: &'static [Column],
    pub run: fn(&mut Trial, usize) -> Result<()>,
}

/// A heading, and how to fill in the column from a contender's counters.
pub type Column = (&'static str, fn(&Counters) -> String);

/// Does some work once, and says how long it took.
pub type Sample<'s> = &'s mut dyn FnMut() -> Result<Duration>;

/// One run of an experiment.
pub struct Trial<'t> {
    pub stream: Stream,
    /// The relative error that [`compare`](Self::compare) allows. It starts at 0.
    pub tolerance: f64,
    name: &'static str,
    recorded: &'t mut Recorded,
    /// Takes samples of a named figure, and gives their median; or nothing, to leave it out.
    clock: &'t mut dyn FnMut(&str, Sample) -> Result<Option<Duration>>,
    counted: Vec<(String, Counters)>,
}

impl Experiment {
    /// The size that suits the chapter's device, or the one that was asked for.
    pub fn size_on(&self, chapter: &Chapter) -> Result<usize> {
        chapter.size_for(self.name, self.sizes, |size| (self.bytes)(size as u128) as usize)
    }

    /// Prints the simulator's counters; and the times on this GPU, or else the recorded ones.
    pub fn show(&self, chapter: &Chapter) -> Result<()> {
        let size = self.size_on(chapter)?;
        let (device, mut own) = (&chapter.device, Recorded::new(&[]));
        let clock = &mut |_: &str, sample: Sample| median(5, sample).map(Some);
        if device.is_simulator() {
            self.count(device, size)?;
            let recorded = Recorded::embedded()?;
            match recorded.table(self.name) {
                Ok(table) => println!("Recorded on an {}, {table}", recorded.card_of(self.name)?),
                Err(_) => println!("No times have been recorded for it."),
            }
        } else {
            if !self.columns.is_empty() {
                self.count(&Device::simulator(), self.sizes.0)?;
            }
            self.conduct(device, size, &mut own, clock)?;
            println!("Measured on {device}, {}", own.table(self.name)?);
        }
        Ok(())
    }

    /// Runs it, with `clock` to take the samples on a GPU. Returns each contender's counters.
    pub fn conduct(
        &self,
        device: &Device,
        size: usize,
        recorded: &mut Recorded,
        clock: &mut dyn FnMut(&str, Sample) -> Result<Option<Duration>>,
    ) -> Result<Vec<(String, Counters)>> {
        device.check_room((self.bytes)((size as u128).min(1 << 56)))?;
        let (stream, name, counted) = (device.default_stream(), self.name, Vec::new());
        let mut trial = Trial { stream, tolerance: 0.0, name, recorded, clock, counted };
        (self.run)(&mut trial, size)?;
        Ok(trial.counted)
    }

    fn count(&self, simulator: &Device, size: usize) -> Result<()> {
        let mut own = Recorded::new(&[]);
        let counted = self.conduct(simulator, size, &mut own, &mut |_, _| Ok(None))?;
        let setting = own.setting(self.name)?;
        if self.columns.is_empty() {
            println!("ok: on the simulator, with {setting}, every result matches the CPU's.\n");
            return Ok(());
        }
        let table = columns::table(self.columns, &counted);
        println!("Counted on the simulator, with {setting}; every result matches the CPU's:");
        println!("{table}\n");
        Ok(())
    }
}

impl testing::Rehearse for Experiment {
    fn name(&self) -> &str {
        self.name
    }

    fn rehearse(&self, simulator: &Device) -> Result<()> {
        for size in [1, (self.sizes.0 / 4 + 3).min(1123)] {
            let recorded = &mut Recorded::new(&[]);
            let counted = self.conduct(simulator, size, recorded, &mut |_, _| Ok(None))?;
            anyhow::ensure!(!counted.is_empty(), "it ran nothing");
        }
        Ok(())
    }
}

impl Trial<'_> {
    /// Says what the contenders are given, to follow "with": `1,000 numbers`.
    pub fn describe(&mut self, setting: String) {
        self.recorded.describe(self.name, setting);
    }

    pub fn is_timed(&self) -> bool {
        !self.stream.device().is_simulator()
    }

    /// Clears `output`, has `run` fill it, checks that it holds `expected`, and then measures `run`.
    pub fn compare<T: Pod + Into<f64> + Debug>(
        &mut self,
        (name, work): (&str, Work),
        (output, expected): (&mut Buffer<T>, &[T]),
        mut run: impl FnMut(&mut Buffer<T>) -> gpu::Result<()>,
    ) -> Result<()> {
        let (stream, tolerance) = (self.stream.clone(), self.tolerance);
        stream.memset_zeros(output)?;
        self.contender(
            (name, work),
            output,
            |output| Ok(run(output)?),
            |output| match first_mismatch(expected, &stream.clone_dtoh(output)?, tolerance) {
                Some(mismatch) => bail!("{mismatch}"),
                None => Ok(()),
            },
        )
    }

    /// Has `run` change `state`, lets `check` judge that, and then measures `run`. A contender that
    /// needs a newer card is skipped, with the reason.
    pub fn contender<S>(
        &mut self,
        (name, work): (&str, Work),
        state: &mut S,
        mut run: impl FnMut(&mut S) -> Result<()>,
        check: impl FnOnce(&mut S) -> Result<()>,
    ) -> Result<()> {
        let (stream, figure) = (&self.stream, format!("{}/{name}", self.name));
        let (result, log) = stream.device().logged(|| run(state));
        if let Some(gpu::Error::TooOld(reason)) =
            result.as_ref().err().and_then(|e| e.downcast_ref())
        {
            println!("`{}` is skipped: {reason}.", Recorded::label(name));
            return Ok(());
        }
        result?;
        check(state).with_context(|| format!("{figure} does not agree with the CPU"))?;
        self.counted.push((name.to_owned(), log.counters()));
        if !self.is_timed() {
            return Ok(());
        }
        let mut batch = |runs: u32| {
            let time = stream.time(|| (0..runs).try_for_each(|_| run(state)))?;
            Ok(time.unwrap_or_default() / runs)
        };
        // Short work is timed in batches, so that the wait for the first launch counts for little.
        let runs = (2e-3 / batch(1)?.as_secs_f64()).clamp(1.0, 50.0) as u32;
        if let Some(time) = (self.clock)(&figure, &mut || batch(runs))? {
            self.recorded.add(&figure, time);
            self.recorded.add_work(&figure, work);
        }
        Ok(())
    }

    /// Enters the yardstick: the driver's own copy of `from`, which reads and writes each byte once.
    pub fn copy<T: Pod + Into<f64> + Debug>(&mut self, from: &Buffer<T>) -> Result<()> {
        let (stream, work) = (self.stream.clone(), Work::Bytes(2 * from.num_bytes()));
        let expected = stream.clone_dtoh(from)?;
        self.compare(("copy", work), (&mut stream.alloc(from.len())?, &expected), |to| {
            stream.memcpy_dtod(from, to)
        })
    }
}

/// Columns that more than one experiment shows.
pub mod columns {
    use super::Column;
    use crate::recorded::Recorded;
    use crate::{Table, grouped};
    use gpu::Counters;

    /// A row for each contender that ran a kernel.
    pub fn table(columns: &[Column], counted: &[(String, Counters)]) -> Table {
        let headings = [""].into_iter().chain(columns.iter().map(|column| column.0));
        let mut table = Table::new(&headings.collect::<Vec<_>>());
        for (name, counters) in counted.iter().filter(|(_, counters)| counters.instructions > 0) {
            let cells = columns.iter().map(|column| column.1(counters));
            table.text_row([Recorded::label(name)].into_iter().chain(cells).collect());
        }
        table
    }

    fn each(total: u64, requests: u64) -> String {
        if requests == 0 { "-".into() } else { format!("{:.1}", total as f64 / requests as f64) }
    }

    /// Whole sectors, since that is what memory delivers.
    pub fn global_bytes(counters: &Counters) -> u64 {
        32 * (counters.global_load_sectors + counters.global_store_sectors)
    }

    /// Flops for each byte of global memory.
    pub fn intensity(counters: &Counters) -> f64 {
        counters.flops as f64 / global_bytes(counters) as f64
    }

    pub const GLOBAL: Column = ("global memory", |c| gpu::format_bytes(global_bytes(c)));
    pub const INTENSITY: Column = ("flops a byte", |c| format!("{:.2}", intensity(c)));
    pub const INSTRUCTIONS: Column = ("instructions", |c| grouped(c.instructions));
    pub const ATOMICS: Column = ("global atomics", |c| grouped(c.global_atomics));
    pub const LOADS: Column = ("loads", |c| grouped(c.global_load_requests));
    pub const LOAD_SECTORS: Column =
        ("sectors a load", |c| each(c.global_load_sectors, c.global_load_requests));
    pub const STORE_SECTORS: Column =
        ("sectors a store", |c| each(c.global_store_sectors, c.global_store_requests));
    pub const WAVEFRONTS: Column =
        ("wavefronts a shared load", |c| each(c.shared_load_wavefronts, c.shared_load_requests));
    pub const TRAFFIC: Column =
        ("read and written", |c| gpu::format_bytes(c.global_load_bytes + c.global_store_bytes));
}
