//! Structs, constant memory and generic kernels, as `cargo lab run` gives them their arguments.

use crate::{built, expect_result, expect_text, run};
use anyhow::{Context, Result, ensure};
use gpu::Device;
use testing::Suite;

const FILE: &str = "types.rs";

#[rustfmt::skip]
const RESULTS: &[(&str, &str, &str)] = &[
    ("by_value", "by_value 1 1 1 {count:-4,flag:2,scale:1.5} f32[_;1]", "out = -3.0"),
    ("over_aligned", "over_aligned 1 1 1 {a:20,inner:{0:[0,0,300]}} 4 u64[_;1]", "out = 325"),
    ("in_a_slice", "in_a_slice 1 8 [{0:[1,2,3]},{0:[4,5,6]}] f32[_;2]", "out = 3.0 6.0"),
    ("packed", "packed 1 2 [{tag:1,id:70000},{tag:2,id:80000}] u32[_;2]", "out = 70001 80002"),
    ("vectors", "vectors 1 2 {x:1,y:10,z:100} f32[1..9] f32[_;2]", "out = 321.0 765.0"),
    ("from_a_table", "from_a_table 1 5 4 f32[_;5] WEIGHTS=f32[1,2,3,4]", "out = 1.0 2.0 3.0 4.0 1.0"),
    ("generic_u8", "reversed_u8 1 3 u8[1,2,3] u8[_;3]", "out = 3 2 1"),
    ("generic_bf16", "reversed_bf16 1 2 bf16[0.5,-3] bf16[_;2]", "out = -3.0 0.5"),
    ("generic_f64", "reversed_f64 1 2 f64[1e300,2] f64[_;2]", "out = 2.0 1e300"),
    ("generic_array", "reversed_u32_2 1 2 u32[1..5] u32[_;4]", "out = 3 4 1 2"),
    ("local_atomic", "local_atomic 1 1 u32[_;1]", "out = 9"),
];

/// A launch that runs, and what its one warning must say.
#[rustfmt::skip]
const WARNED: &[(&str, &str, &[&str])] = &[
    ("padding", "in_a_slice 1 4 f32[0..12] f32[_;3]", &["warning[layout]", "`Padded` has 4 bytes of padding"]),
    ("no_repr_c", "loose 1 1 u32[1,2] u32[_;1]", &["warning[layout]", "`Loose`", "repr(C)", "// <loose>"]),
];

/// A launch that is refused, and what the error must say.
#[rustfmt::skip]
const REFUSED: &[(&str, &str, &[&str])] = &[
    ("floats_for_a_struct", "by_value 1 1 1 f32[1,2,3,4] f32[_;1]", &["`Mixed` holds u8", "'{flag: …, scale: …, count: …}'"]),
    ("missing_field", "by_value 1 1 1 {flag:2,scale:1.5} f32[_;1]", &["`count`"]),
    ("unknown_field", "by_value 1 1 1 {flag:2,scale:1.5,count:1,size:1} f32[_;1]", &["`size`"]),
    ("part_of_an_element", "in_a_slice 1 1 f32[0..6] f32[_;1]", &["24 bytes are not a whole number of `Padded`"]),
    ("the_other_half", "reversed_bf16 1 1 f16[1] bf16[_;1]", &["holds f16", "wants bf16"]),
    ("short_table", "from_a_table 1 1 4 f32[_;1] WEIGHTS=f32[1,2]", &["`WEIGHTS: [f32; 4]`", "16 bytes"]),
    ("unknown_table", "from_a_table 1 1 4 f32[_;1] W=f32[1,2]", &["`W`", "WEIGHTS"]),
];

pub fn add(suite: &mut Suite) {
    for (name, launch, expected) in RESULTS {
        suite.on_both(&format!("types::{name}"), |device| {
            expect_result(device, FILE, launch, expected)
        });
    }
    for (name, launch, words) in WARNED {
        suite.on_both(&format!("types::{name}"), |device| expect_warning(device, launch, words));
    }
    for (name, launch, words) in REFUSED {
        suite.on_sim(&format!("types::{name}"), |device| {
            let error = run(device, &built(FILE)?, launch).err().context("it ran")?;
            expect_text(&format!("{error:#}"), words)
        });
    }
    suite.on_sim("types::a_table_that_nobody_filled", |device| {
        let words = ["warning[uninitialised]", "`WEIGHTS`", "`set_weights`", "// <from_a_table>"];
        expect_warning(device, "from_a_table 1 4 4 f32[_;4]", &words)
    });
    suite.on_sim("types::constant_memory_has_its_own_counters", |device| {
        for spread in [1, 4] {
            let launch = format!("from_a_table 1 64 {spread} f32[_;64] WEIGHTS=f32[1;4]");
            let counters = run(device, &built(FILE)?, &launch)?.counters.context("no counters")?;
            assert_eq!((counters.constant_load_requests, counters.global_load_requests), (2, 0));
            assert_eq!(counters.constant_load_addresses, 2 * spread);
        }
        Ok(())
    });
}

fn expect_warning(device: &Device, launch: &str, words: &[&str]) -> Result<()> {
    let built = built(FILE)?;
    let findings = run(device, &built, launch)?.findings;
    let rendered: String =
        findings.iter().map(|finding| finding.render(&built.sources, false)).collect();
    ensure!(!rendered.contains("error["), "{rendered}");
    expect_text(&rendered, words)
}
