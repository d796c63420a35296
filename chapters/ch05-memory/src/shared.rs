//! Shared memory: using it, misusing it, and what it costs.

use anyhow::{Result, ensure};
use course::{Table, check_against_cpu, expect_a_finding, preview, section, simulate};
use gpu::{LaunchConfig, Multiprocessor, Needs, SimOptions, Stream};

/// Reverses two runs of numbers, each in the shared memory of its own block.
pub fn reversing(stream: &Stream) -> Result<()> {
    section("Shared memory");
    // ANCHOR: reverse
    let numbers: Vec<u32> = (0..128).collect();
    let input = stream.clone_htod(&numbers)?;
    let mut output = stream.alloc(128)?;
    let config = LaunchConfig::new(2, 64);
    // SAFETY: there is a block of 64 threads for each run of 64 numbers.
    unsafe { kernels::sharing::reverse(stream, config, &input, &mut output)? };
    // ANCHOR_END: reverse
    let reversed = stream.clone_dtoh(&output)?;
    for (block, (before, after)) in numbers.chunks(64).zip(reversed.chunks(64)).enumerate() {
        println!("block {block}: {} became {}", preview(before), preview(after));
    }
    let expected: Vec<u32> = numbers.chunks(64).flat_map(|run| run.iter().rev()).copied().collect();
    check_against_cpu(&expected, &reversed)
}

/// Shows the race that the barrier prevents.
pub fn no_barrier() -> Result<()> {
    section("No barrier");
    println!("This runs on the simulator: a GPU would give some answer, and say nothing.");
    let (outcome, _) = simulate(SimOptions::checked(), |stream| {
        let input = stream.alloc_zeros(64)?;
        let mut output = stream.alloc(64)?;
        let config = LaunchConfig::new(1, 64);
        // SAFETY: none!
        unsafe { kernels::sharing::reverse_without_barrier(stream, config, &input, &mut output)? };
        stream.synchronize()
    });
    expect_a_finding(outcome)
}

/// Prints how many blocks fit on a multiprocessor, as their tiles grow.
pub fn occupancy() {
    section("Occupancy and shared memory");
    let cards = [Multiprocessor::T4, Multiprocessor::RTX_4090, Multiprocessor::H100];
    let mut table = Table::new(&["a block takes", "T4", "RTX 4090", "H100"]);
    for kib in [0, 4, 16, 32, 48] {
        let needs = Needs { threads: 256, registers: 32, shared_bytes: kib << 10 };
        let cells = cards.map(|card| card.occupancy(needs));
        let cells =
            cells.map(|found| format!("{} fit, {:3.0}%", found.blocks, 100.0 * found.share));
        table.text_row([format!("{kib} KiB")].into_iter().chain(cells).collect());
    }
    let [t4, rtx, h100] = cards.map(|card| card.shared_bytes >> 10);
    println!("A multiprocessor has {t4} KiB on a T4, {rtx} on an RTX 4090 and {h100} on an H100.");
    println!("Blocks of 256 threads, with 32 registers each:\n{table}");
}

/// Counts the wavefronts of one read, at several strides.
pub fn banks() -> Result<()> {
    section("Banks");
    let mut table = Table::new(&["stride", "banks of lanes 0 to 7", "wavefronts"]);
    for stride in [1, 2, 3, 8, 32, 33, 0] {
        let (words, log) = simulate(SimOptions::default(), |stream| {
            // ANCHOR: banks
            let config = LaunchConfig::new(1, 32);
            let mut output = stream.alloc(32)?;
            // SAFETY: there are 32 threads, and room for 32 numbers.
            unsafe { kernels::sharing::read_banks(stream, config, stride, &mut output)? };
            // ANCHOR_END: banks
            stream.clone_dtoh(&output)
        });
        let words = words?;
        ensure!((0..32).map(|t| t * stride as u32).eq(words.iter().copied()), "it read {words:?}");
        let banks: Vec<_> = words[..8].iter().map(|word| format!("{:2}", word % 32)).collect();
        table.row(&[&stride, &banks.join(" "), &log.counters().shared_load_wavefronts]);
    }
    println!("One read by one warp, counted on the simulator:\n{table}");
    Ok(())
}
