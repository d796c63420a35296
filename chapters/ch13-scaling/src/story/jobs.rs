//! The three jobs that are shared out. This is all that runs under `mpirun`.

use anyhow::{Result, ensure};
use arrow_array::RecordBatch;
use course::{Table, first_mismatch, grouped, relative_error, section, varies};
use csv_file::{Csv, Options};
use gpu::Device;
use scaling::group_by::{Groups, group_mean};
use scaling::mean::Chunked;
use scaling::{Cluster, Worker, kmeans};

/// Past this many numbers, one CPU core would take too long to check the mean.
const MOST_ON_CPU: usize = 1 << 31;

#[derive(Clone, Copy)]
pub struct Sizes {
    pub numbers: Option<usize>,
    pub rows: Option<u32>,
}

/// Gives back the flights that it used.
pub fn all(cluster: &Cluster, sizes: Sizes) -> Result<RecordBatch> {
    let rows = sizes.rows.map_or(usize::MAX, |rows| rows as usize);
    let has_gpu = introduce(cluster)?;
    let (len, chunk) = if has_gpu { (1 << 30, 1 << 24) } else { (1_000_000, 1 << 16) };
    mean(cluster, Chunked { len: sizes.numbers.unwrap_or(len), chunk })?;
    let flights = flights(rows)?;
    group_by(cluster, &flights)?;
    clusters(cluster, rows)?;
    Ok(flights)
}

/// The first worker by itself, and the CPU by itself: what the shared answers are checked against.
fn alone(cluster: &Cluster) -> [Cluster; 2] {
    [cluster.workers()[0].1.clone(), Worker::Cpu].map(|worker| Cluster::new(vec![worker]))
}

const AGREES: &str = "ok: it matches the first worker's answer alone, and the CPU's";

/// Lists the workers, and says whether all are GPUs. Every rank must choose the same sizes.
fn introduce(cluster: &Cluster) -> Result<bool> {
    let all = cluster.gather(|_, worker| {
        Ok((
            worker.to_string(),
            std::process::id(),
            matches!(worker, Worker::Device(device) if !device.is_simulator()),
        ))
    })?;
    if cluster.is_first() {
        section("The workers");
        for (number, (name, process, _)) in all.iter().enumerate() {
            println!("worker {number} is {name}, in process {}", varies(process));
        }
    }
    Ok(all.iter().all(|worker| worker.2))
}

fn mean(cluster: &Cluster, array: Chunked) -> Result<()> {
    let mean = array.mean(cluster)?;
    if !cluster.is_first() {
        return Ok(());
    }
    section("A chunked mean");
    let [len, chunks] =
        [array.len, array.len.div_ceil(array.chunk)].map(|count| grouped(count as u64));
    println!("{len} numbers, in {chunks} chunk(s), have the mean {mean:.9}");
    if array.len > MOST_ON_CPU {
        println!("That is too many to check on the CPU.");
        return Ok(());
    }
    for expected in alone(cluster).map(|one| array.mean(&one)) {
        let expected = expected?;
        ensure!(relative_error(expected, mean) < 1e-12, "the mean should be {expected}");
    }
    println!("{AGREES}");
    Ok(())
}

fn flights(rows: usize) -> Result<RecordBatch> {
    let csv = Csv::parse(dataframes::FLIGHTS, Options::default())?;
    let table = csv.table.project(&[csv.find("carrier")?, csv.find("arr_delay")?])?;
    Ok(table.slice(0, rows.min(table.num_rows())))
}

pub fn check_groups(expected: &Groups, found: &Groups) -> Result<()> {
    ensure!(expected.means().count() == found.means().count(), "the number of groups differs");
    for (expected, found) in expected.means().zip(found.means()) {
        let is_near = expected.1 == 0 || (expected.2 - found.2).abs() < 1e-9;
        ensure!(
            (expected.0, expected.1) == (found.0, found.1) && is_near,
            "{found:?} should be {expected:?}"
        );
    }
    Ok(())
}

fn group_by(cluster: &Cluster, flights: &RecordBatch) -> Result<()> {
    let groups = group_mean(cluster, flights)?;
    if !cluster.is_first() {
        return Ok(());
    }
    section("A partitioned group-by");
    let (mut table, mut all) =
        (Table::new(&["carrier", "count", "mean arr_delay"]), groups.means().collect::<Vec<_>>());
    table.mark_as_text(0);
    all.sort_by_key(|(_, count, _)| std::cmp::Reverse(*count));
    for (key, count, mean) in all.iter().take(4) {
        table.row(&[&key.trim_matches('"'), &grouped(*count), &format!("{mean:.6}")]);
    }
    println!(
        "{} flights make {} group(s); the largest:\n{table}",
        grouped(flights.num_rows() as u64),
        all.len()
    );
    alone(cluster).iter().try_for_each(|one| check_groups(&group_mean(one, flights)?, &groups))?;
    println!("{AGREES}");
    Ok(())
}

fn clusters(cluster: &Cluster, rows: usize) -> Result<()> {
    let all = learning::digits(&Device::simulator())?.features.to_vec()?;
    let rows = rows.min(all.len() / 64);
    let (points, k) = (&all[..64 * rows], rows.min(10));
    let found = kmeans::fit(cluster, points, 64, k)?;
    if !cluster.is_first() {
        return Ok(());
    }
    section("k-means across workers");
    let (rounds, sent) = (found.history.len(), gpu::format_bytes(8 * (65 * k as u64 + 1)));
    println!(
        "{} digits settle into {k} cluster(s) in {rounds} rounds, with inertia {:.0}",
        grouped(rows as u64),
        found.history[rounds - 1]
    );
    println!("in each round, each worker gives {sent}");
    for one in alone(cluster) {
        let mismatch =
            first_mismatch(&kmeans::fit(&one, points, 64, k)?.centres, &found.centres, 1e-6);
        mismatch.map_or(Ok(()), |mismatch| Err(anyhow::anyhow!("a centre differs: {mismatch}")))?;
    }
    println!("{AGREES}");
    Ok(())
}
