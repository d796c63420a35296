//! For each number, work out y = 2x + 1, then y = y·y, then y = y − x.
//!
//! As given, the kernel does what three array operations would: each step goes out to global memory
//! and comes back. Make it read each number once and write it once.
//!
//! `[1, 2]` becomes `[8, 23]`.

use cuda_std::{kernel, thread};

/// Writes `function` of this thread's element of each of `N` inputs.
///
/// # Safety
/// Launch along x only. Each input, and `output`, must hold `len` numbers.
#[inline(always)]
unsafe fn map<const N: usize>(
    inputs: [*const f32; N],
    output: *mut f32,
    len: usize,
    function: impl Fn([f32; N]) -> f32,
) {
    let i = thread::index_1d() as usize;
    if i < len {
        // A *volatile* read or write is one that the compiler may not leave out, so it cannot do
        // the fusing for you.
        let mut values = [0.0; N];
        for input in 0..N {
            values[input] = unsafe { inputs[input].add(i).read_volatile() };
        }
        let result = function(values);
        unsafe { output.add(i).write_volatile(result) };
    }
}

/// Works out y = (2x + 1)² − x for each number.
///
/// # Safety
/// Launch along x only. `x` and `y` must each hold `len` numbers.
#[kernel]
pub unsafe fn fuse(x: *const f32, y: *mut f32, len: usize) {
    // A closure gets an array with a number from each input, and `|[x]|` gives that number a name.
    // TODO: one `map` is enough.
    unsafe {
        map([x], y, len, |[x]| 2.0 * x + 1.0);
        map([y], y, len, |[y]| y * y);
        map([y, x], y, len, |[y, x]| y - x);
    }
}
