//! Structs, by value and in a slice.

use cuda_std::{kernel, thread};

// ANCHOR: types
/// What one thermometer said.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Reading {
    pub sensor: u8,
    pub celsius: f32,
}

/// How to mend the readings of a thermometer that is known to be off.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Correction {
    pub sensor: u8,
    pub offset: f32,
}
// ANCHOR_END: types

// ANCHOR: kernel
/// Gives each reading's temperature, with the correction added where it applies.
///
/// # Safety
/// Launch along x only. `corrected` must be as long as `readings`.
#[kernel]
pub unsafe fn correct(correction: Correction, readings: &[Reading], corrected: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < readings.len() {
        let reading = readings[i];
        let offset = if reading.sensor == correction.sensor { correction.offset } else { 0.0 };
        unsafe { *corrected.add(i) = reading.celsius + offset };
    }
}
// ANCHOR_END: kernel
