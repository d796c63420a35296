//! Softmax, layer norm and RMS norm that read a row once, and keep it in registers.

#[path = "common/groups.rs"]
mod groups;
#[path = "common/holding.rs"]
mod holding;
#[path = "common/quad.rs"]
mod quad;
#[path = "common/running.rs"]
mod running;

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use cuda_std::{GpuFloat, address_space, kernel, thread};
use groups::across_group;
use holding::{Holding, Long, LongRagged, MOST_NUMBERS, Medium, Ragged, Rows, Short};
use kernel_support::{for_types, launch_bounds};
use quad::Quad;
use running::{exp, one_over};

// ANCHOR: part
/// This thread's part of its group's row. Each warp has a stretch of the row, along which its lanes
/// take turns. So a piece lies a fixed distance from the first, and needs no register for its address.
struct Part<H> {
    /// Where its first piece lies: in its row, and among all the numbers.
    column: usize,
    start: usize,
    /// How much of the row lies there or beyond. A spare group has none, but must come to the barriers.
    left: i32,
    holding: PhantomData<H>,
}

impl<H: Holding> Part<H> {
    #[inline(always)]
    fn new(rows: Rows) -> Self {
        let thread = thread::thread_idx_x();
        let groups = thread::block_dim_x() / rows.group;
        let row = thread::block_idx_x() * groups + thread / rows.group;
        let warp = (thread % rows.group / 32) as usize;
        let lane = (thread % 32) as usize;
        let column = warp * 32 * H::NUMBERS + lane * H::WIDTH;
        let left = if row < rows.count { rows.width as i32 - column as i32 } else { 0 };
        Self {
            column,
            start: row as usize * rows.width as usize + column,
            left,
            holding: PhantomData,
        }
    }

    /// How far a piece lies from the first, unless it is past the end of the row.
    #[inline(always)]
    fn offset(&self, piece: usize) -> Option<usize> {
        let offset = piece * 32 * H::WIDTH;
        ((offset as i32) < self.left).then_some(offset)
    }
    // ANCHOR_END: part

    // ANCHOR: load
    /// The piece that starts at `from`. A piece of one number leaves three zeros.
    ///
    /// # Safety
    /// There must be such a piece, aligned to its size.
    #[inline(always)]
    unsafe fn piece(from: *const f32) -> [f32; 4] {
        match H::WIDTH {
            4 => unsafe { *from.cast::<Quad<f32>>() }.0,
            _ => [unsafe { *from }, 0.0, 0.0, 0.0],
        }
    }

    /// Asks for all its pieces before it waits for any. Past the end they hold `filler`.
    ///
    /// # Safety
    /// `matrix` must hold all the rows.
    #[inline(always)]
    unsafe fn load(&self, matrix: *const f32, filler: f32) -> [f32; MOST_NUMBERS] {
        let mut held = [filler; MOST_NUMBERS];
        for piece in 0..H::PIECES {
            if let Some(offset) = self.offset(piece) {
                let numbers = unsafe { Self::piece(matrix.add(self.start).add(offset)) };
                for i in 0..H::WIDTH {
                    held[piece * H::WIDTH + i] = numbers[i];
                }
            }
        }
        held
    }
    // ANCHOR_END: load

    // ANCHOR: store
    /// Writes `finish` of each held number, and of what each of the `vectors` has for its column.
    ///
    /// # Safety
    /// `matrix` must have room for all the rows, and each vector must be as long as one.
    #[inline(always)]
    unsafe fn store<const VECTORS: usize>(
        &self,
        matrix: *mut f32,
        held: &[f32; MOST_NUMBERS],
        vectors: [*const f32; VECTORS],
        finish: impl Fn(f32, [f32; VECTORS]) -> f32,
    ) {
        // The vectors are asked for in batches, so that the waits overlap. Few registers are free at
        // first, and each store frees more, so the batches grow.
        const MOST_BATCHES: usize = 8;
        let mut beside = [[[0.0; 4]; VECTORS]; MOST_NUMBERS];
        let mut done = 0;
        for _ in 0..MOST_BATCHES {
            let free_registers = done * H::WIDTH + 4;
            let batch = (free_registers / (H::WIDTH * VECTORS.max(1))).max(1);
            let pieces = done..(done + batch).min(H::PIECES);
            done = pieces.end;
            for piece in pieces.clone() {
                if let Some(offset) = self.offset(piece) {
                    beside[piece] = vectors
                        .map(|vector| unsafe { Self::piece(vector.add(self.column).add(offset)) });
                }
            }
            for piece in pieces {
                let mut results = [0.0; 4];
                for i in 0..H::WIDTH {
                    results[i] =
                        finish(held[piece * H::WIDTH + i], beside[piece].map(|numbers| numbers[i]));
                }
                let Some(offset) = self.offset(piece) else { continue };
                let to = unsafe { matrix.add(self.start).add(offset) };
                match H::WIDTH {
                    4 => unsafe { *to.cast() = Quad(results) },
                    _ => unsafe { *to = results[0] },
                }
            }
        }
    }
    // ANCHOR_END: store
}

// ANCHOR: across_row
/// Gives each thread `combine` of its group's values. `nothing` is a value that changes no other.
///
/// # Safety
/// Every thread of the block must call it.
#[inline(always)]
unsafe fn across_row(
    value: f32,
    rows: Rows,
    nothing: f32,
    combine: impl Fn(f32, f32) -> f32,
) -> f32 {
    #[address_space(shared)]
    static mut SLOTS: MaybeUninit<[f32; 32]> = MaybeUninit::uninit();

    let of_warp = unsafe { across_group(value, 32, &combine) };
    if rows.group == 32 {
        return of_warp;
    }
    // The group is the whole block, whose warps need not be a power of two.
    let slots = (&raw mut SLOTS).cast::<f32>();
    let (warp, lane) = (thread::thread_idx_x() / 32, thread::thread_idx_x() % 32);
    if lane == 0 {
        unsafe { *slots.add(warp as usize) = of_warp };
    }
    thread::sync_threads();
    let of_a_warp =
        if lane < rows.group / 32 { unsafe { *slots.add(lane as usize) } } else { nothing };
    thread::sync_threads(); // so that the next call may use the slots
    unsafe { across_group(of_a_warp, 32, &combine) }
}
// ANCHOR_END: across_row

// ANCHOR: softmax
/// Turns each row into probabilities. A row that is all −∞ gets zeros.
///
/// # Safety
/// Launch a group for each row along x, in blocks of whole groups. A row must be no
/// longer than its group can hold, and a whole number of aligned pieces. Both buffers must hold
/// all the rows.
#[for_types(Short, Medium, Long, Ragged, LongRagged)]
#[kernel]
#[launch_bounds(1024, 1)]
pub unsafe fn softmax<H: Holding>(scores: *const f32, output: *mut f32, rows: Rows) {
    let part = Part::<H>::new(rows);
    let mut held = unsafe { part.load(scores, f32::NEG_INFINITY) };

    let mut own_greatest = f32::MIN;
    for i in 0..H::NUMBERS {
        own_greatest = own_greatest.max(held[i]);
    }
    let greatest = unsafe { across_row(own_greatest, rows, f32::MIN, f32::max) };

    let mut own_total = 0.0;
    for i in 0..H::NUMBERS {
        held[i] = exp(held[i] - greatest);
        own_total += held[i];
    }
    let share = one_over(unsafe { across_row(own_total, rows, 0.0, |a, b| a + b) });

    unsafe { part.store(output, &held, [], |weight, []| weight * share) };
}
// ANCHOR_END: softmax

// ANCHOR: scale
/// One over the root of the mean square of the group's row, of which this thread has `held`.
///
/// # Safety
/// Every thread of the block must call it.
#[inline(always)]
unsafe fn scale_of<H: Holding>(held: &[f32; MOST_NUMBERS], rows: Rows, epsilon: f32) -> f32 {
    let mut own_squares = 0.0;
    for i in 0..H::NUMBERS {
        own_squares = GpuFloat::mul_add(held[i], held[i], own_squares);
    }
    let squares = unsafe { across_row(own_squares, rows, 0.0, |a, b| a + b) };
    1.0 / GpuFloat::sqrt(squares / rows.width as f32 + epsilon)
}
// ANCHOR_END: scale

// ANCHOR: rms_norm
/// RMS norm of each row.
///
/// # Safety
/// As for `softmax`, and `gain` must be like one more row.
#[for_types(Short, Medium, Long, Ragged, LongRagged)]
#[kernel]
#[launch_bounds(1024, 1)]
pub unsafe fn rms_norm<H: Holding>(
    x: *const f32,
    gain: *const f32,
    epsilon: f32,
    y: *mut f32,
    rows: Rows,
) {
    let part = Part::<H>::new(rows);
    let held = unsafe { part.load(x, 0.0) };
    let scale = unsafe { scale_of::<H>(&held, rows, epsilon) };
    unsafe { part.store(y, &held, [gain], |number, [gain]| number * scale * gain) };
}
// ANCHOR_END: rms_norm

// ANCHOR: layer_norm
/// Layer norm of each row.
///
/// # Safety
/// As for `softmax`, and `gain` and `bias` must each be like one more row.
#[for_types(Short, Medium, Long, Ragged, LongRagged)]
#[kernel]
#[launch_bounds(1024, 1)]
pub unsafe fn layer_norm<H: Holding>(
    x: *const f32,
    gain: *const f32,
    bias: *const f32,
    epsilon: f32,
    y: *mut f32,
    rows: Rows,
) {
    let part = Part::<H>::new(rows);
    let mut held = unsafe { part.load(x, 0.0) };

    let mut own_sum = 0.0;
    for i in 0..H::NUMBERS {
        own_sum += held[i];
    }
    let mean = unsafe { across_row(own_sum, rows, 0.0, |a, b| a + b) } / rows.width as f32;
    // The zeros past the end must stay zeros, or they would count towards the variance.
    for i in 0..H::NUMBERS {
        if part.offset(i / H::WIDTH).is_some() {
            held[i] -= mean;
        }
    }

    let scale = unsafe { scale_of::<H>(&held, rows, epsilon) };
    let finish = |gap: f32, [gain, bias]: [f32; 2]| GpuFloat::mul_add(gap * scale, gain, bias);
    unsafe { part.store(y, &held, [gain, bias], finish) };
}
// ANCHOR_END: layer_norm
