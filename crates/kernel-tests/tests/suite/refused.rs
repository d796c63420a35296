//! What a kernel that does not compile is told.

use crate::{compile, expect_text};
use anyhow::{Context, ensure};
use testing::Suite;

/// Source that follows `use cuda_std::*;` on line 1, and what its error must say.
#[rustfmt::skip]
const REFUSED: &[(&str, &str, &[&str])] = &[
    ("type_error", "#[kernel]\npub unsafe fn k(out: *mut f32) {\n    *out = 1.0f64;\n}", &["error[E0308]: mismatched types", "k.rs:4:12"]),
    ("mutable_slice", "#[kernel]\npub unsafe fn k(out: &mut [f32]) {}", &["cannot take `&mut`", "k.rs:3:"]),
    ("pointer_without_unsafe", "#[kernel]\npub fn k(out: *mut f32) {}", &["must be an `unsafe fn`", "k.rs:3:"]),
    ("result", "#[kernel]\npub unsafe fn k() -> u32 { 1 }", &["cannot return a value", "k.rs:3:"]),
    ("no_kernel", "pub fn k() {}", &["holds no kernel"]),
    ("shared_initialiser", "#[address_space(shared)]\nstatic mut TILE: [f32; 8] = [0.0; 8];\n#[kernel]\npub unsafe fn k(out: *mut f32) { *out = TILE[1]; }", &["`TILE` has an initial value", "k.rs:3"]),
    ("c_function", "unsafe extern \"C\" { fn getpid() -> i32; }\n#[kernel]\npub unsafe fn k(out: *mut i32) {\n    *out = getpid();\n}", &["`getpid` is not defined on the GPU", "k.rs:5:"]),
    ("named_as_a_system_call", "extern crate alloc;\n#[kernel]\npub unsafe fn vprintf() {\n    println!(\"hello\");\n}", &["the GPU's own `vprintf`", "another name"]),
    ("write_to_constant", "#[address_space(constant)]\nstatic mut W: u32 = 0;\n#[kernel]\npub unsafe fn k(x: u32) {\n    W = x;\n}", &["cannot write to constant memory", "k.rs:6:"]),
    ("too_much_constant", "#[address_space(constant)]\nstatic mut W: [u8; 65537] = [0; 65537];\n#[kernel]\npub unsafe fn k(i: usize, out: *mut u8) { *out = W[i]; }", &["65537 bytes of constant memory", "65536"]),
    ("crash_of_rustc", "#[repr(C, align(32))]\npub struct R(u64);\n#[inline(never)]\npub extern \"C\" fn first(r: R) -> u64 { r.0 }\n#[kernel]\npub unsafe fn k(out: *mut u64) { *out = first(R(*out)); }", &["aligned to more than 16 bytes", "k.rs:5:"]),
    ("generic_with_no_types", "#[kernel]\npub unsafe fn k<T>(out: *mut T) {}", &["for_types", "k.rs:3:"]),
    ("type_that_misses_a_bound", "#[kernel_support::for_types(f32)]\n#[kernel]\npub unsafe fn k<T: Ord>(out: *mut T) {}", &["`f32: Ord` is not satisfied", "k.rs:2:"]),
    ("pair_of_bytes", "#[kernel]\npub unsafe fn k(out: *mut kernel_support::half::Pair<u8>) { *out = *out + *out; }", &["works on `f16` and `bf16`"]),
];

pub fn add(suite: &mut Suite) {
    for (name, source, words) in REFUSED {
        suite.test(&format!("refused::{name}"), || {
            let message = compile(source)?.err().context("it compiled")?.to_string();
            for crash in ["internal compiler error", "thread 'rustc'", "Stack dump"] {
                ensure!(!message.contains(crash), "{message}");
            }
            expect_text(&message, words)
        });
    }
}
