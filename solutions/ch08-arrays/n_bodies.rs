//! This is the tiled matrix product again, with a pull in place of a product. The block fetches one
//! tile of bodies, each thread bringing one, and then every thread goes through the whole tile. All
//! the lanes read the same slot at once, which shared memory serves as one read.
//!
//! A pull needs only a position and a mass, so the tile holds just those. They make 16 bytes, and
//! `align(16)` lets a thread read them in one load in place of four. Slots past the last body get a
//! mass of 0, which pulls on nothing, so the inner loop needs no guard. Spare threads stay for the
//! barriers.
//!
//! The kernel is **fused**: the gaps and the accelerations live only in registers. Each step reads
//! one list and writes another, since a block that has finished must not move bodies that others
//! have yet to read.

use device::{BLOCK, Body};
use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use core::mem::MaybeUninit;
    use cuda_std::{GpuFloat, address_space, kernel, thread};

    /// The host copies its bytes, so both sides must lay it out alike.
    #[derive(Clone, Copy)]
    #[repr(C)]
    #[cfg_attr(not(target_os = "cuda"), derive(bytemuck::Pod, bytemuck::Zeroable))]
    pub struct Body {
        pub position: [f32; 3],
        pub mass: f32,
        pub velocity: [f32; 3],
    }

    /// What other bodies need to know of one.
    #[derive(Clone, Copy)]
    #[repr(C, align(16))]
    struct Source {
        position: [f32; 3],
        mass: f32,
    }

    pub const BLOCK: usize = 128;
    const SOFTENING: f32 = 0.01;
    const NOBODY: Body = Body { position: [0.0; 3], mass: 0.0, velocity: [0.0; 3] };

    /// Adds the pull of `source` on a body at `position`.
    fn add_pull(acceleration: &mut [f32; 3], position: [f32; 3], source: Source) {
        let mut gap = [0.0; 3];
        let mut square = SOFTENING;
        for axis in 0..3 {
            gap[axis] = source.position[axis] - position[axis];
            square += gap[axis] * gap[axis];
        }
        let strength = source.mass / (square * square.sqrt());
        for axis in 0..3 {
            acceleration[axis] += gap[axis] * strength;
        }
    }

    /// Moves every body through one step.
    ///
    /// # Safety
    /// Blocks must have `BLOCK` threads. `moved` must be another buffer, as long as `bodies`.
    #[kernel]
    pub unsafe fn step(bodies: &[Body], dt: f32, moved: *mut Body) {
        #[address_space(shared)]
        static mut TILE: [MaybeUninit<Source>; BLOCK] = [MaybeUninit::uninit(); BLOCK];

        let slot = thread::thread_idx_x() as usize;
        let i = thread::index_1d() as usize;
        let mut body = if i < bodies.len() { bodies[i] } else { NOBODY };
        let mut acceleration = [0.0; 3];

        for first in (0..bodies.len()).step_by(BLOCK) {
            let other = if first + slot < bodies.len() { bodies[first + slot] } else { NOBODY };
            let source = Source { position: other.position, mass: other.mass };
            unsafe { TILE[slot] = MaybeUninit::new(source) };
            thread::sync_threads(); // it is full
            for turn in 0..BLOCK {
                add_pull(&mut acceleration, body.position, unsafe { TILE[turn].assume_init() });
            }
            thread::sync_threads(); // all have finished with it
        }

        for axis in 0..3 {
            body.velocity[axis] += acceleration[axis] * dt;
            body.position[axis] += body.velocity[axis] * dt;
        }
        if i < bodies.len() {
            unsafe { *moved.add(i) = body };
        }
    }
}

pub fn n_bodies(
    stream: &Stream,
    bodies: &Buffer<Body>,
    dt: f32,
    steps: u32,
) -> Result<Buffer<Body>> {
    let mut current = stream.alloc(bodies.len())?;
    let mut next = stream.alloc(bodies.len())?;
    stream.memcpy_dtod(bodies, &mut current)?;

    let config = LaunchConfig::new(bodies.len().div_ceil(BLOCK) as u32, BLOCK as u32);
    for _ in 0..steps {
        // SAFETY: the blocks have that size, and the two lists are different and equally long.
        unsafe { device::step(stream, config, &current, dt, &mut next)? };
        std::mem::swap(&mut current, &mut next);
    }
    Ok(current)
}
