//! libdevice's functions on integers and on the bits of floats. `cuda_std` declares every integer
//! as signed, even where libdevice reads it as unsigned.

crate::__builtins! {
    fn f16_to_f32(bits: u16) -> f32;
    fn f16_from_f32(x: f32) -> u16;
}

/// The low 24 bits, with the highest of them as the sign.
fn signed_24(x: i32) -> i32 {
    x << 8 >> 8
}

/// Each of the low four digits of `selector` picks one of the eight bytes of `x` and `y`.
fn permute(x: u32, y: u32, selector: u32) -> u32 {
    let bytes = u64::from(y) << 32 | u64::from(x);
    let pick = |place: usize| (bytes >> (8 * (selector >> (4 * place) & 7))) as u8;
    u32::from_le_bytes(core::array::from_fn(pick))
}

libdevice! {
    abs(x: i32) -> i32 = x.wrapping_abs();
    llabs(x: i64) -> i64 = x.wrapping_abs();
    min(x: i32, y: i32) -> i32 = x.min(y);
    max(x: i32, y: i32) -> i32 = x.max(y);
    umin(x: u32, y: u32) -> u32 = x.min(y);
    umax(x: u32, y: u32) -> u32 = x.max(y);
    llmin(x: i64, y: i64) -> i64 = x.min(y);
    llmax(x: i64, y: i64) -> i64 = x.max(y);
    ullmin(x: u64, y: u64) -> u64 = x.min(y);
    ullmax(x: u64, y: u64) -> u64 = x.max(y);
    brev(x: u32) -> u32 = x.reverse_bits();
    brevll(x: u64) -> u64 = x.reverse_bits();
    clz(x: u32) -> u32 = x.leading_zeros();
    clzll(x: u64) -> u32 = x.leading_zeros();
    popc(x: u32) -> u32 = x.count_ones();
    popcll(x: u64) -> u32 = x.count_ones();
    ffs(x: u32) -> u32 = if x == 0 { 0 } else { x.trailing_zeros() + 1 };
    ffsll(x: u64) -> u32 = if x == 0 { 0 } else { x.trailing_zeros() + 1 };
    byte_perm(x: u32, y: u32, selector: u32) -> u32 = permute(x, y, selector);
    hadd(x: i32, y: i32) -> i32 = ((i64::from(x) + i64::from(y)) >> 1) as i32;
    rhadd(x: i32, y: i32) -> i32 = ((i64::from(x) + i64::from(y) + 1) >> 1) as i32;
    uhadd(x: u32, y: u32) -> u32 = x.midpoint(y);
    urhadd(x: u32, y: u32) -> u32 = (u64::from(x) + u64::from(y)).div_ceil(2) as u32;
    sad(x: i32, y: i32, sum: u32) -> u32 = x.abs_diff(y).wrapping_add(sum);
    usad(x: u32, y: u32, sum: u32) -> u32 = x.abs_diff(y).wrapping_add(sum);
    mul24(x: i32, y: i32) -> i32 = signed_24(x).wrapping_mul(signed_24(y));
    umul24(x: u32, y: u32) -> u32 = (x & 0xff_ffff).wrapping_mul(y & 0xff_ffff);
    mulhi(x: i32, y: i32) -> i32 = ((i64::from(x) * i64::from(y)) >> 32) as i32;
    umulhi(x: u32, y: u32) -> u32 = ((u64::from(x) * u64::from(y)) >> 32) as u32;
    mul64hi(x: i64, y: i64) -> i64 = ((i128::from(x) * i128::from(y)) >> 64) as i64;
    umul64hi(x: u64, y: u64) -> u64 = ((u128::from(x) * u128::from(y)) >> 64) as u64;

    float_as_int(x: f32) -> u32 = x.to_bits();
    int_as_float(bits: u32) -> f32 = f32::from_bits(bits);
    double_as_longlong(x: f64) -> u64 = x.to_bits();
    longlong_as_double(bits: u64) -> f64 = f64::from_bits(bits);
    double2hiint(x: f64) -> u32 = (x.to_bits() >> 32) as u32;
    double2loint(x: f64) -> u32 = x.to_bits() as u32;
    hiloint2double(high: u32, low: u32) -> f64 = f64::from_bits(u64::from(high) << 32 | u64::from(low));
    int2double_rn(x: i32) -> f64 = x.into();
    uint2double_rn(x: u32) -> f64 = x.into();
    half2float(bits: i16) -> f32 = f16_to_f32(bits as u16);
    float2half_rn(x: f32) -> i16 = f16_from_f32(x) as i16;
    finitef(x: f32) -> i32 = x.is_finite().into();
    isfinited(x: f64) -> i32 = x.is_finite().into();
    isinff(x: f32) -> i32 = x.is_infinite().into();
    isinfd(x: f64) -> i32 = x.is_infinite().into();
    isnanf(x: f32) -> i32 = x.is_nan().into();
    isnand(x: f64) -> i32 = x.is_nan().into();
    signbitf(x: f32) -> i32 = x.is_sign_negative().into();
    signbitd(x: f64) -> i32 = x.is_sign_negative().into();
    nanf(_tag: *const u8) -> f32 = f32::NAN;
    nan(_tag: *const u8) -> f64 = f64::NAN;
}
