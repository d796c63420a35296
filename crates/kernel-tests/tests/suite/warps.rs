//! What `cuda_std::warp` has gained.

use crate::{entry, expect_result, expect_text, need_a_card_for};
use testing::Suite;

const RESULTS: &[(&str, &str, &str)] = &[
    ("shuffles_within_a_group", "shuffles 1 32 12 i64[_;8]", "out = 10 -9 15 9 1 1 1 1"),
    ("shuffles_at_its_start", "shuffles 1 32 9 i64[_;8]", "out = 10 -9 12 12 1 0 1 1"),
    ("shuffles_at_its_end", "shuffles 1 32 21 i64[_;8]", "out = 18 -18 21 16 1 1 0 1"),
    ("votes", "votes 1 8 u32[_;9]", "out = 224 1 0 1 0 73 255 0 1"),
    ("reductions", "reductions 1 6 i32[99,7,99,-3,99,21] i32[_;7]", "out = 25 -3 21 5 -1 -17 -3"),
];

pub fn add(suite: &mut Suite) {
    for file in ["warps.rs", "sm_80.rs"] {
        for (name, launch, expected) in RESULTS {
            suite.on_both(
                &format!("warp::{}::{name}", file.trim_end_matches(".rs")),
                move |device| {
                    need_a_card_for(device, file)?;
                    expect_result(device, file, launch, expected)
                },
            );
        }
    }
    suite.test("warp::a_reduction_is_one_instruction_from_sm_80", || {
        expect_text(
            &entry("sm_80.rs", "reductions")?,
            &["redux.sync.add.s32", "redux.sync.max.u32"],
        )
    });
}
