//! A language model's products for one token, each fused with the steps on either side of it.

#[path = "common/decoding.rs"]
mod decoding;
#[path = "decoding/formats.rs"]
mod formats;
#[path = "common/groups.rs"]
mod groups;
#[path = "common/pieces.rs"]
mod pieces;
#[path = "common/quad.rs"]
mod quad;
#[path = "common/running.rs"]
mod running;
#[path = "decoding/steps.rs"]
mod steps;

use core::mem::MaybeUninit;
use cuda_std::{
    GpuFloat, address_space, bf16, intrinsics, kernel, shared::dynamic_shared_mem, thread,
};
use decoding::{Layout, PRODUCT_THREADS, Projection, ROWS, WEIGHTS_A_SCALE};
use formats::{Eight, Format, Four, Sixteen, widen};
use groups::across_group;
use kernel_support::warp::{ALL_LANES, shuffle_xor};
use kernel_support::{for_types, launch_bounds, prefetch};
use pieces::Turns;
use quad::Quad;
use steps::{gated, rotated};

// ANCHOR: inputs
/// A matrix's weights and its scales; the vector; and the gains of the norm, if one comes first.
struct Inputs {
    weights: *const u32,
    scales: *const bf16,
    vector: *const f32,
    gains: Option<*const f32>,
}
// ANCHOR_END: inputs

// ANCHOR: stage
/// Where a quad of the vector lies in shared memory. A lane reads up to eight quads that follow each
/// other, so without this swizzle all the lanes would start in the same banks.
#[inline(always)]
fn staged(quad: u32) -> *mut Quad<f32> {
    dynamic_shared_mem::<Quad<f32>>().wrapping_add((quad ^ (quad / 8 % 8)) as usize)
}

/// Each warp's part of the sum of the vector's squares.
#[address_space(shared)]
static mut SQUARES: MaybeUninit<[f32; MOST_WARPS as usize]> = MaybeUninit::uninit();
const MOST_WARPS: u32 = PRODUCT_THREADS / 32;

/// The block copies the vector to shared memory, each number times its gain, and adds up its squares.
///
/// # Safety
/// The whole block must call it. It ends with a barrier.
#[inline(always)]
unsafe fn stage<const IN_FLIGHT: usize>(inputs: &Inputs, job: Projection) {
    let zeros = Quad([0.0; 4]);
    let mut turns =
        Turns { first: thread::thread_idx_x(), step: thread::block_dim_x(), end: job.columns / 4 };
    let mut own_squares = 0.0;
    while turns.remain() {
        let mut quads: [_; IN_FLIGHT] = unsafe { turns.load(inputs.vector.cast(), 1, zeros) };
        if let Some(gains) = inputs.gains {
            let gains: [_; IN_FLIGHT] = unsafe { turns.load(gains.cast(), 1, zeros) };
            for j in 0..IN_FLIGHT {
                for i in 0..4 {
                    own_squares = GpuFloat::mul_add(quads[j].0[i], quads[j].0[i], own_squares);
                    quads[j].0[i] *= gains[j].0[i];
                }
            }
        }
        for j in 0..IN_FLIGHT {
            if turns.after(j).remain() {
                unsafe { *staged(turns.after(j).first) = quads[j] };
            }
        }
        turns = turns.after(IN_FLIGHT);
    }
    if inputs.gains.is_some() {
        let squares = unsafe { across_group(own_squares, 32, |a, b| a + b) };
        if thread::thread_idx_x().is_multiple_of(32) {
            let warp = thread::thread_idx_x() as usize / 32;
            unsafe { *(&raw mut SQUARES).cast::<f32>().add(warp) = squares };
        }
    }
    thread::sync_threads();
}

/// The norm's scale. It is one number for the whole vector, so it can wait until the sums are done.
///
/// # Safety
/// The vector must have been staged, with gains.
#[inline(always)]
unsafe fn norm_scale(job: Projection) -> f32 {
    let mut squares = 0.0;
    for warp in 0..thread::block_dim_x() / 32 {
        squares += unsafe { *(&raw const SQUARES).cast::<f32>().add(warp as usize) };
    }
    unsafe {
        intrinsics::rsqrtf(intrinsics::fast_fdividef(squares, job.columns as f32) + job.epsilon)
    }
}
// ANCHOR_END: stage

// ANCHOR: slice
/// The same 16 bytes of each of a group's rows, and the scales that go with them.
#[derive(Clone, Copy)]
struct Slice {
    words: [[u32; 4]; ROWS],
    scales: [bf16; ROWS],
}

impl Slice {
    /// Asks for slice `number` of the rows from `first_row` on, and waits for none of it.
    ///
    /// # Safety
    /// The matrix must have such a slice.
    #[inline(always)]
    unsafe fn load<F: Format>(
        inputs: &Inputs,
        job: Projection,
        first_row: u32,
        number: u32,
    ) -> Self {
        let slices = job.columns / F::IN_A_LOAD as u32;
        let mut slice = Self { words: [[0; 4]; ROWS], scales: [bf16::ONE; ROWS] };
        for row in 0..ROWS {
            let place = ((first_row + row as u32) * slices + number) as usize;
            slice.words[row] = unsafe { *inputs.weights.cast::<Quad<u32>>().add(place) }.0;
            if F::HAS_SCALES {
                slice.scales[row] =
                    unsafe { *inputs.scales.add(place * F::IN_A_LOAD / WEIGHTS_A_SCALE) };
            }
        }
        slice
    }

    /// Asks the L2 cache for such a slice, which takes no registers.
    #[inline(always)]
    fn prefetch<F: Format>(inputs: &Inputs, job: Projection, first_row: u32, number: u32) {
        let slices = job.columns / F::IN_A_LOAD as u32;
        for row in 0..ROWS {
            let place = ((first_row + row as u32) * slices + number) as usize;
            prefetch(inputs.weights.cast::<Quad<u32>>().wrapping_add(place));
            prefetch(inputs.scales.wrapping_add(place * F::IN_A_LOAD / WEIGHTS_A_SCALE));
        }
    }

    /// Adds its products with its part of the vector to the rows' sums.
    ///
    /// # Safety
    /// The vector must have been staged.
    #[inline(always)]
    unsafe fn multiply<F: Format>(&self, number: u32, sums: &mut [f32; ROWS]) {
        let quads = F::IN_A_LOAD / 4;
        let mut dots = [0.0; ROWS];
        for quad in 0..quads {
            // Four numbers of the vector serve all eight rows.
            let numbers = unsafe { *staged(number * quads as u32 + quad as u32) }.0;
            for row in 0..ROWS {
                for i in 0..4 {
                    let weight = F::weight(&self.words[row], 4 * quad + i);
                    dots[row] = GpuFloat::mul_add(weight, numbers[i], dots[row]);
                }
            }
        }
        // A row's weights here share their scale, so it too can wait.
        for row in 0..ROWS {
            sums[row] = GpuFloat::mul_add(dots[row], widen(self.scales[row]), sums[row]);
        }
    }
}
// ANCHOR_END: slice

// ANCHOR: project
/// Multiplies, and calls `finish` once for each pair of rows, with the first one's number, the two
/// results, and what `fetch` gave for that row. That is called early, so that its loads have time to come.
///
/// # Safety
/// As for `residual`.
#[inline(always)]
unsafe fn project<F: Format, T>(
    inputs: Inputs,
    job: Projection,
    fetch: impl Fn(usize) -> T,
    finish: impl Fn(usize, [f32; 2], T),
) {
    let thread = thread::thread_idx_x();
    let member = thread % job.group();
    let groups = thread::block_dim_x() / job.group();
    let wanted_row = (thread::block_idx_x() * groups + thread / job.group()) * ROWS as u32;
    // A spare group repeats the last rows, and a spare member the last slice: all must come to the barriers.
    let first_row = wanted_row.min(job.rows - ROWS as u32);
    let slices = job.columns / F::IN_A_LOAD as u32;
    let own_row = (first_row + 2 * member) as usize;
    let has_a_pair = member < ROWS as u32 / 2 && wanted_row < job.rows;

    // The first weights are on their way while the vector is staged.
    let mut slice = unsafe { Slice::load::<F>(&inputs, job, first_row, member.min(slices - 1)) };
    match inputs.gains {
        Some(_) => unsafe { stage::<4>(&inputs, job) },
        None => unsafe { stage::<8>(&inputs, job) },
    }
    let fetched = has_a_pair.then(|| fetch(own_row));

    let mut sums = [0.0; ROWS];
    let mut number = member;
    while number < slices {
        let next = number + job.group();
        // Small weights take long enough to unpack that the next could be coming meanwhile.
        if F::HAS_SCALES && next < slices {
            Slice::prefetch::<F>(&inputs, job, first_row, next);
        }
        unsafe { slice.multiply::<F>(number, &mut sums) };
        if next < slices {
            slice = unsafe { Slice::load::<F>(&inputs, job, first_row, next) };
        }
        number = next;
    }

    let pair = unsafe { pair_of_totals(sums, job.group()) };
    if let Some(fetched) = fetched {
        let scale = if inputs.gains.is_some() { unsafe { norm_scale(job) } } else { 1.0 };
        finish(own_row, pair.map(|total| total * scale), fetched);
    }
}
// ANCHOR_END: project

// ANCHOR: pair_of_totals
/// Adds up each row's sums across the group. Its first four members each get two rows' totals.
///
/// # Safety
/// The whole block must call it, once.
#[inline(always)]
unsafe fn pair_of_totals(mut sums: [f32; ROWS], group: u32) -> [f32; 2] {
    /// A *team* is a group, or one warp of a larger group. The smallest has 8 lanes.
    const MOST_TEAMS: usize = PRODUCT_THREADS as usize / 8;
    #[address_space(shared)]
    static mut TEAM_SUMS: MaybeUninit<[[f32; ROWS]; MOST_TEAMS]> = MaybeUninit::uninit();
    let team_sums = (&raw mut TEAM_SUMS).cast::<[f32; ROWS]>();

    // Partners share out their sums: each hands over half, and adds the other's to the half that it
    // keeps. Three rounds, with seven shuffles in all, leave each lane with one row.
    let thread = thread::thread_idx_x();
    for half in [4, 2, 1] {
        let keeps_lower = thread & half as u32 == 0;
        for i in 0..half {
            let (lower, upper) = (sums[i], sums[i + half]);
            let (kept, given) = if keeps_lower { (lower, upper) } else { (upper, lower) };
            sums[i] = kept + unsafe { shuffle_xor(ALL_LANES, given, half as u32) };
        }
    }
    let mut sum = sums[0];
    for distance in [8, 16] {
        if distance < group {
            sum += unsafe { shuffle_xor(ALL_LANES, sum, distance) };
        }
    }

    let member = (thread % group) as usize;
    let team_log = group.trailing_zeros().min(5);
    let own_team = unsafe { team_sums.add((thread >> team_log) as usize) };
    if member % 32 < ROWS {
        unsafe { (*own_team)[member % ROWS] = sum };
    }
    thread::sync_threads();

    let mut pair = [0.0; 2];
    for team in 0..MOST_WARPS {
        if member < ROWS / 2 && 32 * team < group {
            let sums = unsafe { &*own_team.add(team as usize) };
            pair = [pair[0] + sums[2 * member], pair[1] + sums[2 * member + 1]];
        }
    }
    pair
}
// ANCHOR_END: pair_of_totals

// ANCHOR: residual
/// Adds the product to the residual stream.
///
/// # Safety
/// Launch a group for each `ROWS` rows along x, in blocks whose threads are a power of two from 32 up,
/// with shared memory for the vector, rounded up to 128 bytes. The rows must be a multiple of `ROWS`,
/// and the matrix under 64 GiB. Every buffer must be as `job` says, from a multiple of 16 bytes.
#[for_types(Sixteen, Eight, Four)]
#[kernel]
#[launch_bounds(PRODUCT_THREADS, 2)]
pub unsafe fn residual<F: Format>(
    weights: *const u32,
    scales: *const bf16,
    vector: *const f32,
    residual: *mut f32,
    job: Projection,
) {
    let fetch = |row: usize| unsafe { *residual.add(row).cast::<[f32; 2]>() };
    let finish = |row: usize, pair: [f32; 2], old: [f32; 2]| unsafe {
        *residual.add(row).cast() = [old[0] + pair[0], old[1] + pair[1]];
    };
    let inputs = Inputs { weights, scales, vector, gains: None };
    unsafe { project::<F, _>(inputs, job, fetch, finish) }
}
// ANCHOR_END: residual

// ANCHOR: gated_layer
/// Norms the vector, multiplies, and makes one number from each pair of a gate and an up.
///
/// # Safety
/// As for `residual`.
#[for_types(Sixteen, Eight, Four)]
#[kernel]
#[launch_bounds(PRODUCT_THREADS, 2)]
pub unsafe fn gated_layer<F: Format>(
    weights: *const u32,
    scales: *const bf16,
    vector: *const f32,
    gains: *const f32,
    output: *mut f32,
    job: Projection,
) {
    let finish = |row: usize, pair: [f32; 2], ()| unsafe { *output.add(row / 2) = gated(pair) };
    let inputs = Inputs { weights, scales, vector, gains: Some(gains) };
    unsafe { project::<F, _>(inputs, job, |_| (), finish) }
}
// ANCHOR_END: gated_layer

// ANCHOR: heads
/// Norms the vector, multiplies, rotates the queries and the keys, and puts the keys and the values in
/// the cache. The position is read from memory, so that one graph serves every token.
///
/// # Safety
/// As for `residual`. The cache and the tables of angles must have a row for that position.
#[for_types(Sixteen, Eight, Four)]
#[kernel]
#[launch_bounds(PRODUCT_THREADS, 2)]
#[allow(clippy::too_many_arguments)]
pub unsafe fn heads<F: Format>(
    weights: *const u32,
    scales: *const bf16,
    vector: *const f32,
    gains: *const f32,
    position: *const u32,
    cosines: *const f32,
    sines: *const f32,
    queries: *mut f32,
    keys: *mut f32,
    values: *mut f32,
    layout: Layout,
    job: Projection,
) {
    let position = unsafe { *position } as usize;
    let fetch = |row: usize| unsafe {
        let angle = (position * layout.size as usize + (row as u32 % layout.size) as usize) / 2;
        (*cosines.add(angle), *sines.add(angle))
    };
    let finish = |row: usize, pair: [f32; 2], (cosine, sine)| unsafe {
        let turned = rotated(pair, cosine, sine);
        let first_key = layout.query_width();
        let first_value = first_key + layout.key_width();
        let cache_row = position * layout.key_width();
        if row < first_key {
            *queries.add(row).cast() = turned;
        } else if row < first_value {
            *keys.add(cache_row + row - first_key).cast() = turned;
        } else {
            *values.add(cache_row + row - first_value).cast() = pair;
        }
    };
    let inputs = Inputs { weights, scales, vector, gains: Some(gains) };
    unsafe { project::<F, _>(inputs, job, fetch, finish) }
}
// ANCHOR_END: heads

/// Norms the vector, and multiplies by a matrix of `bf16`s.
///
/// # Safety
/// As for `residual`.
#[kernel]
#[launch_bounds(PRODUCT_THREADS, 2)]
pub unsafe fn logits(
    weights: *const u32,
    vector: *const f32,
    gains: *const f32,
    output: *mut f32,
    job: Projection,
) {
    let inputs = Inputs { weights, scales: core::ptr::null(), vector, gains: Some(gains) };
    let finish = |row: usize, pair: [f32; 2], ()| unsafe { *output.add(row).cast() = pair };
    unsafe { project::<Sixteen, _>(inputs, job, |_| (), finish) }
}
