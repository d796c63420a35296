//! Finding each query's nearest points.
//!
//! `queries` is m×d, a row each. `points` is d×n, a *column* each, so that neighbouring threads read
//! neighbouring numbers. Distances are squared.

#[path = "matmul/mod.rs"]
mod matmul;
#[path = "common/ranked.rs"]
mod ranked;

use cuda_std::{kernel, thread};
use kernel_support::launch_bounds;
use kernel_support::warp::{ALL_LANES, shuffle_xor};
use matmul::tiling::{Large, Tiling};
use ranked::{GROUP, NOTHING, index_of, ranked};

/// The lanes in a warp.
const WARP: u32 = 32;

// ANCHOR: distance
// ANCHOR: one_distance
/// The squared distance between one query and one point, given the address of each one's feature 0.
///
/// # Safety
/// The query's `d` features must lie side by side, and the point's `n` apart.
#[inline(always)]
unsafe fn distance(query: *const f32, point: *const f32, n: u32, d: u32) -> f32 {
    let mut sum = 0.0;
    for feature in 0..d as usize {
        let of_query = unsafe { *query.add(feature) };
        let of_point = unsafe { *point.add(feature * n as usize) };
        let gap = of_query - of_point;
        sum += gap * gap;
    }
    sum
}
// ANCHOR_END: one_distance

// ANCHOR: every_distance
/// The squared distance from every query to every point.
///
/// # Safety
/// Launch a thread for each of the `len` = m×n pairs, along x. `queries` must be m×d, `points` d×n
/// and `distances` m×n.
#[kernel]
pub unsafe fn every_distance(
    queries: *const f32,
    points: *const f32,
    distances: *mut f32,
    len: u32,
    n: u32,
    d: u32,
) {
    let i = thread::index_1d();
    if i < len {
        // `distances` has a row for each query, and a column for each point.
        let query = i / n;
        let point = i % n;
        unsafe {
            // A query starts at the left of its row, and a point at the top of its column.
            let query_start = queries.add((query * d) as usize);
            let point_start = points.add(point as usize);
            *distances.add(i as usize) = distance(query_start, point_start, n, d);
        }
    }
}
// ANCHOR_END: every_distance
// ANCHOR_END: distance

// ANCHOR: top_k
/// Writes the `k` least keys of each row to `chosen`, least first. `key_at(i, column)` gives the key
/// of element `i` of the whole matrix, which is in that column.
///
/// # Safety
/// Launch a warp for each row, in blocks of whole warps along x. `chosen` must be `rows`×`k`.
#[inline(always)]
unsafe fn top_k(
    key_at: impl Fn(usize, u32) -> u64,
    chosen: *mut u64,
    rows: u32,
    width: u32,
    k: u32,
) {
    // ANCHOR: top_k_row
    let row = thread::index_1d() / WARP;
    let lane = thread::index_1d() % WARP;
    if row >= rows {
        return;
    }
    let row_start = row as usize * width as usize;
    // ANCHOR_END: top_k_row
    // The keys below this have been chosen already.
    let mut floor = 0;
    for pass in 0..k {
        // ANCHOR: top_k_lane
        // Find the least key that is left in this lane's columns.
        let mut least = NOTHING;
        for column in (lane..width).step_by(WARP as usize) {
            let key = key_at(row_start + column as usize, column);
            if key >= floor {
                least = least.min(key);
            }
        }
        // ANCHOR_END: top_k_lane
        // ANCHOR: top_k_warp
        // Compare with the other lanes, until all have the least of the whole row.
        for bits in [16, 8, 4, 2, 1] {
            let other = unsafe { shuffle_xor(ALL_LANES, least, bits) };
            least = least.min(other);
        }
        if lane == 0 {
            unsafe { *chosen.add((row * k + pass) as usize) = least };
        }
        floor = least.saturating_add(1);
        // ANCHOR_END: top_k_warp
    }
}
// ANCHOR_END: top_k

// ANCHOR: least
/// The `k` least numbers of each row, as keys that hold their columns.
///
/// # Safety
/// Launch a warp for each row, in blocks of whole warps along x. `numbers` must be `rows`×`width`,
/// and `chosen` `rows`×`k`.
#[kernel]
pub unsafe fn least_numbers(numbers: *const f32, chosen: *mut u64, rows: u32, width: u32, k: u32) {
    let key_at = |i, column| ranked(unsafe { *numbers.add(i) }, column);
    unsafe { top_k(key_at, chosen, rows, width, k) }
}

/// The `k` least of each row of ready-made keys.
///
/// # Safety
/// Launch a warp for each row, in blocks of whole warps along x. `keys` must be `rows`×`width`, and
/// `chosen` `rows`×`k`.
#[kernel]
pub unsafe fn least_keys(keys: *const u64, chosen: *mut u64, rows: u32, width: u32, k: u32) {
    let key_at = |i, _column| unsafe { *keys.add(i) };
    unsafe { top_k(key_at, chosen, rows, width, k) }
}
// ANCHOR_END: least

// ANCHOR: minima
/// Chapter 7's product with another ending: for each query and each group of points, it keeps only
/// the least of |p|² − 2q·p. That is the distance less |q|², which is the same for every point.
///
/// # Safety
/// As for [`minima_narrow`] if `WIDTH` is 1, and as for [`minima_wide`] if it is 4.
#[inline(always)]
unsafe fn group_minima<const WIDTH: usize>(
    queries: *const f32,
    points: *const f32,
    norms: *const f32,
    minima: *mut f32,
    m: usize,
    n: usize,
    d: usize,
) {
    // ANCHOR: minima_product
    // The block's tile of the product starts at query `top` and point `left`.
    let (top, left) = matmul::corner::<Large>(m, n);
    // This thread's 8×8 accumulators. Each holds q·p for one query and one point.
    let dots =
        unsafe { matmul::tile::<Large, false, WIDTH>((queries, points), (top, left), [m, n, d]) };
    // ANCHOR_END: minima_product

    // ANCHOR: minima_thread
    // For each of this thread's 8 queries, find the least over its 8 points.
    let mut least = [f32::INFINITY; Large::THREAD_ROWS];
    for j in 0..Large::THREAD_COLUMNS {
        let (_, (_, column)) = dots.get(0, j);
        let point = left + column;
        // A point past the end must never be the least.
        let norm = if point < n { unsafe { *norms.add(point) } } else { f32::INFINITY };
        for i in 0..Large::THREAD_ROWS {
            let (dot, _) = dots.get(i, j);
            least[i] = least[i].min(norm - 2.0 * dot);
        }
    }
    // ANCHOR_END: minima_thread

    // ANCHOR: minima_warp
    for i in 0..Large::THREAD_ROWS {
        // Eight lanes share this query, and their 8 × 8 points are one group.
        let mut group_least = least[i];
        for bits in [2, 4, 8] {
            let other = unsafe { shuffle_xor(ALL_LANES, group_least, bits) };
            group_least = group_least.min(other);
        }
        // The lane that has the group's first point writes for all eight.
        let (_, (row, column)) = dots.get(i, 0);
        let query = top + row;
        let point = left + column;
        if point % GROUP == 0 && query < m && point < n {
            let groups = n.div_ceil(GROUP);
            let group = point / GROUP;
            unsafe { *minima.add(query * groups + group) = group_least };
        }
    }
    // ANCHOR_END: minima_warp
}
// ANCHOR_END: minima

/// The least of |p|² − 2q·p in each group of points, for each query, with loads of one number.
///
/// # Safety
/// Launch a block of `Large::THREADS` for each `Large` tile of an m×n matrix, along x. `queries` must
/// be m×d, `points` d×n, `norms` n long and `minima` m×⌈n / `GROUP`⌉, with each of m, n and d from 1
/// to 2³⁰.
#[kernel]
#[launch_bounds(Large::THREADS as u32, Large::RESIDENT)]
pub unsafe fn minima_narrow(
    queries: *const f32,
    points: *const f32,
    norms: *const f32,
    minima: *mut f32,
    m: u32,
    n: u32,
    d: u32,
) {
    unsafe { group_minima::<1>(queries, points, norms, minima, m as usize, n as usize, d as usize) }
}

/// As [`minima_narrow`], with vectorised loads of four numbers.
///
/// # Safety
/// Launch it as `minima_narrow`, with the same buffers. Also, n and d must be multiples of 4, and
/// `queries` and `points` must start at multiples of 16 bytes.
#[kernel]
#[launch_bounds(Large::THREADS as u32, Large::RESIDENT)]
pub unsafe fn minima_wide(
    queries: *const f32,
    points: *const f32,
    norms: *const f32,
    minima: *mut f32,
    m: u32,
    n: u32,
    d: u32,
) {
    unsafe { group_minima::<4>(queries, points, norms, minima, m as usize, n as usize, d as usize) }
}

// ANCHOR: candidates
/// The true distance to every point of the `kept` groups that each query has chosen, as keys.
///
/// # Safety
/// Launch a block of `GROUP` threads for each element of `groups`, along x. `queries` must be m×d,
/// `points` d×n, `groups` m×`kept`, and `keys` must have an element for each thread.
#[kernel]
pub unsafe fn candidates(
    queries: *const f32,
    points: *const f32,
    groups: &[u64],
    keys: *mut u64,
    kept: u32,
    n: u32,
    d: u32,
) {
    // A block takes one chosen group, and each of its threads one point of that group.
    let block = thread::block_idx_x();
    let group = index_of(groups[block as usize]);
    let point = group * GROUP as u32 + thread::thread_idx_x();
    let query = block / kept;
    unsafe {
        let query_start = queries.add((query * d) as usize);
        // The last group may have fewer than `GROUP` points.
        let mut key = NOTHING;
        if point < n {
            let point_start = points.add(point as usize);
            key = ranked(distance(query_start, point_start, n, d), point);
        }
        let i = thread::index_1d() as usize;
        *keys.add(i) = key;
    }
}
// ANCHOR_END: candidates

// ANCHOR: vote
/// The commonest class among each query's `k` neighbours; of equals, the lowest. `classes` has each
/// point's class.
///
/// # Safety
/// Launch a thread for each query, along x. `winners` must have an element for each `k` `neighbours`.
#[kernel]
pub unsafe fn vote(neighbours: &[u64], classes: &[u32], winners: *mut u32, k: u32) {
    let query = thread::index_1d() as usize;
    let k = k as usize;
    // The guard: a spare thread's range lies past the end, so `get` gives `None`.
    if let Some(nearest) = neighbours.get(query * k..(query + 1) * k) {
        let mut winner = 0;
        let mut most_votes = 0;
        for &neighbour in nearest {
            // Count the neighbours that have the same class as this one.
            let class = classes[index_of(neighbour) as usize];
            let mut votes = 0u32;
            for &voter in nearest {
                if classes[index_of(voter) as usize] == class {
                    votes += 1;
                }
            }
            if votes > most_votes || (votes == most_votes && class < winner) {
                winner = class;
                most_votes = votes;
            }
        }
        unsafe { *winners.add(query) = winner };
    }
}
// ANCHOR_END: vote
