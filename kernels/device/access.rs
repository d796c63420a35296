//! Chapter 5's ways of reading global memory.

#[path = "common/particle.rs"]
mod particle;

use cuda_std::{kernel, thread};
use particle::Particle;

// ANCHOR: every_nth
/// Picks out `len` numbers that lie `stride` apart.
///
/// # Safety
/// Launch along x only, with a thread for each of them. `output` must have room for `len` numbers.
#[kernel]
pub unsafe fn every_nth(input: &[f32], stride: usize, output: *mut f32, len: usize) {
    let i = thread::index_1d() as usize;
    if i < len {
        unsafe { *output.add(i) = input[i * stride] };
    }
}
// ANCHOR_END: every_nth

// ANCHOR: structs
/// The weight of one kilogram on Earth, in newtons.
const GRAVITY: f32 = 9.81;

/// Each particle's weight on Earth, from an array of structs.
///
/// # Safety
/// Launch along x only. `weights` must have room for a number for each particle.
#[kernel]
pub unsafe fn weigh_structs(particles: &[Particle], weights: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < particles.len() {
        unsafe { *weights.add(i) = GRAVITY * particles[i].mass };
    }
}
// ANCHOR_END: structs

// ANCHOR: arrays
/// The same, where each field has an array of its own.
///
/// # Safety
/// Launch along x only. `weights` must have room for a number for each particle.
#[kernel]
pub unsafe fn weigh_arrays(masses: &[f32], weights: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < masses.len() {
        unsafe { *weights.add(i) = GRAVITY * masses[i] };
    }
}
// ANCHOR_END: arrays
