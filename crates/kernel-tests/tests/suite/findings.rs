//! Each mistake gives one finding, at its line; and correct kernels give none.

use crate::{built, expect_result, expect_text, run};
use anyhow::{Context, Result, ensure};
use gpu::Device;
use testing::Suite;

/// A name, a launch, `severity[kind]`, the marks of the lines named, and words that must be said.
pub type Mistake =
    (&'static str, &'static str, &'static str, &'static [&'static str], &'static [&'static str]);

#[rustfmt::skip]
const MISTAKES: &[Mistake] = &[
    ("no_guard", "no_guard 1 256 f32[_;90]", "error[out-of-bounds]", &["no_guard"], &["`out`, whose length is 90", "threads 90 to 255"]),
    ("late_guard", "late_guard 1 32 f32[1;20] f32[_;20] 20", "error[out-of-bounds]", &["late_guard"], &["reads `input[20]`"]),
    ("before_the_start", "left_neighbour 1 32 u32[_;32]", "error[out-of-bounds]", &["left_neighbour"], &["`TILE[-1]`"]),
    ("grid_rounded_down", "fill_2d 3,3 32,32 f32[_;10000] 100 100", "warning[unwritten]", &["fill_2d"], &["784 of the 10000", "96 to 99, 196 to 199", "9596 to 9999"]),
    ("axes_swapped", "fill_2d 2,4 16,16 f32[_;2048] 32 64", "warning[unwritten]", &["fill_2d"], &["1024 of the 2048", "32 to 63"]),
    ("no_second_barrier", "no_second_barrier 2,2 4,4 f32[0..64] f32[0..64] f32[_;64]", "error[race]", &["tile_store", "tile_load"], &["`A_TILE[0]`", "thread (0, 0) of block (0, 0)", "thread (1, 0) of block (0, 0)"]),
    ("store_then_load", "store_then_load 1 2 u32[_;2]", "error[race]", &["store_then_load"], &["`SLOT[0]`"]),
    ("race_with_a_lucky_order", "lucky_order 1 64 u32[_;1]", "error[race]", &["lucky_read", "lucky_write"], &["thread 40 of block 0 reads"]),
    ("race_across_half_warps", "no_warp_sync 1 32 u32[_;32]", "error[race]", &["no_warp_sync"], &["`TILE["]),
    ("split_barrier", "split_barrier 1 20 u32[_;20]", "error[barrier]", &["barrier_a", "barrier_b"], &["5 threads wait here, starting with thread 0", "15 threads wait here"]),
    ("early_return", "early_return 1 32 u32[_;20] 20", "warning[barrier]", &["early_return"], &["20 threads wait here", "12 ended without reaching it", "outside any `if`"]),
    ("plus_equals_in_a_warp", "plus_equals 1 2 u32[0]", "error[race]", &["plus_equals"], &["`counter[0]`", "atomic"]),
    ("plus_equals_across_blocks", "plus_equals 2 1 u32[0]", "error[race]", &["plus_equals"], &["of block 1", "of block 0"]),
    ("plain_read_of_an_atomic", "plain_read_of_atomic 1 64 u32[0] u32[_;1]", "error[race]", &["plain_read_of_atomic"], &["atomically updates"]),
    ("flag_without_a_fence", "flag_without_fence 2 1 u32[0] u32[0] u32[_;1]", "error[race]", &["flag_without_fence"], &["`data[0]`"]),
    ("forgotten_reader", "forgotten_reader 4 1 u32[0;3] u32[0] u32[_;3]", "error[race]", &["forgotten_reader"], &["of block 2 reads it"]),
    ("shared_taken_for_zero", "sum_of_eight 1 8 f32[_;1]", "error[uninitialised]", &["sum_of_eight"], &["`SLOTS[7]`"]),
    ("shared_never_written", "never_written 1 1 f32[_;1]", "error[uninitialised]", &["never_written"], &["`SLOTS[3]`"]),
    ("element_of_a_tile", "tile_element 1 1 199 f32[_;1]", "error[uninitialised]", &["tile_element"], &["`GRID[1][2][1]`"]),
    ("past_the_end_of_a_tile", "tile_element 1 1 264 f32[_;1]", "error[out-of-bounds]", &["tile_element"], &["whose shape is 2×4×33", "`GRID[2][0][0]`"]),
    ("element_of_a_tile_of_pairs", "pair_element 1 1 u32[_;1]", "error[uninitialised]", &["pair_element"], &["`PAIRS[3]`"]),
    ("global_never_written", "plus_equals 1 1 u32[_;1]", "error[uninitialised]", &["plus_equals"], &["`counter[0]`", "alloc_zeros"]),
    ("lane_outside_its_mask", "outside_mask 1 32 u32[_;32]", "error[warp-mask]", &["outside_mask"], &["lane 8", "0xff"]),
    ("shuffle_from_an_absent_lane", "absent_lane 1 20 u32[_;20]", "error[warp-mask]", &["absent_lane"], &["from lane 20"]),
    ("misaligned", "misaligned 1 1 u32[0;4] u64[_;1]", "error[misaligned]", &["misaligned"], &["byte 4 of `input`"]),
    ("endless_loop", "endless 1 1 u32[0] 2", "error[no-progress]", &["endless"], &["2000000 steps", "--max-steps"]),
    ("waiting_for_nobody", "waits_for_nobody 500 64 u32[0]", "error[no-progress]", &["waits_for_nobody"], &[]),
    ("deadlock", "deadlock 1 32", "error[no-progress]", &["deadlock"], &["lanes 16 to 31"]),
    ("index_that_wraps", "wrapping_index 1 2 u32[_;1] 4000000000", "error[panic]", &["wrapping_index"], &["multiply with overflow"]),
    ("formatted_assertion", "assertion 1 3 u32[5,7,10]", "error[panic]", &["assertion"], &["7 is odd one out", "thread 1 of block 0"]),
];

/// What a GPU reports too.
#[rustfmt::skip]
const ON_HARDWARE_TOO: &[Mistake] = &[
    ("assertion", "assertion 1 3 u32[5,7,10]", "error[panic]", &["assertion"], &["thread 1 of block 0"]),
    ("cuda_std_assertion", "equality 1 1 4", "error[panic]", &["equality"], &["thread 0 of block 0"]),
    ("panic_inside_core", "panic_in_core 1 1 usize[_;1] 0", "error[panic]", &["panic_in_core"], &["step != 0"]),
    ("block_too_large", "no_guard 1 1500 f32[_;1]", "error[launch]", &[], &["1500 threads", "limit is 1024"]),
    ("block_too_deep", "no_guard 1 1,1,65 f32[_;1]", "error[launch]", &[], &["65 along z", "limit is 64"]),
    ("grid_of_zero", "no_guard 0 1 f32[_;1]", "error[launch]", &[], &["0 blocks"]),
    ("grid_too_tall", "no_guard 1,70000 1 f32[_;1]", "error[launch]", &[], &["70000 along y", "65535"]),
    ("too_much_dynamic_shared", "no_guard 1 1+50000 f32[_;1]", "error[launch]", &[], &["50000 bytes", "49152"]),
];

const CORRECT: &[(&str, &str)] = &[
    ("atomic_counter 1 2 u32[0]", "counter = 2"),
    ("padding 1 4 u32[_;4]", "out = 1 11 21 131"),
    ("neighbouring_bytes 2 3 u8[_;6]", "out = 0 1 2 3 4 5"),
    ("guarded_load 1 3 u32[_;3] 9", "out = 80 0 0"),
    ("warp_exchange 1 64 u32[_;4]", "out = 1 0 63 62"),
    ("ragged_warp_sum 1 21 u32[_;1]", "out = 231"),
    ("backward_chain 9 64 u32[0;9] u32[_;9]", "totals = 9 8 7 6 5 4 3 2 1"),
    ("last_block_sums 100 1 u32[0] u32[_;100] u32[_;1]", "out = 4950"),
    ("volatile_flag 2 1 u32[0] u32[_;1] u32[_;1]", "out = 42"),
    ("spin_lock 3 70 u32[0] u32[0]", "counter = 210"),
];

pub fn add(suite: &mut Suite) {
    for mistake in MISTAKES {
        suite.on_sim(&format!("mistake::{}", mistake.0), |device| {
            expect_finding(device, "mistakes.rs", mistake)
        });
    }
    for mistake in ON_HARDWARE_TOO {
        suite.on_both(&format!("mistake::{}", mistake.0), |device| {
            expect_finding(device, "mistakes.rs", mistake)?;
            expect_result(device, "mistakes.rs", "plus_equals 1 1 u32[4]", "counter = 5")
                .context("afterwards")
        });
    }
    for (launch, expected) in CORRECT {
        let name = launch.split(' ').next().unwrap_or_default();
        suite.on_both(&format!("correct::{name}"), |device| {
            expect_result(device, "correct.rs", launch, expected)
        });
    }
    suite.on_sim("mistake::waiting_uses_up_steps_by_the_thread", |device| {
        let optimised = lab::Built { checking: None, ..built("mistakes.rs")? };
        let counters = run(device, &optimised, "waits_for_nobody 1 32 u32[0]")?.counters;
        let polls = counters.context("no counters")?.global_load_requests;
        ensure!((1..2_000_000 / 128).contains(&polls), "the warp polled {polls} times");
        Ok(())
    });
    suite.on_sim("mistake::the_panic_handler_is_not_counted", |device| {
        let counters = run(device, &built("mistakes.rs")?, "equality 1 1 4")?.counters;
        let counters = counters.context("no counters")?;
        assert_eq!((counters.atomics, counters.global_store_requests), (0, 0));
        Ok(())
    });
    suite.on_sim("mistake::endless_recursion", |device| {
        let error = run(device, &built("mistakes.rs")?, "bottomless 1 1 u64[0]")
            .err()
            .context("it ended")?;
        expect_text(&format!("{error:#}"), &["nested more than 256 deep at mistakes.rs:"])
    });
    suite.on_sim("checking_build::sees_what_the_optimiser_hides", |device| {
        let optimised = lab::Built { checking: None, ..built("mistakes.rs")? };
        for launch in ["late_guard 1 32 f32[1;20] f32[_;20] 20", "store_then_load 1 2 u32[_;2]", "never_written 1 1 f32[0]"] {
            let findings = run(device, &optimised, launch)?.findings;
            ensure!(findings.is_empty(), "the optimiser no longer hides `{launch}`, so that case proves nothing: {findings:?}");
        }
        Ok(())
    });
}

pub fn expect_finding(device: &Device, file: &str, mistake: &Mistake) -> Result<()> {
    let (built, (_, launch, heading, marks, words)) = (built(file)?, mistake);
    let findings = run(device, &built, launch)?.findings;
    let [finding] = &findings[..] else {
        anyhow::bail!("there should be one finding: {findings:#?}")
    };
    let rendered = finding.render(&built.sources, false);
    expect_text(
        &rendered,
        &[heading, &format!("--> {file}:"), "= help: ", "= book: src/findings/"],
    )?;
    expect_text(&format!("{} {}", finding.summary(), finding.help), words)?;

    let named: Vec<u32> = [finding.location.line]
        .into_iter()
        .chain(finding.related.iter().map(|(at, _)| at.line))
        .collect();
    for (i, mark) in marks.iter().enumerate() {
        let line = built.sources[0]
            .1
            .lines()
            .position(|line| line.ends_with(&format!("// <{mark}>")))
            .context("no such mark")?;
        ensure!(
            named.get(i) == Some(&(line as u32 + 1)),
            "it should name line {}:\n{rendered}",
            line + 1
        );
    }
    Ok(())
}
