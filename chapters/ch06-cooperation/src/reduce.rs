//! Adding up.

use anyhow::{Result, ensure};
use course::experiment::{Experiment, Trial, columns};
use course::recorded::Work;
use course::{Table, check_against_cpu, grouped, host_vec, relative_error, section};
use gpu::{Buffer, LaunchConfig, Stream};
use kernels::reduce::{by_atomics, by_shuffles, by_tree};
use kernels::shapes::SUM_THREADS;

pub const LADDER: Experiment = Experiment {
    name: "sum",
    sizes: (1 << 16, 1 << 27),
    bytes: |len| 8 * len,
    columns: &[columns::ATOMICS, columns::INSTRUCTIONS],
    run: ladder,
};

pub fn shuffles(stream: &Stream) -> Result<()> {
    section("Shuffles");
    let numbers: Vec<u32> = (1..=32).collect();
    let input = stream.clone_htod(&numbers)?;
    let mut rows = stream.alloc(6 * 32)?;
    // SAFETY: there is one warp, and room for 6 rows.
    unsafe { kernels::reduce::show_shuffles(stream, LaunchConfig::new(1, 32), &input, &mut rows)? };
    let rows = stream.clone_dtoh(&rows)?;
    println!("The lanes start with 1 to 32. Those whose values still matter then hold:");
    for (row, distance) in rows.chunks(32).skip(1).zip([16, 8, 4, 2, 1]) {
        let values: Vec<String> = row[..distance].iter().map(u32::to_string).collect();
        println!("after adding from {distance:2} along: {}", values.join(" "));
    }
    check_against_cpu(&[numbers.iter().sum()], &rows[5 * 32..][..1])
}

pub fn small_tree(stream: &Stream) -> Result<()> {
    section("A small tree");
    // ANCHOR: small_tree
    let numbers = [3.0, 1.0, 4.0, 1.0, 5.0, 9.0, 2.0, 6.0];
    let input = stream.clone_htod(&numbers)?;
    let mut total = stream.alloc_zeros::<f32>(1)?; // the kernel only adds, so start from zero
    let blocks = (input.len() as u32).div_ceil(SUM_THREADS);
    let config = LaunchConfig::new(blocks, SUM_THREADS);
    // SAFETY: there is a thread for each number, in blocks of `SUM_THREADS`.
    unsafe { by_tree(stream, config, &input, &mut total)? };
    let total = stream.clone_dtoh(&total)?;
    println!("the total is {}", total[0]);
    // ANCHOR_END: small_tree
    check_against_cpu(&[numbers.iter().sum()], &total)
}

fn ladder(trial: &mut Trial, len: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let work = Work::Bytes(4 * len);
    // Steps of a walk, of −2 to 2. The total stays a small whole number, so every order is exact.
    let steps = host_vec(len, |i| (5.0 * ops::uniform(1, i as u64)).floor() - 2.0)?;
    let input = stream.clone_htod(&steps)?;
    let exact: f64 = steps.iter().map(|x| f64::from(*x)).sum();
    trial.describe(format!("{} numbers", grouped(len as u64)));

    let each = ops::covering(len, SUM_THREADS as usize, SUM_THREADS);
    let filling = ops::filling(stream, len, SUM_THREADS);
    type Launcher =
        unsafe fn(&Stream, LaunchConfig, &Buffer<f32>, &mut Buffer<f32>) -> gpu::Result<()>;
    let rungs: [(&str, Launcher, _); 3] = [
        ("atomics", by_atomics, each),
        ("tree", by_tree, each),
        ("shuffles", by_shuffles, filling),
    ];
    for (name, launch, config) in rungs {
        trial.compare((name, work), (&mut stream.alloc(1)?, &[exact as f32]), |total| {
            stream.memset_zeros(total)?;
            // SAFETY: the blocks have `SUM_THREADS` threads.
            unsafe { launch(stream, config, &input, total) }
        })?;
    }
    let mut summer = ops::Summer::new(stream)?;
    trial.compare(("tuned", work), (&mut stream.alloc(1)?, &[exact]), |total| {
        summer.sum_into(&input, total)
    })?;
    trial.copy(&input)
}

// ANCHOR: in_pairs
fn sum_in_pairs(numbers: &[f32]) -> f32 {
    if numbers.len() <= 2 {
        return numbers.iter().sum();
    }
    let middle = numbers.len() / 2;
    let left = sum_in_pairs(&numbers[..middle]);
    let right = sum_in_pairs(&numbers[middle..]);
    left + right
}
// ANCHOR_END: in_pairs

/// On the CPU: rounding depends on the order of the additions, and not on who does them.
pub fn drift() -> Result<()> {
    section("Why a sum drifts");
    let numbers = host_vec(40_000_000, |i| ops::uniform(1, i as u64))?;
    let exact: f64 = numbers.iter().map(|x| f64::from(*x)).sum();
    let in_a_row: f32 = numbers.iter().sum();
    let in_pairs = sum_in_pairs(&numbers);
    let mut table = Table::new(&["adding", "total", "error"]);
    for (name, total) in [
        ("in f64", exact),
        ("in f32, in a row", in_a_row.into()),
        ("in f32, in pairs", in_pairs.into()),
    ] {
        let error = format!("{:.0e}", relative_error(exact, total));
        table.row(&[&name, &grouped(total.round() as u64), &error]);
    }
    println!("{} numbers between 0 and 1:\n{table}", grouped(numbers.len() as u64));
    ensure!(relative_error(exact, in_pairs.into()) < 1e-6, "a sum in pairs should not drift");
    Ok(())
}
