//! A run, in the form that a page draws. `web/modules/types.js` describes the same.

use crate::buffer::Buffer;
use crate::launch::Code;
use crate::listing::{Line, Source};
use crate::recorder::{Focus, Recorder, Standing, Step};
use anyhow::Result;
use serde::Serialize;
use simulator::watch::Area;
use simulator::{Builds, Dim3, LaunchConfig, Memory, Options, Outcome};
use std::collections::{BTreeMap, BTreeSet};

/// A launch that is ready to go.
pub(crate) struct Run<'r> {
    pub code: &'r Code,
    pub builds: Builds,
    pub memory: Memory,
    pub kernel: &'r str,
    pub config: LaunchConfig,
    pub parameters: Vec<Vec<u8>>,
    pub arguments: Vec<Area>,
    pub max_steps: u64,
    /// The address of each cell whose right value is known, and that value.
    pub expected: Vec<(u64, String)>,
    /// Whether what a cell shows will do for its right value.
    pub agrees: fn(&str, &str) -> bool,
}

#[derive(Serialize)]
pub struct Report {
    /// The same launch at a terminal, where there is such a command.
    pub command: Option<String>,
    pub listing: Vec<Line>,
    pub buffers: Vec<Buffer>,
    pub steps: Vec<Step>,
    pub blocks: u64,
    /// In each block.
    pub threads: u64,
    /// The block that the steps start in.
    pub first_block: u32,
    /// How its warps stand by then. Empty if the steps start with its first.
    pub warps_before: BTreeMap<u32, Standing>,
    /// Whether the launch went on after the last step.
    pub is_cut: bool,
    /// The step at which it first goes wrong.
    pub trouble: Option<usize>,
    pub answer: Answer,
    pub findings: Vec<Finding>,
    pub counters: Vec<(String, u64)>,
    /// What the kernel printed.
    pub output: String,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    /// There is nothing to compare it with.
    Unknown,
    Right,
    /// Such as `total[0] should be 1000, but is 256`.
    Wrong(String),
}

#[derive(Serialize)]
pub struct Finding {
    pub is_error: bool,
    /// Places in the listing.
    pub lines: Vec<usize>,
    pub text: String,
    pub kind: &'static str,
}

/// One run, with one part of it kept.
struct Take {
    outcome: Outcome,
    buffers: Vec<Buffer>,
    steps: Vec<Step>,
    is_cut: bool,
    warps_before: BTreeMap<u32, Standing>,
    answer: Answer,
    trouble: Option<usize>,
    /// What to keep instead, if this has missed where it goes wrong.
    better: Focus,
}

impl Run<'_> {
    /// The steps start with `first_block`; or else with block 0, unless they would then miss a mistake.
    pub fn report(&self, first_block: Option<u32>) -> Result<Report> {
        let source = Source::new(&self.code.sources);
        let mut focus = Focus { block: first_block.unwrap_or(0), ..Focus::default() };
        let mut take = self.take(&source, focus)?;
        let better = match first_block {
            Some(_) => Focus { address: take.better.address, ..focus },
            None => take.better,
        };
        if better != focus {
            focus = better;
            take = self.take(&source, focus)?;
        }
        let Take { outcome, buffers, mut steps, is_cut, warps_before, answer, trouble, .. } = take;

        let lines_of = |finding: &simulator::Finding| {
            let related = finding.related.iter().map(|(location, _)| location);
            let places = [&finding.location].into_iter().chain(related);
            places.filter_map(|location| source.line_at(location)).collect::<Vec<_>>()
        };
        let faulty: Vec<Vec<usize>> = outcome.findings.iter().map(lines_of).collect();
        let mut used: BTreeSet<usize> = steps.iter().flat_map(|step| step.lines.clone()).collect();
        used.extend(faulty.iter().flatten());
        used.extend(
            source.line_at(&self.builds.optimised.interface().kernel(self.kernel)?.location),
        );
        let (places, listing): (Vec<usize>, Vec<Line>) = source.listing(&used).into_iter().unzip();
        let in_listing = |line: usize| places.partition_point(|place| *place < line);
        for step in &mut steps {
            step.lines = in_listing(step.lines.start)..in_listing(step.lines.end);
        }
        let finding = |(finding, lines): (&simulator::Finding, Vec<usize>)| Finding {
            is_error: finding.is_error(),
            lines: lines.into_iter().map(in_listing).collect(),
            text: finding.render(&self.code.sources, false),
            kind: finding.kind.name(),
        };
        let counters = outcome.counters.named().into_iter().filter(|(_, count)| *count > 0);
        Ok(Report {
            command: None,
            findings: outcome.findings.iter().zip(faulty).map(finding).collect(),
            counters: counters.map(|(name, count)| (name.replace('_', " "), count)).collect(),
            output: outcome.output,
            blocks: self.config.grid_dim.count(),
            threads: self.config.block_dim.count(),
            first_block: focus.block,
            warps_before,
            listing,
            buffers,
            steps,
            is_cut,
            trouble,
            answer,
        })
    }

    fn take(&self, source: &Source, focus: Focus) -> Result<Take> {
        let mut memory = self.memory.clone();
        let mut recorder = Recorder::new(source, &self.memory, &self.arguments, focus);
        let options = Options { max_steps: self.max_steps, ..Options::checked() };
        let Self { builds, kernel, config, parameters, .. } = self;
        let watcher = &mut |event: simulator::watch::Event| recorder.note(event);
        let outcome = builds.watch(&mut memory, kernel, *config, parameters, options, watcher)?;
        let Recorder { mut buffers, mut steps, is_cut, warps_before, first_mistakes, .. } =
            recorder;
        buffers.iter_mut().for_each(|buffer| buffer.finish(&memory));
        let (answer, first_wrong) = self.compare(&mut buffers, &memory);

        // One mistake may only be the result of another, and then it has no finding.
        let is_found = |kind: &str| outcome.findings.iter().any(|it| it.kind.name() == kind);
        steps.iter_mut().for_each(|step| step.mistakes.retain(|mistake| is_found(mistake.kind)));
        let mistake = first_mistakes.into_iter().find(|(kind, _)| is_found(kind));
        let (trouble, culprit) = match (mistake, first_wrong) {
            (Some((_, culprit)), _) => {
                (steps.iter().position(|it| !it.mistakes.is_empty()), culprit)
            }
            (None, Some(address)) => {
                let writer = outcome.writers.of(address).map(|(thread, _)| thread.block);
                let block = writer.map_or(0, |block| number(block, config.grid_dim));
                (
                    last_write(&steps, &buffers, address),
                    Focus { block, time: 0, address: Some(address) },
                )
            }
            (None, None) => (None, Focus::default()),
        };
        let is_hidden = |address: &u64| {
            let hides =
                |buffer: &Buffer| Some(!buffer.drawn().contains(&buffer.cell_at(*address)?));
            buffers.iter().find_map(hides).unwrap_or(false)
        };
        let start = if is_cut && trouble.is_none() { culprit } else { Focus::default() };
        let better = Focus { address: culprit.address.filter(is_hidden), ..start };
        Ok(Take { outcome, buffers, steps, is_cut, warps_before, answer, trouble, better })
    }

    /// Marks the wrong cells, and gives the address of the first.
    fn compare(&self, buffers: &mut [Buffer], memory: &Memory) -> (Answer, Option<u64>) {
        let (mut first, mut wrong_cells) = (None, 0);
        for (address, right) in &self.expected {
            let in_buffer = |buffer: &Buffer| buffer.cell_at(*address).is_some();
            let Some(buffer) = buffers.iter_mut().find(|buffer| in_buffer(buffer)) else {
                continue;
            };
            let cell = buffer.cell_at(*address).unwrap_or_default();
            let value = buffer.value_in(memory, cell);
            if (self.agrees)(&value, right) {
                continue;
            }
            wrong_cells += 1;
            first.get_or_insert_with(|| {
                let found =
                    if value == "_" { "was never written".into() } else { format!("is {value}") };
                (*address, format!("{}[{cell}] should be {right}, but {found}", buffer.name))
            });
            if buffer.drawn().contains(&cell) {
                buffer.wrong.insert(cell, right.clone());
            }
        }
        match first {
            None if self.expected.is_empty() => (Answer::Unknown, None),
            None => (Answer::Right, None),
            Some((address, words)) if wrong_cells == 1 => (Answer::Wrong(words), Some(address)),
            Some((address, words)) => (
                Answer::Wrong(format!("{words}; {wrong_cells} cells are wrong in all")),
                Some(address),
            ),
        }
    }
}

/// The last step that writes to `address`.
fn last_write(steps: &[Step], buffers: &[Buffer], address: u64) -> Option<usize> {
    steps.iter().rposition(|step| {
        step.accesses.iter().filter(|access| access.writes).any(|access| {
            let wanted = buffers[access.buffer].cell_at(address);
            access.cells.iter().any(|(_, cell, _)| Some(*cell) == wanted)
        })
    })
}

fn number(at: Dim3, of: Dim3) -> u32 {
    (at.z * of.y + at.y) * of.x + at.x
}
