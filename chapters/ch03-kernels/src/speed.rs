//! Is doubling numbers worth a GPU?

use crate::{covering, double_on_cpu};
use anyhow::Result;
use course::recorded::Recorded;
use course::timing::{median, show, typical};
use course::{Chapter, Table, check_against_cpu, grouped, section};
use gpu::{Log, format_bytes};
use std::hint::black_box;
use std::time::Duration;

const FULL_SIZE: usize = 30_000_000;

struct Times {
    cpu: Duration,
    kernel: Duration,
    with_copies: Duration,
}

pub fn with_and_without_copies(chapter: &Chapter) -> Result<()> {
    section("Many numbers");
    let stream = &chapter.stream;
    let len = chapter.size(1_000_000, FULL_SIZE, |len| 8 * len)?;
    let mut input = stream.alloc(len)?;
    let mut output = stream.alloc(len)?;
    let config = covering(len)?;
    let numbers = course::host_vec(len, |i| i as f32)?;
    let mut doubled = course::host_vec(len, |_| 0.0)?;
    println!(
        "{} numbers, in {} blocks of {} threads",
        grouped(len as u64),
        grouped(config.grid_dim.count()),
        config.block_dim
    );

    // ANCHOR: with_copies
    let mut with_copies = || -> Result<()> {
        stream.memcpy_htod(&numbers, &mut input)?;
        // SAFETY: `output` is as long as `input`.
        unsafe { kernels::first::double(stream, config, &input, &mut output)? };
        Ok(stream.memcpy_dtoh(&output, &mut doubled)?)
    };
    // ANCHOR_END: with_copies
    let (result, log) = chapter.device.logged(&mut with_copies);
    result?;
    let with_copies =
        if chapter.device.is_simulator() { None } else { Some(typical(5, with_copies)?) };
    check_against_cpu(&double_on_cpu(&numbers), &doubled)?;
    print_traffic(&log);

    section("With and without the copies");
    let Some(with_copies) = with_copies else { return print_recorded() };
    // ANCHOR: kernel_only
    let kernel = median(5, || {
        // SAFETY: `output` is as long as `input`.
        let launch = || unsafe { kernels::first::double(stream, config, &input, &mut output) };
        Ok(stream.time(launch)?.unwrap_or_default())
    })?;
    // ANCHOR_END: kernel_only
    let cpu = typical(5, || {
        black_box(&mut doubled).iter_mut().zip(&numbers).for_each(|(out, x)| *out = 2.0 * x);
        Ok(())
    })?;
    print_times(&Times { cpu, kernel, with_copies });
    Ok(())
}

fn print_traffic(log: &Log) {
    let [up, down] =
        [log.uploads(), log.downloads()].map(|copies| format_bytes(copies.iter().sum::<u64>()));
    println!("copied {up} to the device and {down} back");
    if !log.outcomes.is_empty() {
        let counters = log.counters();
        let [read, written] =
            [counters.global_load_bytes, counters.global_store_bytes].map(format_bytes);
        println!(
            "the kernel read {read}, wrote {written} and did {} arithmetic operations",
            grouped(counters.flops)
        );
    }
}

fn print_recorded() -> Result<()> {
    let recorded = Recorded::embedded()?;
    println!("The simulator's own time says nothing about a GPU's.");
    println!("{} {} numbers.", recorded.caption()?, grouped(FULL_SIZE as u64));
    let time = |name| recorded.time(&format!("double/{name}"));
    print_times(&Times {
        cpu: time("cpu")?,
        kernel: time("kernel")?,
        with_copies: time("with-copies")?,
    });
    Ok(())
}

fn print_times(times: &Times) {
    let mut table = Table::new(&["where", "time", "against the CPU"]);
    table.row(&[&"one CPU core", &show(times.cpu), &""]);
    for (name, time) in
        [("GPU, kernel alone", times.kernel), ("GPU, with both copies", times.with_copies)]
    {
        table.row(&[&name, &show(time), &course::timing::verdict(time, times.cpu)]);
    }
    println!("{table}");
}
