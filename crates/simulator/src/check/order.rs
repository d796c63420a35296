//! Happens-before: which earlier accesses each thread of a block is ordered after.
//!
//! A block has one clock, which ticks at every barrier, warp sync and release. Barriers and warp
//! syncs need only numbers; vector clocks appear once fences or ordered atomics do.
//!
//! A fence and its atomic need not be one thread's, if the two threads meet in between. That is so
//! for sequentially consistent fences, such as `device_fence()`, and every fence is taken for one.

use super::clock::{Clock, Joiner};
use crate::program::{LANES, Scope, lanes};
use rustc_hash::FxHashMap;

/// In a clock, stands for all of a block's threads.
pub(super) const WHOLE_BLOCK: usize = 1024;
/// The numbers above that are agents'.
pub(super) const KEYS_A_BLOCK: usize = 1 << 13;

pub(super) fn key(block: u32, thread: usize) -> u64 {
    u64::from(block) * KEYS_A_BLOCK as u64 + thread as u64
}

/// Whether `clock` knows what `thread` of `block` did at `time`.
#[inline]
fn covers(clock: &Clock, block: u32, thread: usize, time: u32) -> bool {
    time < clock.get(key(block, thread)) || time < clock.get(key(block, WHOLE_BLOCK))
}

/// What releases have left at each address for an acquire to pick up.
pub(super) type Released = FxHashMap<u64, Clock>;

pub(crate) struct BlockOrder {
    pub block: u32,
    pub time: u32,
    /// Everything that the block did before this time is ordered before everything it does now.
    last_barrier: u32,
    /// What all its threads know of other blocks.
    known: Clock,
    /// For each warp that has synced: `[a][b]` is how much of lane `b`'s past lane `a` knows.
    synced: FxHashMap<usize, Box<[[u32; LANES]; LANES]>>,
    threads: Vec<ThreadOrder>,
    /// Releases that are visible within this block.
    released: Released,
    /// What any of its threads had under way at the last barrier.
    handover: Handover,
    /// By [`Scope`].
    joiners: [Joiner; 2],
    pub has_read_an_atomic: bool,
    /// Whether it has done so with `Acquire`, or made a fence afterwards.
    pub has_acquired: bool,
}

#[derive(Clone, Default)]
struct ThreadOrder {
    known: Clock,
    handover: Handover,
}

/// Order that needs one more step before it counts. The arrays go by [`Scope`].
#[derive(Clone, Default)]
struct Handover {
    /// Picked up by relaxed reads, and known after the next fence.
    pending: [Clock; 2],
    /// What was known at the last fence, which atomic writes pass on.
    fenced: [Clock; 2],
}

impl Handover {
    fn join(&mut self, other: &Self) {
        for level in 0..2 {
            self.pending[level].join(&other.pending[level]);
            self.fenced[level].join(&other.fenced[level]);
        }
    }
}

impl BlockOrder {
    pub fn new(block: u32) -> Self {
        let (synced, released, handover, joiners) = Default::default();
        Self {
            block,
            time: 0,
            last_barrier: 0,
            known: Clock::default(),
            synced,
            threads: Vec::new(),
            released,
            handover,
            joiners,
            has_read_an_atomic: false,
            has_acquired: false,
        }
    }

    /// Whether what `other` of `block` did at `time` happens before what `thread` does now.
    #[inline(always)]
    pub fn is_after(&self, thread: usize, block: u32, other: usize, time: u32) -> bool {
        (block == self.block && (other == thread || time < self.last_barrier))
            || ((!self.synced.is_empty() || !self.threads.is_empty())
                && self.is_after_by_finer_order(thread, block, other, time))
    }

    fn is_after_by_finer_order(&self, thread: usize, block: u32, other: usize, time: u32) -> bool {
        if block == self.block
            && other / LANES == thread / LANES
            && let Some(seen) = self.synced.get(&(thread / LANES))
            && time < seen[thread % LANES][other % LANES]
        {
            return true;
        }
        let covers = |clock: &Clock| covers(clock, block, other, time);
        self.threads.get(thread).is_some_and(|own| covers(&own.known))
            || (!self.known.is_empty() && covers(&self.known))
    }

    /// Whether any of its threads [is after](Self::is_after) that.
    pub fn is_any_after(&self, block: u32, other: usize, time: u32) -> bool {
        (0..=self.threads.len()).any(|thread| self.is_after(thread, block, other, time))
    }

    /// Puts `thread` after all that is in `clock`.
    pub fn learn(&mut self, thread: usize, clock: &Clock) {
        self.thread(thread);
        self.joiners[Scope::Block as usize].join(&mut self.threads[thread].known, clock);
    }

    /// Whether [`is_after`](Self::is_after) would hold, if `thread` had only made a fence.
    pub fn lacks_only_a_fence(&self, thread: usize, block: u32, other: usize, time: u32) -> bool {
        let own = self.threads.get(thread).map(|own| &own.handover);
        let mut pending = own.into_iter().chain([&self.handover]).flat_map(|from| &from.pending);
        pending.any(|clock| covers(clock, block, other, time))
    }

    pub fn barrier(&mut self) {
        self.time += 1;
        self.last_barrier = self.time;
        for thread in &mut self.threads {
            let ThreadOrder { known, handover } = std::mem::take(thread);
            self.known.join(&known);
            self.handover.join(&handover);
        }
    }

    /// Lanes that shuffle or vote wait for each other, though that alone orders no memory.
    pub fn meet(&mut self, warp: usize, mask: u32) {
        if self.threads.len() > warp * LANES {
            let mut all = Handover::default();
            lanes(mask).for_each(|lane| all.join(&self.thread(warp * LANES + lane).handover));
            lanes(mask).for_each(|lane| self.thread(warp * LANES + lane).handover = all.clone());
        }
    }

    pub fn sync_warp(&mut self, warp: usize, mask: u32) {
        self.time += 1;
        let seen = self.synced.entry(warp).or_insert_with(|| Box::new([[0; LANES]; LANES]));
        let latest = |other: usize| lanes(mask).map(|lane| seen[lane][other]).max().unwrap_or(0);
        let all =
            std::array::from_fn(
                |other| if mask >> other & 1 == 1 { self.time } else { latest(other) },
            );
        lanes(mask).for_each(|lane| seen[lane] = all);
        if !self.threads.is_empty() {
            let mut known = Clock::default();
            lanes(mask).for_each(|lane| known.join(&self.thread(warp * LANES + lane).known));
            lanes(mask).for_each(|lane| self.thread(warp * LANES + lane).known = known.clone());
        }
    }

    pub fn fence(&mut self, thread: usize, scope: Scope) {
        self.has_acquired |= self.has_read_an_atomic;
        for level in 0..=scope as usize {
            let of_the_block = self.handover.pending[level].clone();
            let own = self.thread(thread);
            own.known.join(&of_the_block);
            own.known.join(&std::mem::take(&mut own.handover.pending[level]));
        }
        // It follows the fences of the lanes that it has met.
        let own = self.thread(thread);
        own.known.join(&own.handover.fenced[Scope::Block as usize]);
        let snapshot = self.snapshot(thread);
        self.thread(thread).handover.fenced[..=scope as usize].fill(snapshot);
    }

    /// An atomic read of `address`. `far` holds releases to the whole device.
    pub(super) fn observe(
        &mut self,
        thread: usize,
        address: u64,
        scope: Scope,
        acquires: bool,
        far: Option<&Released>,
    ) {
        self.has_read_an_atomic = true;
        self.has_acquired |= acquires;
        let found = [Some(&self.released), far]
            .map(|released| released.and_then(|map| map.get(&address).cloned()));
        for (level, clock) in found.iter().enumerate().take(scope as usize + 1) {
            if let Some(clock) = clock {
                self.thread(thread);
                let own = &mut self.threads[thread];
                let into = if acquires { &mut own.known } else { &mut own.handover.pending[level] };
                self.joiners[level].join(into, clock);
            }
        }
    }

    /// An atomic write to `address`.
    pub(super) fn publish(
        &mut self,
        thread: usize,
        address: u64,
        scope: Scope,
        releases: bool,
        far: Option<&mut Released>,
    ) {
        let clocks = match self.threads.get(thread) {
            _ if releases => {
                let snapshot = self.snapshot(thread);
                [snapshot.clone(), snapshot]
            }
            Some(own) => std::array::from_fn(|level| {
                let mut clock = self.handover.fenced[level].clone();
                clock.join(&own.handover.fenced[level]);
                clock
            }),
            None => self.handover.fenced.clone(),
        };
        for (clock, released) in
            clocks.iter().zip([Some(&mut self.released), far]).take(scope as usize + 1)
        {
            if let Some(released) = released.filter(|_| !clock.is_empty()) {
                released.entry(address).or_default().join(clock);
            }
        }
    }

    /// All that happens before this moment of `thread`.
    pub fn snapshot(&mut self, thread: usize) -> Clock {
        self.time += 1;
        let mut clock = self.known.clone();
        clock.join(&self.thread(thread).known);
        clock.raise(key(self.block, WHOLE_BLOCK), self.last_barrier);
        if let Some(seen) = self.synced.get(&(thread / LANES)) {
            let others = (thread / LANES * LANES..).zip(seen[thread % LANES]);
            others
                .filter(|(_, time)| *time > self.last_barrier)
                .for_each(|(other, time)| clock.raise(key(self.block, other), time));
        }
        clock.raise(key(self.block, thread), self.time);
        clock
    }

    fn thread(&mut self, thread: usize) -> &mut ThreadOrder {
        if self.threads.len() <= thread {
            self.threads.resize(thread + 1, ThreadOrder::default());
        }
        &mut self.threads[thread]
    }
}
