//! Each point's nearest centroid, in tiles: a matrix product's shape, with squared gaps for products.

#[path = "common/quad.rs"]
mod quad;
#[path = "common/ranked.rs"]
mod ranked;
#[path = "common/shapes.rs"]
mod shapes;

use core::mem::MaybeUninit;
use cuda_std::{GpuFloat, address_space, kernel, thread};
use kernel_support::launch_bounds;
use kernel_support::warp::{ALL_LANES, shuffle_xor};
use quad::Quad;
use shapes::{CENTROID_EACH as EACH, CENTROID_THREADS};

const THREADS: usize = CENTROID_THREADS as usize;
/// How many features a tile has.
const DEPTH: usize = 16;
/// The padding keeps quads aligned, and spreads a transposing store over the banks.
const PADDING: usize = 4;
/// The most points and centroids that any tiling has, together.
const MOST_ROWS: usize = 256 + 16;

/// How many rows of a tile the block's threads cover at once.
const ROWS_AT_ONCE: usize = THREADS / DEPTH;
/// A thread's numbers of one tile. The compiler drops those that a smaller tile does not use.
type Fetched = [f32; 256 / ROWS_AT_ONCE];

/// This thread's first row in a tile, and its feature.
#[inline(always)]
fn row_and_feature() -> (usize, usize) {
    let thread = thread::thread_idx_x() as usize;
    (thread / DEPTH, thread % DEPTH)
}

/// This thread's numbers of `ROWS` rows from `top` on, and `DEPTH` of their `d` features from `first`
/// on. Past an edge they are zeros.
#[inline(always)]
fn fetch<const ROWS: usize>(matrix: &[f32], (top, first): (usize, usize), d: usize) -> Fetched {
    let (row, feature) = row_and_feature();
    let mut place = (top + row) * d + first + feature;
    let mut numbers = [0.0; _];
    for turn in 0..ROWS / ROWS_AT_ONCE {
        if first + feature < d && place < matrix.len() {
            numbers[turn] = matrix[place];
        }
        place += ROWS_AT_ONCE * d;
    }
    numbers
}

/// Stores what `fetch` brought in `tile`, as `[feature][row]`.
///
/// # Safety
/// `tile` must have room, and no thread may still be reading it.
#[inline(always)]
unsafe fn stash<const ROWS: usize>(tile: *mut f32, numbers: Fetched) {
    let (row, feature) = row_and_feature();
    for turn in 0..ROWS / ROWS_AT_ONCE {
        unsafe {
            *tile.add(feature * (ROWS + PADDING) + row + turn * ROWS_AT_ONCE) = numbers[turn]
        };
    }
}

/// A block takes `POINTS` points, and goes through the centroids `CENTROIDS` at a time.
///
/// # Safety
/// As for [`by_16`], with a block for each `POINTS` points.
#[inline(always)]
unsafe fn assign<const POINTS: usize, const CENTROIDS: usize>(
    (points, centroids): (&[f32], &[f32]),
    (nearest, distances): (*mut u32, *mut f32),
    d: usize,
) {
    #[address_space(shared)]
    static mut TILES: MaybeUninit<[Quad<f32>; DEPTH * (MOST_ROWS + 2 * PADDING) / 4]> =
        MaybeUninit::uninit();

    let point_tile = (&raw mut TILES).cast::<f32>();
    let centroid_tile = unsafe { point_tile.add(DEPTH * (POINTS + PADDING)) };
    // Neighbouring lanes have the same four points, and different centroids.
    let lanes_across = CENTROIDS / EACH;
    let own_point = thread::thread_idx_x() as usize / lanes_across * EACH;
    let own_centroid = thread::thread_idx_x() as usize % lanes_across * EACH;
    let top = thread::block_idx_x() as usize * POINTS;

    let mut best = [(f32::INFINITY, 0); EACH];
    let mut next_points = fetch::<POINTS>(points, (top, 0), d);
    let mut next_centroids = fetch::<CENTROIDS>(centroids, (0, 0), d);
    let mut left = 0;
    while left * d < centroids.len() {
        let mut sums = [[0.0; EACH]; EACH];
        for first in (0..d).step_by(DEPTH) {
            unsafe { stash::<POINTS>(point_tile, next_points) };
            unsafe { stash::<CENTROIDS>(centroid_tile, next_centroids) };
            thread::sync_threads();
            // Ask for the next tiles, which start on the next centroids once the features run out.
            let (next_left, next_first) =
                if first + DEPTH < d { (left, first + DEPTH) } else { (left + CENTROIDS, 0) };
            if next_left * d < centroids.len() {
                next_points = fetch::<POINTS>(points, (top, next_first), d);
                next_centroids = fetch::<CENTROIDS>(centroids, (next_left, next_first), d);
            }
            // The zeros past the last feature add nothing, and a loop of fixed length is quicker.
            for feature in 0..DEPTH {
                let Quad(ours) =
                    unsafe { *point_tile.add(feature * (POINTS + PADDING) + own_point).cast() };
                let Quad(theirs) = unsafe {
                    *centroid_tile.add(feature * (CENTROIDS + PADDING) + own_centroid).cast()
                };
                add_squared_gaps(&mut sums, ours, theirs);
            }
            thread::sync_threads();
        }
        for j in 0..EACH {
            let cluster = left + own_centroid + j;
            for i in 0..EACH {
                if cluster * d < centroids.len() && sums[i][j] < best[i].0 {
                    best[i] = (sums[i][j], cluster as u32);
                }
            }
        }
        left += CENTROIDS;
    }

    for i in 0..EACH {
        let (distance, cluster) = unsafe { nearest_of_lanes(best[i], lanes_across as u32) };
        let point = top + own_point + i;
        if own_centroid == 0 && point * d < points.len() {
            unsafe { *nearest.add(point) = cluster };
            unsafe { *distances.add(point) = distance };
        }
    }
}

#[inline(always)]
fn add_squared_gaps(sums: &mut [[f32; EACH]; EACH], points: [f32; EACH], centroids: [f32; EACH]) {
    for i in 0..EACH {
        for j in 0..EACH {
            let gap = points[i] - centroids[j];
            sums[i][j] = GpuFloat::mul_add(gap, gap, sums[i][j]);
        }
    }
}

/// The least distance among so many neighbouring `lanes`, and its cluster. A tie goes to the lowest.
///
/// # Safety
/// All 32 lanes must call it, with the same power of two.
#[inline(always)]
unsafe fn nearest_of_lanes((distance, cluster): (f32, u32), lanes: u32) -> (f32, u32) {
    let mut key = ranked::ranked(distance, cluster);
    for apart in [16, 8, 4, 2, 1] {
        if apart < lanes {
            key = key.min(unsafe { shuffle_xor(ALL_LANES, key, apart) });
        }
    }
    ranked::unranked(key)
}

/// As `learning::assign`, for few centroids.
///
/// # Safety
/// Launch a block of `CENTROID_THREADS` threads for each 256 points, along x. Points and centroids have
/// `d` features each, which is not 0. Both outputs must have room for a number for each point.
#[kernel]
#[launch_bounds(CENTROID_THREADS, 2)]
pub unsafe fn by_16(
    points: &[f32],
    centroids: &[f32],
    nearest: *mut u32,
    distances: *mut f32,
    d: u32,
) {
    unsafe { assign::<256, 16>((points, centroids), (nearest, distances), d as usize) }
}

/// The same, for many.
///
/// # Safety
/// As for `by_16`, with a block for each 64 points.
#[kernel]
#[launch_bounds(CENTROID_THREADS, 3)]
pub unsafe fn by_64(
    points: &[f32],
    centroids: &[f32],
    nearest: *mut u32,
    distances: *mut f32,
    d: u32,
) {
    unsafe { assign::<64, 64>((points, centroids), (nearest, distances), d as usize) }
}

/// The same, for many centroids and few points.
///
/// # Safety
/// As for `by_16`, with a block for each 32 points.
#[kernel]
#[launch_bounds(CENTROID_THREADS, 2)]
pub unsafe fn by_128(
    points: &[f32],
    centroids: &[f32],
    nearest: *mut u32,
    distances: *mut f32,
    d: u32,
) {
    unsafe { assign::<32, 128>((points, centroids), (nearest, distances), d as usize) }
}
