//! A `field` of particle `i` moved from `4 * i + field` to `field * len + i`. Now `i` is multiplied
//! by nothing, so a warp's load is 32 contiguous numbers: 4 sectors, where it was 16. A kernel that
//! wanted only the masses would now fetch only the masses.

use cuda_std::{kernel, thread};

/// Works out each particle's energy, with a thread for each.
///
/// # Safety
/// Launch along x only. `fields` must hold `4 * len` numbers, and `energies` have room for `len`.
#[kernel]
pub unsafe fn struct_of_arrays(fields: &[f32], energies: *mut f32, len: usize) {
    let i = thread::index_1d() as usize;
    if i < len {
        // Reads one field of particle `i`. Each field before it takes `len` numbers.
        let read = |field: usize| fields[field * len + i];
        let mass = read(0);
        let x = read(1);
        let y = read(2);
        let z = read(3);

        let speed_squared = x * x + y * y + z * z;
        unsafe { *energies.add(i) = 0.5 * mass * speed_squared };
    }
}
