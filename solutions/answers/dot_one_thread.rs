//! One thread does all the work.

use core::sync::atomic::Ordering::Relaxed;
use cuda_std::atomic::AtomicF32;
use cuda_std::{kernel, thread};

#[kernel]
pub unsafe fn dot(a: &[f32], b: &[f32], total: &[AtomicF32]) {
    if thread::index_1d() == 0 {
        let mut sum = 0.0;
        for i in 0..a.len() {
            sum += a[i] * b[i];
        }
        total[0].fetch_add(sum, Relaxed);
    }
}
