//! Criterion, with each figure's median kept for the book.

use anyhow::{Context, Result};
use course::experiment::{Experiment, Sample};
use course::recorded::Recorded;
use course::timing::stopwatch;
use criterion::{Criterion, SamplingMode};
use gpu::{Device, Stream};
use std::hint::black_box;
use std::time::Duration;

pub struct Bench {
    criterion: Criterion,
    pub recorded: Recorded,
}

/// The median of the samples that criterion takes; nothing, if its filter leaves the figure out.
fn sample(criterion: &mut Criterion, figure: &str, run: Sample) -> Option<Duration> {
    let ((group, name), mut times) = (figure.split_once('/')?, Vec::new());
    let mut once = |_| *times.push_mut(run().unwrap_or_else(|error| panic!("{error:#}")));
    let mut benchmarks = criterion.benchmark_group(group);
    if group.starts_with("bf16") {
        // Tensor cores take a card to its power limit, and its clock then swings for a while.
        benchmarks
            .warm_up_time(Duration::from_millis(500))
            .measurement_time(Duration::from_millis(1500));
    }
    benchmarks.sampling_mode(SamplingMode::Flat);
    benchmarks
        .bench_function(name, |bencher| bencher.iter_custom(|runs| (0..runs).map(&mut once).sum()));
    benchmarks.finish();
    times.sort();
    times.get(times.len() / 2).copied()
}

impl Bench {
    pub fn new(recorded: Recorded) -> Self {
        let criterion = Criterion::default()
            .sample_size(10)
            .warm_up_time(Duration::from_millis(30))
            .measurement_time(Duration::from_millis(120))
            .nresamples(2000)
            .configure_from_args();
        Self { criterion, recorded }
    }

    /// Benchmarks `group/name`, where `run` does the work once and says how long it took.
    pub fn measure(&mut self, group: &str, name: &str, mut run: impl FnMut() -> Result<Duration>) {
        let figure = format!("{group}/{name}");
        if let Some(median) = sample(&mut self.criterion, &figure, &mut run) {
            self.recorded.add(&figure, median);
        }
    }

    pub fn by_host_clock<T>(
        &mut self,
        group: &str,
        name: &str,
        mut work: impl FnMut() -> Result<T>,
    ) {
        self.measure(group, name, || Ok(stopwatch(|| work().map(black_box))?.1));
    }

    pub fn by_events<T>(
        &mut self,
        stream: &Stream,
        group: &str,
        name: &str,
        mut work: impl FnMut() -> Result<T>,
    ) {
        self.measure(group, name, || {
            stream.time(|| work().map(drop))?.context("this is not a GPU")
        });
    }

    /// Runs one of a chapter's experiments at its full size.
    pub fn experiment(&mut self, device: &Device, experiment: &Experiment) -> Result<()> {
        let clock = &mut |figure: &str, run: Sample| Ok(sample(&mut self.criterion, figure, run));
        experiment.conduct(device, experiment.sizes.1, &mut self.recorded, clock).map(drop)
    }
}
