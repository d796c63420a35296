//! The arithmetic is the same. The steps between now stay in a register, so 8 bytes move for each
//! number where there were 28. The closure costs nothing: it is compiled into the kernel, and no call
//! is left.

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
    let steps = |[x]: [f32; 1]| {
        let y = 2.0 * x + 1.0;
        y * y - x
    };
    unsafe { map([x], y, len, steps) }
}
