//! A GPU or a simulated one.

use crate::buffer::Source;
use crate::choice::{Choice, DeviceId, SIMULATORS};
use crate::error::{Error, Result};
use crate::log::Log;
use crate::module::{Code, Module};
use crate::speed::Speed;
use crate::stream::Stream;
use crate::{Multiprocessor, SimOptions, cuda, lock, sim};
use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// An open device. Clones are handles to the same one.
#[derive(Clone)]
pub struct Device(Arc<Inner>);

struct Inner {
    id: DeviceId,
    properties: Properties,
    backend: Backend,
    /// Embedded modules, by the address of their `Code`.
    modules: Mutex<HashMap<usize, Module>>,
    log: Mutex<Option<Log>>,
    allocated: AtomicU64,
    peak: AtomicU64,
    budget: AtomicU64,
}

pub(crate) enum Backend {
    Cuda(cuda::Gpu),
    Sim(Box<Mutex<sim::Simulator>>),
}

/// What never changes about a device.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Properties {
    /// Such as `NVIDIA H100 80GB HBM3`.
    pub name: String,
    /// The generation of the design, such as `(9, 0)`.
    pub compute_capability: (u32, u32),
    /// The processors that blocks are handed out to.
    pub multiprocessors: u32,
    /// How many threads make a warp.
    pub warp_size: u32,
    /// The largest block that can be launched.
    pub max_threads_per_block: u32,
    /// How many threads one multiprocessor can hold at once.
    pub max_threads_per_multiprocessor: u32,
    /// All that one multiprocessor has to share out, for working out occupancy.
    pub multiprocessor: Multiprocessor,
    /// In bytes.
    pub total_memory: u64,
}

impl Device {
    /// Opens this device and no other. Each opening of a simulator is a new, empty one.
    pub fn open(id: DeviceId) -> Result<Self> {
        Self::try_open(id).map_err(|reason| unavailable(id.to_string(), reason))
    }

    /// The first usable GPU, or else the simulator; and why.
    pub fn auto() -> (Self, String) {
        let count = cuda::driver().map_or(0, |driver| driver.devices).max(1);
        let mut reasons = Vec::new();
        for number in 0..count {
            match Self::try_open(DeviceId::Gpu(number)) {
                Ok(device) => return (device, "it is the first usable GPU".into()),
                Err(reason) => reasons.push(reason),
            }
        }
        (Self::simulator(), reasons.join("; "))
    }

    /// Opens what was chosen, for work that has no CPU version; and says why it is that device.
    pub fn choose(choice: Choice) -> Result<(Self, String)> {
        match choice {
            Choice::Auto => Ok(Self::auto()),
            Choice::Device(id) => Ok((Self::open(id)?, "you asked for it".into())),
            Choice::Cpu => Err(unavailable(
                "cpu".into(),
                "this runs kernels, which need a GPU or the simulator".into(),
            )),
        }
    }

    /// A new `sim:0`.
    pub fn simulator() -> Self {
        stand_in(DeviceId::Sim(0)).unwrap_or_else(|| Self::simulated(0))
    }

    /// Every GPU that can be used.
    pub fn gpus() -> Vec<Self> {
        let count = cuda::driver().map_or(0, |driver| driver.devices);
        (0..count).filter_map(|number| Self::try_open(DeviceId::Gpu(number)).ok()).collect()
    }

    fn try_open(id: DeviceId) -> std::result::Result<Self, String> {
        if let Some(device) = stand_in(id) {
            return Ok(device);
        }
        match id {
            DeviceId::Sim(number) if number < SIMULATORS => Ok(Self::simulated(number)),
            DeviceId::Sim(_) => Err(format!("there are {SIMULATORS} simulated devices")),
            DeviceId::Gpu(number) => cuda::Gpu::open(number)
                .map(|(gpu, properties)| Self::new(id, properties, Backend::Cuda(gpu))),
        }
    }

    fn simulated(number: usize) -> Self {
        Self::new(DeviceId::Sim(number), sim::properties(), Backend::Sim(Box::default()))
    }

    fn new(id: DeviceId, properties: Properties, backend: Backend) -> Self {
        let ((modules, log, allocated, peak), budget) = (Default::default(), u64::MAX.into());
        Self(Arc::new(Inner { id, properties, backend, modules, log, allocated, peak, budget }))
    }

    /// The name that [`open`](Self::open) takes.
    pub fn id(&self) -> DeviceId {
        self.0.id
    }

    /// Whether it is simulated, and not a GPU.
    pub fn is_simulator(&self) -> bool {
        matches!(self.id(), DeviceId::Sim(_))
    }

    /// Its name, its size and its limits.
    pub fn properties(&self) -> &Properties {
        &self.0.properties
    }

    /// The size of its L2 cache. The simulator has none.
    pub fn l2_cache_bytes(&self) -> usize {
        if let Backend::Cuda(gpu) = self.backend() { gpu.l2_cache_bytes } else { 0 }
    }

    /// How fast it is on paper. The simulator has no clock.
    pub fn speed(&self) -> Result<Option<Speed>> {
        match self.backend() {
            Backend::Cuda(gpu) => gpu.speed().map(Some),
            Backend::Sim(_) => Ok(None),
        }
    }

    /// In bytes, now. Other programs use a GPU's memory too.
    pub fn free_memory(&self) -> Result<u64> {
        let free = match self.backend() {
            Backend::Cuda(gpu) => gpu.free_memory()?,
            Backend::Sim(sim) => lock(sim).memory.available(),
        };
        Ok(free.min(self.budget_left()))
    }

    /// Makes it an error for this device's buffers to hold more than so many bytes in all.
    pub fn set_budget(&self, bytes: Option<u64>) {
        self.0.budget.store(bytes.unwrap_or(u64::MAX), Relaxed);
    }

    fn budget_left(&self) -> u64 {
        self.0.budget.load(Relaxed).saturating_sub(self.allocated())
    }

    fn out_of_memory(&self, wanted: u128) -> Result<Error> {
        let total = self.properties().total_memory.min(self.0.budget.load(Relaxed)).into();
        Ok(Error::OutOfMemory {
            device: self.id(),
            wanted,
            free: self.free_memory()?.into(),
            total,
        })
    }

    /// An error unless `wanted` bytes are free: for refusing a job before any of it is done.
    pub fn check_room(&self, wanted: u128) -> Result<()> {
        if wanted > self.free_memory()?.into() { Err(self.out_of_memory(wanted)?) } else { Ok(()) }
    }

    /// The bytes that this device's buffers hold now.
    pub fn allocated(&self) -> u64 {
        self.0.allocated.load(Relaxed)
    }

    /// The most bytes that this device's buffers have held at once.
    pub fn peak_allocated(&self) -> u64 {
        self.0.peak.load(Relaxed)
    }

    /// Makes [`peak_allocated`](Self::peak_allocated) start again from what is held now.
    pub fn reset_peak(&self) {
        self.0.peak.store(self.allocated(), Relaxed);
    }

    /// The stream that every device has. Each call gives the same one.
    pub fn default_stream(&self) -> Stream {
        Stream::default_of(self)
    }

    /// A stream whose work is not ordered with other streams' until it [waits](Stream::wait).
    pub fn new_stream(&self) -> Result<Stream> {
        Stream::new_on(self)
    }

    /// Loads a module. On a GPU the driver compiles the PTX, which takes a moment.
    pub fn load_module(&self, code: &Code) -> Result<Module> {
        Module::load(self, code)
    }

    /// Loads a module that is part of the program, the first time that it is asked for.
    pub fn embedded_module(&self, code: &'static Code) -> Result<Module> {
        let (mut modules, key) = (lock(&self.0.modules), std::ptr::from_ref(code) as usize);
        if let Some(module) = modules.get(&key) {
            return Ok(module.clone());
        }
        let module = self.load_module(code)?;
        modules.insert(key, module.clone());
        Ok(module)
    }

    /// Sets how the simulator runs later launches. A GPU has no such settings.
    pub fn set_sim_options(&self, options: SimOptions) {
        if let Backend::Sim(sim) = self.backend() {
            lock(sim).options = options;
        }
    }

    /// Runs `work`, and returns with its result a log of the copies and launches that it asked
    /// for. Meanwhile the simulator's warnings and printed text go to the log, not the terminal.
    pub fn logged<T>(&self, work: impl FnOnce() -> T) -> (T, Log) {
        let swap_seen = |seen| match self.backend() {
            Backend::Sim(sim) => lock(sim).swap_seen(seen),
            Backend::Cuda(_) => None,
        };
        swap_seen(Some(sim::Seen::default()));
        *lock(&self.0.log) = Some(Log::default());
        let result = work();
        let log = lock(&self.0.log).take().unwrap_or_default();
        let seen = swap_seen(None).unwrap_or_default();
        (result, Log { outcomes: seen.outcomes, overlap: seen.timeline.overlap(), ..log })
    }

    /// Runs `work`, in which opening this device's [`id`](Self::id) gives this very device, with
    /// its settings and its log. It is for watching code that opens its own, on the same thread.
    pub fn standing_in<T>(&self, work: impl FnOnce() -> T) -> T {
        let earlier = STAND_IN.replace(Some(self.clone()));
        let result = work();
        STAND_IN.set(earlier);
        result
    }

    pub(crate) fn backend(&self) -> &Backend {
        &self.0.backend
    }

    /// Adds to the log, if one is being kept.
    pub(crate) fn note(&self, add: impl FnOnce(&mut Log)) {
        lock(&self.0.log).as_mut().map(add);
    }

    /// Tells this opening of a device from every other.
    pub(crate) fn identity(&self) -> (DeviceId, usize) {
        (self.id(), Arc::as_ptr(&self.0) as usize)
    }

    pub(crate) fn check_owns(
        &self,
        what: impl FnOnce() -> String,
        owner: (DeviceId, usize),
    ) -> Result<()> {
        if owner == self.identity() {
            Ok(())
        } else {
            Err(Error::WrongDevice { what: what(), owner: owner.0, user: self.id() })
        }
    }

    pub(crate) fn alloc(&self, len: usize, element_bytes: usize, source: &Source) -> Result<u64> {
        let wanted = len as u128 * element_bytes as u128;
        let total = self.properties().total_memory.min(self.budget_left()).into();
        let address = match self.backend() {
            _ if wanted > total => None,
            Backend::Cuda(gpu) => gpu.alloc(wanted as usize, source)?,
            Backend::Sim(sim) => lock(sim).memory.alloc(wanted as u64, element_bytes as u64).ok(),
        };
        let Some(address) = address else {
            return Err(self.out_of_memory(wanted)?);
        };
        self.0
            .peak
            .fetch_max(self.0.allocated.fetch_add(wanted as u64, Relaxed) + wanted as u64, Relaxed);
        Ok(address)
    }

    /// Queued work may be using this memory, so that comes first.
    pub(crate) fn free(&self, address: u64, bytes: usize, source: &Source) {
        self.0.allocated.fetch_sub(bytes as u64, Relaxed);
        match self.backend() {
            Backend::Cuda(gpu) => gpu.free(address, source),
            Backend::Sim(sim) => lock(sim).free(address, source),
        }
    }
}

thread_local! {
    static STAND_IN: RefCell<Option<Device>> = const { RefCell::new(None) };
}

fn stand_in(id: DeviceId) -> Option<Device> {
    STAND_IN.with_borrow(|device| device.clone().filter(|device| device.id() == id))
}

fn unavailable(wanted: String, reason: String) -> Error {
    let gpus = Device::gpus().into_iter().map(|gpu| gpu.to_string());
    let available =
        gpus.chain([format!("sim:0 to sim:{} (the simulator)", SIMULATORS - 1)]).collect();
    Error::Unavailable { wanted, reason, available }
}

/// Two handles are equal if they come from one opening of one device.
impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

/// As `gpu:0 (NVIDIA H100)`.
impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ({})", self.id(), self.properties().name)
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.id())
    }
}
