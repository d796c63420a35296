//! Choosing among the `f32` product's kernels, by estimating how long each would take.

use crate::Shape;
use crate::thin::Roles;
use gpu::Properties;
use kernels::tiling::{Flat, Large, Small, Tall, Tiling};

/// The kernels of the `f32` product.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kernel {
    /// No tiles: for up to four rows of A, or four contiguous columns of B.
    MatrixVector,
    /// Tiles of 16×64.
    Flat,
    /// Tiles of 32×64.
    Small,
    /// Tiles of 128×32.
    Tall,
    /// Tiles of 64×128.
    Large,
    /// Large tiles, from a transposed copy of A. It needs compute capability 8.0, never splits k, and
    /// takes a workspace the size of A, and of B too unless that has aligned rows along n.
    Packed,
}

/// How to work out one product.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Plan {
    /// Which kernel does the multiplying.
    pub kernel: Kernel,
    /// At most how many parts k is cut into. More than one take a workspace of an m×n matrix each.
    pub parts: usize,
}

/// The length of each part of `len`, and how many there are: no more than `parts`, and none empty.
pub(crate) fn split(len: usize, parts: usize) -> (usize, usize) {
    /// A grid has no more rows of blocks than this.
    const MOST_PARTS: usize = 65_535;
    let part_len = len.div_ceil(parts.clamp(1, MOST_PARTS));
    (part_len, len.div_ceil(part_len))
}

/// The most bytes that the parts of a product may take.
const MOST_WORKSPACE: usize = 64 << 20;

/// Numbers of parts that are worth an estimate, for a result of so many `tiles`: a few small ones, and
/// those that just fill each of so many `places` from one to four times.
pub(crate) fn ways_to_split(
    shape: Shape,
    steps: usize,
    tiles: usize,
    places: usize,
) -> impl Iterator<Item = usize> {
    let that_fit = MOST_WORKSPACE / 4 / (shape.m * shape.n).max(1);
    let most = if tiles < 8 * places { that_fit.min(steps / 4) } else { 1 };
    let filling = [1, 2, 3, 4].map(|times| (times * places / tiles.max(1)).min(most));
    [1, 2, 3, 4, 6]
        .into_iter()
        .chain(filling)
        .filter(move |parts| *parts == 1 || (2..=most).contains(parts))
}

/// The microseconds that it takes to add up so many parts.
pub(crate) fn adding_time(shape: Shape, parts: usize) -> f32 {
    const LAUNCH: f32 = 5.0;
    const FOR_A_MILLION: f32 = 1.5;
    if parts == 1 { 0.0 } else { LAUNCH + FOR_A_MILLION * (parts * shape.m * shape.n) as f32 / 1e6 }
}

/// The candidate with the least time.
pub(crate) fn quickest<P>(candidates: impl Iterator<Item = (P, f32)>) -> P {
    candidates.min_by(|a, b| a.1.total_cmp(&b.1)).expect("one part is always a candidate").0
}

/// What is known of one tiled kernel. The times are microseconds, fitted to those on an H200. Only their
/// ratios decide the choice.
struct Tiled {
    kernel: Kernel,
    rows: usize,
    columns: usize,
    resident: usize,
    /// An SM's time for one step of one block, if it has enough blocks to keep it busy.
    step: f32,
}

const fn tiled<T: Tiling>(kernel: Kernel, step: f32) -> Tiled {
    Tiled { kernel, rows: T::ROWS, columns: T::COLUMNS, resident: T::RESIDENT as usize, step }
}

// ANCHOR: estimate
const TILED: [Tiled; 4] = [
    tiled::<Large>(Kernel::Large, 0.64),
    tiled::<Tall>(Kernel::Tall, 0.46),
    tiled::<Small>(Kernel::Small, 0.245),
    tiled::<Flat>(Kernel::Flat, 0.134),
];
/// The time of each step that an SM spends waiting, however many blocks it holds at once.
const WAIT: f32 = 0.13;
/// Starting a block and storing its tile takes as long as so many steps.
const OVERHEAD_STEPS: f32 = 0.5;

impl Tiled {
    /// About how many microseconds the product takes. It ends when the busiest SM does.
    fn estimate(&self, shape: Shape, parts: usize, multiprocessors: usize) -> f32 {
        let steps = shape.k.div_ceil(Large::DEPTH).div_ceil(parts) as f32 + OVERHEAD_STEPS;
        let blocks_each = (self.tiles(shape) * parts).div_ceil(multiprocessors);
        let waves = blocks_each.div_ceil(self.resident);
        let busy = blocks_each as f32 * self.step;
        let waiting = waves as f32 * WAIT;
        steps * (busy + waiting) + adding_time(shape, parts)
    }
    // ANCHOR_END: estimate

    fn tiles(&self, shape: Shape) -> usize {
        shape.m.div_ceil(self.rows) * shape.n.div_ceil(self.columns)
    }
}

/// From these sizes on, copying A takes less time than it saves.
fn is_worth_packing(Shape { m, k, n, b_transposed }: Shape) -> bool {
    let shortest = if b_transposed { 1500 } else { 2000 };
    m >= shortest && n >= shortest && k >= 256
}

impl Plan {
    // ANCHOR: choose
    /// The plan that should be quickest on this device. It depends on nothing but the shape and the
    /// card, so each run adds up in the same order.
    pub fn choose(device: &Properties, shape: Shape) -> Self {
        if let Some(roles) = Roles::of(shape) {
            return Self {
                kernel: Kernel::MatrixVector,
                parts: roles.parts_to_fill::<f32>(device),
            };
        }
        let plan = Self::quickest_tiled(device, shape, true);
        let can_pack = device.compute_capability >= (8, 0) && plan.parts == 1;
        if can_pack && is_worth_packing(shape) {
            Self { kernel: Kernel::Packed, ..plan }
        } else {
            plan
        }
    }
    // ANCHOR_END: choose

    /// The quickest of those that take no workspace.
    pub fn choose_without_workspace(device: &Properties, shape: Shape) -> Self {
        match Roles::of(shape) {
            Some(_) => Self { kernel: Kernel::MatrixVector, parts: 1 },
            None => Self::quickest_tiled(device, shape, false),
        }
    }

    fn quickest_tiled(device: &Properties, shape: Shape, may_split: bool) -> Self {
        let multiprocessors = device.multiprocessors as usize;
        let steps = if may_split { shape.k / Large::DEPTH } else { 0 };
        quickest(TILED.iter().flat_map(|tiled| {
            ways_to_split(shape, steps, tiled.tiles(shape), multiprocessors).map(move |parts| {
                (
                    Self { kernel: tiled.kernel, parts },
                    tiled.estimate(shape, parts, multiprocessors),
                )
            })
        }))
    }
}
