//! What a block takes from a multiprocessor, and how many fit.

use anyhow::{Result, ensure};
use course::{Table, grouped, section, simulate};
use gpu::{Device, LaunchConfig, Multiprocessor, Needs, Occupancy, SimOptions};

/// What `double` and other small kernels need, near enough.
const FEW_REGISTERS: u32 = 16;
const SOME_CARDS: [(&str, Multiprocessor); 3] = [
    ("T4", Multiprocessor::T4),
    ("RTX 4090", Multiprocessor::RTX_4090),
    ("H100", Multiprocessor::H100),
];

/// Counts the instructions for one job, in blocks of seven sizes.
pub fn warps() -> Result<()> {
    section("Warps");
    // Each of the block sizes divides it, so no block is part empty.
    const LEN: u32 = 8448;
    let mut table = Table::new(&["block", "warps in it", "lanes at work", "instructions"]);
    for block in [1, 16, 32, 33, 48, 64, 256] {
        let (result, log) = simulate(SimOptions::default(), |stream| {
            let input = stream.alloc_zeros(LEN as usize)?;
            let mut output = stream.alloc(LEN as usize)?;
            // ANCHOR: warps
            let config = LaunchConfig::new(LEN.div_ceil(block), block);
            // SAFETY: `output` is as long as `input`.
            unsafe { kernels::first::double(stream, config, &input, &mut output)? };
            // ANCHOR_END: warps
            stream.synchronize()
        });
        result?;
        let warps = block.div_ceil(32);
        let instructions = grouped(log.counters().instructions);
        table.row(&[&block, &warps, &format!("{block} of {}", 32 * warps), &instructions]);
    }
    println!("Doubling {} numbers, counted on the simulator:\n{table}", grouped(LEN.into()));
    Ok(())
}

/// Prints what a launch may ask for, and what an SM holds at once.
pub fn limits() {
    section("Limits");
    let [bx, by, bz] = LaunchConfig::MAX_BLOCK.map(|limit| grouped(limit.into()));
    let [gx, gy, gz] = LaunchConfig::MAX_GRID.map(|limit| grouped(limit.into()));
    let in_all = grouped(LaunchConfig::MAX_BLOCK_THREADS.into());
    println!("threads in a block: {in_all} in all; {bx} along x, {by} along y, {bz} along z");
    println!("blocks in a grid:   {gx} along x, {gy} along y, {gz} along z");

    let mut table = Table::new(&["card", "threads", "blocks", "registers"]);
    for (name, card) in Multiprocessor::CARDS {
        let [threads, registers] = [card.max_threads, card.registers].map(|n| grouped(n.into()));
        table.row(&[&name, &threads, &card.max_blocks, &registers]);
    }
    println!("\nWhat one multiprocessor holds at once:\n{table}");
}

// ANCHOR: occupancy
fn occupancy(card: Multiprocessor, threads: u32, registers: u32) -> Occupancy {
    card.occupancy(Needs { threads, registers, shared_bytes: 0 })
}
// ANCHOR_END: occupancy

fn percent(occupancy: Occupancy) -> String {
    format!("{:.0}%", 100.0 * occupancy.share)
}

/// Prints the occupancy of three cards, as blocks grow.
pub fn by_block_size() {
    section("Occupancy and block size");
    let mut table = Table::new(&[&["block"][..], &SOME_CARDS.map(|(name, _)| name)].concat());
    for threads in [32, 64, 128, 256, 512, 768, 1024] {
        let cells = SOME_CARDS.map(|(_, card)| occupancy(card, threads, FEW_REGISTERS));
        let cells = cells.map(|found| format!("{} fit, {:>4}", found.blocks, percent(found)));
        table.text_row([threads.to_string()].into_iter().chain(cells).collect());
    }
    println!("With {FEW_REGISTERS} registers a thread:\n{table}");
}

/// Prints an H100's occupancy, as threads need more registers.
pub fn by_registers() {
    section("Occupancy and registers");
    let mut table = Table::new(&["registers", "blocks", "warps", "occupancy", "runs out of"]);
    for registers in [16, 32, 33, 64, 128, 255] {
        let found = occupancy(Multiprocessor::H100, 256, registers);
        table.row(&[&registers, &found.blocks, &found.warps, &percent(found), &found.limit]);
    }
    println!("Blocks of 256 threads, on an H100:\n{table}");
}

/// On a GPU, prints three kernels' registers, and checks our occupancy against the driver's.
pub fn ask_the_driver(device: &Device) -> Result<()> {
    section("Asking the driver");
    let mut table = Table::new(&["kernel", "registers", "blocks that fit", "occupancy"]);
    for (name, code, kernel) in [
        ("double", &kernels::first::CODE, "double"),
        ("blur", &kernels::images::CODE, "blur"),
        ("matmul", &kernels::ladder::CODE, "wide"),
    ] {
        // ANCHOR: fit
        let module = device.embedded_module(code)?;
        let Some(fit) = device.fit(&module, kernel, LaunchConfig::new(1, 256))? else {
            println!("Skipped: registers are allotted by a real GPU's driver.");
            return Ok(());
        };
        let worked_out = device.properties().multiprocessor.occupancy(fit.needs);
        ensure!(worked_out.blocks == fit.blocks, "the driver says {fit:?}");
        // ANCHOR_END: fit
        table.row(&[&name, &fit.needs.registers, &fit.blocks, &percent(worked_out)]);
    }
    println!("Blocks of 256 threads, on {device}:\n{table}");
    println!("ok: the driver's figures are the ones that we work out");
    Ok(())
}
