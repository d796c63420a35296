//! Work that is shared out unevenly: among multiprocessors, and among the lanes of a warp.

use anyhow::Result;
use course::experiment::{Experiment, Trial, columns};
use course::recorded::Work;
use course::{grouped, host_vec};
use gpu::{Buffer, LaunchConfig};

/// More and more blocks of equal work.
pub const TAIL: Experiment =
    Experiment { name: "tail", sizes: (4096, 4096), bytes: |len| 8 * len, columns: &[], run: tail };

/// Long and short jobs, in different orders.
pub const DIVERGENCE: Experiment = Experiment {
    name: "divergence",
    sizes: (2048, 1 << 22),
    bytes: |len| 8 * len,
    columns: &[columns::INSTRUCTIONS, ("divergent branches", |c| grouped(c.divergent_branches))],
    run: divergence,
};

/// What `churn` writes for each of these jobs.
fn churn_on_cpu(turns: &[u32]) -> Result<Vec<f32>> {
    let most = turns.iter().copied().max().unwrap_or(0);
    let mut after = vec![0.0f32];
    for turn in 0..most as usize {
        after.push(after[turn].mul_add(0.9999, 1.0));
    }
    host_vec(turns.len(), |i| after[turns[i] as usize])
}

// ANCHOR: run_churn
/// Launches `churn` with a thread for each job, checks it, and times it.
fn run_churn(trial: &mut Trial, name: &str, turns: &[u32], block: u32) -> Result<()> {
    let stream = &trial.stream.clone();
    let expected = churn_on_cpu(turns)?;
    let input = stream.clone_htod(turns)?;
    let mut output = stream.alloc(turns.len())?;

    let threads = u32::try_from(turns.len())?;
    let config = LaunchConfig::new(threads.div_ceil(block), block);
    // SAFETY: `output` is as long as `input`.
    let launch = |output: &mut Buffer<f32>| unsafe {
        kernels::sizing::churn(stream, config, &input, output)
    };
    trial.compare((name, Work::Unstated), (&mut output, &expected), launch)
}
// ANCHOR_END: run_churn

/// The size plays no part: the point is how the blocks compare with the multiprocessors.
fn tail(trial: &mut Trial, _: usize) -> Result<()> {
    let sms = trial.stream.device().properties().multiprocessors as usize;
    let turns_each = if trial.is_timed() { 20_000 } else { 20 };
    trial.describe(format!("blocks of 1,024 busy threads, and {sms} multiprocessors"));
    // ANCHOR: tail
    const BLOCK: u32 = 1024;
    for blocks in [1, sms / 2, sms, sms + 1, 2 * sms, 20 * sms, 20 * sms + 1] {
        let turns = vec![turns_each; blocks * BLOCK as usize];
        run_churn(trial, &name_of(blocks), &turns, BLOCK)?;
    }
    // ANCHOR_END: tail
    Ok(())
}

fn name_of(blocks: usize) -> String {
    format!("{blocks}-block{}", if blocks == 1 { "" } else { "s" })
}

fn divergence(trial: &mut Trial, len: usize) -> Result<()> {
    trial.describe(format!("{} threads", grouped(len as u64)));
    // ANCHOR: divergence
    const BLOCK: u32 = 256;
    const LONG: u32 = 2000; // turns; a short job has none at all

    let all_long = host_vec(len, |_| LONG)?;
    let spread_out = host_vec(len, |i| if i % 32 == 0 { LONG } else { 0 })?;
    let together = host_vec(len, |i| if i < len / 32 { LONG } else { 0 })?;

    run_churn(trial, "every-job-is-long", &all_long, BLOCK)?;
    run_churn(trial, "one-in-32,-spread-out", &spread_out, BLOCK)?;
    run_churn(trial, "one-in-32,-together", &together, BLOCK)
    // ANCHOR_END: divergence
}
