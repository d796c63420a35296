//! Right pipelines on Hopper have no finding, and each mistake in one has its own.

use crate::findings::{Mistake, expect_finding};
use crate::{built, expect_result, expect_text, need_a_card_for, need_tools, run};
use anyhow::{Context, Result, ensure};
use gpu::{Device, LaunchConfig};
use kernel_builder::KernelBuilder;
use lab::Built;
use lab::run::Ran;
use std::fs;
use testing::Suite;

const FILE: &str = "sm_90a.rs";

macro_rules! boxes {
    ($mistake:literal) => {
        concat!("boxes 1 64 map(u32[0..192],6x32,1x32,0) u32[_;1] ", $mistake)
    };
}

const RIGHT: [(&str, &str, &str); 4] = [
    ("boxes", boxes!(0), "out = 285"),
    ("product", "product 1 128 f32[_;1] 0", "out = 16.0"),
    ("handover", "handover 1 96 u32[_;1] 0", "out = 7"),
    ("stores", "stores 1 1 u32[_;8] 1", "out = 1 2 3 4 11 12 13 14"),
];

#[rustfmt::skip]
const MISTAKES: &[Mistake] = &[
    ("no_init", boxes!(1), "error[uninitialised]", &["expect"], &["has not been set up"]),
    ("too_few_arrivals", boxes!(2), "error[no-progress]", &["wait"], &["phase 0", "lacks 1 of its 2"]),
    ("no_barrier_after_init", boxes!(3), "error[race]", &["wait", "init"], &["before it has been set up"]),
    ("bytes_of_one_box", boxes!(4), "error[barrier]", &["expect", "second_copy"], &["expects 128 bytes, and more come"]),
    ("numbers_for_bytes", boxes!(5), "error[barrier]", &["expect", "wait"], &["expects 64 bytes, and 256 come"]),
    ("too_many_bytes", boxes!(6), "error[barrier]", &["expect", "wait"], &["expects 512 bytes, and 256 come"]),
    ("a_barrier_for_a_wait", boxes!(7), "error[race]", &["read", "first_copy"], &["before its bulk copy has landed"]),
    ("refilling_early", boxes!(8), "error[race]", &["first_copy", "read"], &["a thread may be reading"]),
    ("a_misaligned_box", boxes!(9), "error[misaligned]", &["first_copy"], &["multiple of 128"]),
    ("a_box_past_the_tile", boxes!(10), "error[out-of-bounds]", &["first_copy"], &["past the end of `TILE`"]),
    ("a_misaligned_corner", boxes!(11), "error[misaligned]", &["first_copy"], &["multiple of 16 bytes"]),
    ("no_map", "boxes 1 64 u64[0;16] u32[_;1] 0", "error[out-of-bounds]", &["first_copy"], &["not a tensor map"]),
    ("an_empty_tile", "product 1 128 f32[_;1] 1", "error[uninitialised]", &["product"], &["nothing was written there"]),
    ("a_warp_that_left", "product 1 128 f32[_;1] 2", "error[no-progress]", &["wait_for_products"], &["rest of its warpgroup"]),
    ("no_commit", "product 1 128 f32[_;1] 3", "error[race]", &["scale", "product"], &["accumulators", "`commit_products()`"]),
    ("overwriting_a_factor", "product 1 128 f32[_;1] 4", "error[race]", &["overwrite", "product"], &["a product may still be reading"]),
    ("three_warps", "product 1 96 f32[_;1] 0", "error[warp-mask]", &["product"], &["less than a warpgroup"]),
    ("a_named_barrier_too_large", "handover 1 96 u32[_;1] 1", "error[no-progress]", &["named"], &["64 of its 96"]),
    ("arriving_early", "handover 1 96 u32[_;1] 2", "error[race]", &["take", "give"], &["`SLOT[0]`"]),
    ("refilling_a_store", "stores 1 1 u32[_;8] 0", "error[race]", &["refill", "store"], &["a bulk copy may still be reading"]),
    ("no_proxy_fence", "unfenced 1 1 u32[_;4]", "warning[race]", &["unfenced", "unfenced_write"], &["`fence_async_proxy()`"]),
];

/// A name, a line of the book's product, what takes its place, and what the first finding says.
#[rustfmt::skip]
const EDITS: &[(&str, &str, &str, &str)] = &[
    ("the_first_cluster_barrier", "    }\n    sync_cluster();", "    }", "before it has been set up"),
    ("the_wait_for_an_empty_stage", "unsafe { turn.empty().wait(last_lap) };", "", "a bulk copy overwrites a tile"),
    ("the_wait_for_a_full_stage", "unsafe { turn.full().wait(turn.lap()) };", "", "`wait` on its mbarrier"),
    ("the_wait_for_the_last_step", "wait_for_products::<1>();", "", "a product may still be reading"),
    ("the_wait_for_the_final_step", "wait_for_products::<0>();", "", "accumulators that a product may still be writing"),
    ("the_last_cluster_barrier", "mbarriers.\n    sync_cluster();", "mbarriers.", "may end while another can still reach"),
    ("the_partners_bytes", "arrive_expecting(STAGE_BYTES)", "arrive_expecting(2 * BOX_BYTES)", "expects 32768 bytes"),
    ("the_partners_arrivals", "init(CLUSTER_BLOCKS * CONSUMER_WARPS)", "init(CONSUMER_WARPS)", "a bulk copy overwrites a tile"),
];

const BAD_MAPS: [(&str, &str); 8] = [
    ("map(u32[0;64],2x32,1x32)", "write map(BUFFER, SHAPE, BOX, SWIZZLE)"),
    ("map(u32[0;64],2x32,1x32,16)", "the swizzle is 32, 64 or 128"),
    ("map(u32[0;64],3x32,1x32,0)", "takes 384 bytes, and its buffer has 256"),
    ("map(u32[0;64],2x32,32,0)", "the same 1 to 5 dimensions"),
    ("map(u32[0;64],0x32,1x32,0)", "each side of an array"),
    ("map(u32[0;64],2x32,257x32,0)", "from 1 to 256"),
    ("map(u32[0;64],2x32,1x3,0)", "has 12 bytes, and must have a multiple of 16"),
    ("map(u32[0;64],2x32,1x32,64)", "has 128 bytes, and its swizzle 64"),
];

pub fn add(suite: &mut Suite) {
    for (name, launch, expected) in RIGHT {
        suite.on_both(&format!("hopper::right::{name}"), move |device| {
            need_a_card_for(device, FILE)?;
            expect_result(device, FILE, launch, expected)
        });
    }
    for mistake in MISTAKES {
        let name = format!("hopper::{}", mistake.0);
        suite.on_sim(&name, move |device| expect_finding(device, FILE, mistake));
    }
    suite.on_sim("hopper::the_product_is_clean", |device| {
        let ran = multiply(device, &edited_product("", "")?)?;
        ensure!(ran.findings.is_empty(), "{:#?}", ran.findings);
        let (_, c) = ran.buffers.last().context("no C")?;
        ensure!(c.elements().all(|sum| sum.as_deref() == Some("656.0")), "C is wrong");
        Ok(())
    });
    for (name, old, new, words) in EDITS {
        suite.on_sim(&format!("hopper::the_product_without_{name}"), move |device| {
            let built = edited_product(old, new)?;
            let findings = multiply(device, &built)?.findings;
            let first = findings.first().filter(|first| first.is_error()).context("no error")?;
            // The final wait guards a stage as well as the accumulators.
            let most = 1 + usize::from(name.ends_with("final_step"));
            ensure!(findings.len() <= most, "there are symptoms too: {findings:#?}");
            expect_text(&format!("{} {}", first.summary(), first.help), &[words])
        });
    }
    for (map, words) in BAD_MAPS {
        suite.on_sim(&format!("hopper::refused::{map}"), move |device| {
            let ran = run(device, &built(FILE)?, &format!("boxes 1 64 {map} u32[_;1] 0"));
            expect_text(&format!("{:#}", ran.err().context("it ran")?), &["argument 1", words])
        });
    }
    suite.on_sim("hopper::a_grid_of_half_a_cluster", |device| {
        let launch = "product 3 288 u64[0;16] u64[0;16] f32[_;1] 1 1 1";
        let findings = run(device, &edited_product("", "")?, launch)?.findings;
        expect_text(&findings.first().context("no finding")?.message, &["in clusters of 2"])
    });
}

fn edited_product(old: &str, new: &str) -> Result<Built> {
    need_tools()?;
    let (kernels, folder) = (lab::root().join("kernels/device"), tempfile::tempdir()?);
    fs::create_dir(folder.path().join("common"))?;
    for name in ["fragments", "grouped_order", "shapes", "tensor_map"] {
        let path = format!("common/{name}.rs");
        fs::copy(kernels.join(&path), folder.path().join(&path))?;
    }
    let source = fs::read_to_string(kernels.join("hopper.rs"))?;
    ensure!(old.is_empty() || source.matches(old).count() == 1, "`{old}` is not there once");
    fs::write(folder.path().join("hopper.rs"), source.replacen(old, new, 1))?;
    Built::from(KernelBuilder::new(folder.path().join("hopper.rs")))
}

/// One cluster makes two squares, and goes round its ring three times.
fn multiply(device: &Device, built: &Built) -> Result<Ran> {
    let a = "map(bf16[1;85280],260x328,128x64,128)";
    let b = "map(bf16[2;984],3x328,128x64,128)";
    let texts = [a, b, "f32[_;780]", "260", "3", "328"].map(String::from);
    let config = LaunchConfig::new(2, 288).with_large_shared_mem(194 << 10);
    lab::run::execute(device, built, "product", config, &texts, 20_000_000, false)
}
