//! Kernels in a crate. Their dependencies are ones that the course has too, so nothing new is fetched.

use crate::{expect_text, map, need_tools, run};
use anyhow::{Context, Result, ensure};
use kernel_builder::{CudaBuilder, KernelBuilder, NvvmArch};
use lab::Built;
use std::fs;
use tempfile::TempDir;
use testing::Suite;

const MULTIPLY_ADD: &str = "#[cuda_std::kernel]
pub unsafe fn k(x: &[[f32; 3]], out: *mut [f32; 2]) {
    let [a, b, c] = x[0];
    unsafe { *out = [a * b + c, cuda_std::GpuFloat::sqrt(a) / b] };
}";

pub fn add(suite: &mut Suite) {
    suite.on_sim("crates::a_finding_in_a_shared_crate_is_at_its_line", |device| {
        let kernel = "#[cuda_std::kernel]\npub unsafe fn k(x: &[u32], at: shared::Place) { at.read(x); }";
        let folder = project("shared = { path = \"../places\" }", kernel)?;
        let shared = "#![no_std]\nmod hidden {\n#[derive(Clone, Copy)]\n#[repr(C)]\npub struct Place { pub i: usize }\n}\n\
                      pub use hidden::Place;\nimpl Place {\n    pub fn read(self, x: &[u32]) -> u32 { x[self.i] }\n}";
        write(&folder, "places/Cargo.toml", &manifest("shared", ""))?;
        write(&folder, "places/src/lib.rs", shared)?;
        let built = build(&folder)?;
        expect_text(&built.optimised, &["// param at value 8 shared::Place\n"])?;
        let findings = run(device, &built, "k 1 1 u32[1,2] {i:2}")?.findings;
        let places: Vec<_> = findings.iter().map(|finding| finding.location.to_string()).collect();
        assert_eq!(places, ["places/src/lib.rs:9"]);
        ensure!(fs::read_dir(folder.path())?.count() == 3, "the build left a file behind");
        Ok(())
    });
    suite.on_sim("crates::the_readers_own_half_is_one_instruction_too", |device| {
        let kernel = "#[cuda_std::kernel]\npub unsafe fn k(x: &[half::f16], out: *mut f32) { unsafe { *out = x[0].to_f32() } }";
        let built = build(&project("half = { version = \"2\", default-features = false }", kernel)?)?;
        expect_text(&built.optimised, &["cvt.f32.f16", "// param x slice 2 f16\n"])?;
        assert_eq!(map::<_, f32>(device, &built.optimised, "k", &[gpu::f16::MAX])?, [65504.0]);
        Ok(())
    });
    suite.on_sim("crates::libms_exact_functions_are_instructions", |device| {
        let kernel = "#[cuda_std::kernel]\npub unsafe fn k(x: &[[f32; 3]], out: *mut [f32; 5]) {
            let [a, b, c] = x[0];
            let length = cuda_std::glam::vec2(a, b).length();
            let root = libm::sqrt(c as f64) as f32;
            unsafe { *out = [length, root, libm::fmaf(a, b, c), libm::floorf(c), libm::ceilf(c)] };\n}";
        let ptx = build(&project("libm = \"0.2\"", kernel)?)?.optimised;
        expect_text(&ptx, &["sqrt.rn.f32", "fma.rn.f32", "cvt.rmi.f32.f32", "cvt.rpi.f32.f32"])?;
        ensure!(!ptx.contains("RSQRT_TAB"), "{ptx}");
        let results = map::<_, [f32; 5]>(device, &ptx, "k", &[[3f32, 4.0, 6.25]])?;
        assert_eq!(results, [[5.0, 2.5, 18.25, 6.0, 7.0]]);
        Ok(())
    });
    suite.test("crates::two_projects_of_one_name_stay_apart", || {
        let (older, newer) = (project("", &storing("123456"))?, project("", &storing("654321"))?);
        expect_text(&build(&newer)?.optimised, &["654321"])?;
        expect_text(&build(&older)?.optimised, &["123456"])
    });
    suite.test("crates::an_edit_is_seen", || {
        let folder = project("", "")?;
        for value in ["123456", "654321"] {
            write(&folder, "kernels/src/lib.rs", &storing(value))?;
            expect_text(&build(&folder)?.optimised, &[value])?;
        }
        Ok(())
    });
    for (name, dependencies, source, words) in [
        (
            "needs_std",
            "byteorder = \"1\"",
            MULTIPLY_ADD,
            &["`byteorder`", "needs `std`", "kernels → byteorder"][..],
        ),
        (
            "type_error",
            "",
            "#[cuda_std::kernel]\npub unsafe fn k(x: u32) {\n    let _: f32 = x;\n}",
            &["kernels/src/lib.rs:3:"],
        ),
        ("broken_manifest", "half = ", MULTIPLY_ADD, &["Cargo.toml:7:"]),
    ] {
        suite.test(&format!("crates::{name}"), move || {
            let error = build(&project(dependencies, source)?).err().context("it compiled")?;
            expect_text(&error.to_string(), words)
        });
    }
    suite.on_sim("crates::cuda_builders_options_reach_the_ptx", |device| {
        let folder = project("", MULTIPLY_ADD)?;
        let ptx = |choose: fn(CudaBuilder) -> CudaBuilder| -> Result<String> {
            Ok(fs::read_to_string(
                choose(CudaBuilder::new(folder.path().join("kernels"))).build()?,
            )?)
        };
        // The product needs 25 bits, so only a fused multiply-add keeps its last one.
        let sum =
            |ptx: &str| map::<_, [f32; 2]>(device, ptx, "k", &[[4097f32, 4097.0, -16785408.0]]);
        let usual = ptx(|builder| builder)?;
        expect_text(&usual, &[".target sm_75", "sqrt.rn.f32", "div.rn.f32", "trap;", ".loc"])?;
        assert_eq!(sum(&usual)?[0][0], 1.0);
        let plain = ptx(|builder| builder.fma_contraction(false).generate_line_info(false))?;
        assert_eq!(
            (sum(&plain)?[0][0], plain.contains(".loc\t") || plain.contains(".loc ")),
            (0.0, false)
        );
        let fast = ptx(|builder| builder.fast_math().arch(NvvmArch::Compute80))?;
        expect_text(
            &fast,
            &[".target sm_80", "fma.rn.ftz.f32", "sqrt.approx.ftz.f32", "div.approx.ftz.f32"],
        )
    });
}

fn storing(value: &str) -> String {
    format!("#[cuda_std::kernel]\npub unsafe fn k(out: *mut u32) {{ unsafe {{ *out = {value} }} }}")
}

fn manifest(name: &str, dependencies: &str) -> String {
    format!(
        "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n[dependencies]\n{dependencies}\n"
    )
}

/// A workspace with the crate `kernels` in it.
fn project(dependencies: &str, source: &str) -> Result<TempDir> {
    need_tools()?;
    let folder = tempfile::Builder::new().prefix("a project é ").tempdir()?;
    write(&folder, "Cargo.toml", "[workspace]\nresolver = \"3\"\nmembers = [\"kernels\"]\n")?;
    write(
        &folder,
        "kernels/Cargo.toml",
        &manifest("kernels", &format!("cuda_std = \"0.2\"\n{dependencies}")),
    )?;
    write(&folder, "kernels/src/lib.rs", source)?;
    Ok(folder)
}

fn write(folder: &TempDir, path: &str, text: &str) -> Result<()> {
    let path = folder.path().join(path);
    fs::create_dir_all(path.parent().context("no folder")?)?;
    Ok(fs::write(path, text)?)
}

fn build(folder: &TempDir) -> Result<Built> {
    Built::from(KernelBuilder::new(folder.path().join("kernels")))
}
