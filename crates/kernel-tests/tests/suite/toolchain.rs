//! Each trap on the way from Rust to PTX.

use crate::{built, compile, expect_result, expect_text, need_tools, run};
use anyhow::{Context, Result, ensure};
use kernel_builder::KernelBuilder;
use testing::Suite;

const RESULTS: &[(&str, &str)] = &[
    ("barrier_between_branches 1 64 u32[_;5] 5", "out = 4 3 2 1 0"),
    ("dynamic_reverse 1 4+16 u32[_;4]", "out = 19 18 17 16"),
    ("float_atomics 2 40 f32[0,0,0,3,0,9]", "cells = 40.0 80.0 -160.0 -3.0 9.0 9.0"),
    ("generic_shared 1 1 u32[_;1]", "out = 6"),
    ("bounded 1 5 u32[_;5]", "out = 2 3 5 7 2"),
    ("fusing 1 1 4097 4097 -16785408 f32[_;3]", "out = 0.0 1.0 3.0"),
    ("collectives 1 64 u32[_;8]", "out = 39 33 35 34 15 32 0 1"),
];

pub fn add(suite: &mut Suite) {
    for (launch, expected) in RESULTS {
        let name = launch.split(' ').next().unwrap_or_default();
        suite.on_both(&format!("trap::{name}"), |device| {
            expect_result(device, "traps.rs", launch, expected)
        });
    }
    suite.test("trap::arrays_stay_in_registers", || {
        let ptx = entry("iterated_arrays")?;
        ensure!(!ptx.contains(".local") && ptx.matches("shfl").count() == 5, "{ptx}");
        Ok(())
    });
    suite.test("trap::a_quad_moves_in_one_instruction", || {
        expect_text(&entry("copy_quad")?, &["ld.global.v4", "st.global.v4"])
    });
    suite.test("trap::a_barrier_is_never_copied", || {
        for kernel in ["barrier_between_branches", "asm_between_branches"] {
            assert_eq!(entry(kernel)?.matches("bar.sync").count(), 1, "{kernel}");
        }
        Ok(())
    });
    suite.test("trap::shared_memory_is_named_as_such", || {
        expect_text(&entry("barrier_between_branches")?, &["st.shared", "ld.shared"])?;
        expect_text(&entry("dynamic_reverse")?, &["st.shared", "ld.shared"])
    });
    suite.test("trap::an_ordered_atomic_keeps_its_fences", || {
        let ptx = entry("ordered_add")?;
        let (before, after) = ptx.split_once("atom.").context("no atomic")?;
        expect_text(before, &["fence.sc"]).and(expect_text(after, &["fence.acq_rel"]))
    });
    suite.test("trap::launch_bounds_reach_the_ptx", || {
        expect_text(&entry("bounded")?, &[".maxntid 128\n.minnctapersm 3\n"])
    });
    suite.test("trap::functions_in_cycles_are_kept", || {
        let ptx = built("printing.rs")?.optimised;
        expect_text(&ptx, &[".callprototype", "\n.visible .func "])?;
        ensure!(!ptx.contains("\n.func "), "a function may be dropped");
        Ok(())
    });
    suite.test("trap::ptx_is_portable_and_not_in_debug_mode", || {
        let ptx = built("mistakes.rs")?.optimised;
        expect_text(&ptx, &["\n.target sm_70\n", ".file 1 \"mistakes.rs\"\n"])?;
        for unwanted in [
            "trap;",
            "_ZN",
            "_RN",
            ".section",
            "\t//",
            "call.uni panic",
            &lab::root().display().to_string(),
        ] {
            ensure!(!ptx.contains(unwanted), "the PTX holds `{unwanted}`");
        }
        Ok(())
    });
    suite.on_both("trap::launches_that_no_gpu_accepts", |device| {
        for (launch, words) in [
            ("bounded 1 129 u32[_;129]", "launch bounds allow 128"),
            ("too_much_shared 1 1 u32[0]", "65536 bytes of shared memory"),
        ] {
            expect_text(
                &run(device, &built("traps.rs")?, launch)?
                    .findings
                    .first()
                    .context("no finding")?
                    .message,
                &[words],
            )?;
        }
        Ok(())
    });
    suite.test("builder::takes_any_kernel_name_and_a_newer_architecture", || {
        let source = "kernel_support::requires!(sm_80);\n#[kernel]\npub unsafe fn sqrt(x: *mut f64) { *x = GpuFloat::sqrt(*x); }";
        expect_text(&compile(source)??.text, &[".target sm_80", ".entry sqrt(", "sqrt.rn.f64"])
    });
    suite.test("builder::never_gives_stale_ptx", || {
        need_tools()?;
        let folder = tempfile::Builder::new().prefix("a folder é ").tempdir()?;
        let (file, constants) = (folder.path().join("my kernel.rs"), folder.path().join("constants.rs"));
        std::fs::write(&file, "mod constants;\n#[cuda_std::kernel]\npub unsafe fn k(out: *mut u32) { *out = constants::X; }")?;
        for value in ["123456", "654321"] {
            std::fs::write(&constants, format!("pub const X: u32 = {value};"))?;
            expect_text(&KernelBuilder::new(&file).build()?.text, &[value, ".loc 1 3"])?;
        }
        Ok(())
    });
}

fn entry(kernel: &str) -> Result<String> {
    crate::entry("traps.rs", kernel)
}
