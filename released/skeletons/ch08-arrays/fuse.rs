//! For each number, work out y = 2x + 1, then y = y·y, then y = y − x.
//!
//! As given, the kernel does what three array operations would: each step goes out to global memory
//! and comes back. Make it read each number once and write it once.
//!
//! `[1, 2]` becomes `[8, 23]`.

use cuda_std::{kernel, thread};

/// Writes `function` of this thread's element of each input.
#[inline(always)]
unsafe fn map<const N: usize>(
    inputs: [*const f32; N],
    output: *mut f32,
    len: usize,
    function: impl Fn([f32; N]) -> f32,
) {
    let i = thread::index_1d() as usize;
    if i < len {
        // Volatile, so that the compiler cannot do the fusing for you.
        unsafe { output.add(i).write_volatile(function(inputs.map(|x| x.add(i).read_volatile()))) };
    }
}

/// # Safety
/// Launch along x only. `x` and `y` must each hold `len` numbers.
#[kernel]
pub unsafe fn fuse(x: *const f32, y: *mut f32, len: usize) {
    // TODO: one `map` is enough.
    unsafe {
        map([x], y, len, |[x]| 2.0 * x + 1.0);
        map([y], y, len, |[y]| y * y);
        map([y, x], y, len, |[y, x]| y - x);
    }
}
