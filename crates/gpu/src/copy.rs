//! Copies: to a device, from it, within it, and between two.

use crate::buffer::{Buffer, DeviceSlice, DeviceSliceMut, View};
use crate::error::{Error, Result};
use crate::lock;
use crate::log::Activity;
use crate::module::{Arg, Loaded, Module};
use crate::sim::{DOWNLOAD, UPLOAD};
use crate::stream::{Stream, Target};
use crate::usage::Access;
use bytemuck::Pod;
use simulator::AccessKind::{Read, Write};
use std::ops::Range;

impl Stream {
    /// Queues the clearing of a buffer.
    #[track_caller]
    pub fn memset_zeros<T: Pod>(&self, buffer: &mut impl DeviceSliceMut<T>) -> Result<()> {
        let view = buffer.as_view();
        let (address, bytes) =
            (self.check_copy(&view, view.len, Access::Write)?, view.len * size_of::<T>());
        match self.target()? {
            Target::Cuda(gpu, stream) => gpu.zero(stream, address, bytes)?,
            Target::Sim(sim) => lock(sim)
                .touch((self.number, "the clearing"), &[(Write, address)], bytes)
                .fill(address, bytes, 0),
        }
        Ok(())
    }

    /// Copies from **h**ost **to** **d**evice, into a new buffer.
    #[track_caller]
    pub fn clone_htod<T: Pod>(&self, from: &[T]) -> Result<Buffer<T>> {
        let mut buffer = self.alloc(from.len())?;
        self.memcpy_htod(from, &mut buffer)?;
        Ok(buffer)
    }

    /// Copies from **d**evice **to** **h**ost, into a new `Vec`.
    #[track_caller]
    pub fn clone_dtoh<T: Pod>(&self, from: &impl DeviceSlice<T>) -> Result<Vec<T>> {
        let len = from.as_view().len;
        let mut host = bytemuck::allocation::try_zeroed_vec(len).map_err(|()| {
            Error::Shape(format!("{len} elements do not fit in the host's memory"))
        })?;
        self.memcpy_dtoh(from, &mut host)?;
        Ok(host)
    }

    /// Copies to a buffer of the same length, and waits for the queue. Several threads take a large
    /// copy from ordinary memory through pinned buffers, which is several times as fast.
    #[track_caller]
    pub fn memcpy_htod<T: Pod>(&self, from: &[T], to: &mut impl DeviceSliceMut<T>) -> Result<()> {
        let address = self.check_copy(&to.as_view(), from.len(), Access::Write)?;
        let bytes = bytemuck::cast_slice(from);
        if let Target::Cuda(gpu, stream) = self.target()?
            && gpu.upload_staged(stream, address, bytes)?
        {
            self.note(|| Activity::CopyToDevice { bytes: bytes.len() as u64 });
        } else {
            // SAFETY: it waits.
            unsafe { self.memcpy_htod_async(from, to)? };
        }
        self.synchronize()
    }

    /// Copies to a slice of the same length, and waits for the queue. A large copy is staged, as in
    /// [`memcpy_htod`](Self::memcpy_htod).
    #[track_caller]
    pub fn memcpy_dtoh<T: Pod>(&self, from: &impl DeviceSlice<T>, to: &mut [T]) -> Result<()> {
        let address = self.check_copy(&from.as_view(), to.len(), Access::Read)?;
        let Target::Cuda(gpu, stream) = self.target()? else {
            // SAFETY: it waits.
            unsafe { self.memcpy_dtoh_async(from, to)? };
            return self.synchronize();
        };
        let bytes = bytemuck::cast_slice_mut(to);
        self.note(|| Activity::CopyToHost { bytes: bytes.len() as u64 });
        self.device().note(|log| log.waits += 1);
        gpu.synchronize(stream, || match gpu.download_staged(stream, address, bytes)? {
            true => Ok(()),
            false => gpu.download(stream, address, bytes),
        })
    }

    /// Queues a copy to the device. It overlaps other work only if `from` is [pinned](crate::Pinned).
    ///
    /// # Safety
    /// `from` must stay as it is until the host has waited for the copy.
    #[track_caller]
    pub unsafe fn memcpy_htod_async<T: Pod>(
        &self,
        from: &[T],
        to: &mut impl DeviceSliceMut<T>,
    ) -> Result<()> {
        let (address, bytes) = (
            self.check_copy(&to.as_view(), from.len(), Access::Write)?,
            bytemuck::cast_slice(from),
        );
        self.note(|| Activity::CopyToDevice { bytes: bytes.len() as u64 });
        match self.target()? {
            Target::Cuda(gpu, stream) => gpu.upload(stream, address, bytes)?,
            Target::Sim(sim) => lock(sim)
                .touch((self.number, UPLOAD), &[(Write, address)], bytes.len())
                .write(address, bytes),
        }
        Ok(())
    }

    /// Queues a copy to the host. It overlaps other work only if `to` is [pinned](crate::Pinned).
    ///
    /// # Safety
    /// Nothing may use or drop `to` until the host has waited for the copy.
    #[track_caller]
    pub unsafe fn memcpy_dtoh_async<T: Pod>(
        &self,
        from: &impl DeviceSlice<T>,
        to: &mut [T],
    ) -> Result<()> {
        let (address, bytes) = (
            self.check_copy(&from.as_view(), to.len(), Access::Read)?,
            bytemuck::cast_slice_mut::<T, u8>(to),
        );
        let len = bytes.len();
        self.note(|| Activity::CopyToHost { bytes: len as u64 });
        match self.target()? {
            Target::Cuda(gpu, stream) => gpu.download(stream, address, bytes)?,
            Target::Sim(sim) => bytes.copy_from_slice(
                lock(sim)
                    .touch((self.number, DOWNLOAD), &[(Read, address)], len)
                    .read(address, len),
            ),
        }
        Ok(())
    }

    /// Fills one of a module's statics, such as a table in constant memory, and waits for the queue.
    /// Launches that are already queued here see the old value. A launcher's `set_…` calls this.
    #[track_caller]
    pub fn set_static(&self, module: &Module, name: &str, value: Arg) -> Result<()> {
        self.device().check_owns(|| format!("the module of `{name}`"), module.owner)?;
        let (bytes, wanted) =
            (value.parameters.concat::<u8>(), module.interface().find_static(name)?.element_bytes);
        if bytes.len() as u64 != wanted {
            return Err(Error::Shape(format!(
                "`{name}` has {wanted} bytes, and was given {}",
                bytes.len()
            )));
        }
        self.note(|| Activity::CopyToDevice { bytes: wanted });
        match (self.target()?, &module.loaded) {
            (Target::Cuda(gpu, stream), Loaded::Cuda(loaded)) => {
                gpu.upload(stream, loaded.global(gpu, name)?.0, &bytes)?
            }
            (Target::Sim(sim), Loaded::Sim(builds)) => {
                let addresses = builds.modules.addresses_of(name);
                let places: Vec<_> = addresses.iter().map(|address| (Write, *address)).collect();
                let mut sim = lock(sim);
                let memory = sim.touch((self.number, UPLOAD), &places, bytes.len());
                addresses.iter().for_each(|address| memory.write(*address, &bytes));
            }
            _ => unreachable!("the module belongs to this device"),
        }
        self.synchronize()
    }

    /// Queues a copy within the device.
    #[track_caller]
    pub fn memcpy_dtod<T: Pod>(
        &self,
        from: &impl DeviceSlice<T>,
        to: &mut impl DeviceSliceMut<T>,
    ) -> Result<()> {
        let (from, to) = (from.as_view(), to.as_view());
        let source = self.check_copy(&from, to.len, Access::Read)?;
        // Only what had been written in the one counts as written in the other.
        let written = from.usage.written_part(&from.addresses());
        let [start, end] = [written.start, written.end].map(|at| to.address + (at - source));
        self.device().check_owns(|| "the buffer".into(), to.device.identity())?;
        to.usage.enter(self, Access::Write, start..end)?;
        let target = to.address;
        let bytes = from.len * size_of::<T>();
        match self.target()? {
            Target::Cuda(gpu, stream) => gpu.copy(stream, target, source, bytes)?,
            Target::Sim(sim) => lock(sim)
                .touch((self.number, "the copy"), &[(Read, source), (Write, target)], bytes)
                .copy(target, source, bytes),
        }
        Ok(())
    }

    /// Copies a buffer from another device, once `theirs` has done its work, and waits for the copy.
    /// Between two GPUs the driver takes the best way that it has; otherwise it goes by the host.
    #[track_caller]
    pub fn clone_peer<T: Pod>(
        &self,
        theirs: &Stream,
        from: &impl DeviceSlice<T>,
    ) -> Result<Buffer<T>> {
        let (Target::Cuda(gpu, stream), Target::Cuda(peer, _)) = (self.target()?, theirs.target()?)
        else {
            return self.clone_htod(&theirs.clone_dtoh(from)?);
        };
        let from = from.as_view();
        let source = theirs.check_copy(&from, from.len, Access::Read)?;
        let to = self.alloc::<T>(from.len)?;
        theirs.synchronize()?;
        gpu.copy_from_peer(stream, to.device_ptr(), (peer, source), to.num_bytes())?;
        self.synchronize().map(|()| to)
    }

    fn check_copy<T>(&self, view: &View<T>, other_len: usize, access: Access) -> Result<u64> {
        if view.len != other_len {
            let message = format!(
                "a copy needs equal lengths, but the buffer has {} elements and the other side {other_len}",
                view.len
            );
            return Err(Error::Shape(message));
        }
        self.admit(view, access).map(|()| view.address)
    }

    /// Whether anything has written these elements. Only the simulator knows.
    pub fn is_written<T>(&self, buffer: &Buffer<T>, range: Range<usize>) -> Result<Option<bool>> {
        let view = buffer.slice(range)?;
        let address = self.check_copy(&view, view.len, Access::Read)?;
        match self.target()? {
            Target::Cuda(..) => Ok(None),
            Target::Sim(sim) => lock(sim)
                .finish()
                .map(|memory| Some(memory.is_written(address, view.len * size_of::<T>()))),
        }
    }
}
