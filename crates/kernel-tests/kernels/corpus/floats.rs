#![allow(clippy::unnecessary_cast)]

use super::Words;
#[cfg(target_os = "cuda")]
use cuda_std::GpuFloat;

macro_rules! both_widths {
    ($($name:ident $casts:ident $ty:ident $bits:ident),*) => {$(
        pub fn $name(a: u64, b: u64, out: &mut Words) {
            let (x, y) = ($ty::from_bits(a as $bits), $ty::from_bits(b as $bits));
            // Rust leaves open which zero is the smaller, and how a signalling NaN compares.
            let (p, q) = (x + 0.0, y + 0.0);
            for value in [
                x + y, x - y, x * y, x / y, x % y, -x, x.abs(), x.copysign(y), x.recip(), x * y + x,
                x.mul_add(y, x), x.sqrt(), x.floor(), x.ceil(), x.trunc(), x.round(), x.fract(), x.signum(),
                p.min(q), p.max(q), x.clamp(-1.5, 2.5), x.next_up(), x.to_degrees(), x / 3.0, x.midpoint(y),
            ] {
                out.float(value.to_bits().into(), value.is_nan());
            }
            for flag in [x < y, x <= y, x == y, x != y, x.is_nan(), x.is_finite(), x.is_subnormal(), x.is_sign_negative()] {
                out.push(flag.into());
            }
            out.push(x.partial_cmp(&y).map_or(9, |order| order as u64));
            out.push(x.total_cmp(&y) as u64);
        }

        pub fn $casts(a: u64, b: u64, out: &mut Words) {
            for x in [$ty::from_bits(a as $bits), a as i16 as $ty / 8.0] {
                for whole in [x as u8 as u64, x as i8 as u64, x as u16 as u64, x as i16 as u64, x as u32 as u64, x as i32 as u64, x as u64, x as i64 as u64] {
                    out.push(whole);
                }
                out.wide(x as u128);
                out.wide(x as i128 as u128);
                out.float((x as f32).to_bits().into(), x.is_nan());
                out.float((x as f64).to_bits(), x.is_nan());
            }
            let wide = u128::from(a) << 64 | u128::from(b);
            for value in [a as u8 as $ty, a as i8 as $ty, a as u16 as $ty, a as u32 as $ty, a as i32 as $ty, a as $ty, a as i64 as $ty, wide as $ty, wide as i128 as $ty] {
                out.push(value.to_bits().into());
            }
        }
    )*};
}
both_widths!(of_f32 casts_f32 f32 u32, of_f64 casts_f64 f64 u64);

/// On the GPU these are `GpuFloat`'s methods, which the course supplies from `libm`.
pub fn library(a: u64, b: u64, out: &mut Words) {
    macro_rules! each {
        ($x:ident: $($method:ident($($y:expr)?) $function:ident),*) => {$(
            #[cfg(target_os = "cuda")]
            let value = $x.$method($($y)?);
            #[cfg(not(target_os = "cuda"))]
            let value = libm::$function($x $(, $y)?);
            out.float(value.to_bits().into(), value.is_nan());
        )*};
    }
    let (x, y) = (a as i16 as f32 / 512.0, b as i8 as f32 / 16.0);
    each!(x: sin() sinf, cos() cosf, exp() expf, ln() logf, log2() log2f, log10() log10f, tanh() tanhf, powf(y) powf, atan2(y) atan2f, cbrt() cbrtf);
    let (x, y) = (f64::from_bits(a), f64::from(y));
    each!(x: sin() sin, exp() exp, ln() log, log2() log2, hypot(y) hypot, powf(y) pow, asin() asin);
}
