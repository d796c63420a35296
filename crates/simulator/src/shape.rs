//! The shape of a launch, and the rules for it that every GPU shares.

use crate::finding::Finding;
use crate::interface::Kernel;
use crate::limits;
use crate::occupancy::Multiprocessor;
use std::fmt;

/// A size or a position in up to three dimensions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Dim3 {
    pub x: u32,
    pub y: u32,
    pub z: u32,
}

impl Dim3 {
    /// `x * y * z`, or `u64::MAX` if that is more.
    pub fn count(self) -> u64 {
        (u64::from(self.x) * u64::from(self.y)).saturating_mul(self.z.into())
    }

    /// The position of number `index` in a shape of this size, with `x` changing fastest.
    pub fn position(self, index: u32) -> Self {
        Self { x: index % self.x, y: index / self.x % self.y, z: index / self.x / self.y }
    }

    /// The reverse of [`position`](Self::position).
    pub(crate) fn index(self, Self { x, y, z }: Self) -> u32 {
        (z * self.y + y) * self.x + x
    }

    /// A position, with as many coordinates as this size has.
    fn show(self, Self { x, y, z }: Self) -> String {
        match self {
            Self { y: 1, z: 1, .. } => format!("{x}"),
            Self { z: 1, .. } => format!("({x}, {y})"),
            _ => format!("({x}, {y}, {z})"),
        }
    }

    pub(crate) fn each_axis(self, other: Self, combine: impl Fn(u32, u32) -> u32) -> Self {
        (combine(self.x, other.x), combine(self.y, other.y), combine(self.z, other.z)).into()
    }

    pub(crate) fn axes(self) -> [u32; 3] {
        [self.x, self.y, self.z]
    }
}

impl From<u32> for Dim3 {
    fn from(x: u32) -> Self {
        Self { x, y: 1, z: 1 }
    }
}

impl From<(u32, u32)> for Dim3 {
    fn from((x, y): (u32, u32)) -> Self {
        Self { x, y, z: 1 }
    }
}

impl From<(u32, u32, u32)> for Dim3 {
    fn from((x, y, z): (u32, u32, u32)) -> Self {
        Self { x, y, z }
    }
}

/// Shows a size, as `256` or `16×16`.
impl fmt::Display for Dim3 {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self { x, y: 1, z: 1 } => write!(f, "{x}"),
            Self { x, y, z: 1 } => write!(f, "{x}×{y}"),
            Self { x, y, z } => write!(f, "{x}×{y}×{z}"),
        }
    }
}

/// One thread of a launch.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Thread {
    pub block: Dim3,
    pub thread: Dim3,
}

impl fmt::Display for Thread {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let position = |at| match at {
            Dim3 { x, y: 0, z: 0 } => format!("{x}"),
            Dim3 { x, y, z: 0 } => format!("({x}, {y})"),
            Dim3 { x, y, z } => format!("({x}, {y}, {z})"),
        };
        write!(f, "thread {} of block {}", position(self.thread), position(self.block))
    }
}

/// How many blocks to run, and how many threads in each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LaunchConfig {
    pub grid_dim: Dim3,
    pub block_dim: Dim3,
    /// Shared memory for each block, beyond the kernel's shared statics.
    pub shared_mem_bytes: u32,
    /// Whether a block may take more than 48 KiB in all, up to what the device has.
    pub has_large_shared_mem: bool,
}

impl LaunchConfig {
    pub const MAX_BLOCK_THREADS: u32 = 1024;
    pub const MAX_BLOCK: [u32; 3] = [1024, 1024, 64];
    pub const MAX_GRID: [u32; 3] = [i32::MAX as u32, 65_535, 65_535];

    pub fn new(grid: impl Into<Dim3>, block: impl Into<Dim3>) -> Self {
        Self {
            grid_dim: grid.into(),
            block_dim: block.into(),
            shared_mem_bytes: 0,
            has_large_shared_mem: false,
        }
    }

    pub fn with_shared_mem(self, shared_mem_bytes: u32) -> Self {
        Self { shared_mem_bytes, ..self }
    }

    /// As CUDA does, the course makes you ask for more than 48 KiB, since cards differ in how much
    /// more they have.
    pub fn with_large_shared_mem(self, shared_mem_bytes: u32) -> Self {
        Self { shared_mem_bytes, has_large_shared_mem: true, ..self }
    }

    pub fn threads(&self) -> u64 {
        self.grid_dim.count().saturating_mul(self.block_dim.count())
    }

    /// The thread with this number, counting through one block after another.
    pub(crate) fn thread(&self, number: u64) -> Thread {
        let size = self.block_dim.count();
        Thread {
            block: self.grid_dim.position((number / size) as u32),
            thread: self.block_dim.position((number % size) as u32),
        }
    }

    /// As the thread displays, but with as many coordinates as the launch has, zeros too.
    pub(crate) fn name(&self, Thread { block, thread }: Thread) -> String {
        format!("thread {} of block {}", self.block_dim.show(thread), self.grid_dim.show(block))
    }

    pub(crate) fn block_name(&self, number: u32) -> String {
        format!("block {}", self.grid_dim.show(self.grid_dim.position(number)))
    }

    /// Why a GPU with such multiprocessors would refuse this launch, if there is a reason. Only large
    /// shared memory depends on the `card`.
    pub fn refusal(&self, kernel: &Kernel, card: &Multiprocessor) -> Option<Finding> {
        let (message, help) = self.fault(kernel, card)?;
        Some(kernel.not_launched(message, help))
    }

    fn fault(&self, kernel: &Kernel, card: &Multiprocessor) -> Option<(String, &'static str)> {
        const SMALLER: &str = "use smaller blocks and more of them; 256 threads is a good start";
        let (grid, block) = (self.grid_dim, self.block_dim);
        if grid.count() == 0 {
            let help = "round the number of blocks up with `div_ceil`, and skip the launch when there is no data";
            return Some((format!("the grid has {grid} blocks, and the least is 1"), help));
        }
        if block.count() == 0 {
            let help = "give each block some threads; 256 is a good start";
            return Some((format!("a block has {block} threads, and the least is 1"), help));
        }
        if block.count() > Self::MAX_BLOCK_THREADS.into() {
            let (threads, limit) = (block.count(), Self::MAX_BLOCK_THREADS);
            return Some((
                format!("a block has {threads} threads, and the limit is {limit}"),
                SMALLER,
            ));
        }
        if let Some(limit) = kernel.max_threads.filter(|limit| block.count() > *limit) {
            let threads = block.count();
            return Some((
                format!("a block has {threads} threads, and its launch bounds allow {limit}"),
                SMALLER,
            ));
        }
        for (what, size, limits) in
            [("a block", block, Self::MAX_BLOCK), ("the grid", grid, Self::MAX_GRID)]
        {
            for ((axis, size), limit) in ['x', 'y', 'z'].into_iter().zip(size.axes()).zip(limits) {
                if size > limit {
                    let help = "put the longest dimension on x, or give each thread more work";
                    return Some((
                        format!("{what} measures {size} along {axis}, and the limit is {limit}"),
                        help,
                    ));
                }
            }
        }
        let cluster = kernel.cluster;
        if cluster.count() > limits::CLUSTER_BLOCKS {
            let limit = limits::CLUSTER_BLOCKS;
            let message = format!("a cluster has {cluster} blocks, and the limit is {limit}");
            return Some((message, "ask for smaller clusters; 2 blocks is usual"));
        }
        if grid.axes().iter().zip(cluster.axes()).any(|(size, side)| size % side != 0) {
            let message =
                format!("the grid has {grid} blocks, and they go in clusters of {cluster}");
            return Some((message, "round the grid up to a whole number of clusters"));
        }
        let shared = kernel.shared_bytes + u64::from(self.shared_mem_bytes);
        let limit = match self.has_large_shared_mem {
            true => card.shared_bytes - card.reserved_shared_bytes,
            false => limits::SHARED_BYTES,
        };
        (shared > limit.into()).then(|| {
            let message =
                format!("a block needs {shared} bytes of shared memory, and the limit is {limit}");
            match self.shared_mem_bytes > 0 && !self.has_large_shared_mem {
                true => (message, "keep less in shared memory at a time, or ask with `with_large_shared_mem` (for `cargo lab run`, --large-shared)"),
                false => (message, "keep a smaller piece of the data in shared memory at a time"),
            }
        })
    }
}
