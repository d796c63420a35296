//! Safe kernels: what does not compile, what ends in a clean panic, and what is odd but right.

use crate::{built, compile, expect_result, expect_text, need_tools, run};
use anyhow::{Context, ensure};
use gpu::Kind;
use std::path::Path;
use testing::Suite;

/// The files that the book shows, and what the compiler must say of each.
const REJECTED: &str = "kernels/rejected";
const IN_THE_BOOK: [(&str, &str); 9] = [
    ("kept_slot", "cannot be sent between threads safely"),
    ("no_barrier", "cannot index into a value of type `Filled<"),
    ("no_second_barrier", "use of moved value: `tile`"),
    ("own_index", "cannot index into a value of type `PerThread<"),
    ("plain_counter", "cannot assign to `counts[_]`"),
    ("read_output", "no method named `get`"),
    ("sync_threads", "a safe kernel cannot use this barrier"),
    ("twice", "cannot borrow `numbers` as mutable"),
    ("unguarded", "no method named `set`"),
];

/// What follows `use kernel_support::safe::*;`, and what its error must say.
#[rustfmt::skip]
const REFUSED: &[(&str, &str, &str)] = &[
    ("forged_slot", "#[kernel] pub fn k(o: PerThread<u32>) { Slot::<u32> { ..o.slot().unwrap() }; }", "private"),
    ("moved_slot", "#[kernel] pub fn k(o: PerThread<u32>) { o.slot().unwrap().index = 0; }", "private"),
    ("slot_in_a_static", "static S: Option<Slot<'static, u32>> = None;\n#[kernel] pub fn k() {}", "cannot be shared between threads"),
    ("slot_through_a_tile", "#[kernel] pub fn k(b: Block<32>, t: Tile<Slot<u32>, 1, 32>) {}", "must be numbers"),
    ("slot_through_a_sum", "#[kernel] pub fn k(o: PerThread<u32>, b: Block<32>) { b.max(o.slot().unwrap()); }", "Number` is not satisfied"),
    ("shuffle", "#[kernel] pub fn k() { kernel_support::warp::shuffle(!0, 1u32, 0); }", "call to unsafe function"),
    ("slice_kept_for_ever", "#[kernel] pub fn k(x: &'static [u32]) {}", "lasts for `'static`"),
    ("matrix_kept_for_ever", "#[kernel] pub fn k(x: Matrix<'static, u32>) {}", "lasts for `'static`"),
    ("tile_kept_for_ever", "#[kernel] pub fn k(b: Block<32>, t: Tile<'static, u32, 1, 32>) {}", "lasts for `'static`"),
    ("row_kept_past_a_barrier", "#[kernel] pub fn k(b: Block<32>, t: Tile<u32, 1, 32>) { let r = b.sync(b.fill(t, |_, _| 0)); let row = &r[0]; b.sync(r); assert!(row[0] == 0); }", "because it is borrowed"),
    ("unfilled_tile", "#[kernel] pub fn k(b: Block<32>, t: Tile<u32, 1, 32>) { b.sync(t); }", "cannot go through a barrier"),
    ("write_to_a_ready_tile", "#[kernel] pub fn k(b: Block<32>, t: Tile<u32, 1, 32>) { let mut r = b.sync(b.fill(t, |_, _| 0)); r[0][0] = 1; }", "cannot assign"),
    ("bins_read_too_soon", "#[kernel] pub fn k(b: Block<32>, bins: Bins<4>) { bins[0]; }", "cannot index"),
    ("tile_with_no_block", "#[kernel] pub fn k(t: Tile<u32, 1, 32>) {}", "must also take its block"),
    ("two_blocks", "#[kernel] pub fn k(a: Block<32>, b: Block<32>) {}", "only one `Block`"),
    ("block_under_another_name", "type B<'a> = Block<'a, 32>;\n#[kernel] pub fn k(a: Block<32>, b: B) {}", "a safe kernel cannot take"),
    ("matrix_output_named_as_a_list", "use PerCell as PerThread;\n#[kernel] pub fn k(o: PerThread<u32>) {}", "Output<"),
    ("alias_that_hides_the_element", "type PerThread<'a, T> = kernel_support::safe::PerThread<'a, [T; 9]>;\n#[kernel] pub fn k(o: PerThread<u8>) {}", "Output<"),
    ("block_too_large", "#[kernel] pub fn k(b: Block<64, 32>) {}", "from 1 to 1,024 threads"),
    ("sum_by_part_of_a_warp", "#[kernel] pub fn k(b: Block<48>) { b.sum(1u32); }", "whole warps"),
    ("overlapping_rows", "#[kernel] pub fn k(b: Block<32>, t: Tile<u32, 2, 4, 3>) {}", "pitch must be at least"),
    ("cells", "#[kernel] pub fn k(x: &[core::cell::Cell<u32>]) {}", "a safe kernel cannot take `Cell<u32>`"),
    ("atomics_of_a_block", "#[kernel] pub fn k(x: &[cuda_std::atomic::BlockAtomicF32]) {}", "among its blocks"),
    ("own_atomic", "pub struct MyAtomic(&'static u8);\n#[kernel] pub fn k(x: &[MyAtomic]) {}", "among its blocks"),
    ("reference_in_a_struct", "#[derive(Clone, Copy)] #[repr(C)] pub struct S(&'static u8);\n#[kernel] pub fn k(s: S) {}", "any bits must be valid"),
    ("optional_reference", "#[kernel] pub fn k(x: &[Option<&'static u32>]) {}", "holds more than numbers"),
    ("optional_function_in_a_struct", "#[derive(Clone, Copy)] #[repr(C)] pub struct S([Option<fn()>; 2]);\n#[kernel] pub fn k(s: S) {}", "holds more than numbers"),
    ("struct_named_as_a_number", "#[derive(Clone, Copy)] pub struct u64(Option<&'static u8>);\n#[kernel] pub fn k(o: PerThread<u64, Update>) {}", "holds more than numbers"),
    ("inline_ptx", "#[kernel] pub fn k() { kernel_support::ptx!(\"exit;\"); }", "use of inline assembly is unsafe"),
    ("narrow_atomic", "use core::sync::atomic::*;\nstatic FLAG: AtomicBool = AtomicBool::new(false);\n#[kernel] pub fn k() { assert!(!FLAG.swap(true, Ordering::Relaxed)); }", "an atomic this narrow"),
    ("named_lifetime", "#[kernel] pub fn k<'a>(x: &'a [u32]) {}", "cannot name a lifetime"),
    ("bools", "#[kernel] pub fn k(x: &[bool]) {}", "any bits must be valid"),
    ("nothing", "#[kernel] pub fn k(o: GridStride<()>) {}", "of no size"),
    ("one_reference", "#[kernel] pub fn k(x: &u32) {}", "takes a slice"),
    ("barrier_in_a_helper", "#[inline(never)] fn f() { thread::sync_threads_count(1); }\n#[kernel] pub fn k() { f() }", "cannot use this barrier"),
    ("named_barrier", "#[kernel] pub fn k() { kernel_support::hopper::sync_named(0, 32) }", "cannot use this barrier"),
    ("requires_an_inequality", "#[kernel(requires(x.len() < 3))] pub fn k(x: &[u32]) {}", "takes equalities"),
    ("requires_arithmetic", "#[kernel(requires(x.len() == 2 * y.len()))] pub fn k(x: &[u32], y: &[u32]) {}", "takes equalities"),
    ("requires_unchecked", "#[kernel(requires(x.len() == 3))] pub unsafe fn k(x: &[u32]) {}", "only the launch of a safe kernel"),
];

/// A launch from `safe.rs`, and a buffer that it leaves.
#[rustfmt::skip]
const RIGHT: [(&str, &str); 8] = [
    ("on_a_line 1 4 {slope:2,offset:1} f16[1,2] 1 2 [{slope:0,offset:10}] f32[_;2]", "output = 13.0 15.0"),
    ("copy_u8 1 2 u8[1,2,3] u8[_;3]", "output = 1 2 3"),
    ("totals 2,2 3,1,2 f32[1..101] f32[0] u64[0]", "sum = 5050.0"),
    ("reductions 2 12,8 f64[_;3]", "output = 4080.0 90.0 -5.0"),
    ("ragged_tiles 2,2 4,2 u32[100;24] 4 6", "output = 124 123 122 121 120 124 114 113 112 111 110 114 104 103 102 101 100 104 124 123 122 121 120 124"),
    ("together 1 32 u32[_;3]", "output = 43 43 42"),
    ("two_roads 1 64 u32[_;3]", "output = 24 23 23"),
    ("smuggled_index 1 4 u64[_;4]", "output = 3 2 1 0"),
];

/// A launch from `safe.rs`, and what its panic must say.
#[rustfmt::skip]
const PANICS: [(&str, &str, &str); 9] = [
    ("sum_against_sync", "sum_against_sync 1 64 u32[_;64]", "of the block"),
    ("a_tile_each", "a_tile_each 1 64 u32[_;64]", "must be given all the shared memory"),
    ("uneven_loop", "uneven_loop 1 64 u32[_;64]", "not every thread"),
    ("past_the_bins", "reach 1 32 0 2 u32[1;6] 2 3", "the len is 2 but the index is 2"),
    ("past_a_matrix", "reach 1 32 1 2 u32[1;6] 2 3", "the len is 2 but the index is 2"),
    ("past_a_row", "reach 1 32 2 3 u32[1;6] 2 3", "the len is 3 but the index is 3"),
    ("past_a_tile", "reach 1 32 3 2 u32[1;6] 2 3", "the len is 2 but the index is 2"),
    ("into_the_padding", "reach 1 32 4 3 u32[1;6] 2 3", "the len is 3 but the index is 3"),
    ("past_the_counts", "reach 1 32 5 2 u32[1;6] 2 3", "the len is 2 but the index is 2"),
];

pub fn add(suite: &mut Suite) {
    for (name, words) in IN_THE_BOOK {
        suite.test(&format!("safe::rejected::{name}"), move || {
            need_tools()?;
            let file = Path::new(REJECTED).join(format!("{name}.rs"));
            expect_text(&lab::run::complaint(&file)?, &[words])
        });
    }
    for (name, source, words) in REFUSED {
        suite.test(&format!("safe::refused::{name}"), move || {
            let source = format!("use kernel_support::safe::*;\n{source}");
            expect_text(&compile(&source)?.err().context("it compiled")?.to_string(), &[words])
        });
    }
    for (launch, expected) in RIGHT {
        let name = launch.split(' ').next().unwrap_or_default();
        suite.on_both(&format!("safe::{name}"), move |device| {
            expect_result(device, "safe.rs", launch, expected)
        });
    }
    for (name, launch, words) in PANICS {
        suite.on_both(&format!("safe::panics::{name}"), move |device| {
            let findings = run(device, &built("safe.rs")?, launch)?.findings;
            ensure!(findings.iter().map(|it| it.kind).eq([Kind::Panic]), "{findings:#?}");
            ensure!(findings[0].location.file.ends_with("safe.rs"), "{findings:#?}");
            expect_text(&findings[0].message, &[words])
        });
    }
}
