//! The simulator on hand-written PTX: arithmetic, the parser, and the stated limits.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use simulator::{
    AccessKind, Error, LaunchConfig, Memory, Module, Options, Outcome, Tracing, limits,
};

/// `body` starts on line 6. It finds three 64-bit inputs in `%a`, `%b` and `%c`, their low halves
/// in `%x`, `%y` and `%z`, and leaves its result in `%a` and `%x`.
fn module(body: &str) -> String {
    format!(
        ".version 7.0\n.target sm_70\n.address_size 64\n.entry k(.param .u64 data) {{
.reg .b64 %data, %a, %b, %c; .reg .b32 %x, %y, %z; .reg .pred %p; ld.param.u64 %data, [data]; \
ld.v2.u64 {{%a, %b}}, [%data]; ld.u64 %c, [%data+16]; ld.u32 %x, [%data]; ld.u32 %y, [%data+8]; ld.u32 %z, [%data+16];
{body}
st.u64 [%data], %a; st.u32 [%data+8], %x; }}"
    )
}

fn launch(ptx: &str, inputs: [u64; 3], options: Options) -> Result<(u64, u32, Outcome), Error> {
    let mut memory = Memory::new(1 << 20);
    let (module, data) = (Module::load(ptx, &mut memory)?, memory.alloc(24, 8)?);
    memory.write(data, inputs.map(u64::to_le_bytes).as_flattened());
    let outcome = module.launch(
        &mut memory,
        "k",
        LaunchConfig::new(1, 1),
        &[data.to_le_bytes().into()],
        options,
    )?;
    let word = |at| u64::from_le_bytes(memory.read(data + at, 8).try_into().unwrap());
    Ok((word(0), word(8) as u32, outcome))
}

fn run(body: &str, inputs: [u64; 3]) -> (u64, u32) {
    let (a, x, outcome) = launch(&module(body), inputs, Options::checked()).unwrap();
    assert_eq!(outcome.findings, []);
    (a, x)
}

fn error(ptx: &str) -> String {
    launch(ptx, [0; 3], Options::default()).unwrap_err().to_string()
}

fn word() -> impl Strategy<Value = u64> {
    prop_oneof![
        any::<u64>(),
        0..70u64,
        (0..64u32).prop_map(|bit| 1 << bit),
        (0..70u64).prop_map(|x| !x)
    ]
}

const REAL: [&str; 2] = [
    include_str!("../../../kernels/ptx/reduce.ptx"),
    include_str!("../../../kernels/ptx/mistakes.checking.ptx"),
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn integer_instructions_match_rust(a in word(), b in word(), c in word()) {
        let (x, y, z) = (a as u32, b as u32, c as u32);
        let wide = |body| run(body, [a, b, c]).0;
        let narrow = |body| run(body, [a, b, c]).1;
        prop_assert_eq!(wide("mul.hi.s64 %a, %a, %b;"), ((i128::from(a as i64) * i128::from(b as i64)) >> 64) as u64);
        prop_assert_eq!(wide("mul.hi.u64 %a, %a, %b;"), ((u128::from(a) * u128::from(b)) >> 64) as u64);
        prop_assert_eq!(wide("mad.wide.s32 %a, %x, %y, %c;"), (i64::from(x as i32) * i64::from(y as i32)).wrapping_add(c as i64) as u64);
        prop_assert_eq!(wide("shr.s64 %a, %a, %y;"), (a as i64 >> y.min(63)) as u64);
        prop_assert_eq!(narrow("shl.b32 %x, %x, %y;"), x.unbounded_shl(y));
        prop_assert_eq!(narrow("shf.l.wrap.b32 %x, %x, %x, %y;"), x.rotate_left(y));
        prop_assert_eq!(narrow("add.sat.s32 %x, %x, %y;"), (x as i32).saturating_add(y as i32) as u32);
        prop_assert_eq!(narrow("cvt.sat.u32.s64 %x, %a;"), (a as i64).clamp(0, u32::MAX.into()) as u32);
        prop_assert_eq!(narrow("prmt.b32 %x, %x, %y, 0x0123;"), x.swap_bytes());
        prop_assert_eq!(narrow("lop3.b32 %x, %x, %y, %z, 0xca;"), x & y | !x & z);
        prop_assert_eq!(narrow("bfe.s32 %x, %x, 4, 9;"), ((x << 19) as i32 >> 23) as u32);
        prop_assert_eq!(narrow("sub.cc.u32 %y, %y, %z; subc.u32 %x, %x, 0;"), x.wrapping_sub((y < z).into()));
        prop_assert_eq!(narrow("setp.lt.s32 %p, %x, %y; @!%p mov.b32 %x, %y;"), (x as i32).min(y as i32) as u32);
    }

    #[test]
    fn directed_rounding_brackets_the_exact_value(x in -1e6..1e6f32, y in -1e6..1e6f32, whole in word()) {
        let inputs = [x.to_bits().into(), y.to_bits().into(), whole];
        let product = f64::from(x) * f64::from(y);
        let modes = |body: &str| ["rm", "rz", "rp"].map(|mode| f32::from_bits(run(&body.replace('?', mode), inputs).1));
        let [down, zero, up] = modes("mul.?.f32 %x, %x, %y;");
        prop_assert!(f64::from(down) <= product && product <= f64::from(up) && up <= down.next_up());
        prop_assert_eq!(zero, if product < 0.0 { up } else { down });
        let ([down, _, up], whole) = (modes("cvt.?.f32.s64 %x, %c;"), i128::from(whole as i64));
        prop_assert!(down as i128 <= whole && whole <= up as i128 && (up == down) == (down as i128 == whole));
        prop_assert_eq!(run("cvt.rmi.s32.f32 %x, %x;", inputs).1 as i32, x.floor() as i32);
    }

    /// Whatever is done to real PTX, it is refused with a position or it runs; it never panics.
    #[test]
    fn damaged_ptx_never_panics(which in 0..2usize, at in any::<prop::sample::Index>(), cut in 0..12usize, junk in "[{}()\\[\\],;:%.<>@!|\"0-9a-z é\n-]{0,3}") {
        let (text, at) = (REAL[which], at.index(REAL[which].len() - 12));
        let damaged = format!("{}{junk}{}", &text[..at], &text[at + cut..]);
        let mut memory = Memory::new(1 << 20);
        match Module::load(&damaged, &mut memory) {
            Err(Error::Ptx(error)) => prop_assert!((1..=damaged.lines().count() + 1).contains(&(error.line as usize))),
            Err(other) => prop_assert!(matches!(other, Error::OutOfMemory { .. }), "{}", other),
            Ok(module) => for kernel in &module.interface().kernels {
                let buffer = memory.alloc(256, 4).unwrap().to_le_bytes();
                let arguments = vec![buffer.to_vec(); kernel.parameters.len()];
                let _ = module.launch(&mut memory, &kernel.name, LaunchConfig::new(1, 33), &arguments, Options { max_steps: 500, ..Options::checked() });
            },
        }
    }
}

#[test]
fn malformed_ptx_is_refused_at_its_position() {
    for (body, expected) in [
        ("add.u32 %x, %x %y;", "PTX line 6, column 16: expected `,` or `;`, found `%y`"),
        ("add.u32 %x, %x, %r9;", "PTX line 6, column 1: `%r9` is not declared"),
        ("  add.u32 %x, %x;", "PTX line 6, column 3: this instruction takes 3 operands, and has 2"),
        ("bra nowhere;", "PTX line 6, column 1: there is no label `nowhere`"),
        ("/* open", "PTX line 6, column 1: this comment never ends"),
    ] {
        assert_eq!(error(&module(body)), expected);
    }
}

#[test]
fn an_unsupported_instruction_is_named_even_where_it_would_not_run() {
    for instruction in
        ["tcgen05.fence::before_thread_sync", "add.banana.u32", "add.rz.f16", "ld.global.v8.f32"]
    {
        let expected = format!(
            "the simulator does not support the instruction `{instruction}`, at line 6 of the PTX"
        );
        assert_eq!(error(&module(&format!("ret; {instruction} %x, %x, %x;"))), expected);
    }
}

#[test]
fn valid_ptx_that_is_unsupported_is_not_called_malformed() {
    for (body, named) in [
        ("mov.u32 %x, %envreg3;", "mov.u32 … %envreg3"),
        ("mov.u32 %x, %smid;", "mov.u32 … %smid"),
        ("add.u32 %x, %x, 4 * (1 << 3);", "add.u32 … (an expression)"),
        ("ld.u32 %x, [%data + 2 * 4];", "ld.u32 … (an expression)"),
        ("min.f32 %x, %x, %y, %z;", "min.f32"),
        ("atom.add.v2.f32 {%x, %y}, [%data], {%x, %y};", "atom.add.v2.f32"),
        ("vadd.s32.s32.s32 %x, %y.b0, -%z.h1;", "vadd.s32.s32.s32"),
        ("tex.1d.v4.f32.s32 {%x, %x, %y, %z}, [%a, {%x}];", "tex.1d.v4.f32.s32"),
        (".global .b32 kept;", "kept as a static inside a function"),
    ] {
        let expected =
            format!("the simulator does not support the instruction `{named}`, at line 6");
        assert!(error(&module(body)).starts_with(&expected), "{}", error(&module(body)));
    }
    assert!(error(&module("mov.u32 %x, %smidd;")).ends_with("`%smidd` is not declared"));
}

/// The expected bits are an H200's.
#[test]
fn some_conversions_of_halves_keep_a_nans_payload() {
    let convert = |instruction: &str, a: u64| run(instruction, [a, 0, 0]).1;
    assert_eq!(convert("cvt.f32.bf16 %x, %x;", 0x7f81), 0x7f81_0000);
    assert_eq!(convert("cvt.rn.f16.f64 %x, %a;", 0xfff8_0c00 << 32), 0xfe03);
    assert_eq!(convert("cvt.rn.bf16.f64 %x, %a;", 0x7ff8_2000 << 32), 0x7fc1);
}

#[test]
fn a_subtraction_carries_unless_it_borrows() {
    let carry = |x, y| run("sub.cc.u32 %x, %x, %y; addc.u32 %x, 0, 0;", [x, y, 0]).1;
    assert_eq!([carry(1, 2), carry(2, 2), carry(3, 2)], [0, 1, 1]);
}

#[test]
fn input_past_a_limit_is_refused() {
    assert!(error(&module(&"{".repeat(100_000))).contains("nested more than 64 deep"));
    assert!(error(&" ".repeat(limits::PTX_BYTES + 1)).contains("the limit is 33554432"));
    assert!(error(&module(".local .b8 big[99999999];")).contains("`big` does not fit"));
    assert!(
        error(&(module("") + ".global .b8 big[99999999999];"))
            .contains("cannot allocate 99999999999 bytes")
    );
    assert_eq!(
        run(
            ".reg .b32 %many<4000000000>; mov.b32 %many3999999999, 7; mov.b32 %x, %many3999999999;",
            [0; 3]
        )
        .1,
        7
    );
}

#[test]
fn printf_formats_as_c_does() {
    let format: Vec<String> = b"%5d|%-4x|%.2f|%g|%e|%%\0".iter().map(u8::to_string).collect();
    let ptx = module(
        ".local .align 8 .b8 list[32]; st.v2.u32 [list], {-12, 255}; st.f64 [list+8], 2.5; st.f64 [list+16], 0.001; st.f64 [list+24], 1234.5;
         { .param .b64 p; .param .b64 q; .param .b32 r; st.param.b64 [p], text; mov.u64 %b, list; st.param.b64 [q], %b; call (r), vprintf, (p, q); }",
    ) + &format!(".extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b); .global .b8 text[] = {{{}}};", format.join(","));
    assert_eq!(
        launch(&ptx, [0; 3], Options::checked()).unwrap().2.output,
        "  -12|ff  |2.50|0.001|1.234500e+03|%"
    );
}

#[test]
fn the_trace_is_bounded_and_says_who_touched_what() {
    let trace = |limit| {
        launch(
            &module(""),
            [0; 3],
            Options { tracing: Tracing::First(limit), ..Options::default() },
        )
        .unwrap()
        .2
        .trace
    };
    let (whole, cut) = (trace(7), trace(2));
    assert_eq!(
        (whole.touches.len(), whole.is_cut, cut.touches.len(), cut.is_cut),
        (7, false, 2, true)
    );
    let last = &whole.touches[6];
    assert_eq!(
        (last.kind, &*last.buffer, last.offset, last.bytes, last.location.line),
        (AccessKind::Write, "data", 8, 4, 7)
    );
}

#[test]
fn the_busiest_thread_is_found() {
    // Every thread runs 6 instructions. Thread 37 of block 1 also goes round line 7 ten times.
    let ptx = ".version 7.0\n.target sm_70\n.address_size 64\n.entry k() { .reg .b32 %t, %b; .reg .pred %p;
mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x; mul.lo.u32 %t, %t, %b;
setp.ne.u32 %p, %t, 37; @%p bra done;
again: add.u32 %t, %t, 1; setp.ne.u32 %p, %t, 47; @%p bra again;
done: ret; }";
    let mut memory = Memory::new(1 << 20);
    let module = Module::load(ptx, &mut memory).unwrap();
    let outcome =
        module.launch(&mut memory, "k", LaunchConfig::new(2, 40), &[], Options::default());
    let sharing = outcome.unwrap().sharing;
    let busiest = sharing.busiest.unwrap();
    assert_eq!(sharing.instructions, 80 * 6 + 30);
    assert_eq!(busiest.thread.to_string(), "thread 37 of block 1");
    assert_eq!((busiest.instructions, busiest.location.line), (36, 7));
}
