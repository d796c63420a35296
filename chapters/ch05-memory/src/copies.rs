//! Moving data between the host and the device, and not moving it.

use anyhow::{Result, ensure};
use course::experiment::{Experiment, Trial};
use course::recorded::Work;
use course::{Table, grouped, host_vec};
use gpu::{Stream, format_bytes};

/// One copy in each direction, from ordinary memory, as it is and staged, and from pinned memory.
pub const DIRECTIONS: Experiment = Experiment {
    name: "directions",
    sizes: (100_000, 25_000_000),
    bytes: |len| 8 * len,
    columns: &[],
    run: directions,
};
/// The same bytes, in more and more copies.
pub const PIECES: Experiment =
    Experiment { name: "pieces", sizes: (100_000, 1_000_000), run: pieces, ..DIRECTIONS };
/// Ten steps, with and without a trip to the host between them.
pub const STEPS: Experiment =
    Experiment { name: "steps", sizes: (10_000, 10_000_000), run: steps, ..DIRECTIONS };

fn numbers(len: usize) -> Result<Vec<f32>> {
    host_vec(len, |i| ops::uniform(1, i as u64))
}

fn expect_equal(expected: &[f32], actual: &[f32]) -> Result<()> {
    ensure!(expected == actual, "the numbers differ");
    Ok(())
}

fn directions(trial: &mut Trial, len: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let work = Work::Bytes(4 * len);
    let expected = numbers(len)?;
    let mut buffer = stream.alloc(len)?;
    trial.describe(format!("{} to move", format_bytes(4 * len as u64)));
    // ANCHOR: pinned
    let mut ordinary = host_vec(len, |_| 0.0)?;
    let mut pinned = stream.device().alloc_pinned(len)?;
    // ANCHOR_END: pinned
    // ANCHOR: kinds
    // Both are plain slices, and are copied by the same calls. Only those that wait can stage a copy.
    let mut enter = |kind: &str, host: &mut [f32], may_stage: bool| {
        host.copy_from_slice(&expected);
        let name = format!("to-the-device,-{kind}");
        trial.compare((&name, work), (&mut buffer, &expected), |to| match may_stage {
            true => stream.memcpy_htod(host, to),
            // SAFETY: it waits, as does the copy back.
            false => unsafe { stream.memcpy_htod_async(host, to) }.and(stream.synchronize()),
        })?;
        host.fill(0.0);
        let copy_back = |host: &mut &mut [f32]| match may_stage {
            true => Ok(stream.memcpy_dtoh(&buffer, host)?),
            false => {
                Ok(unsafe { stream.memcpy_dtoh_async(&buffer, host) }.and(stream.synchronize())?)
            }
        };
        let name = format!("to-the-host,-{kind}");
        trial.contender((&name, work), &mut &mut *host, copy_back, |host| {
            expect_equal(&expected, host)
        })
    };
    enter("ordinary", &mut ordinary, false)?;
    enter("staged", &mut ordinary, true)?;
    enter("pinned", &mut pinned, false)?;
    // ANCHOR_END: kinds
    trial.compare(("within-the-device", work), (&mut stream.alloc(len)?, &expected), |to| {
        stream.memcpy_dtod(&buffer, to)
    })
}

fn pieces(trial: &mut Trial, len: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let numbers = numbers(len)?;
    let mut buffer = stream.alloc(len)?;
    trial.describe(format!("{} to move", format_bytes(4 * len as u64)));
    for (name, pieces) in [("in-one-piece", 1), ("in-100-pieces", 100), ("in-1000-pieces", 1000)] {
        let piece_len = len.div_ceil(pieces);
        trial.compare((name, Work::Bytes(4 * len)), (&mut buffer, &numbers), |buffer| {
            // ANCHOR: pieces
            for start in (0..len).step_by(piece_len) {
                let end = len.min(start + piece_len);
                let mut place = buffer.slice_mut(start..end)?;
                stream.memcpy_htod(&numbers[start..end], &mut place)?;
            }
            // ANCHOR_END: pieces
            Ok(())
        })?;
    }
    Ok(())
}

// ANCHOR: commuting
/// Doubles ten times, with a function that takes and returns the host's numbers.
fn commuting(stream: &Stream, numbers: &[f32]) -> Result<Vec<f32>> {
    let mut numbers = numbers.to_vec();
    for _ in 0..10 {
        numbers = staying(stream, &numbers, 1)?;
    }
    Ok(numbers)
}
// ANCHOR_END: commuting

// ANCHOR: staying
/// Copies in, doubles so many `times`, and copies out.
fn staying(stream: &Stream, numbers: &[f32], times: u32) -> Result<Vec<f32>> {
    let mut current = stream.clone_htod(numbers)?;
    let mut next = stream.alloc(numbers.len())?;
    let config = ops::filling(stream, numbers.len(), 256);
    for _ in 0..times {
        // SAFETY: the buffers have one length.
        unsafe { kernels::sizing::double_strided(stream, config, &current, &mut next)? };
        std::mem::swap(&mut current, &mut next);
    }
    Ok(stream.clone_dtoh(&current)?)
}
// ANCHOR_END: staying

type Way = fn(&Stream, &[f32]) -> Result<Vec<f32>>;
const WAYS: [(&str, Way); 2] =
    [("commuting", commuting), ("staying", |stream, numbers| staying(stream, numbers, 10))];

/// Prints the launches and copies that each way makes.
pub fn count_the_copies(stream: &Stream) -> Result<()> {
    let numbers = numbers(10_000)?;
    let mut table = Table::new(&["", "launches", "copies", "bytes copied"]);
    for (name, way) in WAYS {
        // ANCHOR: logged
        let (result, log) = stream.device().logged(|| way(stream, &numbers));
        let copies = [log.uploads(), log.downloads()].concat();
        // ANCHOR_END: logged
        result?;
        table.row(&[&name, &log.launches().len(), &copies.len(), &grouped(copies.iter().sum())]);
    }
    println!("Doubling 10,000 numbers ten times:\n{table}\n");
    Ok(())
}

fn steps(trial: &mut Trial, len: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let numbers = numbers(len)?;
    let expected = host_vec(len, |i| 1024.0 * numbers[i])?;
    trial.describe(format!("{} numbers", grouped(len as u64)));
    for (name, way) in WAYS {
        let run = |result: &mut Vec<f32>| way(stream, &numbers).map(|found| *result = found);
        let check = |result: &mut Vec<f32>| expect_equal(&expected, result);
        trial.contender((name, Work::Unstated), &mut Vec::new(), run, check)?;
    }
    Ok(())
}
