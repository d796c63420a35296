//! libdevice's functions that `libm` lacks. Each is worked out in `f64`, for `f32` too: they aim to
//! be right, and not to be quick.

use core::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, PI, SQRT_2};

/// Newton's method gets further than this only on a NaN.
const MOST_STEPS: usize = 16;

/// sin(πx) and cos(πx). Whole quarter turns come off exactly, before π's own error can grow.
fn sin_cos_pi(x: f64) -> (f64, f64) {
    let within_a_turn = libm::fmod(x, 2.0);
    let quarters = libm::rint(2.0 * within_a_turn);
    let (sin, cos) = libm::sincos(PI * (within_a_turn - quarters / 2.0));
    let (sin, cos) = match quarters as i32 & 3 {
        0 => (sin, cos),
        1 => (cos, -sin),
        2 => (-sin, -cos),
        _ => (-cos, sin),
    };
    // A zero sine has the sign of x, and a zero cosine is positive.
    (if sin == 0.0 { 0f64.copysign(x) } else { sin }, cos + 0.0)
}

/// exp(x²)·erfc(x), which stays in range long after erfc(x) has become 0.
fn scaled_erfc(x: f64) -> f64 {
    if x > 10.0 {
        // Laplace's continued fraction, from its far end.
        let mut tail = x;
        for term in (1..=20).rev() {
            tail = x + f64::from(term) / 2.0 / tail;
        }
        return FRAC_2_SQRT_PI / 2.0 / tail;
    }
    let square = x * x;
    // `exp` would multiply the square's rounding error by x².
    let lost = if square.is_finite() { libm::fma(x, x, -square) } else { 0.0 };
    libm::exp(square) * (1.0 + lost) * libm::erfc(x)
}

/// Newton's method: `step` gives what to add to an estimate.
fn refine(mut x: f64, step: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..MOST_STEPS {
        let change = step(x);
        x += change;
        if change.abs() <= 1e-9 * x.abs() {
            break;
        }
    }
    x
}

fn inverse_erf(y: f64) -> f64 {
    if y == 0.0 {
        y
    } else if y.abs() > 0.5 {
        inverse_erfc(1.0 - y.abs()).copysign(y)
    } else {
        inverse_erf_near_zero(y)
    }
}

fn inverse_erf_near_zero(y: f64) -> f64 {
    refine(y / FRAC_2_SQRT_PI, |x| (y - libm::erf(x)) * libm::exp(x * x) / FRAC_2_SQRT_PI)
}

fn inverse_erfc(y: f64) -> f64 {
    let tail = y.min(2.0 - y);
    let sign = 1.0 - y;
    if tail == 0.0 {
        return f64::INFINITY.copysign(sign);
    }
    if tail > 0.5 {
        return inverse_erf_near_zero(1.0 - y);
    }
    // Far out the logarithm of erfc is close to a parabola, so solve for that.
    let target = libm::log(tail);
    let root = refine(libm::sqrt(-target), |x| {
        let scaled = scaled_erfc(x);
        (libm::log(scaled) - x * x - target) * scaled / FRAC_2_SQRT_PI
    });
    root.copysign(sign)
}

fn exponent(x: f64) -> f64 {
    match x {
        0.0 => f64::NEG_INFINITY,
        _ if x.is_finite() => libm::ilogb(x).into(),
        _ => x.abs(),
    }
}

macro_rules! in_both_widths {
    ($($double:ident $single:ident ($x:ident) = $body:expr;)*) => {$(libdevice! {
        $double($x: f64) -> f64 = $body;
        $single($x: f32) -> f32 = {
            let $x = f64::from($x);
            $body as f32
        };
    })*};
}

in_both_widths! {
    sinpi sinpif(x) = sin_cos_pi(x).0;
    cospi cospif(x) = sin_cos_pi(x).1;
    erfcx erfcxf(x) = scaled_erfc(x);
    erfinv erfinvf(y) = inverse_erf(y);
    erfcinv erfcinvf(y) = inverse_erfc(y);
    normcdf normcdff(x) = libm::erfc(-x * FRAC_1_SQRT_2) / 2.0;
    normcdfinv normcdfinvf(p) = 0.0 - SQRT_2 * inverse_erfc(2.0 * p);
    rcbrt rcbrtf(x) = 1.0 / libm::cbrt(x);
    logb logbf(x) = exponent(x);
}

libdevice! {
    sincospi(x: f64, sin: *mut f64, cos: *mut f64) = unsafe { (*sin, *cos) = sin_cos_pi(x) };
    sincospif(x: f32, sin: *mut f32, cos: *mut f32) = {
        let (wide_sin, wide_cos) = sin_cos_pi(x.into());
        unsafe { (*sin, *cos) = (wide_sin as f32, wide_cos as f32) }
    };
    frsqrt_rn(x: f32) -> f32 = (1.0 / libm::sqrt(x.into())) as f32;
}
