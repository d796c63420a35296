//! The standard protocols between blocks are clean, and one with a piece missing is told which.

use crate::expect_result;
use crate::findings::{Mistake, expect_finding};
use testing::Suite;

const CORRECT: &[(&str, &str)] = &[
    ("ticket 5 70 u32[_;350] u32[0,0] 2 2", "counts = 5 350"),
    ("ticket_by_shuffle 9 32 u32[_;9] u32[0,0]", "counts = 9 9"),
    ("grid_barrier 6 70 u32[_;420] u32[0,0]", "counts = 6 420"),
    ("lock 12 70 u32[0] u32[0] 2", "total = 840"),
];

#[rustfmt::skip]
const MISTAKES: &[Mistake] = &[
    ("no_fence_after", "ticket 5 70 u32[_;350] u32[0,0] 2 0", "error[race]", &["ticket"], &["this side has none"]),
    ("narrow_fence_after", "ticket 5 70 u32[_;350] u32[0,0] 2 1", "error[race]", &["ticket"], &["Call `device_fence()`"]),
    ("no_fence_before", "ticket 5 70 u32[_;350] u32[0,0] 0 2", "error[race]", &["ticket"], &["the other needs a fence too"]),
    ("narrow_fence_before", "ticket 5 70 u32[_;350] u32[0,0] 1 2", "error[race]", &["ticket"], &["does not reach other blocks"]),
    ("no_fences", "ticket 5 70 u32[_;350] u32[0,0] 0 0", "error[race]", &["ticket"], &["a fence on each side"]),
    ("lock_with_no_fences", "lock 1 2 u32[0] u32[0] 0", "error[race]", &["lock"], &["a fence on each side"]),
    ("narrow_atomic", "narrow_atomic 2 4 f32[0]", "error[race]", &["narrow_atomic"], &["the scope of one is a single block"]),
];

pub fn add(suite: &mut Suite) {
    for (launch, expected) in CORRECT {
        let name = launch.split(' ').next().unwrap_or_default();
        suite.on_both(&format!("protocol::{name}"), |device| {
            expect_result(device, "protocols.rs", launch, expected)
        });
    }
    for mistake in MISTAKES {
        suite.on_sim(&format!("protocol::{}", mistake.0), |device| {
            expect_finding(device, "protocols.rs", mistake)
        });
    }
}
