#![allow(clippy::unnecessary_cast)]

use super::Words;

macro_rules! every_width {
    ($($name:ident $ty:ident),*) => {$(
        pub fn $name(a: u64, b: u64, out: &mut Words) {
            let x = (u128::from(b.rotate_left(17)) << 64 | u128::from(a)) as $ty;
            let y = (u128::from(a >> 40) << 64 | u128::from(b)) as $ty;
            let shift = b as u32;
            for value in [
                x.wrapping_add(y), x.wrapping_sub(y), x.wrapping_mul(y), x.wrapping_neg(),
                x.saturating_add(y), x.saturating_sub(y), x.saturating_mul(y),
                x.checked_div(y).unwrap_or(1), x.checked_rem(y).unwrap_or(2),
                x.checked_div_euclid(y).unwrap_or(3), x.checked_rem_euclid(y).unwrap_or(4),
                x.checked_mul(y).unwrap_or(5), x / 7, x % 10, x / 16, x.wrapping_pow(shift % 9),
                x & y, x | y, x ^ y, !x & y, x.min(y), x.max(y), x.clamp(3, 100), x.midpoint(y),
                x.wrapping_shl(shift), x.wrapping_shr(shift), x.unbounded_shl(shift % 200), x.unbounded_shr(shift % 200),
                x.rotate_left(shift), x.rotate_right(3), x.swap_bytes(), x.reverse_bits(),
                x >> 2 & 0x1f, x << 3 >> 5, x & !0x38 | (y & 7) << 3, x.abs_diff(y) as $ty, x.max(0).isqrt(),
            ] {
                out.wide(value as u128);
            }
            for count in [x.count_ones(), x.leading_zeros(), x.trailing_zeros(), x.leading_ones(), x.checked_ilog10().unwrap_or(99)] {
                out.push(count.into());
            }
            for flag in [x < y, x >= y, x == y, x.overflowing_add(y).1, x.overflowing_sub(y).1, x.overflowing_mul(y).1] {
                out.push(flag.into());
            }
            out.push(x.cmp(&y) as u64);
        }
    )*};
}
every_width!(of_u8 u8, of_i8 i8, of_u16 u16, of_i16 i16, of_u32 u32, of_i32 i32, of_u64 u64, of_i64 i64, of_u128 u128, of_i128 i128);

pub fn widening(a: u64, b: u64, out: &mut Words) {
    out.wide(u128::from(a) * u128::from(b));
    out.wide((i128::from(a as i64) * i128::from(b as i64)) as u128);
    out.push(u64::from(a as u32) * u64::from(b as u32) + u64::from(a as u16));
    out.push((i64::from(a as i32) * i64::from(b as i32)) as u64);
    out.push((i32::from(a as i16) * i32::from(b as i16)) as u64);
    out.push((i16::from(a as i8) * i16::from(b as u8)) as u64);
    out.push(i64::from((a as i16).wrapping_abs()) as u64);
    out.push(i64::from((b as i8).wrapping_abs().wrapping_neg()) as u64);
    out.push(u8::try_from(a as i16).map_or(777, u64::from));
    out.push(char::from_u32(a as u32 % 0x12_0000).map_or(0, |c| c.len_utf8() as u64));
}

pub fn bytes(a: u64, b: u64, out: &mut Words) {
    let (x, y) = (a.to_le_bytes(), b.to_be_bytes());
    out.push(u64::from_le_bytes(core::array::from_fn(|i| x[i].wrapping_add(y[7 - i]))));
    out.push(u64::from_le_bytes(core::array::from_fn(|i| (x[i] as i8).min(y[i] as i8) as u8)));
    out.push(u32::from_be_bytes([x[3], y[0], x[1], y[6]]).into());
    out.push(x.cmp(&y) as u64);
    out.push((x[..b as usize % 8] == y[..b as usize % 8]).into());
    out.push(core::str::from_utf8(&x).map_or(99, |text| text.chars().count() as u64));
}
