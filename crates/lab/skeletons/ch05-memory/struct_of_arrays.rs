//! Each of `len` particles has four fields: its mass, and its speed along x, y and z. Work out each
//! one's energy, `0.5 * mass * (x * x + y * y + z * z)`.
//!
//! As given, the kernel expects the fields particle by particle. The host now sends all the masses,
//! then all the x speeds, and so on. Change the kernel to match.
//!
//! Two particles of masses 2 and 4, with speeds (1, 0, 0) and (0, 3, 4), arrive as
//! `[2, 4, 1, 0, 0, 3, 0, 4]`. Their energies are `[1, 50]`.

use cuda_std::{kernel, thread};

/// Works out each particle's energy, with a thread for each.
///
/// # Safety
/// Launch along x only. `fields` must hold `4 * len` numbers, and `energies` have room for `len`.
#[kernel]
pub unsafe fn struct_of_arrays(fields: &[f32], energies: *mut f32, len: usize) {
    let i = thread::index_1d() as usize;
    if i < len {
        // Reads one field of particle `i`.
        // TODO: where is that field now?
        let read = |field: usize| fields[4 * i + field];
        let mass = read(0);
        let x = read(1);
        let y = read(2);
        let z = read(3);

        let speed_squared = x * x + y * y + z * z;
        unsafe { *energies.add(i) = 0.5 * mass * speed_squared };
    }
}
