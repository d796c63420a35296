//! The two halves of a step divide differently. The errors are a map, with a thread for each
//! example. The gradient is a sum over all the examples for each feature. A thread for each feature
//! would leave a few threads to do nearly all the work, so each of those sums is a reduction, with
//! the feature in the grid's y.
//!
//! A thread first adds up several examples by itself. Its warp then combines those with shuffles,
//! and one lane takes the warp's share from the weight with an atomic. No gradient is ever stored.
//!
//! The two halves are two launches because every error must be known before any weight moves. The
//! host queues all the steps and never waits. With the features stored one after another,
//! neighbouring threads read neighbouring numbers in both kernels.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use core::sync::atomic::Ordering::Relaxed;
    use cuda_std::atomic::AtomicF32;
    use cuda_std::{GpuFloat, kernel, thread};
    use kernel_support::warp::{ALL_LANES, shuffle_down};

    /// The threads in a warp.
    const LANES: usize = 32;

    /// Writes how far each example's probability is from its answer.
    ///
    /// # Safety
    /// Launch along x only. `errors` must be as long as `y`.
    #[kernel]
    pub unsafe fn find_errors(x: &[f32], y: &[f32], weights: &[f32], errors: *mut f32) {
        let n = y.len();
        let example = thread::index_1d() as usize;
        if example < n {
            let mut score = 0.0;
            for (feature, weight) in weights.iter().enumerate() {
                score += weight * x[feature * n + example];
            }
            let probability = 1.0 / (1.0 + (-score).exp());
            unsafe { *errors.add(example) = probability - y[example] };
        }
    }

    /// Moves each weight against its gradient.
    ///
    /// # Safety
    /// Blocks must be whole warps, along x. The grid must have a row of blocks for each feature.
    #[kernel]
    pub unsafe fn descend(x: &[f32], errors: &[f32], rate: f32, weights: &[AtomicF32]) {
        let n = errors.len();
        let feature = thread::block_idx_y() as usize;
        // This thread's number in its row of blocks, and how many threads that row has.
        let block_start = thread::block_idx_x() * thread::block_dim_x();
        let first = (block_start + thread::thread_idx_x()) as usize;
        let threads = (thread::grid_dim_x() * thread::block_dim_x()) as usize;

        // Alone: add up every example that falls to this thread.
        let mut sum = 0.0;
        for example in (first..n).step_by(threads) {
            sum += errors[example] * x[feature * n + example];
        }

        // Together: bring the warp's sum to its first lane, which moves the weight.
        for distance in [16, 8, 4, 2, 1] {
            sum += unsafe { shuffle_down(ALL_LANES, sum, distance) };
        }
        if first.is_multiple_of(LANES) {
            let weight = &weights[feature];
            let change = -rate / n as f32 * sum;
            weight.fetch_add(change, Relaxed);
        }
    }
}

/// The threads in a block.
const BLOCK: u32 = 256;
/// How many examples a thread adds up by itself, before its warp combines them.
const EXAMPLES_EACH: u32 = 16;

/// Gives the weights after so many `steps` of gradient descent.
pub fn logistic(
    stream: &Stream,
    x: &Buffer<f32>,
    y: &Buffer<f32>,
    features: usize,
    rate: f32,
    steps: u32,
) -> Result<Buffer<f32>> {
    let mut weights = stream.alloc_zeros(features)?;
    let mut errors = stream.alloc(y.len())?;
    let n = y.len() as u32;
    let by_example = LaunchConfig::new(n.div_ceil(BLOCK), BLOCK);
    let blocks_per_feature = n.div_ceil(BLOCK * EXAMPLES_EACH);
    let by_feature = LaunchConfig::new((blocks_per_feature, features as u32), BLOCK);
    for _ in 0..steps {
        // SAFETY: there is an error for each example, and a row of whole warps for each feature.
        unsafe {
            device::find_errors(stream, by_example, x, y, &weights, &mut errors)?;
            device::descend(stream, by_feature, x, &errors, rate, &mut weights)?;
        }
    }
    Ok(weights)
}
