//! The float functions that `libm` lacks.

use cuda_std::{intrinsics, kernel, thread};

macro_rules! kernels {
    ($($double:ident $single:ident),*) => {$(
        /// The function at each `x`, in both widths.
        #[kernel]
        pub unsafe fn $double(x: &[f64], out: *mut [f64; 2]) {
            let i = thread::index_1d() as usize;
            unsafe { *out.add(i) = [intrinsics::$double(x[i]), intrinsics::$single(x[i] as f32).into()] };
        }
    )*};
}

kernels!(
    sinpi sinpif, cospi cospif, erfcx erfcxf, erfinv erfinvf, erfcinv erfcinvf,
    normcdf normcdff, normcdfinv normcdfinvf, rcbrt rcbrtf, logb logbf
);
