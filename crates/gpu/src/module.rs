//! Compiled kernels, and the arguments of a launch.

use crate::buffer::DeviceSlice;
use crate::choice::DeviceId;
use crate::device::{Backend, Device};
use crate::error::{Error, Result, Sources};
use crate::usage::Usage;
use crate::{cuda, lock, sim};
use bytemuck::NoUninit;
use simulator::{Finding, Interface, Kernel, LaunchConfig, Location, Needs};
use smallvec::{SmallVec, smallvec};
use std::ops::Range;
use std::sync::Arc;

/// A module before it is loaded.
#[derive(Debug, Clone, Copy)]
pub struct Code<'a> {
    /// What a GPU runs, and what the simulator's counters describe.
    pub ptx: &'a str,
    /// The build that the simulator's checks run on. Without one they run on `ptx`.
    pub checking_ptx: Option<&'a str>,
    /// The path and text of each source file, for findings to quote.
    pub sources: &'a [(&'a str, &'a str)],
}

impl<'a> Code<'a> {
    /// PTX alone, as from another compiler.
    pub fn from_ptx(ptx: &'a str) -> Self {
        Self { ptx, checking_ptx: None, sources: &[] }
    }
}

/// A module on a device.
#[derive(Clone)]
pub struct Module {
    pub(crate) owner: (DeviceId, usize),
    pub(crate) sources: Sources,
    pub(crate) loaded: Loaded,
}

#[derive(Clone)]
pub(crate) enum Loaded {
    Cuda(Arc<cuda::Module>),
    Sim(Arc<sim::Builds>),
}

impl Module {
    pub(crate) fn load(device: &Device, code: &Code) -> Result<Self> {
        let own = code.sources.iter().copied();
        let bare = code.sources.is_empty().then_some((Location::PTX, code.ptx));
        let sources: Sources =
            own.chain(bare).map(|(path, text)| (path.to_owned(), text.to_owned())).collect();
        let loaded = match device.backend() {
            Backend::Cuda(gpu) => {
                Loaded::Cuda(Arc::new(gpu.load(code.ptx, device.properties(), &sources)?))
            }
            Backend::Sim(sim) => Loaded::Sim(Arc::new(lock(sim).load(code, &sources)?)),
        };
        Ok(Self { owner: device.identity(), sources, loaded })
    }

    /// Its kernels, and what each takes.
    pub fn interface(&self) -> &Interface {
        match &self.loaded {
            Loaded::Cuda(module) => &module.interface,
            Loaded::Sim(builds) => builds.modules.optimised.interface(),
        }
    }
}

/// What the driver says of a launch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fit {
    /// The threads, registers and shared memory of one block.
    pub needs: Needs,
    /// How many such blocks one multiprocessor holds at once.
    pub blocks: u32,
}

impl Device {
    /// Why this device would not launch `kernel` so.
    pub(crate) fn refusal(&self, kernel: &Kernel, config: LaunchConfig) -> Option<Finding> {
        match self.is_simulator() {
            true => config.refusal(kernel, &kernel.simulated_multiprocessor()),
            false => config.refusal(kernel, &self.properties().multiprocessor),
        }
    }

    /// What one block of this launch would take. The simulator gives `None`: registers are allotted
    /// by the driver's compiler, for a particular card.
    pub fn fit(&self, module: &Module, kernel: &str, config: LaunchConfig) -> Result<Option<Fit>> {
        self.check_owns(|| format!("the module of `{kernel}`"), module.owner)?;
        let kernel = module.interface().kernel(kernel)?;
        if let Some(refusal) = self.refusal(kernel, config) {
            return Err(Error::kernel(vec![refusal], &module.sources));
        }
        let (Backend::Cuda(gpu), Loaded::Cuda(loaded)) = (self.backend(), &module.loaded) else {
            return Ok(None);
        };
        let needs = Needs {
            threads: config.block_dim.count() as u32,
            registers: loaded.registers(gpu, kernel)?,
            shared_bytes: kernel.shared_bytes as u32 + config.shared_mem_bytes,
        };
        Ok(Some(Fit { needs, blocks: loaded.resident_blocks(gpu, kernel, config)? }))
    }
}

/// One argument of a launch. Generated launchers make these; nothing here checks their types.
pub struct Arg<'a> {
    pub(crate) buffer: Option<Lent<'a>>,
    /// The bytes of each PTX parameter. Most fit here, so that a launch allocates little.
    pub(crate) parameters: SmallVec<[SmallVec<[u8; 16]>; 2]>,
}

/// A buffer, or part of one, that is an argument.
pub(crate) struct Lent<'a> {
    pub device: &'a Device,
    pub addresses: Range<u64>,
    pub usage: &'a Arc<Usage>,
}

impl<'a> Arg<'a> {
    /// A number or a struct, of which every thread gets a copy.
    pub fn value<T: NoUninit>(value: T) -> Self {
        Self::bytes(bytemuck::bytes_of(&value))
    }

    /// A struct that may have padding, which travels as zeros. `used` are the bytes of its fields.
    ///
    /// # Safety
    /// None of those bytes may be padding.
    pub unsafe fn fields<T>(value: &T, used: &[Range<usize>]) -> Self {
        let mut bytes = vec![0; size_of::<T>()];
        for range in used {
            let to = &mut bytes[range.clone()];
            // SAFETY: the index above shows that the range is within the value.
            unsafe {
                let from = std::ptr::from_ref(value).cast::<u8>().add(range.start);
                from.copy_to_nonoverlapping(to.as_mut_ptr(), to.len());
            }
        }
        Self::bytes(&bytes)
    }

    /// A value whose type is known only at run time.
    pub fn bytes(bytes: &[u8]) -> Self {
        Self { buffer: None, parameters: smallvec![SmallVec::from_slice(bytes)] }
    }

    /// For a `*const T` or a `*mut T`.
    pub fn pointer<T>(buffer: &'a impl DeviceSlice<T>) -> Self {
        let view = buffer.as_view();
        let lent = Lent { device: view.device, addresses: view.addresses(), usage: view.usage };
        Self { buffer: Some(lent), ..Self::value(view.address) }
    }

    /// For a `&[T]`, which travels as a pointer and a length.
    pub fn slice<T>(buffer: &'a impl DeviceSlice<T>) -> Self {
        Self::pointer(buffer).with_len(buffer.as_view().len)
    }

    /// Turns a pointer into a slice of `len` elements.
    pub fn with_len(mut self, len: usize) -> Self {
        self.parameters.push(SmallVec::from_slice(&(len as u64).to_le_bytes()));
        self
    }
}
