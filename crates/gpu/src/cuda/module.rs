//! A module that the driver has compiled.

use super::{Gpu, driver};
use crate::device::Properties;
use crate::error::{Error, Result, Sources};
use cudarc::driver::sys::{self, CUfunction_attribute, CUjit_option, CUresult};
use cudarc::driver::{CudaContext, CudaStream, result};
use simulator::{Finding, Interface, Kernel, Kind, LaunchConfig, PanicRecord};
use std::collections::HashMap;
use std::ffi::{CString, c_void};
use std::sync::{Arc, Mutex};

pub(crate) struct Module {
    pub interface: Interface,
    pub sources: Sources,
    context: Arc<CudaContext>,
    raw: sys::CUmodule,
    /// Each kernel, with the most threads that its registers allow a block, and the large shared
    /// memory that it has been granted.
    functions: HashMap<String, (sys::CUfunction, u64, Mutex<u32>)>,
    pub(super) panic_record: Option<u64>,
}

// SAFETY: the driver's handles may be used from any thread.
unsafe impl Send for Module {}
unsafe impl Sync for Module {}

impl Gpu {
    pub fn load(&self, ptx: &str, card: &Properties, sources: &Sources) -> Result<Module> {
        let interface = Interface::parse(ptx).map_err(simulator::Error::from)?;
        check_architecture(&interface.target, card)?;
        let fitted = crate::fit_launch_bounds(ptx, &card.multiprocessor);
        let raw = self.compile(&fitted, interface.version)?;
        let (context, sources) = (self.context.clone(), sources.clone());
        let mut module = Module {
            interface,
            sources,
            context,
            raw,
            functions: HashMap::new(),
            panic_record: None,
        };
        for kernel in &module.interface.kernels {
            // SAFETY: the module is loaded.
            let found = self.call("find a kernel", || unsafe {
                let function = result::module::get_function(raw, c_string(&kernel.name))?;
                let threads = result::function::get_function_attribute(
                    function,
                    CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                )?;
                Ok((function, threads as u64, Mutex::new(0)))
            })?;
            module.functions.insert(kernel.name.clone(), found);
        }
        if module.interface.can_panic {
            let (address, bytes) = module.global(self, PanicRecord::SYMBOL)?;
            module.panic_record = (bytes == PanicRecord::SIZE).then_some(address);
        }
        Ok(module)
    }

    /// cudarc's own loader drops the compiler's log, which is all that says what is wrong.
    fn compile(&self, ptx: &str, (major, minor): (u32, u32)) -> Result<sys::CUmodule> {
        let (text, mut log, mut raw) =
            (c_string(ptx.trim_start_matches('\u{feff}')), [0u8; 4096], std::ptr::null_mut());
        let mut options = [
            CUjit_option::CU_JIT_ERROR_LOG_BUFFER,
            CUjit_option::CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
        ];
        let mut values = [log.as_mut_ptr().cast(), (log.len() - 1) as *mut c_void];
        // SAFETY: the text ends in a zero byte, and the log has the stated size.
        let status = self.call("load a module", || unsafe {
            Ok(sys::cuModuleLoadDataEx(
                &mut raw,
                text.as_ptr().cast(),
                2,
                options.as_mut_ptr(),
                values.as_mut_ptr(),
            ))
        })?;
        match status {
            CUresult::CUDA_ERROR_UNSUPPORTED_PTX_VERSION => {
                let driver = driver().map_or_else(|reason| reason, |driver| driver.to_string());
                Err(Error::TooOld(format!(
                    "this module is PTX {major}.{minor}, which is newer than the driver ({driver}); update the NVIDIA driver"
                )))
            }
            CUresult::CUDA_ERROR_INVALID_PTX => {
                let reason = String::from_utf8_lossy(&log).trim_end_matches('\0').trim().to_owned();
                Err(Error::Driver { doing: "compile the PTX", reason })
            }
            other => self.check("load a module", other.result()).map(|()| raw),
        }
    }
}

/// PTX runs on its own architecture and all later ones, unless its name ends in a letter.
fn check_architecture(target: &str, card: &Properties) -> Result<()> {
    let digits = target.trim_start_matches("sm_").trim_end_matches(char::is_alphabetic);
    let Ok(number) = digits.parse::<u32>() else { return Ok(()) };
    let (wanted, found, is_exact) =
        ((number / 10, number % 10), card.compute_capability, target.ends_with('a'));
    if found == wanted || (found > wanted && !is_exact) {
        return Ok(());
    }
    let (or_later, name) = (if is_exact { "" } else { " or later" }, &card.name);
    Err(Error::TooOld(format!(
        "these kernels need a GPU of compute capability {}.{}{or_later}, and the {name} has {}.{}",
        wanted.0, wanted.1, found.0, found.1
    )))
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

impl Module {
    pub(super) fn function(
        &self,
        kernel: &Kernel,
        config: LaunchConfig,
    ) -> Result<sys::CUfunction> {
        let (&(function, limit, _), threads) =
            (&self.functions[&kernel.name], config.block_dim.count());
        if threads <= limit {
            return Ok(function);
        }
        let message =
            format!("a block has {threads} threads, and this GPU has registers for {limit}");
        let finding = Finding::new(Kind::Launch, message, kernel.location.clone())
            .help("use smaller blocks and more of them");
        Err(Error::kernel(vec![finding], &self.sources))
    }

    /// Lets a kernel have so many `bytes` of shared memory. The driver is told only when that is more.
    pub(super) fn grant(&self, gpu: &Gpu, kernel: &Kernel, bytes: u32) -> Result<()> {
        let (function, _, granted) = &self.functions[&kernel.name];
        let mut granted = crate::lock(granted);
        if bytes > *granted {
            let most = CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
            // SAFETY: the module is loaded.
            gpu.call("grant shared memory", || unsafe {
                result::function::set_function_attribute(*function, most, bytes as i32)
            })?;
            *granted = bytes;
        }
        Ok(())
    }

    /// The address and the size of one of its variables.
    pub fn global(&self, gpu: &Gpu, name: &str) -> Result<(u64, usize)> {
        let (mut address, mut bytes, name) = (0, 0, c_string(name));
        // SAFETY: the module is loaded.
        gpu.call("find a global", || {
            unsafe { sys::cuModuleGetGlobal_v2(&mut address, &mut bytes, self.raw, name.as_ptr()) }
                .result()
        })?;
        Ok((address, bytes))
    }

    pub fn registers(&self, gpu: &Gpu, kernel: &Kernel) -> Result<u32> {
        let (function, which) =
            (self.functions[&kernel.name].0, CUfunction_attribute::CU_FUNC_ATTRIBUTE_NUM_REGS);
        // SAFETY: the module is loaded.
        let ask = || unsafe { result::function::get_function_attribute(function, which) };
        gpu.call("describe a kernel", ask).map(|registers| registers as u32)
    }

    pub fn resident_blocks(&self, gpu: &Gpu, kernel: &Kernel, config: LaunchConfig) -> Result<u32> {
        let (function, threads) = (self.functions[&kernel.name].0, config.block_dim.count() as i32);
        // SAFETY: the module is loaded.
        let ask = || unsafe {
            let shared = config.shared_mem_bytes as usize;
            result::occupancy::max_active_block_per_multiprocessor(function, threads, shared)
        };
        gpu.call("work out occupancy", ask).map(|blocks| blocks as u32)
    }

    /// Reads the panic record, and clears it so that the module can be used again.
    pub(super) fn take_panic(&self, gpu: &Gpu, stream: &CudaStream) -> Result<()> {
        let Some(address) = self.panic_record else { return Ok(()) };
        // SAFETY: the driver refuses an address that is not the device's.
        let read = |address, bytes: &mut [u8]| {
            unsafe { result::memcpy_dtoh_async(bytes, address, stream.cu_stream()) }
                .and_then(|()| stream.synchronize())
        };
        let mut record = PanicRecord([0; PanicRecord::SIZE]);
        gpu.call("read a kernel's status", || read(address, &mut record.0))?;
        if record.count() == 0 {
            return Ok(());
        }
        gpu.zero(stream, address, PanicRecord::SIZE)?;
        let finding = record.finding(&self.interface, |address, len| {
            let mut text = vec![0; len];
            read(address, &mut text).ok().map(|()| text)
        });
        let finding = match record.count() {
            1 => finding,
            count => {
                finding.note(format!("{count} threads panicked; this one was the first to say so"))
            }
        };
        Err(Error::kernel(vec![finding], &self.sources))
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        // SAFETY: unsettled launches hold the module alive. After a crash this fails, harmlessly.
        let _ = self
            .context
            .bind_to_thread()
            .and_then(|()| unsafe { result::module::unload(self.raw) });
    }
}

#[cfg(test)]
mod tests {
    use super::check_architecture;

    #[test]
    fn a_card_that_is_too_old_gets_a_sentence() {
        let card = |compute_capability| crate::Properties {
            name: "Tesla T4".into(),
            compute_capability,
            ..crate::sim::properties()
        };
        assert!(check_architecture("sm_70", &card((7, 5))).is_ok());
        assert!(check_architecture("sm_90a", &card((9, 0))).is_ok());
        assert!(check_architecture("sm_90a", &card((12, 0))).is_err());
        assert_eq!(
            check_architecture("sm_80", &card((7, 5))).unwrap_err().to_string(),
            "these kernels need a GPU of compute capability 8.0 or later, and the Tesla T4 has 7.5"
        );
    }
}
