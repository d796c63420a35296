//! Finds output that a launch left unwritten, and constant memory that the host did.

use super::Context;
use super::reports::Reports;
use crate::finding::{Finding, Kind, Location};
use crate::memory::Region;
use crate::program::Site;
use std::ops::Range;

pub(super) fn find(reports: &Reports, context: &Context) -> Vec<Finding> {
    let unfilled = |(name, site): &(String, Site)| unfilled_constant(name, context.location(*site));
    let mut findings: Vec<_> = reports.unfilled.iter().map(unfilled).collect();
    for (region, buffer) in context.buffers.0.iter().filter(|(_, buffer)| buffer.is_output) {
        let Region::Global(id) = *region else { continue };
        let Some(storage) = context.memory.get(id).map(|allocation| &allocation.storage) else {
            continue;
        };
        if storage.count_unwritten(0..storage.bytes.len()) == 0 {
            continue;
        }
        let size = buffer.element_bytes.unwrap_or(1) as usize;
        let given = context.memory.given.iter().filter(|span| Region::of(span.start) == *region);
        let element = |address: u64| (address - region.base()) as usize / size;
        let mut parts: Vec<_> = given.map(|span| element(span.start)..element(span.end)).collect();
        if parts.is_empty() {
            parts.push(0..storage.bytes.len() / size);
        }
        parts.sort_by_key(|part| part.start);
        parts.dedup();
        let (first, len) = (parts[0].start, parts.iter().map(Range::len).sum::<usize>());
        // A struct with some bytes unwritten may only have padding.
        let least = if buffer.holds_numbers { 1 } else { size };
        let is_unwritten =
            |index: &usize| storage.count_unwritten(index * size..(index + 1) * size) >= least;
        let (count, places) = describe_runs(
            parts.into_iter().flatten().filter(is_unwritten).map(|index| (index - first) as u64),
        );
        if count == 0 {
            continue;
        }
        let (name, config) = (&buffer.name, context.config);
        let (location, label) = match reports.stores.get(region) {
            Some(site) => (context.location(*site), format!("nothing is written at {places}")),
            None => {
                (context.kernel.location.clone(), format!("no thread stored anything to `{name}`"))
            }
        };
        let verb = if count == 1 { "was" } else { "were" };
        let message = format!("{count} of the {len} elements of `{name}` {verb} never written");
        let help = match config.threads() < len as u64 {
            true => {
                "if each thread writes one element, there are too few threads: round the number of blocks up with `div_ceil`"
            }
            false if (config.block_dim.y, config.grid_dim.y) == (1, 1) => {
                "check the guard and the index, and that every branch writes its element"
            }
            false => {
                "check the guard and the index. In two dimensions, x runs along a row, so the grid's x must cover the columns"
            }
        };
        let launch = format!(
            "the launch had {} threads: a grid of {} and blocks of {}",
            config.threads(),
            config.grid_dim,
            config.block_dim
        );
        findings.push(
            Finding::new(Kind::Unwritten, message, location)
                .warning()
                .label(label)
                .note(launch)
                .help(help),
        );
    }
    findings
}

fn unfilled_constant(name: &str, location: Location) -> Finding {
    let setter = name.to_lowercase();
    Finding::new(
        Kind::Uninitialised,
        format!("the host has not filled `{name}`, in constant memory"),
        location,
    )
    .warning()
    .label("this reads zeros")
    .help(format!(
        "call `set_{setter}` before the launch, or give `cargo lab run` the argument `{name}=…`"
    ))
}

/// Counts rising numbers, and lists them: `0 to 3, 8, 16 to 19, … 90 to 99`.
pub(super) fn describe_runs(numbers: impl Iterator<Item = u64>) -> (u64, String) {
    const SHOWN: usize = 3;
    let (mut runs, mut count, mut is_cut) = (Vec::<Range<u64>>::new(), 0, false);
    for number in numbers {
        count += 1;
        match runs.last_mut() {
            Some(run) if run.end == number => run.end += 1,
            _ => {
                is_cut |= runs.len() > SHOWN;
                runs.truncate(SHOWN);
                runs.push(number..number + 1);
            }
        }
    }
    let show = |(at, run): (usize, &Range<u64>)| {
        let gap = if is_cut && at == SHOWN { "… " } else { "" };
        if run.end - run.start == 1 {
            format!("{gap}{}", run.start)
        } else {
            format!("{gap}{} to {}", run.start, run.end - 1)
        }
    };
    (count, runs.iter().enumerate().map(show).collect::<Vec<_>>().join(", "))
}
