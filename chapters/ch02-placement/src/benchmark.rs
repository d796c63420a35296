//! The benchmark: sum(R·Rᵀ) for a random R, everywhere that it can run.

use anyhow::{Result, ensure};
use ch02_placement::{FULL_SIZE, Gram, SEED, exact_gram_sum, gram_sum_on_cpu, random_matrix};
use course::recorded::Recorded;
use course::timing::{show, stopwatch, typical, verdict};
use course::{Table, grouped, relative_error, section, varies};
use gpu::{Device, format_bytes};
use ops::Cublas;
use std::time::Duration;

pub const SMALL_SIZE: usize = 256;
const TOLERANCE: f64 = 1e-4;

/// One way to get the answer. The simulator's has no time.
struct Run {
    place: String,
    answer: f64,
    time: Option<Duration>,
}

pub fn sum_of_a_product(n: usize, devices: &[Device]) -> Result<()> {
    section("The benchmark");
    let (mut runs, mut notes) = (Vec::new(), Vec::new());
    for device in devices {
        run_on(device, n, &mut runs, &mut notes)?;
    }
    let r = random_matrix(n)?;
    let exact = exact_gram_sum(r.view());
    println!(
        "R is {0}×{0}. In f64, from its column sums, sum(R·Rᵀ) = {exact:.5e}",
        grouped(n as u64)
    );
    let (answer, cpu_time) = stopwatch(|| Ok(gram_sum_on_cpu(r.view())))?;
    runs.insert(0, Run { place: "cpu, all cores".into(), answer, time: Some(cpu_time) });

    let mut table = Table::new(&["where", "answer", "error", "time", "against the CPU"]);
    for (i, Run { place, answer, time }) in runs.iter().enumerate() {
        let error = relative_error(exact, *answer);
        ensure!(error <= TOLERANCE, "on {place} the answer is {answer:e}, and should be {exact:e}");
        let error = if i == 0 { varies(format!("{error:.0e}")) } else { format!("{error:.0e}") };
        let against =
            time.filter(|_| i > 0).map(|time| verdict(time, cpu_time)).unwrap_or_default();
        table.row(&[
            place,
            &format!("{answer:.5e}"),
            &error,
            &time.map_or("not timed".into(), |time| varies(show(time))),
            &against,
        ]);
    }
    println!("{table}\nok: every answer is within {TOLERANCE:e} of the f64 value");
    notes.iter().for_each(|note| println!("{note}"));
    if devices.iter().all(Device::is_simulator) { print_recorded() } else { Ok(()) }
}

fn run_on(device: &Device, n: usize, runs: &mut Vec<Run>, notes: &mut Vec<String>) -> Result<()> {
    let (stream, id) = (device.default_stream(), device.id());
    let mut gram = Gram::new(&stream, n)?;
    stream.synchronize()?;
    let (answer, log) = device.logged(|| gram.sum());
    let (answer, time) =
        (answer?, (!device.is_simulator()).then(|| typical(5, || gram.sum())).transpose()?);
    runs.push(Run { place: format!("{id}, our kernel"), answer, time });

    let (held, copied) =
        (format_bytes(device.peak_allocated()), format_bytes(log.downloads().iter().sum::<u64>()));
    notes
        .push(format!("{id}: our buffers held at most {held}, and {copied} came back to the host"));
    let Some(ours) = time else {
        notes.push(format!(
            "{id}: the simulator counted {} arithmetic operations",
            grouped(log.counters().flops)
        ));
        return Ok(());
    };
    match Cublas::new(&stream) {
        Ok(cublas) => {
            let (answer, theirs) =
                (gram.sum_with(&cublas)?, typical(5, || gram.sum_with(&cublas))?);
            runs.push(Run { place: format!("{id}, cuBLAS"), answer, time: Some(theirs) });
            notes.push(format!(
                "{id}: our kernel takes {:.2} times as long as cuBLAS",
                ours.div_duration_f64(theirs)
            ));
        }
        Err(reason) => notes.push(format!("{id}: {reason}")),
    }
    Ok(())
}

fn print_recorded() -> Result<()> {
    section("The benchmark on a real GPU");
    let recorded = Recorded::embedded()?;
    println!("{} R is {1}×{1}.", recorded.caption()?, grouped(FULL_SIZE as u64));
    let (cpu, mut table) =
        (recorded.time("gram/cpu")?, Table::new(&["where", "time", "against the CPU"]));
    table.row(&[&"CPU, all cores", &show(cpu), &""]);
    for (place, name) in [("GPU, our kernel", "gram/ours"), ("GPU, cuBLAS", "gram/cublas")] {
        table.row(&[&place, &show(recorded.time(name)?), &verdict(recorded.time(name)?, cpu)]);
    }
    println!("{table}");
    Ok(())
}

pub fn careless_sum() {
    section("A careless sum");
    let mut table = Table::new(&["numbers added", "total in f32", "total in f64"]);
    // ANCHOR: careless
    let mut careless = 0.0f32;
    let mut careful = 0.0f64;
    let mut added = 0;
    for count in [1_000, 1_000_000, 10_000_000, 40_000_000, 100_000_000] {
        for i in added..count {
            let x = ops::uniform(SEED, i);
            careless += x;
            careful += f64::from(x);
        }
        added = count;
        table.row(&[&grouped(count), &grouped(careless as u64), &grouped(careful as u64)]);
    }
    // ANCHOR_END: careless
    println!("{table}");
}
