//! NVIDIA's own matrix product, to measure ours against.

mod library;

use crate::Shape;
use gpu::cudarc::cublas::result::CublasError;
use gpu::cudarc::cublas::sys::{self, cublasOperation_t as Operation};
use gpu::{Buffer, Error, Result, Stream};
use library::Library;
use std::ffi::c_void;

/// cuBLAS on one stream. Unlike cudarc's `CudaBlas`, dropping it after a crash does not panic.
pub struct Cublas {
    library: &'static Library,
    stream: Stream,
    handle: sys::cublasHandle_t,
}

impl Cublas {
    /// cuBLAS, or why it cannot be had.
    pub fn new(stream: &Stream) -> std::result::Result<Self, String> {
        let raw = stream.as_cudarc().ok_or("cuBLAS needs a real GPU")?;
        let library = Library::get()?;
        raw.context().bind_to_thread().map_err(|_| "the GPU does not answer")?;
        let cannot_start = |error| format!("cuBLAS cannot start: {}", describe(error));
        let mut handle = std::ptr::null_mut();
        // SAFETY: it only fills in the handle.
        unsafe { (library.create)(&mut handle) }.result().map_err(cannot_start)?;
        let cublas = Self { library, stream: stream.clone(), handle };
        // SAFETY: `cublas` keeps the stream alive.
        let status = unsafe { (library.set_stream)(handle, raw.cu_stream().cast()) };
        status.result().map_err(cannot_start)?;
        Ok(cublas)
    }

    /// As [`matmul_into`](crate::matmul_into), in plain `f32` with no tensor cores; or as
    /// [`matmul_bf16_into`](crate::matmul_bf16_into), with sums and result in `f32`.
    pub fn matmul_into<T: Input>(
        &self,
        a: &Buffer<T>,
        b: &Buffer<T>,
        c: &mut Buffer<f32>,
        shape: Shape,
    ) -> Result<()> {
        let [m, n, k] = shape.check([a.len(), b.len(), c.len()])?.map(|side| side as i32);
        self.stream
            .check_holds(a)
            .and(self.stream.check_holds(b))
            .and(self.stream.check_holds(c))?;
        if m == 0 || n == 0 || k == 0 {
            return self.stream.memset_zeros(c);
        }
        let [a, b, c] =
            [a.device_ptr(), b.device_ptr(), c.device_ptr()].map(|at| at as *mut c_void);
        let gemm_ex = self.library.gemm_ex;
        // ANCHOR: swap
        let alpha = 1.0f32;
        let beta = 0.0f32;
        // cuBLAS stores columns where we store rows, so it sees each of our matrices transposed.
        // Cᵀ = Bᵀ·Aᵀ, so give it B first and A second, and what it writes is our C.
        let as_it_is = Operation::CUBLAS_OP_N;
        let b_operation = if shape.b_transposed { Operation::CUBLAS_OP_T } else { as_it_is };
        let b_pitch = if shape.b_transposed { k } else { n };
        // SAFETY: the buffers are on this GPU, and their lengths fit the shape.
        #[rustfmt::skip]
        let status = unsafe {
            gemm_ex(
                self.handle,
                b_operation, as_it_is,
                n, m, k,
                (&raw const alpha).cast(),
                b, T::TYPE, b_pitch,
                a, T::TYPE, k,
                (&raw const beta).cast(),
                c, f32::TYPE, n,
                sys::cublasComputeType_t::CUBLAS_COMPUTE_32F,
                sys::cublasGemmAlgo_t::CUBLAS_GEMM_DEFAULT,
            )
        };
        // ANCHOR_END: swap
        let doing = "multiply with cuBLAS";
        status.result().map_err(|error| Error::Driver { doing, reason: describe(error).into() })
    }
}

/// What cuBLAS can be given.
pub trait Input {
    /// cuBLAS's name for it.
    const TYPE: sys::cudaDataType;
}

impl Input for f32 {
    const TYPE: sys::cudaDataType = sys::cudaDataType::CUDA_R_32F;
}

impl Input for half::f16 {
    const TYPE: sys::cudaDataType = sys::cudaDataType::CUDA_R_16F;
}

impl Input for half::bf16 {
    const TYPE: sys::cudaDataType = sys::cudaDataType::CUDA_R_16BF;
}

fn describe(error: CublasError) -> &'static str {
    match error.0 {
        sys::cublasStatus_t::CUBLAS_STATUS_ALLOC_FAILED => "the GPU's memory is full",
        sys::cublasStatus_t::CUBLAS_STATUS_NOT_SUPPORTED => "it has no such product for this GPU",
        sys::cublasStatus_t::CUBLAS_STATUS_ARCH_MISMATCH => "this cuBLAS does not support this GPU",
        sys::cublasStatus_t::CUBLAS_STATUS_NOT_INITIALIZED => "it may be newer than the driver",
        _ => "it reports an internal failure",
    }
}

impl Drop for Cublas {
    fn drop(&mut self) {
        // SAFETY: the handle is not used again.
        let _ = unsafe { (self.library.destroy)(self.handle) };
    }
}
