//! Decoded PTX: what the interpreter steps through.

mod hopper;

pub(crate) use hopper::{BulkCopy, Factor, Gate, Hopper, Side, Signal, WarpgroupProduct};

use crate::alu::Alu;
use crate::alu::product::Product;
use crate::error::Error;
use crate::finding::Location;
use crate::interface::Interface;

pub(crate) const LANES: usize = 32;

/// One register of a whole warp. Bits above the register's width mean nothing.
pub(crate) type Row = [u64; LANES];

/// The lanes in a mask, lowest first.
#[inline]
pub(crate) fn lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % LANES)?;
        mask &= mask - 1;
        Some(lane)
    })
}

/// A register of the current function, or one of the module's constants.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Reg(pub u32);

impl Reg {
    const CONSTANT: u32 = 1 << 31;
    pub const ZERO: Self = Self::constant(0);

    pub const fn constant(index: u32) -> Self {
        Self(index | Self::CONSTANT)
    }

    #[inline]
    pub fn as_constant(self) -> Option<usize> {
        (self.0 & Self::CONSTANT != 0).then_some((self.0 & !Self::CONSTANT) as usize)
    }
}

/// An index into [`Module::sites`]. 0 is library code, which is blamed on its caller's line.
pub(crate) type Site = u32;

/// PTX, decoded and with its variables placed in a device's memory.
pub struct Module {
    pub(crate) interface: Interface,
    pub(crate) functions: Vec<Function>,
    pub(crate) constants: Vec<Row>,
    pub(crate) sites: Vec<Location>,
    pub(crate) shared: Vec<SharedVariable>,
    /// The address of each global variable, by name.
    pub(crate) globals: Vec<(String, u64)>,
    /// Whether any of those is in constant memory.
    pub(crate) has_constants: bool,
}

impl Module {
    pub fn interface(&self) -> &Interface {
        &self.interface
    }

    /// The address of a variable in global or constant memory.
    pub(crate) fn address_of(&self, name: &str) -> Option<u64> {
        self.globals.iter().find(|(found, _)| found == name).map(|(_, address)| *address)
    }

    /// Frees the module's variables.
    pub(crate) fn unload(&self, memory: &mut crate::Memory) {
        self.globals.iter().for_each(|(_, address)| memory.free(*address));
    }
}

pub(crate) struct SharedVariable {
    pub name: String,
    /// The symbol that a kernel must reach in order to use this variable.
    pub owner: String,
    /// `None` for the memory whose size the launch gives.
    pub bytes: Option<u64>,
    pub align: u64,
    /// How far into its window it starts. Only modules for Hopper have it other than 0.
    pub start: u64,
    /// The lengths of its nested arrays, outermost first; empty if they are not known.
    pub shape: Vec<u64>,
    /// The type of number that it holds, if that is known.
    pub number: Option<crate::arguments::Number>,
}

#[derive(Default)]
pub(crate) struct Function {
    pub name: String,
    pub system_call: Option<SystemCall>,
    pub code: Vec<Instruction>,
    pub registers: usize,
    /// Its `.local` and `.param` variables live on the thread's stack.
    pub frame_bytes: usize,
    pub frame_align: usize,
    pub parameters: Vec<Slot>,
    pub results: Vec<Slot>,
    /// Whether it orders memory other than by a block's barrier.
    pub has_fence: bool,
    /// Whether it has barriers for less or more than a block.
    pub has_other_barriers: bool,
    pub has_proxy_fence: bool,
    pub unsupported: Option<Error>,
}

/// Some bytes of a stack frame, or of a kernel's parameters.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Slot {
    pub offset: usize,
    pub bytes: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SystemCall {
    Print,
    Malloc,
    Free,
    AssertFail,
}

pub(crate) struct Instruction {
    pub op: Op,
    /// A predicate, and the value that it must have.
    pub guard: Option<(Reg, bool)>,
    pub site: Site,
}

pub(crate) enum Op {
    Alu {
        to: Reg,
        from: [Reg; 4],
        alu: Alu,
    },
    Special {
        to: Reg,
        which: Special,
    },
    /// The address of a variable on the stack.
    FrameAddress {
        to: Reg,
        offset: u64,
    },
    Load(Access),
    Store(Access),
    /// `access.values` holds the result, the operand and, for a swap, the new value.
    Atomic(Access, fn(u64, u64, u64) -> u64),
    Fence(Scope),
    Branch(u32),
    /// A jump that only puts blocks in order, and counts as nothing.
    Goto(u32),
    Switch {
        index: Reg,
        targets: Vec<u32>,
    },
    Call(Box<Call>),
    Return,
    Exit,
    Trap,
    Barrier(Option<Tally>),
    Collective(Collective),
    Together(Box<Together>),
    /// The store of a `cp.async`, which lands when it is waited for.
    StoreLater(Access),
    CommitCopies,
    /// Waits for all but so many groups of copies.
    AwaitCopies(u64),
    Hopper(Box<Hopper>),
    /// Lets other warps run.
    Sleep,
}

pub(crate) struct Access {
    pub base: Reg,
    /// Clears the upper half of an address in a 32-bit register.
    pub base_mask: u64,
    pub offset: u64,
    /// The registers of a vector's elements.
    pub values: Vec<Reg>,
    pub element_bytes: usize,
    pub is_signed: bool,
    pub order: Order,
}

impl Access {
    pub fn address(&self, base: u64) -> u64 {
        (base & self.base_mask).wrapping_add(self.offset) & self.base_mask
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    Plain,
    Volatile,
    Atomic { scope: Scope, acquires: bool, releases: bool },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    Block,
    Device,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Special {
    ThreadIndex(usize),
    BlockIndex(usize),
    BlockSize(usize),
    GridSize(usize),
    /// A block's position in its cluster, and the cluster's size.
    InCluster(usize),
    ClusterSize(usize),
    /// The same as one number.
    Rank,
    Ranks,
    /// A cluster's position in the grid, and the grid's size in clusters.
    ClusterIndex(usize),
    Clusters(usize),
    Lane,
    Warp,
    /// A mask that depends on the lane's own bit.
    LaneMask(fn(u32) -> u32),
    ActiveMask,
    Clock,
    DynamicSharedBytes,
    TotalSharedBytes,
}

pub(crate) struct Call {
    /// Holds the function's address.
    pub target: Reg,
    pub arguments: Vec<Slot>,
    pub results: Vec<Slot>,
}

/// A barrier that also counts a predicate over the block.
pub(crate) struct Tally {
    pub to: Reg,
    pub vote: Reg,
    /// Makes the result from the number of true votes and of all votes.
    pub result: fn(u32, u32) -> u32,
}

/// An operation that waits for the lanes in `mask`.
pub(crate) struct Collective {
    pub kind: CollectiveKind,
    pub mask: Reg,
    pub to: Option<Reg>,
    /// A predicate: for a shuffle, whether the source lane was in range.
    pub in_range: Option<Reg>,
    pub from: [Reg; 3],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum CollectiveKind {
    Sync,
    ShuffleIndex,
    ShuffleUp,
    ShuffleDown,
    ShuffleXor,
    Ballot,
    All,
    Any,
    Uniform,
    /// The lanes whose value is the same under this mask of bits.
    Match(u64),
    /// All the lanes if their values are the same, and otherwise none.
    MatchAll(u64),
    /// The lowest lane.
    Elect,
    /// Of 32-bit integers, which are signed or not.
    Reduce(Reduction, bool),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reduction {
    Add,
    Min,
    Max,
    And,
    Or,
    Xor,
}

impl Reduction {
    pub fn combine(self, a: i128, b: i128) -> i128 {
        match self {
            Self::Add => a + b,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
        }
    }
}

/// An operation on matrices that are spread over all 32 lanes.
pub(crate) struct Together {
    pub kind: TogetherKind,
    pub to: Vec<Reg>,
    pub from: Vec<Reg>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum TogetherKind {
    /// The second half of `ldmatrix`.
    ShareRows { transposed: bool },
    /// The first half of `stmatrix`.
    CollectRows { transposed: bool },
    /// `from` is A's registers, then B's, then C's.
    Multiply(Product),
}
