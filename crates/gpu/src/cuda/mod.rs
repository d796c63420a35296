//! A real GPU, through cudarc.

mod driver;
mod graph;
mod locked;
mod module;
mod panics;
mod staging;
mod team;

pub use driver::{Driver, driver};
pub(crate) use graph::Graph;
pub(crate) use module::Module;

use crate::buffer::Source;
use crate::device::Properties;
use crate::error::{Error, Result};
use crate::lock;
use crate::speed::Speed;
use cudarc::driver::sys::{self, CUdevice_attribute as Attribute, CUevent_flags, CUresult};
use cudarc::driver::{CudaContext, CudaEvent, CudaStream, DriverError, result};
use simulator::{Finding, Kernel, Kind, LaunchConfig, Location, Multiprocessor};
use smallvec::SmallVec;
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

/// Volta, the first generation whose threads are scheduled independently.
const OLDEST_CARD: (u32, u32) = (7, 0);

/// The stack of each thread, for kernels that make calls.
const STACK_BYTES: usize = 8 << 10;

/// Held while a graph is captured, and by the calls that may wait for a whole GPU. The driver
/// fails both if they meet, whichever threads they are on.
static WHOLE_GPU: Mutex<()> = Mutex::new(());

pub(crate) struct Gpu {
    pub context: Arc<CudaContext>,
    /// Launches that nothing has waited for yet: the latest for each stream and module.
    unsettled: Mutex<Vec<Unsettled>>,
    streams_made: AtomicUsize,
    pub l2_cache_bytes: usize,
    has_pool: OnceLock<bool>,
    /// Pinned memory for large copies, once there has been one.
    staging: Mutex<Option<[staging::Slot; 2]>>,
    /// Pinned memory for reading whether kernels have panicked.
    spare_pages: Mutex<Vec<locked::Locked>>,
}

struct Unsettled {
    stream: usize,
    module: Arc<Module>,
    kernel: Location,
}

impl Gpu {
    /// The error is a reason, to follow "cannot use gpu:N:".
    pub fn open(number: usize) -> std::result::Result<(Self, Properties), String> {
        match driver()?.devices {
            count if number < count => {}
            1 => return Err("this computer has 1 GPU, which is gpu:0".into()),
            count => return Err(format!("this computer has {count} GPUs")),
        }
        let context = CudaContext::new(number).map_err(driver::describe)?;
        let properties = properties(&context).map_err(driver::describe)?;
        if properties.compute_capability < OLDEST_CARD {
            let (name, (major, minor)) = (&properties.name, properties.compute_capability);
            return Err(format!(
                "the {name} has compute capability {major}.{minor}, and the course needs 7.0 or later"
            ));
        }
        let l2_cache_bytes = context
            .attribute(Attribute::CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)
            .map_err(driver::describe)? as usize;
        let (unsettled, streams_made, has_pool, staging, spare_pages) = Default::default();
        Ok((
            Self {
                context,
                unsettled,
                streams_made,
                l2_cache_bytes,
                has_pool,
                staging,
                spare_pages,
            },
            properties,
        ))
    }

    /// Puts a driver's error into words. Some are a kernel's fault, and come out of any later call.
    pub fn check<T>(
        &self,
        doing: &'static str,
        result: std::result::Result<T, DriverError>,
    ) -> Result<T> {
        result.map_err(|error| {
            let crash = match error.0 {
                CUresult::CUDA_ERROR_ILLEGAL_ADDRESS => Some((Kind::OutOfBounds, "touched memory that is in no buffer")),
                CUresult::CUDA_ERROR_INVALID_ADDRESS_SPACE | CUresult::CUDA_ERROR_INVALID_PC => Some((Kind::OutOfBounds, "used a wild pointer")),
                CUresult::CUDA_ERROR_MISALIGNED_ADDRESS => Some((Kind::Misaligned, "used an address that is not a multiple of the access's size")),
                CUresult::CUDA_ERROR_HARDWARE_STACK_ERROR => Some((Kind::Panic, "ran out of stack")),
                CUresult::CUDA_ERROR_LAUNCH_FAILED | CUresult::CUDA_ERROR_ILLEGAL_INSTRUCTION | CUresult::CUDA_ERROR_ASSERT => Some((Kind::Panic, "crashed")),
                _ => None,
            };
            match (crash, lock(&self.unsettled).last()) {
                (Some((kind, what)), Some(launch)) => {
                    let finding = Finding::new(kind, format!("a kernel {what}"), launch.kernel.clone())
                        .label("this was the last kernel launched")
                        .note("the GPU does not say which line or thread, and this process cannot use it again")
                        .help("run it with `--device sim`, which names both");
                    Error::kernel(vec![finding], &launch.module.sources)
                }
                _ => Error::Driver { doing, reason: driver::describe(error) },
            }
        })
    }

    /// Makes a raw driver call with this GPU as the thread's current one.
    fn call<T>(
        &self,
        doing: &'static str,
        call: impl FnOnce() -> std::result::Result<T, DriverError>,
    ) -> Result<T> {
        self.check(doing, self.context.bind_to_thread().and_then(|()| call()))
    }

    pub fn speed(&self) -> Result<Speed> {
        let ask =
            |which| self.check("describe the GPU", self.context.attribute(which).map(f64::from));
        let multiprocessors = ask(Attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
        let hertz = 1e3 * ask(Attribute::CU_DEVICE_ATTRIBUTE_CLOCK_RATE)?;
        let memory_hertz = 1e3 * ask(Attribute::CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE)?;
        let bus_bytes = ask(Attribute::CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH)? / 8.0;
        // Memory delivers twice in each tick of its clock.
        Ok(Speed { cycles: multiprocessors * hertz, bytes: 2.0 * memory_hertz * bus_bytes })
    }

    /// A stream and its number.
    pub fn new_stream(&self) -> Result<(Arc<CudaStream>, usize)> {
        let _turn = lock(&WHOLE_GPU);
        let stream = self.check("make a stream", self.context.new_stream())?;
        Ok((stream, self.streams_made.fetch_add(1, Relaxed) + 1))
    }

    pub fn free_memory(&self) -> Result<u64> {
        self.call("measure free memory", result::mem_get_info).map(|(free, _)| free as u64)
    }

    /// Has the driver's pool keep what is freed, up to half the memory. False if it has no pools.
    pub fn start_pool(&self) -> Result<bool> {
        if let Some(has_pool) = self.has_pool.get() {
            return Ok(*has_pool);
        }
        let has_pool = self.set_up_pool()?;
        Ok(*self.has_pool.get_or_init(|| has_pool))
    }

    fn set_up_pool(&self) -> Result<bool> {
        let supported =
            self.context.attribute(Attribute::CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED);
        if supported != Ok(1) {
            return Ok(false);
        }
        let (mut pool, which) =
            (std::ptr::null_mut(), sys::CUmemPool_attribute::CU_MEMPOOL_ATTR_RELEASE_THRESHOLD);
        // SAFETY: the attribute is a 64-bit number.
        self.call("set up its memory pool", || unsafe {
            let mut keep = self.context.total_mem()? as u64 / 2;
            sys::cuDeviceGetDefaultMemPool(&mut pool, self.context.cu_device()).result()?;
            sys::cuMemPoolSetAttribute(pool, which, (&raw mut keep).cast()).result().map(|()| true)
        })
    }

    /// `None` if it does not fit. An empty slice needs an address too.
    pub fn alloc(&self, bytes: usize, source: &Source) -> Result<Option<u64>> {
        // SAFETY: the memory is only ever read as plain data.
        let address = || match source {
            Source::Pool(stream) => unsafe {
                result::malloc_async(stream.cu_stream(), bytes.max(1))
            },
            _ => unsafe { result::malloc_sync(bytes.max(1)) },
        };
        self.call("allocate memory", || match address() {
            Err(DriverError(CUresult::CUDA_ERROR_OUT_OF_MEMORY)) => Ok(None),
            other => other.map(Some),
        })
    }

    pub fn free(&self, address: u64, source: &Source) {
        // SAFETY: the buffer that owned it is gone. After a crash this fails, and nothing can be done.
        let _ = self.call("free memory", || match source {
            Source::Pool(stream) => unsafe { result::free_async(address, stream.cu_stream()) },
            _ => unsafe { result::free_sync(address) },
        });
    }

    /// `None` if the host cannot spare it. cudarc's own is write-combined, and so slow to read.
    pub fn alloc_pinned(&self, bytes: usize) -> Result<Option<NonNull<c_void>>> {
        // SAFETY: the caller initialises it.
        self.call("pin memory", || match unsafe { result::malloc_host(bytes.max(1), 0) } {
            Err(DriverError(CUresult::CUDA_ERROR_OUT_OF_MEMORY)) => Ok(None),
            other => other.map(NonNull::new),
        })
    }

    pub fn free_pinned(&self, start: NonNull<c_void>) {
        // SAFETY: as for `free`.
        let _ = self.call("unpin memory", || unsafe { result::free_host(start.as_ptr()) });
    }

    // The five calls below are sound because `Stream` passes only ranges inside live buffers.

    pub fn zero(&self, stream: &CudaStream, address: u64, bytes: usize) -> Result<()> {
        self.call("clear a buffer", || unsafe {
            result::memset_d8_async(address, 0, bytes, stream.cu_stream())
        })
    }

    pub fn upload(&self, stream: &CudaStream, address: u64, bytes: &[u8]) -> Result<()> {
        self.call("copy to the device", || unsafe {
            result::memcpy_htod_async(address, bytes, stream.cu_stream())
        })
    }

    pub fn download(&self, stream: &CudaStream, address: u64, bytes: &mut [u8]) -> Result<()> {
        self.call("copy to the host", || unsafe {
            result::memcpy_dtoh_async(bytes, address, stream.cu_stream())
        })
    }

    pub fn copy(&self, stream: &CudaStream, to: u64, from: u64, bytes: usize) -> Result<()> {
        self.call("copy within the device", || unsafe {
            result::memcpy_dtod_async(to, from, bytes, stream.cu_stream())
        })
    }

    pub fn copy_from_peer(
        &self,
        stream: &CudaStream,
        to: u64,
        (peer, from): (&Self, u64),
        bytes: usize,
    ) -> Result<()> {
        let (ours, theirs) = (self.context.cu_ctx(), peer.context.cu_ctx());
        self.call("copy from another GPU", || unsafe {
            sys::cuMemcpyPeerAsync(to, ours, from, theirs, bytes, stream.cu_stream()).result()
        })
    }

    /// # Safety
    /// As for `Stream::launch`.
    pub unsafe fn launch<'p>(
        &self,
        stream: &CudaStream,
        module: &Arc<Module>,
        kernel: &Kernel,
        config: LaunchConfig,
        parameters: impl Iterator<Item = &'p [u8]>,
    ) -> Result<()> {
        let function = module.function(kernel, config)?;
        if config.has_large_shared_mem {
            module.grant(self, kernel, config.shared_mem_bytes)?;
        }
        if kernel.makes_calls {
            self.make_room_for_calls()?;
        }
        // The driver only reads through these.
        let mut pointers: SmallVec<[*mut c_void; 16]> =
            parameters.map(|bytes| bytes.as_ptr().cast_mut().cast()).collect();
        let [grid, block] =
            [config.grid_dim, config.block_dim].map(|size| (size.x, size.y, size.z));
        // SAFETY: the caller's promise.
        self.call("launch a kernel", || unsafe {
            result::launch_kernel(
                function,
                grid,
                block,
                config.shared_mem_bytes,
                stream.cu_stream(),
                &mut pointers,
            )
        })?;
        self.unsettle(stream, module, &kernel.location);
        Ok(())
    }

    fn unsettle(&self, stream: &CudaStream, module: &Arc<Module>, kernel: &Location) {
        let (mut unsettled, stream) = (lock(&self.unsettled), stream.cu_stream() as usize);
        let is_a_repeat = |it: &Unsettled| {
            it.stream == stream && Arc::ptr_eq(&it.module, module) && it.kernel == *kernel
        };
        if unsettled.last().is_some_and(is_a_repeat) {
            return;
        }
        unsettled.retain(|launch| launch.stream != stream || !Arc::ptr_eq(&launch.module, module));
        unsettled.push(Unsettled { stream, module: module.clone(), kernel: kernel.clone() });
    }

    /// The driver cannot tell how deep recursion or a call through a pointer goes, and allows each
    /// thread 1 kB, which `println!` and sorting overrun. More costs memory, so it waits for a need.
    fn make_room_for_calls(&self) -> Result<()> {
        let limit = sys::CUlimit::CU_LIMIT_STACK_SIZE;
        if self.check("read its stack size", self.context.get_limit(limit))? < STACK_BYTES {
            let _turn = lock(&WHOLE_GPU);
            self.check("give each thread a stack", self.context.set_limit(limit, STACK_BYTES))?;
        }
        Ok(())
    }

    pub fn is_idle(&self, stream: &CudaStream) -> Result<bool> {
        // SAFETY: the stream is alive.
        self.call("look at its queue", || match unsafe { sys::cuStreamQuery(stream.cu_stream()) } {
            CUresult::CUDA_ERROR_NOT_READY => Ok(false),
            other => other.result().map(|()| true),
        })
    }

    pub fn record_event(&self, stream: &CudaStream) -> Result<CudaEvent> {
        // Without this flag cudarc makes an event that cannot be timed.
        self.check("record an event", stream.record_event(Some(CUevent_flags::CU_EVENT_DEFAULT)))
    }
}

fn properties(context: &CudaContext) -> std::result::Result<Properties, DriverError> {
    let attribute = |which| context.attribute(which).map(|value| value as u32);
    let (major, minor) = context.compute_capability()?;
    let compute_capability = (major as u32, minor as u32);
    let multiprocessor = Multiprocessor::of(
        compute_capability,
        attribute(Attribute::CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)?,
        attribute(Attribute::CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR)?,
        attribute(Attribute::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR)? >> 10,
    );
    Ok(Properties {
        name: context.name()?,
        compute_capability,
        multiprocessors: attribute(Attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?,
        warp_size: attribute(Attribute::CU_DEVICE_ATTRIBUTE_WARP_SIZE)?,
        max_threads_per_block: attribute(Attribute::CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?,
        max_threads_per_multiprocessor: multiprocessor.max_threads,
        multiprocessor,
        total_memory: context.total_mem()? as u64,
    })
}
