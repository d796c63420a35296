//! The sparse product, with its work shared out in each way.

use crate::layouts;
use crate::links::Links;
use anyhow::{Result, bail};
use course::experiment::{Experiment, Trial, columns};
use course::recorded::Work;
use course::{Table, first_mismatch, grouped, host_vec, section};
use gpu::{Buffer, Device, Stream};
use kernels::sparse as kernel;
use sparse::{Csr, Matrix, made_up};

// ANCHOR: by_equal_shares
/// Queues y = A·x, with a thread for each `share` steps of the merge path.
pub fn by_equal_shares(
    stream: &Stream,
    a: &Matrix,
    x: &Buffer<f32>,
    y: &mut Buffer<f32>,
    share: usize,
) -> Result<()> {
    let steps = a.rows() + a.values().len();
    let config = ops::each(steps.div_ceil(share));
    stream.memset_zeros(y)?;
    // SAFETY: there is a thread for each share, and the kernel checks its indices.
    Ok(unsafe {
        kernel::equal_shares(stream, config, a.offsets(), a.columns(), a.values(), x, y, share)
    }?)
}
// ANCHOR_END: by_equal_shares

/// Fills y with the product.
type Way<'w> = &'w mut dyn FnMut(&mut Buffer<f32>) -> Result<()>;

/// Calls `enter` with the name of each way, and a function that multiplies in that way.
fn each_way(
    stream: &Stream,
    csr: &Csr,
    x: &[f32],
    mut enter: impl FnMut(&'static str, Way) -> Result<()>,
) -> Result<()> {
    let mut a = Matrix::new(stream, csr)?;
    let x = &stream.clone_htod(x)?;
    let (offsets, columns, values) = (a.offsets(), a.columns(), a.values());
    let rows = csr.rows();

    let entry_rows = stream.clone_htod(&layouts::rows_of(csr))?;
    enter("a-thread-an-entry", &mut |y| {
        // ANCHOR: thread_an_entry
        stream.memset_zeros(y)?;
        let config = ops::each(values.len());
        // SAFETY: there is a thread for each entry.
        Ok(unsafe { kernel::thread_an_entry(stream, config, &entry_rows, columns, values, x, y) }?)
        // ANCHOR_END: thread_an_entry
    })?;
    drop(entry_rows);
    enter("a-thread-a-row", &mut |y| {
        // ANCHOR: thread_a_row
        // SAFETY: there is a thread for each row, and y has a number for each.
        Ok(unsafe {
            kernel::thread_a_row(stream, ops::each(rows), offsets, columns, values, x, y)
        }?)
        // ANCHOR_END: thread_a_row
    })?;
    // ANCHOR: ell
    // Padding every row to the longest is worth trying only if they are much alike.
    if rows * csr.longest_row() <= 2 * values.len() {
        let (columns, values) = layouts::ell(csr);
        let columns = stream.clone_htod(&columns)?;
        let values = stream.clone_htod(&values)?;
        // SAFETY: there is a thread for each row, and y has a number for each.
        enter("ELL", &mut |y| {
            Ok(unsafe { kernel::ell(stream, ops::each(rows), &columns, &values, x, y, rows) }?)
        })?;
    }
    // ANCHOR_END: ell
    enter("a-warp-a-row", &mut |y| {
        // ANCHOR: warp_a_row
        let config = ops::each(32 * rows);
        // SAFETY: there is a warp for each row, and y has a number for each.
        Ok(unsafe { kernel::warp_a_row(stream, config, offsets, columns, values, x, y) }?)
        // ANCHOR_END: warp_a_row
    })?;
    enter("equal-shares", &mut |y| by_equal_shares(stream, &a, x, y, 8))?;
    enter("tuned", &mut |y| a.multiply_into(x, y))
}

fn check(stream: &Stream, y: &Buffer<f32>, expected: &[f32]) -> Result<()> {
    match first_mismatch(expected, &stream.clone_dtoh(y)?, 1e-5) {
        Some(mismatch) => bail!("{mismatch}"),
        None => Ok(()),
    }
}

/// Counts how evenly each way shares out the product with the real graph's matrix.
pub fn who_works(links: &Links) -> Result<()> {
    section("Who does the work?");
    let simulator = Device::simulator();
    let stream = &simulator.default_stream();
    let csr = sparse::rank::incoming(&links.graph)?;
    let x = vec![1.0; csr.width()];
    let expected = csr.multiply_on_cpu(&x);
    let mut table = Table::new(&["", "threads", "mean thread", "busiest thread", "lanes at work"]);
    each_way(stream, &csr, &x, |name, way| {
        let mut y = stream.alloc(csr.rows())?;
        stream.synchronize()?;
        let (outcome, log) =
            simulator.logged(|| way(&mut y).and_then(|()| check(stream, &y, &expected)));
        outcome?;
        // The first launch does the multiplying.
        let (_, config) = log.launches()[0];
        let threads = u64::from(config.grid_dim.x * config.block_dim.x);
        let sharing = &log.outcomes[0].sharing;
        let busiest = sharing.busiest.as_ref().map_or(0, |thread| thread.instructions);
        let lanes = sharing.instructions as f64 / log.outcomes[0].counters.instructions as f64;
        let [threads, mean, busiest] =
            [threads, sharing.instructions / threads, busiest].map(grouped);
        table.row(&[
            &name.replace('-', " "),
            &threads,
            &mean,
            &busiest,
            &format!("{lanes:.1} of 32"),
        ]);
        Ok(())
    })?;
    println!("Instructions on the simulator, for the real graph; every result matches the CPU's:");
    println!("{table}");
    Ok(())
}

/// Its size is the matrix's rows, as for the next two.
pub const EVEN: Experiment = Experiment {
    name: "sparse-even",
    sizes: (2048, 1 << 22),
    bytes: |rows| 300 * rows,
    columns: &[columns::INSTRUCTIONS, columns::LOAD_SECTORS, columns::ATOMICS],
    run: |trial, rows| products(trial, &made_up::even(rows)?),
};

/// A few rows are thousands of times as long as most.
pub const POWER_LAW: Experiment = Experiment {
    name: "sparse-power-law",
    run: |trial, rows| products(trial, &made_up::power_law(rows)?),
    ..EVEN
};

/// Rows are short, and their columns near each other.
pub const MESH: Experiment = Experiment {
    name: "sparse-mesh",
    sizes: (64 * 64, 4096 * 4096),
    bytes: |rows| 100 * rows,
    run: |trial, rows| products(trial, &made_up::mesh(rows.isqrt())?),
    ..EVEN
};

fn products(trial: &mut Trial, csr: &Csr) -> Result<()> {
    let stream = &trial.stream.clone();
    let [rows, entries, longest] =
        [csr.rows(), csr.values().len(), csr.longest_row()].map(|count| grouped(count as u64));
    trial.describe(format!("{rows} rows and {entries} entries, {longest} in the longest"));
    let x = host_vec(csr.width(), |i| (i % 5) as f32)?;
    let expected = csr.multiply_on_cpu(&x);
    // Each entry's column and value, and for each row an offset and a number of x and of y.
    let work = Work::Bytes(8 * csr.values().len() + 12 * csr.rows());
    each_way(stream, csr, &x, |name, way| {
        let mut y = stream.alloc_zeros(csr.rows())?;
        trial.contender((name, work), &mut y, way, |y| check(stream, y, &expected))
    })
}
