//! The tuned `f32` matrix product: C = A·B or A·Bᵀ, for row-major matrices of any shape.
//!
//! A block makes a tile of C, and each of its threads keeps part of that in registers. The block
//! walks along k a slab at a time. While it multiplies one slab out of shared memory, the next is
//! on its way from global memory.
//!
//! The kernels are in the files `matmul_*.rs`, a pair in each, so that the driver compiles only what
//! a program uses.

#![allow(dead_code)]

#[path = "../common/grouped_order.rs"]
mod grouped_order;
mod loader;
#[path = "../common/quad.rs"]
mod quad;
mod sums;
#[path = "../common/tiling.rs"]
pub mod tiling;

use core::mem::{MaybeUninit, replace, swap};
use cuda_std::{address_space, thread};
use loader::Loader;
use quad::Quad;
use sums::{Fragments, Sums};
use tiling::{Large, Tiling};

/// Works out the tile whose corner is `(top, left)`.
#[inline(always)]
pub unsafe fn tile<T: Tiling, const B_TRANSPOSED: bool, const WIDTH: usize>(
    (a, b): (*const f32, *const f32),
    (top, left): (usize, usize),
    [m, n, k]: [usize; 3],
) -> Sums<T> {
    const { assert!(T::SLAB <= Large::SLAB) };
    /// Two slabs of each matrix.
    #[address_space(shared)]
    static mut SLABS: MaybeUninit<[Quad<f32>; 2 * Large::SLAB / 4]> = MaybeUninit::uninit();

    let shared = (&raw mut SLABS).cast::<f32>();
    let (mut sums, mut slab) = (Sums::<T>::new(), shared);
    let mut a = Loader::<T, true, WIDTH>::new(a, top..top + T::ROWS, m, k);
    let mut b = Loader::<T, B_TRANSPOSED, WIDTH>::new(b, left..left + T::COLUMNS, n, k);
    unsafe {
        let (mut other, b_part) = (shared.add(T::SLAB), T::DEPTH * tiling::pitch(T::ROWS));
        let read = |slab: *mut f32, depth| Fragments::<T>::read(slab, slab.add(b_part), depth);
        let (slabs, mut next) = (k.div_ceil(T::DEPTH) as u32, (a.fetch_first(), b.fetch_first()));

        // ANCHOR: main_loop
        // Puts slab `number` in shared memory, and asks for the one after it. Nothing waits for
        // that until it is stashed in its turn, a whole slab's work later.
        let mut hand_over = |number: u32, slab: *mut f32| {
            a.stash(next.0, slab);
            b.stash(next.1, slab.add(b_part));
            if number + 1 < slabs {
                next = (a.fetch_next(), b.fetch_next());
            }
            thread::sync_threads();
        };
        hand_over(0, slab);
        let mut fragments = read(slab, 0);
        for number in 0..slabs {
            for depth in 1..T::DEPTH {
                sums.add(replace(&mut fragments, read(slab, depth)));
            }
            swap(&mut slab, &mut other);
            hand_over(number + 1, slab);
            // One multiplication was held back, to fill the wait for the new slab's first numbers.
            sums.add(replace(&mut fragments, read(slab, 0)));
        }
        // ANCHOR_END: main_loop
    }
    sums
}

/// The corner of this block's tile.
#[inline(always)]
pub fn corner<T: Tiling>(m: usize, n: usize) -> (usize, usize) {
    let tiles = (m.div_ceil(T::ROWS), n.div_ceil(T::COLUMNS));
    let (down, across) = grouped_order::tile_at(thread::block_idx_x(), tiles, 16);
    (down * T::ROWS, across * T::COLUMNS)
}

/// Makes the kernels `tuned_narrow` and `tuned_wide`, for a tiling and a layout of B.
#[allow(unused_macros)]
macro_rules! kernels {
    ($tiling:ident, b_transposed: $transposed:literal) => {
        use matmul::tiling::{Tiling, $tiling};
        kernels!(tuned_narrow, $tiling, $transposed, 1);
        kernels!(tuned_wide, $tiling, $transposed, 4);
    };
    ($name:ident, $tiling:ident, $transposed:literal, $width:literal) => {
        /// # Safety
        /// Launch a block of the tiling's threads for each tile of `c`, along x. `a` must be m×k,
        /// `b` k×n (n×k if transposed) and `c` m×n, with each of m, n and k from 1 to 2³⁰. If it is wide,
        /// n and k must be multiples of 4, and the matrices start at multiples of 16 bytes.
        #[cuda_std::kernel]
        #[kernel_support::launch_bounds($tiling::THREADS as u32, $tiling::RESIDENT)]
        pub unsafe fn $name(a: *const f32, b: *const f32, c: *mut f32, m: u32, n: u32, k: u32) {
            let [m, n, k] = [m, n, k].map(|side| side as usize);
            let corner = matmul::corner::<$tiling>(m, n);
            unsafe {
                let sums = matmul::tile::<$tiling, $transposed, $width>((a, b), corner, [m, n, k]);
                sums.store::<$width>(c, corner, (m, n));
            }
        }
    };
}
