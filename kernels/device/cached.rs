//! One token's attention to the key-value cache, with a long cache cut into parts for several blocks.

#[path = "common/decoding.rs"]
mod decoding;
#[path = "common/quad.rs"]
mod quad;
#[path = "common/running.rs"]
mod running;

use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU32, Ordering};
use cuda_std::{GpuFloat, address_space, kernel, thread};
use decoding::{ATTEND_THREADS, KEYS_A_PART, Layout, MOST_QUADS, PARTIAL_NUMBERS};
use kernel_support::launch_bounds;
use kernel_support::warp::{ALL_LANES, shuffle_xor};
use quad::Quad;
use running::{Running, exp};

/// How many keys, and values, a thread asks for before it waits for any.
const IN_FLIGHT: usize = 8;

// ANCHOR: partial
/// Four columns of the attention to some of the keys.
#[derive(Clone, Copy)]
struct Partial {
    running: Running,
    sums: [f32; 4],
}

impl Partial {
    const EMPTY: Self = Self { running: Running::START, sums: [0.0; 4] };

    /// Takes in the attention to some other keys. Each side is corrected to the greater greatest.
    #[inline(always)]
    fn merge(&mut self, other: Self) {
        let own_correction = self.running.raise_to(other.running.greatest);
        let other_correction = exp(other.running.greatest - self.running.greatest);
        self.running.total += other.running.total * other_correction;
        for i in 0..4 {
            self.sums[i] = self.sums[i] * own_correction + other.sums[i] * other_correction;
        }
    }
}
// ANCHOR_END: partial

const _: () = assert!(size_of::<Partial>() == PARTIAL_NUMBERS * size_of::<f32>());

// ANCHOR: walk
/// A *team* of `lanes` neighbours takes a key at a time, and each lane has a quad of the head. The
/// block's teams take turns from `first` up to `end`. `load` gives a position's key and value.
///
/// # Safety
/// The whole block must call it.
#[inline(always)]
unsafe fn walk(
    query: [f32; 4],
    lanes: u32,
    (first, end): (u32, u32),
    load: impl Fn(u32) -> [[f32; 4]; 2],
) -> Partial {
    let teams = thread::block_dim_x() / lanes;
    let team = thread::thread_idx_x() / lanes;
    let mut partial = Partial::EMPTY;
    let mut round_start = first;
    while round_start < end {
        let position = |j: usize| round_start + j as u32 * teams + team;
        // A team that is past the end repeats the last position, and masks it.
        let mut scores = [0.0; IN_FLIGHT];
        let mut values = [[0.0; 4]; IN_FLIGHT];
        for j in 0..IN_FLIGHT {
            let [key, value] = load(position(j).min(end - 1));
            values[j] = value;
            for i in 0..4 {
                scores[j] = GpuFloat::mul_add(query[i], key[i], scores[j]);
            }
        }
        // The team adds up all eight dot products together, so that no shuffle waits for the last.
        for distance in [16, 8, 4, 2, 1] {
            if distance < lanes {
                scores = scores.map(|own| own + unsafe { shuffle_xor(ALL_LANES, own, distance) });
            }
        }

        let mut greatest = f32::MIN;
        for j in 0..IN_FLIGHT {
            scores[j] = if position(j) < end { scores[j] } else { f32::NEG_INFINITY };
            greatest = greatest.max(scores[j]);
        }
        let correction = partial.running.raise_to(greatest);
        partial.sums = partial.sums.map(|sum| sum * correction);
        for j in 0..IN_FLIGHT {
            let weight = partial.running.add(scores[j]);
            for i in 0..4 {
                partial.sums[i] = GpuFloat::mul_add(weight, values[j][i], partial.sums[i]);
            }
        }
        round_start += IN_FLIGHT as u32 * teams;
    }
    partial
}
// ANCHOR_END: walk

// ANCHOR: across_teams
/// Gives the first team the merger of all the block's teams.
///
/// # Safety
/// The whole block must call it, once.
#[inline(always)]
unsafe fn across_teams(mut partial: Partial, lanes: u32) -> Partial {
    #[address_space(shared)]
    static mut SLOTS: MaybeUninit<[Partial; ATTEND_THREADS as usize]> = MaybeUninit::uninit();
    let slots = (&raw mut SLOTS).cast::<Partial>();
    let thread = thread::thread_idx_x();
    // The upper half hands over to the lower, until one team is left.
    let mut half = thread::block_dim_x() / 2;
    while half >= lanes {
        if (half..2 * half).contains(&thread) {
            unsafe { *slots.add(thread as usize) = partial };
        }
        thread::sync_threads();
        if thread < half {
            partial.merge(unsafe { *slots.add((thread + half) as usize) });
        }
        half /= 2;
    }
    partial
}
// ANCHOR_END: across_teams

// ANCHOR: attend
/// Each head's attention to the cache, up to and with `position`.
///
/// # Safety
/// Launch a block for each head along x, and for each possible part along y. Its threads must be a
/// power of two from 32 up. A head's size must be a multiple of 4, and at most 128, and the buffers as
/// `layout` says. `partials` must have room for `MOST_QUADS` of them a block, and `finished` must hold
/// as many zeros a head.
#[kernel]
#[launch_bounds(ATTEND_THREADS, 1)]
#[allow(clippy::too_many_arguments)]
pub unsafe fn attend(
    queries: *const f32,
    keys: *const f32,
    values: *const f32,
    position: *const u32,
    partials: *mut f32,
    finished: *mut u32,
    output: *mut f32,
    layout: Layout,
) {
    // ANCHOR: parts
    // A graph's grid is fixed, so it has blocks for the longest cache. Those not yet needed leave.
    let (head, part) = (thread::block_idx_x(), thread::block_idx_y());
    let positions = unsafe { *position } + 1;
    let part_len = positions.div_ceil(thread::grid_dim_y()).max(KEYS_A_PART);
    let parts = positions.div_ceil(part_len);
    if part >= parts {
        return;
    }
    let range = (part * part_len, positions.min((part + 1) * part_len));
    // ANCHOR_END: parts

    // A spare lane repeats the head's last quad, with a query of zeros.
    let quads = layout.size / 4;
    let lanes = quads.next_power_of_two();
    let thread = thread::thread_idx_x();
    let column = 4 * (thread % lanes).min(quads - 1);
    let scale = if thread % lanes < quads { 1.0 / GpuFloat::sqrt(layout.size as f32) } else { 0.0 };
    let quad_at =
        |numbers: *const f32, start: usize| unsafe { *numbers.add(start).cast::<Quad<f32>>() }.0;
    let query_start = (head * layout.size + column) as usize;
    let query = quad_at(queries, query_start).map(|number| number * scale);
    let key_start = (head / (layout.heads / layout.key_heads) * layout.size + column) as usize;
    let load = |position: u32| {
        let start = position as usize * layout.key_width() + key_start;
        [quad_at(keys, start), quad_at(values, start)]
    };
    let mut partial = unsafe { across_teams(walk(query, lanes, range, load), lanes) };
    if thread >= quads {
        return;
    }

    // ANCHOR: last_part
    // Each quad's last part to finish merges them all, in a fixed order.
    if parts > 1 {
        let slot = |part: u32| unsafe {
            partials
                .cast::<Partial>()
                .add(((head * thread::grid_dim_y() + part) * MOST_QUADS + thread) as usize)
        };
        unsafe { *slot(part) = partial };
        let count =
            unsafe { AtomicU32::from_ptr(finished.add((head * MOST_QUADS + thread) as usize)) };
        if count.fetch_add(1, Ordering::AcqRel) + 1 < parts {
            return;
        }
        count.store(0, Ordering::Relaxed);
        partial = Partial::EMPTY;
        for part in 0..parts {
            partial.merge(unsafe { *slot(part) });
        }
    }
    // ANCHOR_END: last_part
    let result = partial.sums.map(|sum| sum / partial.running.total);
    unsafe { *output.add(query_start).cast() = Quad(result) };
}
// ANCHOR_END: attend
