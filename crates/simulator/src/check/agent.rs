//! Hardware that works beside the threads: bulk copies, and `wgmma`.
//!
//! To the race check each is one more thread of a block, whose time counts its groups of work. Those
//! times are higher than any thread's, so no barrier covers them; only a wait does.

use super::clock::Clock;
use super::order::{BlockOrder, KEYS_A_BLOCK, WHOLE_BLOCK, key};
use crate::program::LANES;

const FIRST_OF_PRODUCTS: usize = WHOLE_BLOCK + LANES;
const FIRST_OF_COPIES: usize = FIRST_OF_PRODUCTS + LANES;
const FIRST_TIME: u32 = 1 << 31;

/// Who makes an access.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Actor {
    Thread,
    Product,
    Copy,
}

impl Actor {
    pub(super) fn of(number: usize) -> Self {
        match number {
            FIRST_OF_COPIES.. => Self::Copy,
            FIRST_OF_PRODUCTS.. => Self::Product,
            _ => Self::Thread,
        }
    }
}

/// One group of work: a warpgroup's products, the copies of an mbarrier's phase, or a thread's stores.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Agent {
    pub block: u32,
    pub number: usize,
    pub time: u32,
}

impl Agent {
    pub const MOST_OF_COPIES: usize = KEYS_A_BLOCK - FIRST_OF_COPIES - 1;

    pub fn of_products(block: u32, warpgroup: usize, group: u32) -> Self {
        Self { block, number: FIRST_OF_PRODUCTS + warpgroup, time: FIRST_TIME | group }
    }

    pub fn of_copies(block: u32, index: usize) -> Option<Self> {
        let number = FIRST_OF_COPIES + index;
        (index <= Self::MOST_OF_COPIES).then_some(Self { block, number, time: FIRST_TIME })
    }

    pub fn next(self) -> Self {
        Self { time: self.time.saturating_add(1), ..self }
    }

    pub fn previous(self) -> Self {
        Self { time: self.time - 1, ..self }
    }

    /// What a thread learns by waiting for this group, and so for all before it.
    pub fn finished(self) -> Clock {
        self.next().finished_but(0)
    }

    /// The same for the groups before this one, but the `latest` of them.
    pub fn finished_but(self, latest: u64) -> Clock {
        let mut clock = Clock::default();
        let time = u64::from(self.time).saturating_sub(latest) as u32;
        clock.raise(key(self.block, self.number), time);
        clock
    }

    pub fn is_before(self, order: &BlockOrder, thread: usize) -> bool {
        order.is_after(thread, self.block, self.number, self.time)
    }
}
