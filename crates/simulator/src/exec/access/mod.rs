//! Loads, stores and atomics: finding where they point, and moving the bytes.

mod later;
mod observe;
mod quick;

pub(super) use later::Copies;

use super::step::{Next, Step};
use crate::check::Cause;
use crate::launch::AccessKind;
use crate::limits::{STEPS_PER_ATOMIC, STEPS_PER_FENCE};
use crate::memory::{Region, Storage, little_endian};
use crate::program::{Access, LANES, Order, Row, lanes};
use std::hash::{Hash, Hasher};

/// The lanes of one access that point, validly, into one region.
pub(super) struct Request<'r> {
    access: &'r Access,
    kind: AccessKind,
    region: Region,
    mask: u32,
    /// Where the region starts within its storage.
    start: u64,
    /// From the start of the storage.
    offsets: &'r Row,
    /// Whether all 32 lanes take one 4-byte word each, side by side: much the commonest request.
    is_dense: bool,
}

impl Request<'_> {
    fn bytes(&self) -> usize {
        self.access.element_bytes * self.access.values.len()
    }

    /// All the bytes of a dense request.
    fn span(&self) -> std::ops::Range<usize> {
        self.offsets[0] as usize..self.offsets[0] as usize + 4 * LANES
    }

    /// The bytes of one element of a lane's vector.
    fn element(&self, lane: usize, index: usize) -> std::ops::Range<usize> {
        let start = self.offsets[lane] as usize + index * self.access.element_bytes;
        start..start + self.access.element_bytes
    }
}

impl Step<'_, '_> {
    pub fn load(&mut self, access: &Access, pc: u32, mask: u32) -> Next {
        if let Some(value) = self.parameter(access) {
            self.warp.write_defined(&self.frame, access.values[0], mask, &[value; LANES]);
            return Next::Continue;
        }
        if self.quick_load(access, mask).is_some() {
            return Next::Continue;
        }
        let addresses = self.addresses(access, mask);
        let failed =
            self.each_request(access, AccessKind::Read, &addresses, mask, |step, request| {
                for (index, &to) in access.values.iter().enumerate() {
                    let values = step.fetch(request, index);
                    step.warp.write_defined(&step.frame, to, request.mask, &values);
                }
                step.observe(request);
            });
        for &to in access.values.iter().filter(|_| failed != 0) {
            self.warp.write_defined(&self.frame, to, failed, &[0; LANES]);
        }
        if access.order == Order::Plain {
            Next::Continue
        } else {
            self.poll(access, pc, &addresses, mask)
        }
    }

    /// The value, if this reads one of the kernel's parameters by name, as every warp does.
    fn parameter(&self, access: &Access) -> Option<u64> {
        let base = access.base.as_constant().filter(|_| access.values.len() == 1)?;
        let offset =
            access.address(self.module.constants[base][0]).checked_sub(Region::Param.base())?;
        let bytes = self
            .launch
            .parameters
            .bytes
            .get(usize::try_from(offset).ok()?..)?
            .get(..access.element_bytes)?;
        Some(extend(little_endian(bytes), access))
    }

    pub fn store(&mut self, access: &Access, mask: u32) {
        let addresses = self.addresses(access, mask);
        self.each_request(access, AccessKind::Write, &addresses, mask, |step, request| {
            for (index, &from) in access.values.iter().enumerate() {
                let values = *step.read(from);
                step.deposit(request, index, &values);
            }
            step.observe(request);
        });
    }

    pub fn atomic(
        &mut self,
        access: &Access,
        update: fn(u64, u64, u64) -> u64,
        pc: u32,
        mask: u32,
    ) -> Next {
        let addresses = self.addresses(access, mask);
        if lanes(mask).any(|lane| Some(addresses[lane]) == self.launch.panic_record) {
            self.report(Cause::Panic, 0, mask);
        }
        let [first, second] = [1, 2].map(|index| {
            self.require_defined(access.values[index], mask);
            self.read(access.values[index]).map(|value| extend(value, access))
        });
        let single = Access { values: access.values[..1].to_vec(), ..*access };
        let mut olds = [0; LANES];
        self.each_request(&single, AccessKind::Atomic, &addresses, mask, |step, request| {
            step.observe(request);
            if step.has_marks() {
                step.merge_marks(request, &access.values[1..]);
            }
            let Some(storage) = step.storage_mut(request.region) else { return };
            for lane in lanes(request.mask) {
                let range = request.element(lane, 0);
                let old = little_endian(&storage.bytes[range.clone()]);
                olds[lane] = extend(old, access);
                let new = update(olds[lane], first[lane], second[lane]).to_le_bytes();
                storage.bytes[range.clone()].copy_from_slice(&new[..range.len()]);
                storage.mark_written(range);
            }
            if step.launch.watcher.is_some() {
                step.tell_of_request(request);
            }
        });
        self.warp.write_defined(&self.frame, access.values[0], mask, &olds);
        self.poll(access, pc, &addresses, mask)
    }

    /// A warp that reads the same values from the same places a third time is waiting for someone.
    fn poll(&mut self, access: &Access, pc: u32, addresses: &Row, mask: u32) -> Next {
        self.block.signals.has_polled = true;
        let releases = matches!(access.order, Order::Atomic { releases: true, .. });
        self.charge_each_thread(if releases { STEPS_PER_FENCE } else { STEPS_PER_ATOMIC }, mask);
        let (mut hasher, values) = (rustc_hash::FxHasher::default(), self.read(access.values[0]));
        (pc, mask).hash(&mut hasher);
        lanes(mask).for_each(|lane| (addresses[lane], values[lane]).hash(&mut hasher));
        let polls = &mut self.warp.polls;
        let repeats = polls.iter().filter(|digest| **digest == hasher.finish()).count();
        polls.rotate_right(1);
        polls[0] = hasher.finish();
        if repeats >= 2 { Next::Sleep } else { Next::Continue }
    }

    #[inline]
    fn addresses(&mut self, access: &Access, mask: u32) -> Row {
        self.require_defined(access.base, mask);
        let bases = self.read(access.base);
        std::array::from_fn(|lane| access.address(bases[lane]))
    }

    /// Splits an access by region. Reports the lanes that miss or are misaligned, and returns them.
    #[inline]
    fn each_request(
        &mut self,
        access: &Access,
        kind: AccessKind,
        addresses: &Row,
        mut mask: u32,
        mut serve: impl FnMut(&mut Self, &Request),
    ) -> u32 {
        let (bytes, mut failed) = ((access.element_bytes * access.values.len()) as u64, 0);
        while let Some(first) = lanes(mask).next() {
            let region = Region::of(addresses[first]);
            let (base, start, len) = self.extent(region, kind);
            let shift = start.wrapping_sub(base);
            let offsets: Row = std::array::from_fn(|lane| addresses[lane].wrapping_add(shift));
            let is_dense = (mask, bytes, access.element_bytes) == (u32::MAX, 4, 4)
                && is_word_after_word(&offsets);
            // How many places an access of this size could start at.
            let places = (len + 1).saturating_sub(bytes);
            let is_bad =
                |offset: u64| (offset.wrapping_sub(start) >= places) | (offset & (bytes - 1) != 0);
            // A lane out of range sets a top bit here. It takes no branches, so all lanes go at once.
            let last = (start + places).wrapping_sub(1);
            let doubt = |offset: &u64| {
                (offset.wrapping_sub(start) | last.wrapping_sub(*offset)) >> 63
                    | offset & (bytes - 1)
            };
            let doubts = if is_dense {
                doubt(&offsets[0]) | doubt(&offsets[LANES - 1])
            } else {
                offsets.iter().fold(0, |any, offset| any | doubt(offset))
            };
            let bad = match doubts {
                0 => 0,
                _ => {
                    lanes(mask).fold(0, |all, lane| all | u32::from(is_bad(offsets[lane])) << lane)
                }
            };
            if mask & !bad != 0 {
                serve(
                    self,
                    &Request {
                        access,
                        kind,
                        region,
                        mask: mask & !bad,
                        start,
                        offsets: &offsets,
                        is_dense: is_dense && bad == 0,
                    },
                );
            }
            mask = bad;
            for lane in lanes(bad).filter(|&lane| Region::of(addresses[lane]) == region) {
                let place = crate::check::Place {
                    region,
                    kind,
                    bytes,
                    element_bytes: access.element_bytes as u64,
                };
                let offset = offsets[lane].wrapping_sub(start);
                let cause = if offset >= places {
                    Cause::OutOfBounds(place)
                } else {
                    Cause::Misaligned(place)
                };
                self.report(cause, offset as i64, 1 << lane);
                mask &= !(1 << lane);
                failed |= 1 << lane;
            }
        }
        failed
    }

    /// A region's address, where it starts within its storage, and its length.
    #[inline]
    pub(super) fn extent(&self, region: Region, kind: AccessKind) -> (u64, u64, u64) {
        let mut base = region.base();
        let (start, len) = match (region, kind) {
            (Region::Shared(id), _) => {
                let slot = self.launch.shared_slots.get(id as usize).copied().flatten();
                base += slot.map_or(0, |_| self.module.shared[id as usize].start);
                slot.map_or((0, 0), |slot| (slot.offset, slot.bytes))
            }
            (Region::Local, AccessKind::Read | AccessKind::Write) => (0, self.frame.stack.end),
            (Region::Param, AccessKind::Write | AccessKind::Atomic) => (0, 0),
            _ => (0, self.storage(region).map_or(0, |storage| storage.bytes.len())),
        };
        (base, start as u64, len as u64)
    }

    /// Every region but the stack, which is each lane's own.
    #[inline]
    pub(super) fn storage(&self, region: Region) -> Option<&Storage> {
        match region {
            Region::Global(id) => self.launch.memory.get(id).map(|allocation| &allocation.storage),
            Region::Shared(_) => Some(&self.block.shared),
            Region::Param => Some(&self.launch.parameters),
            Region::Local | Region::Nowhere => None,
        }
    }

    #[inline]
    pub(super) fn storage_mut(&mut self, region: Region) -> Option<&mut Storage> {
        match region {
            Region::Global(id) => {
                self.launch.memory.get_mut(id).map(|allocation| &mut allocation.storage)
            }
            Region::Shared(_) => Some(&mut self.block.shared),
            Region::Param => Some(&mut self.launch.parameters),
            Region::Local | Region::Nowhere => None,
        }
    }

    /// Reads element `index` of each lane's vector.
    fn fetch(&self, request: &Request, index: usize) -> Row {
        fn gather<'m, const N: usize>(
            request: &Request,
            index: usize,
            memory: impl Fn(usize) -> &'m [u8],
        ) -> Row {
            let value = |lane: usize| {
                let mut bytes = [0; 8];
                bytes[..N].copy_from_slice(
                    &memory(lane)[request.offsets[lane] as usize + index * N..][..N],
                );
                u64::from_le_bytes(bytes)
            };
            let mut values = [0; LANES];
            match request.mask {
                u32::MAX => (0..LANES).for_each(|lane| values[lane] = value(lane)),
                mask => lanes(mask).for_each(|lane| values[lane] = value(lane)),
            }
            values
        }
        fn any_size<'m>(
            request: &Request,
            index: usize,
            memory: impl Fn(usize) -> &'m [u8],
        ) -> Row {
            match request.access.element_bytes {
                1 => gather::<1>(request, index, memory),
                2 => gather::<2>(request, index, memory),
                4 => gather::<4>(request, index, memory),
                _ => gather::<8>(request, index, memory),
            }
        }
        let values = match self.storage(request.region) {
            Some(storage) if request.is_dense => {
                let (words, _) = storage.bytes[request.span()].as_chunks();
                std::array::from_fn(|lane| u32::from_le_bytes(words[lane]).into())
            }
            Some(storage) => any_size(request, index, |_| &storage.bytes),
            None => any_size(request, index, |lane| &self.warp.stacks[lane]),
        };
        if request.access.is_signed {
            values.map(|value| extend(value, request.access))
        } else {
            values
        }
    }

    /// Writes element `index` of each lane's vector.
    fn deposit(&mut self, request: &Request, index: usize, values: &Row) {
        let put = |bytes: &mut [u8], lane: usize| match &mut bytes[request.element(lane, index)] {
            word @ [_, _, _, _] => word.copy_from_slice(&(values[lane] as u32).to_le_bytes()),
            long @ [_, _, _, _, _, _, _, _] => long.copy_from_slice(&values[lane].to_le_bytes()),
            short => short
                .iter_mut()
                .zip(values[lane].to_le_bytes())
                .for_each(|(byte, value)| *byte = value),
        };
        let Some(storage) = self.storage_mut(request.region) else {
            return lanes(request.mask).for_each(|lane| put(&mut self.warp.stacks[lane], lane));
        };
        if request.is_dense {
            let (words, _) = storage.bytes[request.span()].as_chunks_mut();
            words
                .iter_mut()
                .zip(values)
                .for_each(|(word, value)| *word = (*value as u32).to_le_bytes());
            return storage.mark_written(request.span());
        }
        // Neighbouring lanes usually write neighbouring bytes, which can be marked all at once.
        let mut run = 0..0;
        for lane in lanes(request.mask) {
            put(&mut storage.bytes, lane);
            match request.element(lane, index) {
                next if next.start == run.end => run.end = next.end,
                next => storage.mark_written(std::mem::replace(&mut run, next)),
            }
        }
        storage.mark_written(run);
    }
}

fn is_word_after_word(offsets: &Row) -> bool {
    (0..LANES).fold(0, |any, lane| any | offsets[lane].wrapping_sub(offsets[0]) ^ (4 * lane as u64))
        == 0
}

fn extend(value: u64, access: &Access) -> u64 {
    crate::alu::Int::new(8 * access.element_bytes as u32, access.is_signed).extend(value)
}
