//! libdevice's functions that name their rounding, such as `fadd_rz`. Each is one instruction.

use core::arch::asm;

/// Defines `NAME_rn`, `NAME_rz`, `NAME_rd` and `NAME_ru`. The rounding goes between the two texts.
macro_rules! in_each_rounding {
    ($($name:ident $arguments:tt -> $out:ident $returned:ty = $start:literal $end:literal;)*) => {$(
        in_each_rounding!(@ $name "rn" "rn" $arguments $out $returned, $start $end);
        in_each_rounding!(@ $name "rz" "rz" $arguments $out $returned, $start $end);
        in_each_rounding!(@ $name "rd" "rm" $arguments $out $returned, $start $end);
        in_each_rounding!(@ $name "ru" "rp" $arguments $out $returned, $start $end);
    )*};
    (@ $name:ident $suffix:literal $mode:literal ($($argument:ident: $class:ident $ty:ty),*)
        $out:ident $returned:ty, $start:literal $end:literal) => {
        const _: () = {
            #[unsafe(export_name = concat!("__nv_", stringify!($name), "_", $suffix))]
            extern "C" fn function($($argument: $ty),*) -> $returned {
                let result;
                // SAFETY: arithmetic on registers.
                unsafe {
                    asm!(
                        concat!($start, $mode, $end, " {}", $(", {", stringify!($argument), "}",)* ";"),
                        out($out) result, $($argument = in($class) $argument,)*
                        options(pure, nomem, nostack),
                    );
                }
                result
            }
        };
    };
}

in_each_rounding! {
    fadd(x: reg32 f32, y: reg32 f32) -> reg32 f32 = "add." ".f32";
    fsub(x: reg32 f32, y: reg32 f32) -> reg32 f32 = "sub." ".f32";
    fmul(x: reg32 f32, y: reg32 f32) -> reg32 f32 = "mul." ".f32";
    fdiv(x: reg32 f32, y: reg32 f32) -> reg32 f32 = "div." ".f32";
    fmaf(x: reg32 f32, y: reg32 f32, z: reg32 f32) -> reg32 f32 = "fma." ".f32";
    frcp(x: reg32 f32) -> reg32 f32 = "rcp." ".f32";
    fsqrt(x: reg32 f32) -> reg32 f32 = "sqrt." ".f32";
    dadd(x: reg64 f64, y: reg64 f64) -> reg64 f64 = "add." ".f64";
    dmul(x: reg64 f64, y: reg64 f64) -> reg64 f64 = "mul." ".f64";
    ddiv(x: reg64 f64, y: reg64 f64) -> reg64 f64 = "div." ".f64";
    fma(x: reg64 f64, y: reg64 f64, z: reg64 f64) -> reg64 f64 = "fma." ".f64";
    drcp(x: reg64 f64) -> reg64 f64 = "rcp." ".f64";
    dsqrt(x: reg64 f64) -> reg64 f64 = "sqrt." ".f64";

    double2float(x: reg64 f64) -> reg32 f32 = "cvt." ".f32.f64";
    double2int(x: reg64 f64) -> reg32 i32 = "cvt." "i.s32.f64";
    double2uint(x: reg64 f64) -> reg32 u32 = "cvt." "i.u32.f64";
    double2ll(x: reg64 f64) -> reg64 i64 = "cvt." "i.s64.f64";
    double2ull(x: reg64 f64) -> reg64 u64 = "cvt." "i.u64.f64";
    float2int(x: reg32 f32) -> reg32 i32 = "cvt." "i.s32.f32";
    float2uint(x: reg32 f32) -> reg32 u32 = "cvt." "i.u32.f32";
    float2ll(x: reg32 f32) -> reg64 i64 = "cvt." "i.s64.f32";
    float2ull(x: reg32 f32) -> reg64 u64 = "cvt." "i.u64.f32";
    int2float(x: reg32 i32) -> reg32 f32 = "cvt." ".f32.s32";
    uint2float(x: reg32 u32) -> reg32 f32 = "cvt." ".f32.u32";
    ll2float(x: reg64 i64) -> reg32 f32 = "cvt." ".f32.s64";
    ull2float(x: reg64 u64) -> reg32 f32 = "cvt." ".f32.u64";
    ll2double(x: reg64 i64) -> reg64 f64 = "cvt." ".f64.s64";
    ull2double(x: reg64 u64) -> reg64 f64 = "cvt." ".f64.u64";
}
