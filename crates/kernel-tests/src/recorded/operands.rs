//! The cases' inputs. They must never change, so they come from a hash and not from a generator.

use gpu::{bf16, f16};
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub fn noise(seed: u64) -> impl Iterator<Item = u64> {
    (0u64..).map(move |i| xxh3_64_with_seed(&i.to_le_bytes(), seed))
}

pub fn noisy_bytes(len: usize) -> Vec<u8> {
    noise(0).flat_map(u64::to_le_bytes).take(len).collect()
}

#[rustfmt::skip]
const INTEGERS: [u64; 16] = [
    0, 1, 7, 8, 31, 32, 33, 0xff, 0x100, 0x8000, 0x7f_ffff, 0x80_0000, 0x7fff_ffff, 0x8000_0000,
    0xff80_ff80, u64::MAX,
];
#[rustfmt::skip]
const SINGLES: [f32; 16] = [
    0.0, -0.0, 1.0, -1.0, 3.0, 0.1, 464.0, -61440.0, 65520.0, 0.001_953_125, 1e-45, f32::MIN_POSITIVE,
    f32::MAX, f32::INFINITY, f32::NEG_INFINITY, f32::NAN,
];
#[rustfmt::skip]
const DOUBLES: [f64; 16] = [
    0.0, -0.0, 1.0, -1.0, 3.0, 0.1, 1.0 + f64::EPSILON, -1e-170, 1e170, 5e-324, -f64::MIN_POSITIVE,
    f64::MAX, f64::MIN, f64::INFINITY, f64::NEG_INFINITY, -f64::NAN,
];

/// How many threads a scalar case has: one for each three edge values, and twice as many more.
pub const TRIPLES: usize = 3 * 16 * 16 * 16;

/// Three operands for each thread. After the edges come modest numbers, and then any bits.
pub fn triples(kind: &str) -> Vec<u8> {
    let pair = |high: f32, low: f32, narrow: fn(f32) -> u16| {
        u64::from(narrow(high)) << 16 | u64::from(narrow(low))
    };
    let halves = |narrow| std::array::from_fn(|i| pair(SINGLES[15 - i], SINGLES[i], narrow));
    let (edges, modest): ([u64; 16], fn(u64) -> u64) = match kind {
        "integers" => (INTEGERS, |bits| (bits as i64 >> (bits % 64)) as u64),
        "f32" => (SINGLES.map(|x| x.to_bits().into()), |bits| modest(bits, 8, 23, 20)),
        "f64" => (DOUBLES.map(f64::to_bits), |bits| modest(bits, 11, 52, 30)),
        "f16" => (halves(|x| f16::from_f32(x).to_bits()), |bits| bits & 0xcfff_cfff),
        "bf16" => {
            (halves(|x| bf16::from_f32(x).to_bits()), |bits| bits & 0x83ff_83ff | 0x3c00_3c00)
        }
        _ => panic!("there are no operands of kind {kind}"),
    };
    // Which NaN a GPU passes on depends on how the driver's compiler orders the operands.
    let any = |bits: u64| if kind == "f64" && f64::from_bits(bits).is_nan() { 0 } else { bits };
    let each = TRIPLES / 3;
    let edges = (0..each).flat_map(|i| [i % 16, i / 16 % 16, i / 256].map(|at| edges[at]));
    let others = noise(1).map(modest).take(3 * each).chain(noise(2).map(any).take(3 * each));
    edges.chain(others).flat_map(u64::to_le_bytes).collect()
}

/// A float with fields of these widths, within `reach` powers of two of 1. Its last bits are often
/// zeros, which makes ties and exact results.
fn modest(bits: u64, exponent_bits: u32, mantissa_bits: u32, reach: u64) -> u64 {
    let exponent = (1 << (exponent_bits - 1)) - 1 - reach + bits % (2 * reach);
    let zeros = (bits >> 6) % (2 * u64::from(mantissa_bits));
    let zeros = zeros.saturating_sub(mantissa_bits.into());
    let mantissa = bits.rotate_left(1) >> (64 - mantissa_bits) >> zeros << zeros;
    (bits >> 63 << exponent_bits | exponent) << mantissa_bits | mantissa
}

/// How far from 1 the numbers of a matrix go.
#[derive(Debug, Clone, Copy)]
pub enum Spread {
    Modest,
    /// So small that many are subnormal or zero.
    Tiny,
    /// Any bits: infinities, NaNs and sums that overflow.
    Wild,
}

/// So many bytes of numbers of a PTX type.
pub fn matrix(ty: &str, spread: Spread, seed: u64, len: usize) -> Vec<u8> {
    let (exponent_bits, mantissa_bits) = match ty {
        "f16" => (5, 10),
        "bf16" => (8, 7),
        "f32" | "tf32" => (8, 23),
        _ => return noise(seed).flat_map(u64::to_le_bytes).take(len).collect(),
    };
    let number = |bits: u64| match spread {
        Spread::Modest => modest(bits, exponent_bits, mantissa_bits, 4),
        Spread::Tiny if bits.is_multiple_of(4) => bits >> 63 << (exponent_bits + mantissa_bits),
        Spread::Tiny if bits % 4 == 1 && seed == 1 => {
            modest(bits, exponent_bits, mantissa_bits, 12)
        }
        Spread::Tiny => {
            bits >> 2 & (((4 << mantissa_bits) - 1) | (1 << (exponent_bits + mantissa_bits)))
        }
        Spread::Wild => bits,
    };
    let bytes = (1 + exponent_bits + mantissa_bits) as usize / 8;
    let numbers = noise(seed).map(number);
    numbers.flat_map(|bits| bits.to_le_bytes().into_iter().take(bytes)).take(len).collect()
}
