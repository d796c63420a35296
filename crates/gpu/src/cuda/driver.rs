//! Whether there is a driver that we can use, and its errors in words.

use cudarc::driver::sys::{self, CUresult};
use cudarc::driver::{DriverError, result};
use std::fmt;
use std::sync::OnceLock;

/// CUDA 12.0, whose functions cudarc calls. It panics if one is missing.
const OLDEST: i32 = 12_000;

/// NVIDIA's driver.
#[derive(Debug, Clone, Copy)]
pub struct Driver {
    /// The newest CUDA that it supports, as 12040 for 12.4.
    version: i32,
    /// How many GPUs it sees.
    pub devices: usize,
}

/// As `CUDA 12.4`.
impl fmt::Display for Driver {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "CUDA {}.{}", self.version / 1000, self.version % 1000 / 10)
    }
}

/// The driver, or why it cannot be used.
pub fn driver() -> Result<Driver, String> {
    static FOUND: OnceLock<Result<Driver, String>> = OnceLock::new();
    FOUND.get_or_init(find).clone()
}

fn find() -> Result<Driver, String> {
    // The book's transcripts must be the same on a computer that has a GPU.
    let is_hidden = std::env::var_os("COURSE_HIDE_GPUS").is_some();
    // SAFETY: this loads NVIDIA's library, which is trusted to initialise soundly.
    if is_hidden || !unsafe { sys::is_culib_present() } {
        return Err("no NVIDIA driver is installed".into());
    }
    let mut driver = Driver { version: 0, devices: 0 };
    let cannot_start = |error| format!("the NVIDIA driver cannot start: {}", describe(error));
    // SAFETY: every driver has this function, and it may be called before `cuInit`.
    unsafe { sys::cuDriverGetVersion(&mut driver.version) }.result().map_err(cannot_start)?;
    if driver.version < OLDEST {
        return Err(format!(
            "the NVIDIA driver supports {driver} and the course needs CUDA 12.0, so update it to release 525 or later"
        ));
    }
    result::init().map_err(cannot_start)?;
    driver.devices = result::device::get_count().map_err(cannot_start)? as usize;
    Ok(driver)
}

pub(super) fn describe(error: DriverError) -> String {
    let own_words = match error.0 {
        CUresult::CUDA_ERROR_NO_DEVICE => "it finds no GPU (is CUDA_VISIBLE_DEVICES hiding them?)",
        CUresult::CUDA_ERROR_SYSTEM_DRIVER_MISMATCH => {
            "its parts are of different releases; restart the computer after a driver update"
        }
        CUresult::CUDA_ERROR_STUB_LIBRARY => {
            "the libcuda that was found is the toolkit's stub, not a driver"
        }
        CUresult::CUDA_ERROR_OUT_OF_MEMORY => "the GPU's memory is full",
        CUresult::CUDA_ERROR_DEVICE_UNAVAILABLE => "another program has the GPU to itself",
        CUresult::CUDA_ERROR_LAUNCH_TIMEOUT => {
            "a kernel ran for too long on a GPU that also drives a display; try a smaller --size"
        }
        _ => {
            return error.error_string().map_or_else(
                |_| "it gives no reason".into(),
                |text| text.to_string_lossy().into_owned(),
            );
        }
    };
    own_words.into()
}
