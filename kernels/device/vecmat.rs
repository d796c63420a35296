//! A few vectors times a matrix, in `f32` or `bf16`, for a matrix whose rows run across k.
//!
//! A result is a sum of the matrix's rows, each weighted by one number of the vector. So neighbouring
//! threads take neighbouring columns, and each goes down its own.

#[path = "common/jobs.rs"]
mod jobs;
#[path = "common/pieces.rs"]
mod pieces;
#[path = "common/quad.rs"]
mod quad;
#[path = "common/shapes.rs"]
mod shapes;
#[path = "common/target.rs"]
mod target;
#[path = "common/together.rs"]
mod together;

use core::mem::MaybeUninit;
use cuda_std::{GpuFloat, address_space, bf16, kernel, thread};
use jobs::{Target, Thin};
use kernel_support::warp::{ALL_LANES, shuffle_xor};
use kernel_support::{for_types, launch_bounds};
use pieces::{Number, Piece, Turns, WIDEST};
use shapes::{MOST_VECTORS, THIN_THREADS};
use together::warp_and_lane;

const LANES: usize = 32;
const THREADS: usize = THIN_THREADS as usize;
const WARPS: usize = THREADS / LANES;
/// How many pieces of the matrix a thread asks for before it waits for any.
const IN_FLIGHT: usize = 8;

/// A block takes a strip of the matrix that is `group` pieces wide, and its groups take the strip's
/// rows in turn.
///
/// # Safety
/// As for [`narrow`], and each row must be a whole number of aligned pieces. There must be no more
/// vectors than `VECTORS`.
#[inline(always)]
unsafe fn weighted_rows<T: Number, P: Piece, const VECTORS: usize>(
    vectors: *const T,
    matrix: *const P,
    results: Target,
    job: Thin,
) {
    let thread = thread::thread_idx_x();
    let row_len = job.lines / P::WIDTH as u32;
    // A spare thread repeats the last column, since it must still come to the barriers.
    let strip_start = thread::block_idx_x() * job.group;
    let column_number = (strip_start + thread % job.group).min(row_len - 1);
    let column = unsafe { matrix.add(column_number as usize) };

    let part = thread::block_idx_y();
    let first = part * job.part_k + thread / job.group;
    let end = job.k.min((part + 1) * job.part_k);
    let mut turns = Turns { first, step: THIN_THREADS / job.group, end };
    let count = (job.vectors as usize).clamp(1, VECTORS);
    let mut sums = [[0.0; WIDEST]; VECTORS];
    while turns.remain() {
        let pieces: [P; IN_FLIGHT] = unsafe { turns.load(column, row_len, P::ZERO) };
        for v in 0..VECTORS {
            if v < count {
                let vector = unsafe { vectors.add(v * job.k as usize) };
                let weights = unsafe { turns.load(vector, 1, T::ZERO) };
                add_weighted(&mut sums[v], weights, pieces);
            }
        }
        turns = turns.after(IN_FLIGHT);
    }

    // Thread t of the block stores the strip's number t.
    let lines = job.lines as usize;
    let line = strip_start as usize * P::WIDTH + thread as usize;
    let is_storing = (thread as usize) < job.group as usize * P::WIDTH && line < lines;
    for v in 0..VECTORS {
        if v < count {
            let total = unsafe { add_groups::<P>(sums[v], job.group) };
            let result_row = part as usize * count + v;
            if is_storing {
                unsafe { results.set(result_row * lines + line, total) };
            }
        }
    }
}

/// Adds each piece, times its weight, to `sums`.
#[inline(always)]
fn add_weighted<T: Number, P: Piece>(
    sums: &mut [f32; WIDEST],
    weights: [T; IN_FLIGHT],
    pieces: [P; IN_FLIGHT],
) {
    for j in 0..IN_FLIGHT {
        let weight = weights[j].number(0);
        for i in 0..P::WIDTH {
            sums[i] = GpuFloat::mul_add(weight, pieces[j].number(i), sums[i]);
        }
    }
}

/// Adds up all the groups' sums. Thread t gets the total for number t of the strip, if it has one.
///
/// # Safety
/// Every thread of the block must call it, with the same power of two up to 32.
#[inline(always)]
unsafe fn add_groups<P: Piece>(mut sums: [f32; WIDEST], group: u32) -> f32 {
    /// A row for each warp, as long as the widest strip.
    #[address_space(shared)]
    static mut STRIPS: MaybeUninit<[[f32; LANES * WIDEST]; WARPS]> = MaybeUninit::uninit();

    // First the groups within a warp.
    for distance in [16, 8, 4, 2, 1] {
        if distance >= group {
            for i in 0..P::WIDTH {
                sums[i] += unsafe { shuffle_xor(ALL_LANES, sums[i], distance) };
            }
        }
    }

    // Then the warps.
    let strips = (&raw mut STRIPS).cast::<f32>();
    let (warp, lane) = warp_and_lane();
    if lane < group as usize {
        for i in 0..P::WIDTH {
            unsafe { *strips.add(warp * LANES * WIDEST + lane * P::WIDTH + i) = sums[i] };
        }
    }
    thread::sync_threads();
    let thread = thread::thread_idx_x() as usize;
    let mut total = 0.0;
    if thread < group as usize * P::WIDTH {
        for w in 0..WARPS {
            total += unsafe { *strips.add(w * LANES * WIDEST + thread) };
        }
    }
    thread::sync_threads(); // so that the next call may use the rows
    total
}

/// Each vector times the matrix, loading one number at a time.
///
/// # Safety
/// Launch blocks of `THIN_THREADS` threads: one for each `group` pieces of a row along x, where
/// `group` is at most 32, and a row of such blocks for each part along y. `matrix` must be k×`lines`,
/// and there must be from 1 to `MOST_VECTORS` vectors. `results` must have room for `vectors`×`lines`
/// numbers for each part.
#[for_types(f32, bf16)]
#[kernel]
#[launch_bounds(THIN_THREADS, 2)]
pub unsafe fn narrow<T: Number>(vectors: *const T, matrix: *const T, results: Target, job: Thin) {
    unsafe { weighted_rows::<T, T, MOST_VECTORS>(vectors, matrix, results, job) }
}

/// The same, loading 16 bytes at a time.
///
/// # Safety
/// As for `narrow`, and each row of the matrix must start at a multiple of 16 bytes.
#[for_types(f32, bf16)]
#[kernel]
#[launch_bounds(THIN_THREADS, 2)]
pub unsafe fn wide<T: Number>(vectors: *const T, matrix: *const T, results: Target, job: Thin) {
    unsafe {
        weighted_rows::<T, <T as Number>::Wide, MOST_VECTORS>(vectors, matrix.cast(), results, job)
    }
}

/// As `wide`, for a single vector. With fewer registers, more threads have loads in flight.
///
/// # Safety
/// As for `wide`, and there must be one vector.
#[for_types(f32, bf16)]
#[kernel]
#[launch_bounds(THIN_THREADS, 4)]
pub unsafe fn single<T: Number>(vectors: *const T, matrix: *const T, results: Target, job: Thin) {
    unsafe { weighted_rows::<T, <T as Number>::Wide, 1>(vectors, matrix.cast(), results, job) }
}
