//! A kernel that prints.

use cuda_std::kernel;

#[kernel]
pub unsafe fn percent(share: f32) {
    cuda_std::println!("{:.1}% of %d and %s, {:?}", share, [Some(1u128 << 100), None]);
}
