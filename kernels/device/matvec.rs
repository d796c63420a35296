//! A matrix times a few vectors, in `f32` or `bf16`, for a matrix whose rows run along k.
//!
//! Each number of the matrix is used only once for each vector, so there is nothing for a tile to
//! share. All that matters is to read the matrix once, at the memory's full speed.

#[path = "common/groups.rs"]
mod groups;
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

use cuda_std::{GpuFloat, bf16, kernel, thread};
use groups::across_group;
use jobs::{Target, Thin};
use kernel_support::{for_types, launch_bounds};
use pieces::{Number, Piece, Turns};
use shapes::{MOST_VECTORS, THIN_THREADS};

// ANCHOR: dots
/// How many pieces of the matrix a thread asks for before it waits for any.
const IN_FLIGHT: usize = 4;

/// Each group of threads takes one row of the matrix, and makes its dot product with each vector.
///
/// # Safety
/// As for [`narrow`], and each row must be a whole number of aligned pieces. There must be no more
/// vectors than `VECTORS`.
#[inline(always)]
unsafe fn dots<P: Piece, const VECTORS: usize>(
    vectors: *const P,
    matrix: *const P,
    results: Target,
    job: Thin,
) {
    // ANCHOR: place
    // Which row this thread's group has, and which member of the group it is.
    let thread = thread::thread_idx_x();
    let groups = THIN_THREADS / job.group;
    let line = thread::block_idx_x() * groups + thread / job.group;
    let member = thread % job.group;
    // A spare group repeats the last row, since it must still come to the barriers.
    let row_len = job.k / P::WIDTH as u32;
    let row = unsafe { matrix.add(line.min(job.lines - 1) as usize * row_len as usize) };
    // ANCHOR_END: place

    // ANCHOR: walk
    // The members take turns along this block's part of the row, so their loads coalesce.
    let part = thread::block_idx_y();
    let part_len = job.part_k / P::WIDTH as u32;
    let end = row_len.min((part + 1) * part_len);
    let mut turns = Turns { first: part * part_len + member, step: job.group, end };
    let count = (job.vectors as usize).clamp(1, VECTORS);
    let mut sums = [0.0; VECTORS];
    while turns.remain() {
        let from_row: [P; IN_FLIGHT] = unsafe { turns.load(row, 1, P::ZERO) };
        for v in 0..VECTORS {
            if v < count {
                // Every group reads the same vectors, so these come from the cache.
                let vector = unsafe { vectors.add(v * row_len as usize) };
                let from_vector = unsafe { turns.load(vector, 1, P::ZERO) };
                sums[v] += dot(from_row, from_vector);
            }
        }
        turns = turns.after(IN_FLIGHT);
    }
    // ANCHOR_END: walk

    // Each part has a whole result of its own.
    let lines = job.lines as usize;
    let part_start = part as usize * lines * count;
    for v in 0..VECTORS {
        if v < count {
            let total = unsafe { across_group(sums[v], job.group, |a, b| a + b) };
            let line = line as usize;
            let place = if job.are_columns == 1 { line * count + v } else { v * lines + line };
            if member == 0 && line < lines {
                unsafe { results.set(part_start + place, total) };
            }
        }
    }
}

/// The sum of the products of two batches' numbers.
#[inline(always)]
fn dot<P: Piece>(a: [P; IN_FLIGHT], b: [P; IN_FLIGHT]) -> f32 {
    let mut sum = 0.0;
    for j in 0..IN_FLIGHT {
        for i in 0..P::WIDTH {
            sum = GpuFloat::mul_add(a[j].number(i), b[j].number(i), sum);
        }
    }
    sum
}
// ANCHOR_END: dots

/// The dot product of each row with each vector, loading one number at a time.
///
/// # Safety
/// Launch blocks of `THIN_THREADS` threads: a group for each line along x, and a row of such blocks
/// for each part along y. `matrix` must be `lines`×k, and there must be from 1 to `MOST_VECTORS`
/// vectors. `results` must have room for `lines`×`vectors` numbers for each part.
#[for_types(f32, bf16)]
#[kernel]
#[launch_bounds(THIN_THREADS)]
pub unsafe fn narrow<T: Number>(vectors: *const T, matrix: *const T, results: Target, job: Thin) {
    unsafe { dots::<T, MOST_VECTORS>(vectors, matrix, results, job) }
}

/// The same, loading 16 bytes at a time.
///
/// # Safety
/// As for `narrow`, and each row and each vector must start at a multiple of 16 bytes.
#[for_types(f32, bf16)]
#[kernel]
#[launch_bounds(THIN_THREADS)]
pub unsafe fn wide<T: Number>(vectors: *const T, matrix: *const T, results: Target, job: Thin) {
    unsafe {
        dots::<<T as Number>::Wide, MOST_VECTORS>(vectors.cast(), matrix.cast(), results, job)
    }
}

/// As `wide`, for a single vector. With fewer registers, more threads have loads in flight.
///
/// # Safety
/// As for `wide`, and there must be one vector.
#[for_types(f32, bf16)]
#[kernel]
#[launch_bounds(THIN_THREADS)]
pub unsafe fn single<T: Number>(vectors: *const T, matrix: *const T, results: Target, job: Thin) {
    unsafe { dots::<<T as Number>::Wide, 1>(vectors.cast(), matrix.cast(), results, job) }
}
