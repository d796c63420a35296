//! Field `f` of particle `i` moved from `4 * i + f` to `f * len + i`. Now `i` is multiplied by nothing,
//! so a warp's load is 32 neighbours: 4 sectors, where it was 16. A kernel that wanted only the
//! masses would now fetch only the masses.

use cuda_std::{kernel, thread};

/// # Safety
/// `fields` must hold `4 * len` numbers, and `energies` have room for `len`.
#[kernel]
pub unsafe fn struct_of_arrays(fields: &[f32], energies: *mut f32, len: usize) {
    let i = thread::index_1d() as usize;
    if i < len {
        let field = |f: usize| fields[f * len + i];
        let (mass, x, y, z) = (field(0), field(1), field(2), field(3));
        unsafe { *energies.add(i) = 0.5 * mass * (x * x + y * y + z * z) };
    }
}
