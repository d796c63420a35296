//! Running totals, and filtering with them.

use anyhow::Result;
use course::experiment::{Experiment, Trial, columns};
use course::recorded::Work;
use course::{check_against_cpu, grouped, host_vec, preview, section};
use gpu::{Buffer, LaunchConfig, Stream};
use kernels::scan::{add_offsets, scan_blocks, scan_in_one_block};
use kernels::shapes::{SCAN_THREADS, SCAN_TILE};
use ops::covering;

pub const LADDER: Experiment = Experiment {
    name: "scan",
    sizes: (1 << 16, 1 << 26),
    bytes: |len| 13 * len,
    columns: &[columns::TRAFFIC, columns::INSTRUCTIONS],
    run: ladder,
};

// ANCHOR: cpu
fn scan_on_cpu(numbers: &[u32]) -> Vec<u32> {
    let mut total = 0u32;
    let mut before = Vec::new();
    for &number in numbers {
        before.push(total);
        total = total.wrapping_add(number);
    }
    before
}
// ANCHOR_END: cpu

/// One number for each block: its total, and the sum of the blocks before it.
struct PerBlock {
    totals: Buffer<u32>,
    offsets: Buffer<u32>,
}

impl PerBlock {
    fn new(stream: &Stream, config: LaunchConfig) -> gpu::Result<Self> {
        let blocks = config.grid_dim.x as usize;
        Ok(Self { totals: stream.alloc(blocks)?, offsets: stream.alloc(blocks)? })
    }
}

fn in_three_launches(
    stream: &Stream,
    config: LaunchConfig,
    (input, output): (&Buffer<u32>, &mut Buffer<u32>),
    PerBlock { totals, offsets }: &mut PerBlock,
) -> gpu::Result<()> {
    // ANCHOR: three_launches
    // SAFETY: `output` is as long as `input`, and there is a total and an offset for each block.
    unsafe {
        scan_blocks(stream, config, input, output, totals)?;
        scan_in_one_block(stream, LaunchConfig::new(1, 1024), totals, offsets)?;
        add_offsets(stream, config, offsets, output, input.len())
    }
    // ANCHOR_END: three_launches
}

pub fn step_by_step(stream: &Stream) -> Result<()> {
    section("A scan, step by step");
    let numbers: Vec<u32> = (0..128).map(|i| [3, 1, 4, 1, 5, 9, 2][i % 7]).collect();
    let input = stream.clone_htod(&numbers)?;
    let mut output = stream.alloc(numbers.len())?;
    let config = LaunchConfig::new(4, 32);
    let mut per_block = PerBlock::new(stream, config)?;
    in_three_launches(stream, config, (&input, &mut output), &mut per_block)?;
    let scanned = stream.clone_dtoh(&output)?;
    println!("128 numbers, in 4 blocks of 32");
    println!("numbers:         {}", preview(&numbers));
    println!("blocks' totals:  {}", preview(&stream.clone_dtoh(&per_block.totals)?));
    println!("blocks' offsets: {}", preview(&stream.clone_dtoh(&per_block.offsets)?));
    println!("scan:            {}", preview(&scanned));
    check_against_cpu(&scan_on_cpu(&numbers), &scanned)
}

fn ladder(trial: &mut Trial, len: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let work = Work::Bytes(8 * len);
    let numbers = host_vec(len, |i| (100.0 * ops::uniform(1, i as u64)) as u32)?;
    let input = stream.clone_htod(&numbers)?;
    let mut output = stream.alloc(len)?;
    let expected = scan_on_cpu(&numbers);
    let config = covering(len, 512, 512);
    trial.describe(format!("{} numbers", grouped(len as u64)));
    let mut per_block = PerBlock::new(stream, config)?;
    trial.compare(("three-launches", work), (&mut output, &expected), |output| {
        in_three_launches(stream, config, (&input, output), &mut per_block)
    })?;
    let tiles = covering(len, SCAN_TILE, SCAN_THREADS);
    let mut board = stream.alloc(tiles.grid_dim.x as usize + 1)?;
    trial.compare(("single-pass", work), (&mut output, &expected), |output| {
        stream.memset_zeros(&mut board)?;
        // SAFETY: there is a block for each tile, and the board is clear and long enough.
        unsafe { kernels::single_pass::scan(stream, tiles, &input, output, &mut board) }
    })?;
    let mut scanner = ops::Scanner::new(stream, len)?;
    trial.compare(("prefetching", work), (&mut output, &expected), |output| {
        scanner.scan_into(&input, output)
    })?;
    trial.copy(&input)
}

pub fn compaction(stream: &Stream) -> Result<()> {
    section("Compaction");
    let numbers = [3.5, 9.0, 7.5, 1.0, 2.5, 8.0, 4.0, 6.5];
    let input = stream.clone_htod(&numbers)?;
    // ANCHOR: compact
    let len = input.len();
    let config = covering(len, 256, 256);
    let mut marks = stream.alloc(len)?;
    // SAFETY: `marks` is as long as `input`.
    unsafe { kernels::compact::mark_above(stream, config, &input, 5.0, &mut marks)? };
    let places = ops::exclusive_scan(stream, &marks)?;

    // The host must know how many were kept, to make room for them.
    let last_place = stream.clone_dtoh(&places.slice(len - 1..len)?)?[0];
    let last_mark = stream.clone_dtoh(&marks.slice(len - 1..len)?)?[0];
    let mut kept = stream.alloc((last_place + last_mark) as usize)?;
    // SAFETY: `places` is the scan of `marks`, and `kept` has room for all that are marked.
    unsafe { kernels::compact::scatter(stream, config, &input, &marks, &places, &mut kept)? };
    // ANCHOR_END: compact
    let kept = stream.clone_dtoh(&kept)?;
    println!("Keeping the numbers above 5:\nnumbers: {numbers:3?}");
    println!(
        "marks:   {:3?}\nplaces:  {:3?}",
        stream.clone_dtoh(&marks)?,
        stream.clone_dtoh(&places)?
    );
    println!("kept:    {kept:3?}");
    check_against_cpu(&numbers.into_iter().filter(|x| *x > 5.0).collect::<Vec<_>>(), &kept)
}
