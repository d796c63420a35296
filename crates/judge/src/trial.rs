//! Running an answer on one case after another, and judging each in three ways.

use crate::inputs::{LONG, SHAPES, SIZES};
use crate::measure::{Measure, Seen};
use crate::parallel;
use crate::program::{Aim, Order, Report};
use crate::replay::{Clues, KeptCase, KeptCases};
use crate::technique::IdleLanes;
use anyhow::{Context, Error, Result, anyhow, bail};
use gpu::{Device, Finding, Kind};
use std::cell::{RefCell, RefMut};
use std::ops::Deref;
use std::path::PathBuf;
use std::time::Duration;

/// How many runs a time is the median of.
const TIMED_RUNS: usize = 9;
const COURSE_KERNELS: &str = "kernels/device/";
const BUT: &str = "the result is right, but";

/// One pass of a check, on one device. It can be used as that device.
pub struct Trial<'t> {
    device: Device,
    order: &'t Order,
    record: &'t Record,
}

/// What a pass has found so far.
#[derive(Default)]
pub(crate) struct Record {
    pub report: RefCell<Report>,
    /// Whether only results count: the simulator has already judged how they were got.
    pub is_on_a_gpu: bool,
    /// The first technique that was missed. It waits until every result is known to be right.
    pub missed: RefCell<Option<Error>>,
    /// What the check has said of the case in hand, for a page to show.
    pub clues: RefCell<Clues>,
    pub cases: RefCell<KeptCases>,
}

impl Deref for Trial<'_> {
    type Target = Device;

    fn deref(&self) -> &Device {
        &self.device
    }
}

impl<'t> Trial<'t> {
    pub(crate) fn new(device: &Device, order: &'t Order, record: &'t Record) -> Self {
        Self { device: device.clone(), order, record }
    }

    /// The same trial, for a case whose work belongs on another device.
    pub fn on(&self, device: &Device) -> Self {
        Self::new(device, self.order, self.record)
    }

    /// Whether `cargo lab bench` is timing a GPU.
    pub fn is_timing(&self) -> bool {
        self.order.aim == Aim::Time
    }

    /// The `small` cases; or, for timing, one that is `large` enough.
    pub fn sizes<T>(&self, small: impl IntoIterator<Item = T>, large: T) -> Vec<T> {
        if self.is_timing() { vec![large] } else { small.into_iter().collect() }
    }

    /// The usual [`sizes`](Self::sizes) of a list.
    pub fn lengths(&self) -> Vec<usize> {
        self.sizes(SIZES, LONG)
    }

    /// The usual [`sizes`](Self::sizes) of a table.
    pub fn shapes(&self) -> Vec<(usize, usize)> {
        self.sizes(SHAPES, (4096, LONG / 4096))
    }

    /// Runs the answer, and judges whether it is `right`, whether it is parallel, and whether it
    /// has the `technique` that its task names. A benchmark then calls `run` again.
    pub fn case<T, E: Into<Error>>(
        &self,
        given: &str,
        run: impl FnMut() -> Result<T, E>,
        right: impl FnOnce(T, &Seen) -> Result<()>,
        technique: impl FnOnce(&Seen) -> Result<()>,
    ) -> Result<()> {
        let judge = || self.judge(given, run, right, technique);
        if self.order.failed_case.is_none() {
            return judge();
        }
        let had_missed = self.record.missed.borrow().is_some();
        let (verdict, launches) = self.keeping_launches(judge);
        let case = KeptCase { given: given.into(), launches, clues: self.record.clues.take() };
        let mut cases = self.record.cases.borrow_mut();
        if self.record.missed.borrow().is_some() != had_missed {
            cases.missed = Some(case.clone());
        }
        cases.latest = Some(case);
        verdict
    }

    pub(crate) fn clues(&self) -> RefMut<'_, Clues> {
        self.record.clues.borrow_mut()
    }

    fn judge<T, E: Into<Error>>(
        &self,
        given: &str,
        mut run: impl FnMut() -> Result<T, E>,
        right: impl FnOnce(T, &Seen) -> Result<()>,
        technique: impl FnOnce(&Seen) -> Result<()>,
    ) -> Result<()> {
        let heading = || format!("with {given}:");
        let mut run = || run().map_err(Into::into);
        let (result, seen) = self.watch(&mut run);
        seen.outcomes.iter().for_each(|outcome| print!("{}", outcome.output));
        let verdict = right(result.with_context(heading)?, &seen);
        self.with_warning(verdict, &seen).with_context(heading)?;

        let mut measure = Measure::of(given, &seen);
        measure.time = self.time(&mut run)?;
        if !self.record.is_on_a_gpu {
            let number = self.record.report.borrow().cases.len();
            self.only_its_own_kernels(&seen).context(BUT).with_context(heading)?;
            let technique = technique(&seen);
            if let Err(serial) = parallel::judge(&seen, &measure, number, &self.order.par) {
                // What this lab has to say may well be the cause.
                let missed = technique.err().filter(|missed| !missed.is::<IdleLanes>());
                let besides = missed.map(|missed| format!("\n\nbesides, {missed}"));
                let fault = anyhow!("{serial}{}", besides.unwrap_or_default());
                return Err(fault.context(BUT).context(heading()));
            }
            if let Err(missed) = technique.context(BUT).with_context(heading) {
                self.record.missed.borrow_mut().get_or_insert(missed);
            }
        }
        self.record.report.borrow_mut().cases.push(measure);
        Ok(())
    }

    /// Gives `cargo lab bench` the library's way of doing the case before. A check runs none of it.
    pub fn library<T, E: Into<Error>>(&self, name: &str, mut run: impl FnMut() -> Result<T, E>) {
        if !self.order.with_libraries {
            return;
        }
        let mut run = || run().map_err(Into::into);
        let (result, seen) = self.watch(&mut run);
        let time = result.and_then(|_| self.time(&mut run));
        let mut report = self.record.report.borrow_mut();
        let given = report.cases.last().map_or("", |case| &case.given);
        match time {
            Ok(time) => {
                let mut measure = Measure::of(given, &seen);
                measure.time = time;
                report.libraries.push((name.into(), measure));
            }
            Err(error) => report.note(format!("{name} is left out: {error}.")),
        }
    }

    /// Where to save a picture for the reader, if this pass is one that does.
    pub fn picture_path(&self, name: &str) -> Option<PathBuf> {
        let folder = self.order.pictures.as_ref().filter(|_| !self.record.is_on_a_gpu)?;
        Some(folder.join(format!("{name}.png")))
    }

    /// Adds a line to the verdict, whichever way that goes.
    pub fn note(&self, text: String) {
        self.record.report.borrow_mut().note(text);
    }

    fn watch<T>(&self, run: impl FnOnce() -> Result<T>) -> (Result<T>, Seen) {
        let before = self.allocated();
        self.reset_peak();
        let (result, log) = self.logged(run);
        // A kernel's error is for whoever waits next.
        let waited = self.default_stream().synchronize();
        let held = self.peak_allocated().saturating_sub(before);
        (waited.map_err(Error::from).and(result), Seen { log, held })
    }

    fn time<T>(&self, mut run: impl FnMut() -> Result<T>) -> Result<Option<Duration>> {
        if !self.is_timing() {
            return Ok(None);
        }
        let once = || {
            // It is dropped once the clock has stopped, since freeing memory is slow.
            let mut result = None;
            let time = self.default_stream().time(|| run().map(|made| result = Some(made)))?;
            time.context("only a GPU can be timed")
        };
        course::timing::median(TIMED_RUNS, once).map(Some)
    }

    /// Any warning fails an answer. But where the reader sizes the buffers, one may rightly be left
    /// part empty, and a right answer may hold a NaN. So those are mentioned only to explain a wrong result.
    fn with_warning(&self, verdict: Result<()>, seen: &Seen) -> Result<()> {
        let may_leave_gaps = self.order.submission.is_none() && verdict.is_ok();
        let counts = |finding: &&Finding| match finding.kind {
            Kind::Unwritten => !may_leave_gaps,
            Kind::NotFinite => verdict.is_err(),
            _ => true,
        };
        let Some(warning) = seen.findings().find(counts) else { return verdict };
        let file = &warning.location.file;
        let source = (file, std::fs::read_to_string(file).unwrap_or_default());
        let warning = warning.render(&[source], false);
        Err(match verdict {
            Ok(()) => anyhow!("{warning}"),
            Err(wrong) => {
                let causes: Vec<String> = wrong.chain().map(ToString::to_string).collect();
                anyhow!("{}\n{warning}", causes.join("\n"))
            }
        })
    }

    fn only_its_own_kernels(&self, seen: &Seen) -> Result<()> {
        if !self.order.is_project {
            return Ok(());
        }
        for ((kernel, _), outcome) in seen.launches().into_iter().zip(&seen.outcomes) {
            if outcome.lines.iter().any(|(location, _)| location.file.starts_with(COURSE_KERNELS)) {
                bail!(
                    "`{kernel}` is one of the course's kernels, and a project launches only yours"
                );
            }
        }
        Ok(())
    }
}
