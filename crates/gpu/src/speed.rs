//! How fast a card is on paper.

/// What a card's specification says that it can do in a second.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Speed {
    /// Its multiprocessors, times their highest clock rate.
    pub cycles: f64,
    /// The bytes that its memory can deliver.
    pub bytes: f64,
}

impl Speed {
    /// 132 multiprocessors at 1.98 GHz, and 3.35 TB/s.
    pub const H100: Self = Self { cycles: 132.0 * 1.98e9, bytes: 3.35e12 };

    /// How many times as long as `other` it may take over a kernel: the worse of the two ratios.
    /// A rate that the driver gives as 0 is left out.
    pub fn slowdown_from(self, other: Self) -> f64 {
        let ratios = [other.cycles / self.cycles, other.bytes / self.bytes];
        ratios.into_iter().filter(|ratio| ratio.is_finite()).fold(0.0, f64::max)
    }
}
