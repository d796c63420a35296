//! Following a launch as it runs: see [`Builds::watch`](crate::Builds::watch).

use crate::arguments::Number;
use crate::finding::{Kind, Location};
use crate::launch::AccessKind;

/// Is told of each event, in the order that the simulator runs.
pub type Watcher<'w> = &'w mut dyn FnMut(Event);

#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'e> {
    /// Some lanes run an instruction. Jumps, returns and copies between registers are left out: they
    /// are the compiler's bookkeeping, and their lines say little.
    Runs { who: Lanes, location: &'e Location },
    /// The instruction that ran last made this request of global or shared memory.
    Request(Request<'e>),
    /// It went wrong; at this address, if it was an access.
    Mistake { who: Lanes, kind: Kind, address: Option<u64> },
    /// It was the whole block's barrier, and these lanes now wait there.
    Waits(Lanes),
    /// All who waited in this block may go on.
    BarrierOpens { block: u32 },
    /// These lanes have finished.
    Ends(Lanes),
}

/// Some threads of one warp.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Lanes {
    /// Its number in the grid.
    pub block: u32,
    /// Its number in the block.
    pub warp: u32,
    /// A bit for each lane.
    pub mask: u32,
}

/// One buffer, or one variable in shared memory.
#[derive(Debug, Clone)]
pub struct Area {
    pub name: String,
    pub address: u64,
    pub bytes: u64,
    pub is_shared: bool,
    /// The type of number that it holds, where the module says.
    pub number: Option<Number>,
    /// The elements in a row, if it is an array of arrays.
    pub columns: Option<u64>,
}

#[derive(Debug)]
pub struct Request<'e> {
    pub who: Lanes,
    pub kind: AccessKind,
    pub area: Area,
    /// In sectors, or for shared memory in wavefronts.
    pub cost: u64,
    pub parts: Vec<Part<'e>>,
}

/// One lane's part of a request.
#[derive(Debug)]
pub struct Part<'e> {
    pub lane: u32,
    /// From the start of the area.
    pub offset: u64,
    /// What is there, now that the whole request has been served.
    pub bytes: &'e [u8],
    pub is_written: bool,
}
