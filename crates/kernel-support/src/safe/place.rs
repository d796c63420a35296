//! Where a thread is, in 64 bits, so that no index made from it wraps.

macro_rules! registers {
    ($($name:ident = $x:ident $y:ident $z:ident;)*) => {$(
        #[inline(always)]
        pub(super) fn $name() -> Axes {
            #[cfg(not(target_os = "cuda"))]
            panic!("this runs only in a kernel");
            #[cfg(target_os = "cuda")]
            {
                use core::arch::nvptx::{$x, $y, $z};
                // SAFETY: they only read registers.
                unsafe { Axes { x: $x() as usize, y: $y() as usize, z: $z() as usize } }
            }
        }
    )*};
}

registers! {
    thread_idx = _thread_idx_x _thread_idx_y _thread_idx_z;
    block_idx = _block_idx_x _block_idx_y _block_idx_z;
    block_dim = _block_dim_x _block_dim_y _block_dim_z;
    grid_dim = _grid_dim_x _grid_dim_y _grid_dim_z;
}

/// A size or a position.
#[derive(Clone, Copy)]
pub(super) struct Axes {
    pub x: usize,
    pub y: usize,
    pub z: usize,
}

impl Axes {
    #[inline(always)]
    fn count(self) -> usize {
        self.x * self.y * self.z
    }

    /// The number of `position` in a shape of this size, with x changing fastest.
    #[inline(always)]
    fn number_of(self, position: Self) -> usize {
        (position.z * self.y + position.y) * self.x + position.x
    }
}

/// This thread's number along x. A grid has fewer than 2⁴¹ threads that way, so it cannot wrap.
#[inline(always)]
pub(super) fn along_x() -> usize {
    block_idx().x * block_dim().x + thread_idx().x
}

/// This thread's number along y.
#[inline(always)]
pub(super) fn along_y() -> usize {
    block_idx().y * block_dim().y + thread_idx().y
}

/// `first`, `first + step` and so on, below `end`. Unlike `step_by`, it starts with no division.
pub(super) struct Steps {
    pub first: usize,
    pub step: usize,
    pub end: usize,
}

impl Iterator for Steps {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let index = self.first;
        if index >= self.end {
            return None;
        }
        self.first = index.wrapping_add(self.step);
        Some(index)
    }
}

/// This thread's share of `0..len`, when all the threads of the grid take turns. In a launch of any
/// shape, each index falls to exactly one thread.
#[inline(always)]
pub fn grid_stride(len: usize) -> impl Iterator<Item = usize> {
    let threads = block_dim().count();
    let first = grid_dim().number_of(block_idx()) * threads + block_dim().number_of(thread_idx());
    Steps { first: opaque(first), step: grid_dim().count() * threads, end: len }
}

/// The same number. The optimiser would otherwise add up its parts again on every turn of a loop.
#[inline(always)]
#[cfg_attr(not(target_os = "cuda"), allow(unused))]
fn opaque(mut number: usize) -> usize {
    ptx!("mov.b64 {0}, {0};", inout(reg64) number, options(pure, nomem, nostack));
    number
}
