//! Hopper's instructions, and barriers for part of a block. Each [`Access`] here is only an address.

use super::{Access, Reg};
use crate::alu::product::Product;

pub(crate) enum Hopper {
    Mbarrier(Access, Signal),
    Arrive(Gate),
    /// Waits until the gate at which these threads arrived has opened.
    Await(Gate),
    Copy(BulkCopy),
    CommitStores,
    /// Waits for all but so many groups of bulk copies out of shared memory.
    AwaitStores(u64),
    Multiply(WarpgroupProduct),
    CommitProducts,
    /// Waits for all but so many groups of products.
    AwaitProducts(u64),
}

/// What is done to an mbarrier.
pub(crate) enum Signal {
    Init {
        arrivals: Reg,
    },
    Invalidate,
    /// `phase` is given the number of the phase. With `leaves`, later phases need so many fewer.
    Arrive {
        arrivals: Reg,
        bytes: Option<Reg>,
        phase: Reg,
        leaves: bool,
    },
    Expect {
        bytes: Reg,
    },
    Deliver {
        bytes: Reg,
    },
    /// Only the lowest bit of `phase` counts.
    Test {
        is_over: Reg,
        phase: Reg,
    },
}

#[derive(Clone, Copy)]
pub(crate) enum Gate {
    Named { number: Reg, threads: Reg },
    Cluster,
}

pub(crate) struct BulkCopy {
    pub shared: Access,
    pub global: Side,
    /// Only a copy into shared memory has one.
    pub mbarrier: Option<Access>,
    /// A bit for each block that a multicast goes to.
    pub ranks: Option<Reg>,
}

/// The global side of a bulk copy.
pub(crate) enum Side {
    Bytes {
        start: Access,
        len: Reg,
    },
    /// The corner goes fastest-changing first.
    Box {
        map: Access,
        corner: Vec<Reg>,
    },
}

pub(crate) struct WarpgroupProduct {
    /// One warp's quarter of it.
    pub product: Product,
    pub a: Factor,
    pub b: Factor,
    pub sums: Vec<Reg>,
    /// A predicate: whether to add to the sums, or replace them.
    pub adds: Reg,
    pub negates: bool,
}

pub(crate) enum Factor {
    Registers(Vec<Reg>),
    /// If it is transposed, neighbours in memory are not along k.
    Shared {
        descriptor: Reg,
        is_transposed: bool,
    },
}
