//! Adapts `cuda_std` to today's rustc, mends its faults, and adds what it has gained since 0.2.2.

use super::{Patch, patch};

const ATOMICS: &str = "atomic/intrinsics.rs";

pub(super) const PATCHES: &[Patch] = &[
    // `register_attr` is gone, and `asm!` has left the prelude.
    patch(
        "lib.rs",
        "#![cfg_attr(…)]",
        "#![no_std]\n#![allow(warnings)]\n\
         #![feature(alloc_error_handler, asm_experimental_arch, link_llvm_intrinsics)]\n\
         macro_rules! asm { ($($all:tt)*) => { ::core::arch::asm!($($all)*) } }",
    ),
    patch("shared.rs", "#[nvvm_internal(addrspace(3))]", ""),
    // Named imports win over the glob.
    patch(
        "lib.rs",
        "pub use cuda_std_macros::*;",
        "pub use cuda_std_macros::*;\npub use kernel_support::{address_space, kernel};",
    ),
    // The runtime's build writes `warp_additions.rs`, from the crate `kernel-std`.
    patch("lib.rs", "pub mod warp;", "pub mod warp;\nmod warp_additions;\npub use glam;"),
    patch(
        "warp.rs",
        "use crate::gpu_only;",
        "use crate::gpu_only;\npub use crate::warp_additions::*;",
    ),
    // Its panic handler and its assertions trap, which kills the CUDA context.
    patch("lib.rs", "#[panic_handler]", "#[cfg(any())]"),
    patch("io.rs", "macro_rules! assert_eq", "#[cfg(any())] macro_rules! assert_eq"),
    patch("io.rs", "macro_rules! assert_ne", "#[cfg(any())] macro_rules! assert_ne"),
    patch("lib.rs", "pub use half;", "pub use half;\npub use core::{assert_eq, assert_ne};"),
    // It hands the text to `vprintf` as the format, and cannot stand where an expression must.
    patch(
        "io.rs",
        "let msg = ::alloc::format!($($arg)*);…null_mut());\n        }",
        "$crate::print_text(&::alloc::format!(\"{}\\0\", ::core::format_args!($($arg)*)))",
    ),
    patch(
        "lib.rs",
        "pub use vek;",
        "pub use vek;\npub use kernel_support::runtime::print as print_text;",
    ),
    // `concat!` stops `println!("{x}")` from seeing `x`.
    patch(
        "io.rs",
        "($fmt:expr) =>…$($arg)*));",
        "($($arg:tt)*) => ($crate::print!(\"{}\\n\", ::core::format_args!($($arg)*)));",
    ),
    // Instructions that lack their semicolon or their type.
    patch("warp.rs", "%laneid\"", "%laneid;\""),
    patch("mem.rs", "smem_size\"", "smem_size;\""),
    patch("misc.rs", "%clock64\"", "%clock64;\""),
    patch("misc.rs", "\"brkpt\"", "\"brkpt;\""),
    patch("thread.rs", "\"nanosleep {}\"", "\"nanosleep.u32 {};\""),
    patch("ptr.rs", "{}, {}\"", "{}, {};\""),
    patch("ptr.rs", "asm!(\".reg .pred p;\");…out(reg32) ret);", IS_IN_SPACE),
    // `log2` computes the logarithm to base 10.
    patch(
        "float.rs",
        "fn log2(self) -> f32 {…}",
        "fn log2(self) -> f32 { f32_intrinsic!(self, log2()) }",
    ),
    patch(
        "float.rs",
        "fn log2(self) -> f64 {…}",
        "fn log2(self) -> f64 { f64_intrinsic!(self, log2()) }",
    ),
    // Atomics: every module targets sm_70 or later, and PTX spells these words differently.
    patch(
        "atomic/mid.rs",
        "fn ge_sm70() -> bool {…}",
        "#[inline(always)] fn ge_sm70() -> bool { true }",
    ),
    patch(ATOMICS, "fence.sc.gl;", "fence.sc.gpu;"),
    patch(ATOMICS, "fence.acq_rel.gl;", "fence.acq_rel.gpu;"),
    patch(ATOMICS, "load_scope!($ordering, $scope)", "load_scope!($ordering, $scope_asm)"),
    patch(
        ATOMICS,
        "macro_rules! ordering {",
        "macro_rules! ordering { (acqrel) => { \"acq_rel.\" };",
    ),
    patch(ATOMICS, "\"add\",…ptx_type!($type)", "\"add.\", ptx_type!(add, $width, $type)"),
    patch(ATOMICS, "ptx_type!($type)", "ptx_type!($op, $width, $type)"),
    patch(ATOMICS, "macro_rules! ptx_type {", ATOMIC_TYPES),
];

const IS_IN_SPACE: &str = r#"
    macro_rules! ask { ($space:literal) => {
        asm!(concat!("{{ .reg .pred p; isspacep.", $space, " p, {}; selp.u32 {}, 1, 0, p; }}"),
            in(reg64) ptr, out(reg32) ret)
    } }
    match address_space {
        AddressSpace::Global => ask!("global"),
        AddressSpace::Shared => ask!("shared"),
        AddressSpace::Constant => ask!("const"),
        AddressSpace::Local => ask!("local"),
    }"#;

/// Only arithmetic cares about the type; everything else works on bits.
const ATOMIC_TYPES: &str = r#"macro_rules! ptx_type {
    (add, 64, i64) => { "u64" };
    (add, $width:tt, $ty:ident) => { ptx_type!($ty) };
    (min, $width:tt, $ty:ident) => { ptx_type!($ty) };
    (max, $width:tt, $ty:ident) => { ptx_type!($ty) };
    (inc, $width:tt, $ty:ident) => { concat!("u", $width) };
    (dec, $width:tt, $ty:ident) => { concat!("u", $width) };
    ($op:ident, $width:tt, $ty:ident) => { concat!("b", $width) };"#;
