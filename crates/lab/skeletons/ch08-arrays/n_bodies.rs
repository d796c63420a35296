//! Every star pulls on every other. Move some stars through `steps` steps of time, each `dt` long,
//! and return them in a new buffer, in the same order. In one step, each body does this, where the
//! sum is over every body as it was *before* the step:
//!
//! ```text
//! gap          = other.position - position
//! square       = gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2] + 0.01
//! acceleration = the sum of gap * other.mass / (square * sqrt(square))
//! velocity     = velocity + acceleration * dt
//! position     = position + velocity * dt         with the new velocity
//! ```
//!
//! The 0.01 keeps a near miss from flinging a body away. It also makes a body's pull on itself 0,
//! so you need not leave that out.
//!
//! With arrays and broadcasting, the gaps would be an n×n×3 array. Store none of them: give each
//! body a thread, and hold no more than three lists of bodies. Every thread needs every body, so
//! bring them through shared memory, a **tile** of structs at a time. In each step, the check lets
//! you read n²/32 + 4n bodies from global memory, at 28 bytes each.
//!
//! There is at least one body, and at least one step. Leave `bodies` as it is, and copy nothing to
//! or from the host. In a kernel, `x.sqrt()` needs `use cuda_std::GpuFloat`.
//!
//! Two bodies of mass 1, at rest at x = 0 and x = 1, with a `dt` of 0.1, each move 0.00985 towards
//! the other in the first step.

use device::Body;
use gpu::{Buffer, Result, Stream};

#[project::kernels]
mod device {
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

    // TODO: your kernel.
}

/// Gives the bodies after so many `steps`, in a new buffer.
pub fn n_bodies(
    stream: &Stream,
    bodies: &Buffer<Body>,
    dt: f32,
    steps: u32,
) -> Result<Buffer<Body>> {
    todo!()
}
