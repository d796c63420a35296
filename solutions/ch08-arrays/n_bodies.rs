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

    /// One star. The host copies its bytes, so `repr(C)` has both sides lay it out alike, and the
    /// line after that tells the host that it is plain bytes.
    #[derive(Clone, Copy)]
    #[repr(C)]
    #[cfg_attr(not(target_os = "cuda"), derive(bytemuck::Pod, bytemuck::Zeroable))]
    pub struct Body {
        /// Where it is, along x, y and z.
        pub position: [f32; 3],
        /// How hard it pulls on others.
        pub mass: f32,
        /// How fast it moves, along x, y and z.
        pub velocity: [f32; 3],
    }

    /// What other bodies need to know of one.
    #[derive(Clone, Copy)]
    #[repr(C, align(16))]
    struct Source {
        position: [f32; 3],
        mass: f32,
    }

    /// The threads in a block, and so the bodies in a tile.
    pub const BLOCK: usize = 128;
    /// Keeps a near miss from flinging a body away.
    const SOFTENING: f32 = 0.01;
    /// Stands in for a body that is not there. It pulls on nothing.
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

        let thread = thread::thread_idx_x() as usize;
        let i = thread::index_1d() as usize;
        let mut body = if i < bodies.len() { bodies[i] } else { NOBODY };
        let mut acceleration = [0.0; 3];

        for start in (0..bodies.len()).step_by(BLOCK) {
            // Load: each thread brings one body to the tile.
            let at = start + thread;
            let other = if at < bodies.len() { bodies[at] } else { NOBODY };
            let source = Source { position: other.position, mass: other.mass };
            unsafe { TILE[thread] = MaybeUninit::new(source) };
            thread::sync_threads(); // it is full

            // Every body in the tile pulls on this thread's own.
            for slot in 0..BLOCK {
                let source = unsafe { TILE[slot].assume_init() };
                add_pull(&mut acceleration, body.position, source);
            }
            thread::sync_threads(); // all have finished with it
        }

        // Move the body, with its new velocity.
        for axis in 0..3 {
            body.velocity[axis] += acceleration[axis] * dt;
            body.position[axis] += body.velocity[axis] * dt;
        }
        if i < bodies.len() {
            unsafe { *moved.add(i) = body };
        }
    }
}

/// Gives the bodies after so many `steps`, in a new buffer.
pub fn n_bodies(
    stream: &Stream,
    bodies: &Buffer<Body>,
    dt: f32,
    steps: u32,
) -> Result<Buffer<Body>> {
    let mut current = stream.alloc(bodies.len())?;
    let mut next = stream.alloc(bodies.len())?;
    stream.memcpy_dtod(bodies, &mut current)?;

    let blocks = bodies.len().div_ceil(BLOCK);
    let config = LaunchConfig::new(blocks as u32, BLOCK as u32);
    for _ in 0..steps {
        // SAFETY: the blocks have that size, and the two lists are different and equally long.
        unsafe { device::step(stream, config, &current, dt, &mut next)? };
        std::mem::swap(&mut current, &mut next);
    }
    Ok(current)
}
