//! Safe kernels that are odd, and those that go wrong in odd ways.

#![forbid(unsafe_code)]

use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
use cuda_std::atomic::AtomicF32;
use cuda_std::{f16, kernel, thread};
use kernel_support::for_types;
use kernel_support::safe::{Bins, Block, Matrix, PerBlock, PerThread, PerTile, Tile, Update};
use kernel_support::safe::{GridStride, grid_stride};

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Line {
    pub slope: f32,
    pub offset: u8,
}

#[kernel]
pub fn on_a_line(line: Line, input: Matrix<f16>, more: &[Line], output: PerThread<f32>) {
    if let Some(slot) = output.slot() {
        let x = input.as_slice()[slot.index()].to_f32();
        slot.set(line.slope * x + f32::from(line.offset + more[0].offset));
    }
}

#[for_types(u8, f64)]
#[kernel(requires(input.len() == output.len()))]
pub fn copy<T: Copy>(input: &[T], output: GridStride<T>) {
    for slot in output.slots() {
        slot.set(input[slot.index()]);
    }
}

#[kernel]
pub fn totals(input: &[f32], sum: &[AtomicF32], count: &[AtomicU64]) {
    for i in grid_stride(input.len()) {
        sum[0].fetch_add(input[i], Relaxed);
        count[0].fetch_add(1, Relaxed);
    }
}

/// Every thread gets every result, in a block that is not a row.
#[kernel]
pub fn reductions(output: PerBlock<[f64; 3]>, block: Block<12, 8>) {
    let mine = block.thread() as i64 - 5;
    let results = [block.sum(mine) as f64, block.max(mine as f64), block.min(mine as i32).into()];
    assert!(block.min(results[0]) == block.max(results[0]));
    if let Some(slot) = output.slot() {
        slot.set(results);
    }
}

/// Neither side of the tile is a multiple of the block's, and the tile is smaller than two turns.
#[kernel]
pub fn ragged_tiles(
    output: PerTile<u32, 3, 5, Update>,
    block: Block<4, 2>,
    tile: Tile<u32, 3, 5, 7>,
) {
    let ready = block.sync(block.fill(tile, |row, column| (10 * row + column) as u32));
    for (row, column, slot) in output.slots(&block) {
        slot.set(slot.get() + ready[2 - row][4 - column]);
    }
}

/// Bins, a tile and a sum, all in one kernel.
#[kernel]
pub fn together(output: PerThread<u32>, block: Block<32>, bins: Bins<3>, tile: Tile<u32, 1, 2>) {
    bins.add(block.x() % 3, 1);
    let threads = block.sum(1);
    let (counts, ready) = block.sync((bins, block.fill(tile, |_, i| threads * i as u32)));
    let first = ready[0][1];
    let (counts, _) = block.sync((counts, ready));
    if let Some(slot) = output.slot() {
        slot.set(first + counts[slot.index()]);
    }
}

/// All come to a barrier of the same kind, by two roads.
#[kernel]
pub fn two_roads(output: PerThread<u32>, block: Block<64>, tile: Tile<u32, 1, 64>) {
    let value = if block.x().is_multiple_of(3) {
        block.sync(block.fill(tile, |_, _| 1))[0][1] + block.sum(1)
    } else {
        block.sync(block.fill(tile, |_, _| 2))[0][0] + block.sum(0)
    };
    if let Some(slot) = output.slot() {
        slot.set(value);
    }
}

/// Half the threads fill the tile, and the others' sum must not pass for their barrier.
#[kernel]
pub fn sum_against_sync(output: PerThread<u32>, block: Block<64>, tile: Tile<u32, 1, 64>) {
    let value = match block.x() < 32 {
        true => block.sync(block.fill(tile, |_, _| 1))[0][63],
        false => block.sum(1),
    };
    if let Some(slot) = output.slot() {
        slot.set(value);
    }
}

/// Each half would take the other's barrier as news of its own tile.
#[kernel]
pub fn a_tile_each(
    output: PerThread<u32>,
    block: Block<64>,
    a: Tile<u32, 1, 64>,
    b: Tile<u32, 1, 64>,
) {
    let mine = if block.x() < 32 { a } else { b };
    let ready = block.sync(block.fill(mine, |_, _| 1));
    if let Some(slot) = output.slot() {
        slot.set(ready[0][63 - block.x()]);
    }
}

/// One thread goes round once less than the others.
#[kernel]
pub fn uneven_loop(output: PerThread<u32>, block: Block<64>, mut tile: Tile<u32, 1, 64>) {
    let mut sum = 0;
    for turn in 0..if block.x() == 40 { 1 } else { 2 } {
        let ready = block.sync(block.fill(tile, |_, _| turn));
        sum += ready[0][40];
        tile = block.sync(ready);
    }
    if let Some(slot) = output.slot() {
        slot.set(sum);
    }
}

/// A thread passes its index to a neighbour through shared memory. A number is all that arrives.
#[kernel]
pub fn smuggled_index(output: PerThread<u64>, block: Block<4>, tile: Tile<usize, 1, 4>) {
    let slot = output.slot();
    let index = slot.as_ref().map_or(0, |slot| slot.index());
    let ready = block.sync(block.fill(tile, |_, _| index));
    if let Some(slot) = slot {
        slot.set(ready[0][3 - block.x()] as u64);
    }
}

/// Reads, or counts, at the place that it is told.
#[kernel]
pub fn reach(
    which: u32,
    at: usize,
    m: Matrix<u32>,
    block: Block<32>,
    tile: Tile<u32, 2, 3, 4>,
    bins: Bins<2>,
) {
    let mut sum = bins.add(if which == 0 { at } else { 0 }, 1);
    let (ready, counts) = block.sync((block.fill(tile, |_, _| 0), bins));
    sum += match which {
        1 => m[at][0],
        2 => m[0][at],
        3 => ready[at][0],
        4 => ready[0][at],
        _ => counts[at],
    };
    assert!(sum < thread::block_dim_x() * 9);
}
