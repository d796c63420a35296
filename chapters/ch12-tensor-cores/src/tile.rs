//! One `mma`.

use anyhow::Result;
use course::{check_against_cpu, section};
use gpu::{LaunchConfig, Stream};
use ops::f16;

/// Prints the lane that holds each element of A and of B.
pub fn who_holds_what() {
    section("Who holds what");
    println!("The lane that holds each element. C is laid out as A is.\n{:26}B, 8×8", "A, 16×8");
    for row in 0..16 {
        let cells = |lane: &dyn Fn(usize) -> usize| {
            (0..8).map(|at| format!("{:2} ", lane(at))).collect::<String>()
        };
        let of_a = cells(&|column| row % 8 * 4 + column / 2);
        let of_b = if row < 8 { cells(&|column| column * 4 + row / 2) } else { String::new() };
        println!("{}", format!("{of_a}  {of_b}").trim_end());
    }
}

/// Runs a product that is a single `mma`, and checks it.
pub fn one_tile(stream: &Stream) -> Result<()> {
    section("One tile");
    // ANCHOR: one_tile
    const M: usize = 16;
    const N: usize = 8;
    const K: usize = 8;
    // A counts up from 0, row after row. Each number travels as the bits of an `f16`.
    let mut a = [0_u16; M * K];
    for (i, number) in a.iter_mut().enumerate() {
        *number = f16::from_f32(i as f32).to_bits();
    }
    // B is stored a column at a time. Column 0 has a 2 in row 7, column 1 in row 6, and so on.
    let mut b = [0_u16; N * K];
    for column in 0..N {
        let row = K - 1 - column;
        b[column * K + row] = f16::from_f32(2.0).to_bits();
    }
    let a = stream.clone_htod(&a[..])?;
    let b = stream.clone_htod(&b[..])?;
    let mut c = stream.alloc(M * N)?;

    let config = LaunchConfig::new(1, 32);
    // SAFETY: there is one tile and one warp, and the buffers fit the shape.
    let launch = || unsafe { kernels::turing::one_warp(stream, config, &a, &b, &mut c, M, N, K) };
    let (launched, log) = stream.device().logged(launch);
    // ANCHOR_END: one_tile
    if let Err(gpu::Error::TooOld(reason)) = &launched {
        println!("Skipped: {reason}.");
        return Ok(());
    }
    let c = launched.and_then(|()| stream.clone_dtoh(&c))?;
    println!("row 0:  {:?}\nrow 15: {:?}", &c[..8], &c[120..]);
    if !log.outcomes.is_empty() {
        println!("one instruction did {} flops", log.counters().flops);
    }
    check_against_cpu(&(0..128).map(|i| (2 * (i ^ 7)) as f32).collect::<Vec<_>>(), &c)
}
