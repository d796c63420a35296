//! Writing to a [`Target`].

use super::jobs::Target;
use cuda_std::bf16;

impl Target {
    /// Rounds `value` to the target's type, and stores it as number `index`.
    ///
    /// # Safety
    /// The target must have room for that number, and no other thread may touch it.
    #[inline(always)]
    pub unsafe fn set(self, index: usize, value: f32) {
        if self.number_bytes == 2 {
            unsafe { *(self.address as *mut bf16).add(index) = bf16::from_f32(value) };
        } else {
            unsafe { *(self.address as *mut f32).add(index) = value };
        }
    }
}
