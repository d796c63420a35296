//! A queue of work for a device.

use crate::buffer::{Buffer, DeviceSlice, Source, View};
use crate::device::{Backend, Device};
use crate::error::{Error, Result};
use crate::graph::{Captured, Launch};
use crate::log::Activity;
use crate::module::{Arg, Loaded, Module};
use crate::usage::Access;
use crate::{LaunchConfig, arguments, cuda, lock, sim};
use bytemuck::Pod;
use cudarc::driver::CudaStream;
use simulator::Stamp;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// Work on a stream happens in order. A launch only joins the queue and returns; a copy to the
/// host waits for the queue, and so does [`synchronize`](Self::synchronize). Whichever waits first
/// returns the error of a kernel that went wrong.
#[derive(Clone)]
pub struct Stream {
    device: Device,
    /// `None` on the simulator, which keeps one queue for all its streams.
    raw: Option<Arc<CudaStream>>,
    /// 0 for the default stream, and then in the order that they were made.
    pub(crate) number: usize,
    is_pooled: bool,
    /// Where launches go, in place of the queue, while a graph is being captured.
    pub(crate) captured: Option<Arc<Mutex<Captured>>>,
}

pub(crate) enum Target<'s> {
    Cuda(&'s cuda::Gpu, &'s CudaStream),
    Sim(&'s Mutex<sim::Simulator>),
}

/// A point in a stream's queue.
pub struct Event(Mark);

enum Mark {
    Cuda(cudarc::driver::CudaEvent),
    Sim(Device, Stamp),
}

impl Stream {
    pub(crate) fn default_of(device: &Device) -> Self {
        let raw = if let Backend::Cuda(gpu) = device.backend() {
            Some(gpu.context.default_stream())
        } else {
            None
        };
        Self { device: device.clone(), raw, number: 0, is_pooled: false, captured: None }
    }

    pub(crate) fn new_on(device: &Device) -> Result<Self> {
        let (raw, number) = match device.backend() {
            Backend::Cuda(gpu) => gpu.new_stream().map(|(raw, number)| (Some(raw), number))?,
            Backend::Sim(sim) => (None, lock(sim).order.add_stream()),
        };
        Ok(Self { device: device.clone(), raw, number, is_pooled: false, captured: None })
    }

    /// The device whose work it queues.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The same queue, with buffers that come from the driver's pool. Allocating and dropping one
    /// then takes microseconds and waits for nothing; in return, use it on no other stream.
    pub fn pooled(&self) -> Result<Self> {
        let is_pooled = match self.target()? {
            Target::Cuda(gpu, _) => gpu.start_pool()?,
            Target::Sim(_) => true,
        };
        Ok(Self { is_pooled, ..self.clone() })
    }

    pub(crate) fn source(&self) -> Source {
        match &self.raw {
            _ if !self.is_pooled => Source::Driver,
            Some(raw) => Source::Pool(raw.clone()),
            None => Source::SimulatedPool(self.number),
        }
    }

    /// cudarc's own stream, for handing to other libraries. The simulator has none.
    pub fn as_cudarc(&self) -> Option<&Arc<CudaStream>> {
        self.raw.as_ref()
    }

    pub(crate) fn note(&self, activity: impl FnOnce() -> Activity) {
        self.device.note(|log| {
            log.activities.push(activity());
            log.streams.push(self.number);
        });
    }

    /// Room for `len` elements, which hold leftovers until something writes them.
    pub fn alloc<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        Buffer::new(self, len, size_of::<T>())
    }

    /// As [`alloc`](Self::alloc), for elements whose type is known only at run time.
    pub fn alloc_untyped(&self, len: usize, element_bytes: usize) -> Result<Buffer<u8>> {
        Buffer::new(self, len, element_bytes)
    }

    /// A buffer of `len` elements whose bytes are all zero.
    #[track_caller]
    pub fn alloc_zeros<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        let mut buffer = self.alloc::<T>(len)?;
        self.memset_zeros(&mut buffer)?;
        Ok(buffer)
    }

    /// An error unless the buffer is on this stream's device: for handing its address to a library.
    pub fn check_holds<T>(&self, buffer: &impl DeviceSlice<T>) -> Result<()> {
        self.admit(&buffer.as_view(), Access::MayWrite)
    }

    /// The same, before work that this crate queues.
    pub(crate) fn admit<T>(&self, view: &View<T>, access: Access) -> Result<()> {
        self.device.check_owns(|| "the buffer".into(), view.device.identity())?;
        view.usage.enter(self, access, view.addresses())
    }

    /// Queues a kernel by name. The launchers that `kernel-builder` generates call this, and make
    /// sure of the arguments' types. The launch of a safe kernel is checked against its contract.
    ///
    /// # Safety
    /// The arguments must have the kernel's types, and meet whatever else the kernel asks of them.
    pub unsafe fn launch(
        &self,
        module: &Module,
        name: &str,
        config: LaunchConfig,
        arguments: &[Arg],
    ) -> Result<()> {
        self.device.check_owns(|| format!("the module of `{name}`"), module.owner)?;
        let kernel = module.interface().kernel(name)?;
        for (position, argument) in arguments.iter().enumerate() {
            let what =
                || match kernel.signature.as_ref().and_then(|signature| signature.get(position)) {
                    Some(parameter) => format!("the buffer for `{}`", parameter.name),
                    None => format!("the buffer for argument {}", position + 1),
                };
            if let Some(lent) = &argument.buffer {
                self.device.check_owns(what, lent.device.identity())?;
            }
        }
        // A value of no size has no parameter in the PTX.
        let all = arguments.iter().flat_map(|argument| &argument.parameters);
        let parameters = all.map(|bytes| &bytes[..]).filter(|bytes| !bytes.is_empty());
        let owned = || parameters.clone().map(<[u8]>::to_vec).collect::<Vec<_>>();
        if !parameters
            .clone()
            .map(|bytes| bytes.len() as u64)
            .eq(kernel.parameters.iter().map(|it| it.bytes))
        {
            kernel.check_arguments(&owned())?;
        }
        let refusal = (self.device.refusal(kernel, config))
            .or_else(|| arguments::other_element(kernel, arguments))
            .or_else(|| kernel.breach(config, parameters.clone()))
            .or_else(|| self.blank_input(kernel, arguments));
        if let Some(refusal) = refusal {
            return Err(Error::kernel(vec![refusal], &module.sources));
        }
        self.admit_arguments(kernel, arguments)?;
        if let (Ok(Target::Cuda(gpu, stream)), Loaded::Cuda(loaded)) =
            (self.target(), &module.loaded)
        {
            self.note(|| Activity::Launch { kernel: name.into(), config });
            // SAFETY: the caller's promise.
            return unsafe { gpu.launch(stream, loaded, kernel, config, parameters) };
        }
        let parameters = owned();
        let buffers = arguments.iter().filter_map(|argument| argument.buffer.as_ref());
        let given = buffers.map(|lent| lent.addresses.clone()).collect();
        let launch =
            Launch { module: module.clone(), name: name.to_owned(), config, parameters, given };
        match &self.captured {
            Some(captured) => lock(captured).launches.push(launch),
            None => self.queue(launch)?,
        }
        Ok(())
    }

    /// Adds a launch that has been checked to the simulator's queue.
    pub(crate) fn queue(&self, launch: Launch) -> Result<()> {
        self.note(|| Activity::Launch { kernel: launch.name.clone(), config: launch.config });
        match (self.target()?, launch.module.loaded.clone()) {
            (Target::Sim(sim), Loaded::Sim(builds)) => {
                lock(sim).queue(self.number, &builds, launch)
            }
            _ => unreachable!("a GPU's launches go straight to its driver"),
        }
        Ok(())
    }

    /// Waits until all that is queued has run.
    pub fn synchronize(&self) -> Result<()> {
        self.device.note(|log| log.waits += 1);
        match self.target()? {
            Target::Cuda(gpu, stream) => gpu.synchronize(stream, || Ok(())),
            Target::Sim(sim) => lock(sim).synchronize(self.number),
        }
    }

    /// Whether all that was queued has run. This does not wait. The simulator runs its queue only
    /// when something waits for it.
    pub fn is_idle(&self) -> Result<bool> {
        match self.target()? {
            Target::Cuda(gpu, stream) => gpu.is_idle(stream),
            Target::Sim(sim) => Ok(lock(sim).is_idle()),
        }
    }

    /// Marks the present end of the queue.
    pub fn record_event(&self) -> Result<Event> {
        match self.target()? {
            Target::Cuda(gpu, stream) => {
                gpu.record_event(stream).map(|event| Event(Mark::Cuda(event)))
            }
            Target::Sim(sim) => {
                Ok(Event(Mark::Sim(self.device.clone(), lock(sim).order.advance(self.number))))
            }
        }
    }

    /// Holds back this stream's later work until `event`, from any stream, is reached.
    pub fn wait(&self, event: &Event) -> Result<()> {
        match (self.target()?, &event.0) {
            (Target::Cuda(gpu, stream), Mark::Cuda(event)) => {
                gpu.check("wait for an event", stream.wait(event))?
            }
            (Target::Sim(sim), Mark::Sim(device, stamp)) if *device == self.device => {
                lock(sim).order.wait(self.number, stamp)
            }
            // A simulator shares no memory with any other device.
            _ => {}
        }
        Ok(())
    }

    /// How long the GPU takes over what `work` queues, by its own clock. Earlier work is not
    /// counted. The simulator gives `None`: its time says nothing about a GPU's.
    pub fn time<E: From<Error>>(
        &self,
        work: impl FnOnce() -> std::result::Result<(), E>,
    ) -> std::result::Result<Option<Duration>, E> {
        self.synchronize()?;
        let start = self.record_event()?;
        work()?;
        let end = self.record_event()?;
        self.synchronize()?;
        match (self.target()?, start.0, end.0) {
            (Target::Cuda(gpu, _), Mark::Cuda(start), Mark::Cuda(end)) => {
                let milliseconds = gpu.check("read its clock", start.elapsed_ms(&end))?;
                Ok(Some(Duration::from_secs_f64(f64::from(milliseconds) / 1e3)))
            }
            _ => Ok(None),
        }
    }

    pub(crate) fn target(&self) -> Result<Target<'_>> {
        if self.captured.is_some() {
            return Err(Error::NotInGraph);
        }
        Ok(match (self.device.backend(), &self.raw) {
            (Backend::Cuda(gpu), Some(stream)) => Target::Cuda(gpu, stream),
            (Backend::Sim(sim), _) => Target::Sim(sim),
            (Backend::Cuda(_), None) => unreachable!("a GPU's stream has a handle"),
        })
    }
}
