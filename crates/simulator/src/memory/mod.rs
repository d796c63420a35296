//! A simulated device's memory, and the address map.
//!
//! Each buffer sits in the middle of a window of its own, far from any other. So an address says
//! which buffer it was meant for even when it misses, and `cvta` has nothing to convert.

mod saved;

pub use saved::SavedBuffer;

use crate::error::Error;
use crate::limits;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

const WINDOW_BITS: u32 = 40;
const MIDDLE: u64 = 1 << (WINDOW_BITS - 1);
/// Shared variables lie below 2³², since PTX may keep their addresses in 32-bit registers.
const SHARED_WINDOW_BITS: u32 = 22;
pub(crate) const MAX_SHARED_VARIABLES: usize = (1 << (32 - SHARED_WINDOW_BITS)) - 1;
/// An address in another block of a cluster has that block's rank, plus one, from this bit up.
const RANK_SHIFT: u32 = 28;
/// So a module that makes such addresses can have fewer variables.
pub(crate) const MAX_CLUSTER_VARIABLES: usize = (1 << (RANK_SHIFT - SHARED_WINDOW_BITS)) - 1;
/// A `wgmma` descriptor keeps only the remainder of an address divided by this.
pub(crate) const DESCRIPTOR_REACH: u64 = 1 << 18;
pub(crate) const LOCAL_BASE: u64 = 1 << WINDOW_BITS | MIDDLE;
pub(crate) const PARAM_BASE: u64 = 2 << WINDOW_BITS | MIDDLE;
pub(crate) const FUNCTION_BASE: u64 = 3 << WINDOW_BITS | MIDDLE;
const FIRST_BUFFER_WINDOW: u64 = 4;

/// What memory holds until it is written. As a float it is NaN.
pub(crate) const POISON: u8 = 0xff;

/// What an address points into.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Region {
    Global(u32),
    Shared(u32),
    Local,
    Param,
    Nowhere,
}

impl Region {
    pub fn of(address: u64) -> Self {
        match address >> WINDOW_BITS {
            0 => (address as u32 >> SHARED_WINDOW_BITS)
                .checked_sub(1)
                .map_or(Self::Nowhere, Self::Shared),
            1 => Self::Local,
            2 => Self::Param,
            3 => Self::Nowhere,
            window => Self::Global((window - FIRST_BUFFER_WINDOW) as u32),
        }
    }

    pub fn base(self) -> u64 {
        match self {
            Self::Global(id) => (u64::from(id) + FIRST_BUFFER_WINDOW) << WINDOW_BITS | MIDDLE,
            Self::Shared(id) => (2 * u64::from(id) + 3) << (SHARED_WINDOW_BITS - 1),
            Self::Local => LOCAL_BASE,
            Self::Param => PARAM_BASE,
            Self::Nowhere => 0,
        }
    }
}

/// The same shared address in the block of this rank. No cluster has the highest rank that fits.
pub(crate) fn in_block(address: u64, rank: u32) -> u64 {
    (address % (1 << RANK_SHIFT)) | (u64::from(rank.min(14) + 1) << RANK_SHIFT)
}

/// The rank that [`in_block`] put in an address, if any, and the address without it.
pub(crate) fn split_rank(address: u64) -> (Option<usize>, u64) {
    match address >> RANK_SHIFT {
        above @ 1..16 => (Some(above as usize - 1), address % (1 << RANK_SHIFT)),
        _ => (None, address),
    }
}

/// Bytes that know whether they have been written.
#[derive(Debug, Clone, Default)]
pub(crate) struct Storage {
    pub bytes: Vec<u8>,
    /// A bit for each byte; empty once all are known to be written.
    unwritten: Vec<u64>,
}

impl Storage {
    pub fn filled(bytes: Vec<u8>) -> Self {
        Self { bytes, unwritten: Vec::new() }
    }

    /// Makes this `len` bytes that nobody has written.
    pub fn reset(&mut self, len: usize) {
        self.bytes.clear();
        self.bytes.resize(len, POISON);
        self.unwritten.clear();
        self.unwritten.resize(len.div_ceil(64), u64::MAX);
    }

    pub fn may_have_gaps(&self) -> bool {
        !self.unwritten.is_empty()
    }

    pub fn count_unwritten(&self, range: Range<usize>) -> usize {
        let count = |(word, bits)| {
            self.unwritten.get(word).map_or(0, |w: &u64| u64::count_ones(w & bits) as usize)
        };
        words(range).map(count).sum()
    }

    #[inline]
    pub fn mark_written(&mut self, range: Range<usize>) {
        if range.len() == self.bytes.len() {
            self.unwritten = Vec::new();
        } else if self.may_have_gaps() {
            words(range).for_each(|(word, bits)| self.unwritten[word] &= !bits);
        }
    }

    /// Copies bytes to `start` and on. Those that were never written stay so.
    pub fn copy_from(&mut self, start: usize, source: &Self, from: Range<usize>) {
        let to = start..start + from.len();
        self.bytes[to.clone()].copy_from_slice(&source.bytes[from.clone()]);
        self.mark_written(to.clone());
        if source.count_unwritten(from.clone()) > 0 {
            let gaps = from.zip(to).filter(|(from, _)| source.count_unwritten(*from..from + 1) > 0);
            gaps.for_each(|(_, to)| self.mark_unwritten(to..to + 1));
        }
    }

    pub fn mark_unwritten(&mut self, range: Range<usize>) {
        self.unwritten.resize(self.bytes.len().div_ceil(64), 0);
        words(range).for_each(|(word, bits)| self.unwritten[word] |= bits);
    }
}

pub(crate) fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, byte| value << 8 | u64::from(*byte))
}

/// The words of a bit set that `range` covers, and its bits in each.
#[inline]
pub(crate) fn words(Range { start, end }: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    (start / 64..if start < end { end.div_ceil(64) } else { 0 }).map(move |word| {
        let (low, high) = (start.saturating_sub(word * 64), (end - word * 64).min(64));
        (word, u64::MAX >> (64 - (high - low)) << low)
    })
}

/// Who asked for an allocation.
#[derive(Debug, Clone)]
pub(crate) enum Owner {
    Host {
        element_bytes: u64,
    },
    Module {
        name: String,
    },
    /// A module, for a variable in constant memory.
    Constant {
        name: String,
        /// Whether it holds only zeros, and is there for the host to fill, which it has not yet.
        awaits_host: bool,
    },
    /// A kernel, through `malloc`.
    Heap,
}

#[derive(Debug, Clone)]
pub(crate) struct Allocation {
    pub storage: Storage,
    pub owner: Owner,
}

/// The global memory of one simulated device. A clone shares each allocation until it writes to it.
///
/// The methods that take an address panic unless it lies, with its length, inside an allocation.
#[derive(Debug, Clone)]
pub struct Memory {
    allocations: Vec<Option<Arc<Allocation>>>,
    /// Slots to use again, oldest first, so that a stale pointer stays invalid for a long time.
    freed: VecDeque<u32>,
    used: u64,
    total: u64,
    pub(crate) heap_used: u64,
    /// The addresses that the next launch is given. Where it is given only part of an allocation,
    /// it must keep out of the rest.
    pub given: Vec<Range<u64>>,
}

impl Default for Memory {
    fn default() -> Self {
        Self::new(limits::MEMORY_BYTES)
    }
}

impl Memory {
    pub fn new(total: u64) -> Self {
        let (allocations, freed, given) = Default::default();
        Self { allocations, freed, used: 0, total, heap_used: 0, given }
    }

    pub fn total(&self) -> u64 {
        self.total
    }

    pub fn available(&self) -> u64 {
        self.total - self.used
    }

    /// The address of `bytes` unwritten bytes. Findings count in elements of `element_bytes`.
    pub fn alloc(&mut self, bytes: u64, element_bytes: u64) -> Result<u64, Error> {
        self.alloc_for(bytes, Owner::Host { element_bytes })
    }

    pub(crate) fn alloc_for(&mut self, bytes: u64, owner: Owner) -> Result<u64, Error> {
        let mut storage = Storage::default();
        let fits = |len: &usize| {
            bytes <= self.available() && storage.bytes.try_reserve_exact(*len).is_ok()
        };
        let Some(len) = usize::try_from(bytes).ok().filter(fits) else {
            return Err(Error::OutOfMemory {
                wanted: bytes,
                free: self.available(),
                total: self.total,
            });
        };
        storage.reset(len);
        self.used += bytes;
        let reused = if self.freed.len() > 4096 { self.freed.pop_front() } else { None };
        let id = reused.unwrap_or_else(|| {
            self.allocations.push(None);
            self.allocations.len() as u32 - 1
        });
        self.allocations[id as usize] = Some(Arc::new(Allocation { storage, owner }));
        Ok(Region::Global(id).base())
    }

    pub fn free(&mut self, address: u64) {
        if let Region::Global(id) = Region::of(address)
            && let Some(allocation) = self.allocations.get_mut(id as usize).and_then(Option::take)
        {
            self.used -= allocation.storage.bytes.len() as u64;
            self.freed.push_back(id);
        }
    }

    pub fn read(&self, address: u64, len: usize) -> &[u8] {
        self.try_read(address, len).expect("a read inside an allocation")
    }

    pub fn write(&mut self, address: u64, bytes: &[u8]) {
        self.overwrite(address, bytes.len()).copy_from_slice(bytes);
    }

    pub fn fill(&mut self, address: u64, len: usize, byte: u8) {
        self.overwrite(address, len).fill(byte);
    }

    /// Copies bytes, and with them the knowledge of which were never written.
    pub fn copy(&mut self, to: u64, from: u64, len: usize) {
        let (id, range) = self.locate(from, len).expect("a read inside an allocation");
        // The two may overlap, so the bytes go by way of a storage of their own.
        let mut held = Storage::filled(vec![0; len]);
        held.copy_from(0, &self.get(id).expect("just located").storage, range);
        self.set_awaits_host(to, false);
        let (storage, range) = self.locate_mut(to, len);
        storage.copy_from(range.start, &held, 0..len);
    }

    /// Whether every one of these bytes has been written.
    pub fn is_written(&self, address: u64, len: usize) -> bool {
        let (id, range) = self.locate(address, len).expect("a range inside an allocation");
        self.get(id).is_some_and(|allocation| allocation.storage.count_unwritten(range) == 0)
    }

    pub(crate) fn try_read(&self, address: u64, len: usize) -> Option<&[u8]> {
        let (id, range) = self.locate(address, len)?;
        Some(&self.get(id)?.storage.bytes[range])
    }

    pub(crate) fn get(&self, id: u32) -> Option<&Allocation> {
        self.allocations.get(id as usize)?.as_deref()
    }

    pub(crate) fn get_mut(&mut self, id: u32) -> Option<&mut Allocation> {
        self.allocations.get_mut(id as usize)?.as_mut().map(Arc::make_mut)
    }

    /// Lets go of the other allocations, so that whoever shares them need not copy them.
    pub(crate) fn keep_only(&mut self, is_kept: impl Fn(u32) -> bool) {
        let slots = self.allocations.iter_mut().zip(0..);
        slots.filter(|(_, id)| !is_kept(*id)).for_each(|(slot, _)| *slot = None);
    }

    /// It does nothing outside constant memory.
    pub(crate) fn set_awaits_host(&mut self, address: u64, awaits: bool) {
        if let Region::Global(id) = Region::of(address)
            && let Some(Allocation { owner: Owner::Constant { awaits_host, .. }, .. }) =
                self.get_mut(id)
        {
            *awaits_host = awaits;
        }
    }

    fn overwrite(&mut self, address: u64, len: usize) -> &mut [u8] {
        self.set_awaits_host(address, false);
        let (storage, range) = self.locate_mut(address, len);
        storage.mark_written(range.clone());
        &mut storage.bytes[range]
    }

    fn locate(&self, address: u64, len: usize) -> Option<(u32, Range<usize>)> {
        let region @ Region::Global(id) = Region::of(address) else { return None };
        let start = usize::try_from(address.checked_sub(region.base())?).ok()?;
        let end = start.checked_add(len)?;
        (end <= self.get(id)?.storage.bytes.len()).then_some((id, start..end))
    }

    fn locate_mut(&mut self, address: u64, len: usize) -> (&mut Storage, Range<usize>) {
        let (id, range) = self.locate(address, len).expect("a write inside an allocation");
        (&mut self.get_mut(id).expect("just located").storage, range)
    }
}
