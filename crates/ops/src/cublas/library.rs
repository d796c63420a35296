//! Loads cuBLAS. cudarc would, but it does not try the names of releases later than the one it is built for.

use gpu::cudarc::cublas::sys::{
    cublasComputeType_t, cublasGemmAlgo_t, cublasHandle_t, cublasOperation_t, cublasStatus_t,
    cudaDataType,
};
use std::ffi::{c_int, c_void};
use std::sync::OnceLock;

/// Release 12 comes before 13, which needs a newer driver and has dropped the oldest cards.
const NAMES: &[&str] = if cfg!(windows) {
    &["cublas64_12.dll", "cublas64_13.dll", "cublas64_11.dll"]
} else {
    &["libcublas.so", "libcublas.so.12", "libcublas.so.13", "libcublas.so.11"]
};
const SEARCH_PATH: &str = if cfg!(windows) { "PATH" } else { "LD_LIBRARY_PATH" };

#[rustfmt::skip]
type GemmEx = unsafe extern "C" fn(
    cublasHandle_t,
    cublasOperation_t, cublasOperation_t,
    c_int, c_int, c_int,
    *const c_void,
    *const c_void, cudaDataType, c_int,
    *const c_void, cudaDataType, c_int,
    *const c_void,
    *mut c_void, cudaDataType, c_int,
    cublasComputeType_t,
    cublasGemmAlgo_t,
) -> cublasStatus_t;

/// The functions that we call, which are the same in releases 11 to 13.
pub struct Library {
    pub create: unsafe extern "C" fn(*mut cublasHandle_t) -> cublasStatus_t,
    pub destroy: unsafe extern "C" fn(cublasHandle_t) -> cublasStatus_t,
    pub set_stream: unsafe extern "C" fn(cublasHandle_t, *mut c_void) -> cublasStatus_t,
    pub gemm_ex: GemmEx,
    /// Keeps those functions in memory.
    _loaded: libloading::Library,
}

impl Library {
    /// The first release that loads, or how to get one.
    pub fn get() -> Result<&'static Self, String> {
        static FOUND: OnceLock<Option<Library>> = OnceLock::new();
        let found = FOUND.get_or_init(|| NAMES.iter().find_map(|name| Self::load(name).ok()));
        found.as_ref().ok_or_else(|| {
            format!(
                "cuBLAS was not found; it comes with the CUDA toolkit, and {SEARCH_PATH} must name a folder that holds one of {}",
                NAMES.join(", ")
            )
        })
    }

    fn load(name: &str) -> Result<Self, libloading::Error> {
        // SAFETY: NVIDIA's library is trusted to initialise soundly, and the types are its header's.
        unsafe {
            let loaded = libloading::Library::new(name)?;
            Ok(Self {
                create: *loaded.get("cublasCreate_v2")?,
                destroy: *loaded.get("cublasDestroy_v2")?,
                set_stream: *loaded.get("cublasSetStream_v2")?,
                gemm_ex: *loaded.get("cublasGemmEx")?,
                _loaded: loaded,
            })
        }
    }
}
