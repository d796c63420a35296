//! A launch that may use every core gives just what it would on one.

use simulator::{LaunchConfig, Memory, Module, Options, Tracing};

const BLOCKS: u32 = 96;
const WORDS: usize = 32 * BLOCKS as usize;

/// Each thread first does enough work to pay for another core. `body` then finds its number in `%i`,
/// the result of that work in `%x`, and its own word's address in `%own`.
fn module(body: &str) -> String {
    format!(
        ".version 7.0\n.target sm_70\n.address_size 64\n.global .u32 last;
.entry k(.param .u64 data) {{
.reg .b64 %data, %own; .reg .b32 %i, %x, %y, %left; .reg .pred %p;
ld.param.u64 %data, [data]; mov.u32 %x, %ctaid.x; mov.u32 %y, %tid.x; mad.lo.u32 %i, %x, 32, %y;
mad.wide.u32 %own, %i, 4, %data; add.u32 %left, %x, 400;
again: mad.lo.u32 %x, %x, 5, %i; sub.u32 %left, %left, 1; setp.ne.u32 %p, %left, 0; @%p bra again;
{body} }}"
    )
}

/// All that can be seen of a launch.
fn seen(body: &str, options: Options) -> impl PartialEq + std::fmt::Debug + use<> {
    let mut memory = Memory::new(1 << 20);
    let module = Module::load(&module(body), &mut memory).unwrap();
    let data = memory.alloc(8 * WORDS as u64, 4).unwrap();
    let numbers: Vec<u8> = (0..WORDS as u32).flat_map(|i| (i * 77_777).to_le_bytes()).collect();
    memory.write(data, &numbers);
    let arguments = [data.to_le_bytes().into()];
    let outcome = module
        .launch(&mut memory, "k", LaunchConfig::new(BLOCKS, 32), &arguments, options)
        .unwrap();
    let written: Vec<bool> =
        (0..8 * WORDS as u64).map(|at| memory.is_written(data + at, 1)).collect();
    (
        outcome.findings,
        outcome.lines,
        outcome.sharing,
        memory.read(data, 8 * WORDS).to_vec(),
        written,
    )
}

#[test]
fn the_result_is_that_of_one_core() {
    // A trace, even an empty one, keeps a launch on one core and off the quick paths.
    let on_one_core = Options { tracing: Tracing::First(0), ..Options::default() };
    for (what, body) in [
        ("in place", "ld.u32 %y, [%own]; add.u32 %x, %x, %y; st.u32 [%own], %x;"),
        ("with gaps", "st.u8 [%own+12289], %x;"),
        ("all to one place", "st.u32 [%data], %x;"),
        ("from the block before", "ld.u32 %y, [%own]; add.u32 %x, %x, %y; st.u32 [%own+128], %x;"),
        ("from the block after", "ld.u32 %y, [%own+128]; add.u32 %x, %x, %y; st.u32 [%own], %x;"),
        ("through a static", "ld.u32 %y, [last]; st.u32 [%own], %y; st.u32 [last], %x;"),
        (
            "late atomics",
            "setp.gt.u32 %p, %i, 99; @%p atom.exch.b32 %x, [%data+12288], %i; st.u32 [%own], %x;",
        ),
        ("a late mistake", "st.u32 [%own], %x; st.u32 [%own+12292], %x;"),
        ("the clock", "mov.u32 %x, %clock; st.u32 [%own], %x;"),
        ("signed pairs", "ld.v2.s16 {%x, %y}, [%own]; sub.u32 %x, %x, %y; st.u32 [%own], %x;"),
        ("a shuffle", "shfl.sync.up.b32 %x|%p, %x, 3, 0, -1; @%p st.u32 [%own], %x;"),
    ] {
        assert!(seen(body, Options::default()) == seen(body, on_one_core), "{what}");
    }
}
