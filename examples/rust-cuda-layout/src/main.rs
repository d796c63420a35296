//! Launches the kernel with cudarc, on a real GPU. Given `ptx`, it prints the PTX instead.

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use std::error::Error;

const PTX: &str = include_str!(concat!(env!("OUT_DIR"), "/kernels.ptx"));
const WARP: usize = 32;

fn on_a_gpu(xs: &[f32], ys: &[f32]) -> Result<Vec<f32>, Box<dyn Error>> {
    // SAFETY: this only looks for the driver's library, without which cudarc would panic.
    if !unsafe { cudarc::driver::sys::is_culib_present() } {
        return Err("this program needs an NVIDIA GPU and its driver".into());
    }
    let context = CudaContext::new(0)?;
    let stream = context.default_stream();
    let kernel = context.load_module(PTX.into())?.load_function("furthest_in_warp")?;

    let warps = xs.len().div_ceil(WARP);
    let (xs, ys) = (stream.clone_htod(xs)?, stream.clone_htod(ys)?);
    let (xs_len, ys_len) = (xs.len(), ys.len());
    let mut furthest = stream.alloc_zeros::<f32>(warps)?;
    let config = LaunchConfig {
        grid_dim: (warps as u32, 1, 1),
        block_dim: (WARP as u32, 1, 1),
        shared_mem_bytes: 0,
    };
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&xs).arg(&xs_len).arg(&ys).arg(&ys_len).arg(&mut furthest);
    // SAFETY: the arguments are the kernel's, each block is a warp, and each has room.
    unsafe { launch.launch(config)? };
    Ok(stream.clone_dtoh(&furthest)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    if std::env::args().nth(1).is_some_and(|argument| argument == "ptx") {
        print!("{PTX}");
        return Ok(());
    }

    // A point at (3n, 4n) is exactly 5n from the origin.
    let scales: Vec<f32> = (0..100).map(|i| (i * 37 % 101) as f32).collect();
    let xs: Vec<f32> = scales.iter().map(|n| 3.0 * n).collect();
    let ys: Vec<f32> = scales.iter().map(|n| 4.0 * n).collect();
    let furthest_of = |warp: &[f32]| 5.0 * warp.iter().copied().fold(0.0, f32::max);
    let expected: Vec<f32> = scales.chunks(WARP).map(furthest_of).collect();

    let actual = on_a_gpu(&xs, &ys)?;
    assert_eq!(actual, expected);
    println!("Each warp's furthest point, as on the CPU: {actual:?}");
    Ok(())
}
