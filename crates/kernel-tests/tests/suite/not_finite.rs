//! A NaN or an infinity in an output is blamed on the line that made it, if the kernel made it.

use crate::expect_result;
use crate::findings::{Mistake, expect_finding};
use testing::Suite;

const WARNING: &str = "warning[not-finite]";

#[rustfmt::skip]
const MADE: &[Mistake] = &[
    ("a_nan_from_an_overflow", "share 1 1 f32[100] f32[_;1]", WARNING, &["overflow"], &["an infinity is made", "element 0 of `out`"]),
    ("from_infinite_inputs", "difference 1 1 f32[-inf,-inf,0] f32[_;1]", WARNING, &["difference"], &["a NaN is made", "minus itself"]),
    ("journey", "journey 1 32 f32[0..32] f32[0]", WARNING, &["journey"], &["thread 0 of block 0", "0 / 0"]),
    ("narrowed", "narrowed 1 1 f32[70000] f16[_;1]", WARNING, &["narrowed"], &["to get inf"]),
    ("logarithm", "logarithm 1 1 f32[0] bf16[_;1]", WARNING, &["logarithm"], &["to get -inf"]),
    ("in_a_struct", "in_a_struct 1 1 0 0 [_;1]", WARNING, &["in_a_struct"], &["element 0 of `out`"]),
];

const BLAMELESS: &[(&str, &str, &str)] = &[
    ("absorbed", "sigmoid 1 1 f32[-200] f32[_;1]", "out = 0.0"),
    ("a_nan_passed_on", "difference 1 1 f32[NaN,1,0] f32[_;1]", "out = NaN"),
    ("an_infinity_passed_on", "difference 1 1 f32[inf,1,0] f32[_;1]", "out = inf"),
    ("in_another_lane", "journey 1 32 f32[-1..31] f32[0]", "out = 2.0"),
    ("replaced", "replaced 1 1 f32[0] f32[_;1]", "out = -inf"),
    ("as_bits", "as_bits 1 1 f32[0] u32[_;1]", "out = 2139095040"),
];

pub fn add(suite: &mut Suite) {
    for mistake in MADE {
        suite.on_sim(&format!("not_finite::{}", mistake.0), |device| {
            expect_finding(device, "not_finite.rs", mistake)
        });
    }
    for (name, launch, expected) in BLAMELESS {
        suite.on_sim(&format!("not_finite::{name}"), |device| {
            expect_result(device, "not_finite.rs", launch, expected)
        });
    }
}
