//! Every thread reads every body from global memory.

use device::Body;
use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use cuda_std::{GpuFloat, kernel, thread};

    #[derive(Clone, Copy)]
    #[repr(C)]
    #[cfg_attr(not(target_os = "cuda"), derive(bytemuck::Pod, bytemuck::Zeroable))]
    pub struct Body {
        pub position: [f32; 3],
        pub mass: f32,
        pub velocity: [f32; 3],
    }

    #[kernel]
    pub unsafe fn step(bodies: &[Body], dt: f32, moved: *mut Body) {
        let threads = (thread::grid_dim_x() * thread::block_dim_x()) as usize;
        for i in (thread::index_1d() as usize..bodies.len()).step_by(threads) {
            let mut body = bodies[i];
            let [x, y, z] = body.position;
            for other in bodies {
                let gap = [other.position[0] - x, other.position[1] - y, other.position[2] - z];
                let square = gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2] + 0.01;
                let kick = dt * other.mass / (square * square.sqrt());
                body.velocity[0] += gap[0] * kick;
                body.velocity[1] += gap[1] * kick;
                body.velocity[2] += gap[2] * kick;
            }
            body.position = [0, 1, 2].map(|axis| body.position[axis] + body.velocity[axis] * dt);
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
    let mut next = stream.alloc(bodies.len())?;
    unsafe {
        device::step(
            stream,
            LaunchConfig::new(bodies.len().div_ceil(128) as u32, 128),
            bodies,
            dt,
            &mut next,
        )?
    };
    if steps == 1 { Ok(next) } else { n_bodies(stream, &next, dt, steps - 1) }
}
