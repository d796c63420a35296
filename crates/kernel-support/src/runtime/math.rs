//! What `cuda_std::GpuFloat` and `cuda_std::intrinsics` call, in place of NVIDIA's libdevice.
//!
//! An operation that is one instruction uses it; the rest come from the `libm` crate. Those that
//! it lacks are in `special.rs`.

use core::arch::asm;
use core::intrinsics;

/// Functions that `libm` has under the same name, for `f64` and for `f32`.
macro_rules! from_libm {
    (($x:ident): $($double:ident $single:ident),*) => {$(libdevice! {
        $double($x: f64) -> f64 = libm::$double($x);
        $single($x: f32) -> f32 = libm::$single($x);
    })*};
    (($x:ident, $y:ident): $($double:ident $single:ident),*) => {$(libdevice! {
        $double($x: f64, $y: f64) -> f64 = libm::$double($x, $y);
        $single($x: f32, $y: f32) -> f32 = libm::$single($x, $y);
    })*};
}

from_libm!((x): acos acosf, acosh acoshf, asin asinf, asinh asinhf, atan atanf, atanh atanhf,
    cbrt cbrtf, cos cosf, cosh coshf, erf erff, erfc erfcf, exp expf, exp10 exp10f, exp2 exp2f,
    expm1 expm1f, j0 j0f, j1 j1f, lgamma lgammaf, log logf, log10 log10f, log1p log1pf, log2 log2f,
    sin sinf, sinh sinhf, tan tanf, tanh tanhf, tgamma tgammaf, y0 y0f, y1 y1f);
from_libm!((x, y): atan2 atan2f, fdim fdimf, fmod fmodf, hypot hypotf, nextafter nextafterf,
    pow powf, remainder remainderf);

/// Squares and multiplies in the same order as the host's `powi`.
macro_rules! powi {
    ($base:expr, $exponent:expr) => {{
        let (mut base, mut rest, mut product) = ($base, $exponent.unsigned_abs(), 1.0);
        while rest != 0 {
            if rest & 1 == 1 {
                product *= base;
            }
            base *= base;
            rest >>= 1;
        }
        if $exponent < 0 { 1.0 / product } else { product }
    }};
}

/// One of the GPU's quick, approximate instructions.
macro_rules! approx {
    ($instruction:literal, $x:expr) => {{
        let result: f32;
        // SAFETY: arithmetic on registers.
        unsafe {
            asm!(concat!($instruction, ".approx.f32 {}, {};"), out(reg32) result, in(reg32) $x,
                options(pure, nomem, nostack));
        }
        result
    }};
}

libdevice! {
    sqrt(x: f64) -> f64 = intrinsics::sqrtf64(x);
    sqrtf(x: f32) -> f32 = intrinsics::sqrtf32(x);
    rsqrt(x: f64) -> f64 = 1.0 / intrinsics::sqrtf64(x);
    rsqrtf(x: f32) -> f32 = approx!("rsqrt", x);
    fma(x: f64, y: f64, z: f64) -> f64 = intrinsics::fmaf64(x, y, z);
    fmaf(x: f32, y: f32, z: f32) -> f32 = intrinsics::fmaf32(x, y, z);
    floor(x: f64) -> f64 = intrinsics::floorf64(x);
    floorf(x: f32) -> f32 = intrinsics::floorf32(x);
    ceil(x: f64) -> f64 = intrinsics::ceilf64(x);
    ceilf(x: f32) -> f32 = intrinsics::ceilf32(x);
    trunc(x: f64) -> f64 = intrinsics::truncf64(x);
    truncf(x: f32) -> f32 = intrinsics::truncf32(x);
    round(x: f64) -> f64 = intrinsics::truncf64(x + (0.5 - f64::EPSILON / 4.0).copysign(x));
    roundf(x: f32) -> f32 = intrinsics::truncf32(x + (0.5 - f32::EPSILON / 4.0).copysign(x));
    rint(x: f64) -> f64 = intrinsics::round_ties_even_f64(x);
    rintf(x: f32) -> f32 = intrinsics::round_ties_even_f32(x);
    fabs(x: f64) -> f64 = x.abs();
    fabsf(x: f32) -> f32 = x.abs();
    copysign(x: f64, sign: f64) -> f64 = x.copysign(sign);
    copysignf(x: f32, sign: f32) -> f32 = x.copysign(sign);
    fmin(x: f64, y: f64) -> f64 = x.min(y);
    fminf(x: f32, y: f32) -> f32 = x.min(y);
    fmax(x: f64, y: f64) -> f64 = x.max(y);
    fmaxf(x: f32, y: f32) -> f32 = x.max(y);
    saturatef(x: f32) -> f32 = if x > 0.0 { x.min(1.0) } else { 0.0 };
    powi(x: f64, n: i32) -> f64 = powi!(x, n);
    powif(x: f32, n: i32) -> f32 = powi!(x, n);
    ldexp(x: f64, n: i32) -> f64 = libm::ldexp(x, n);
    ldexpf(x: f32, n: i32) -> f32 = libm::ldexpf(x, n);
    scalbn(x: f64, n: i32) -> f64 = libm::scalbn(x, n);
    scalbnf(x: f32, n: i32) -> f32 = libm::scalbnf(x, n);
    ilogb(x: f64) -> i32 = libm::ilogb(x);
    ilogbf(x: f32) -> i32 = libm::ilogbf(x);
    sincos(x: f64, sin: *mut f64, cos: *mut f64) = unsafe { (*sin, *cos) = libm::sincos(x) };
    sincosf(x: f32, sin: *mut f32, cos: *mut f32) = unsafe { (*sin, *cos) = libm::sincosf(x) };
    nearbyint(x: f64) -> f64 = intrinsics::round_ties_even_f64(x);
    nearbyintf(x: f32) -> f32 = intrinsics::round_ties_even_f32(x);
    llrint(x: f64) -> i64 = intrinsics::round_ties_even_f64(x) as i64;
    llrintf(x: f32) -> i64 = intrinsics::round_ties_even_f32(x) as i64;
    llround(x: f64) -> i64 = libm::round(x) as i64;
    llroundf(x: f32) -> i64 = libm::roundf(x) as i64;
    jn(order: i32, x: f64) -> f64 = libm::jn(order, x);
    jnf(order: i32, x: f32) -> f32 = libm::jnf(order, x);
    yn(order: i32, x: f64) -> f64 = libm::yn(order, x);
    ynf(order: i32, x: f32) -> f32 = libm::ynf(order, x);
    frexp(x: f64, exponent: *mut i32) -> f64 = unsafe { store_second(libm::frexp(x), exponent) };
    frexpf(x: f32, exponent: *mut i32) -> f32 = unsafe { store_second(libm::frexpf(x), exponent) };
    modf(x: f64, whole: *mut f64) -> f64 = unsafe { store_second(libm::modf(x), whole) };
    modff(x: f32, whole: *mut f32) -> f32 = unsafe { store_second(libm::modff(x), whole) };
    remquo(x: f64, y: f64, bits: *mut i32) -> f64 = unsafe { store_second(libm::remquo(x, y), bits) };
    remquof(x: f32, y: f32, bits: *mut i32) -> f32 = unsafe { store_second(libm::remquof(x, y), bits) };
    fast_exp10f(x: f32) -> f32 = approx!("ex2", x * core::f32::consts::LOG2_10);
    fast_log10f(x: f32) -> f32 = approx!("lg2", x) * core::f32::consts::LOG10_2;
    fast_powf(x: f32, y: f32) -> f32 = {
        let logarithm = approx!("lg2", x);
        approx!("ex2", y * logarithm)
    };
    fast_fdividef(x: f32, y: f32) -> f32 = x * approx!("rcp", y);
    fast_tanf(x: f32) -> f32 = approx!("sin", x) / approx!("cos", x);
    fast_sincosf(x: f32, sin: *mut f32, cos: *mut f32) = {
        let both = (approx!("sin", x), approx!("cos", x));
        unsafe { (*sin, *cos) = both }
    };
    fast_sinf(x: f32) -> f32 = approx!("sin", x);
    fast_cosf(x: f32) -> f32 = approx!("cos", x);
    fast_log2f(x: f32) -> f32 = approx!("lg2", x);
    fast_logf(x: f32) -> f32 = approx!("lg2", x) * core::f32::consts::LN_2;
    fast_expf(x: f32) -> f32 = approx!("ex2", x * core::f32::consts::LOG2_E);
}

/// C returns a second result through a pointer.
unsafe fn store_second<A, B>((first, second): (A, B), place: *mut B) -> A {
    unsafe { *place = second };
    first
}
