//! Mistakes with Hopper's instructions, and their words.

use super::Context;
use super::agent::Actor;
use super::explain::verb;
use super::races::Rival;
use super::reports::{Cause, Place, Reports, Tally};
use crate::finding::{Finding, Kind};
use crate::launch::AccessKind;
use crate::program::Site;

pub(super) const WAIT_FOR_THE_MBARRIER: &str = "a bulk copy only starts when it is called, and no barrier waits for it. Before reading, `wait` on its mbarrier, for the phase that this copy belongs to";
const COUNT_THE_BYTES: &str = "expect the bytes of every box that comes in this phase, whichever block asks for it. A box counts whole, even past an edge";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Slip {
    /// `init` is the line that set it up, if one has.
    UnreadyMbarrier {
        init: Option<Site>,
    },
    ExtraArrival {
        arrivals: u32,
        init: Site,
    },
    /// A phase has all its arrivals, and will never have the right bytes.
    WrongBytes {
        expected: u64,
        came: u64,
        wait: Site,
    },
    /// A phase that expected so many bytes may have ended before these came.
    StrayBytes {
        bytes: u64,
        expected: u64,
        copy: Site,
    },
    Stuck(Awaited),
    EmptyTile,
    UnfinishedSums {
        product: Site,
        group: u32,
    },
    EndedBlock(u32),
    NoProxyFence {
        write: Site,
    },
    Invalid(Invalid),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Awaited {
    Mbarrier { phase: u32, missing: u32, arrivals: u32 },
    Named { threads: u32, came: u32 },
    Warpgroup,
    Cluster,
}

/// An operand that a GPU would stop at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Invalid {
    NotShared,
    NoSuchRank,
    NotAMap,
    Misaligned(u64),
    PartOfAChunk,
    Corner,
    Arrivals,
    NamedBarrier,
    PartOfWarpgroup,
}

impl Slip {
    pub fn kind(self) -> Kind {
        use Invalid::*;
        match self {
            Self::UnreadyMbarrier { init: None } | Self::EmptyTile => Kind::Uninitialised,
            Self::UnreadyMbarrier { .. }
            | Self::UnfinishedSums { .. }
            | Self::EndedBlock(_)
            | Self::NoProxyFence { .. } => Kind::Race,
            Self::ExtraArrival { .. }
            | Self::WrongBytes { .. }
            | Self::StrayBytes { .. }
            | Self::Invalid(Arrivals | NamedBarrier) => Kind::Barrier,
            Self::Stuck(_) => Kind::NoProgress,
            Self::Invalid(NotShared | NoSuchRank | NotAMap) => Kind::OutOfBounds,
            Self::Invalid(Misaligned(_) | PartOfAChunk | Corner) => Kind::Misaligned,
            Self::Invalid(PartOfWarpgroup) => Kind::WarpMask,
        }
    }
}

/// One mistake in a pipeline upsets all that follows it. So of these causes only one is reported: the
/// earliest of those that are nearest.
pub(super) fn distance_from_the_mistake(cause: Cause) -> Option<u32> {
    Some(match cause {
        Cause::Slip(Slip::StrayBytes { .. }) => 0,
        Cause::Race(_, rival) if rival.involves_an_agent() => 1,
        Cause::Slip(Slip::EmptyTile) => 1,
        Cause::Slip(Slip::ExtraArrival { .. }) => 2,
        Cause::Slip(Slip::WrongBytes { .. } | Slip::Stuck(_) | Slip::EndedBlock(_)) => 3,
        _ => return None,
    })
}

impl Reports {
    /// Whether a producer has got a lap ahead. After that, no phase's bytes can be trusted.
    pub fn has_overtaken(&self) -> bool {
        self.tallies.iter().any(|tally| match tally.first.cause {
            Cause::Race(_, rival) => rival.actors == [Actor::Copy; 2],
            cause => matches!(cause, Cause::Slip(Slip::ExtraArrival { .. })),
        })
    }
}

impl Context<'_> {
    pub(super) fn slip(&self, slip: Slip, thread: &str, new: impl Fn(&str) -> Finding) -> Finding {
        match slip {
            Slip::UnreadyMbarrier { init: None } => new("an mbarrier is used, but it has not been set up")
                .label(format!("{thread} uses it here"))
                .help("one thread must `init` it, and a barrier must follow: `sync_cluster()` if other blocks use it. Check too that nothing else writes to its 8 bytes"),
            Slip::UnreadyMbarrier { init: Some(init) } => new("an mbarrier may be used before it has been set up")
                .label(format!("{thread} uses it here"))
                .related(self.location(init), "another thread sets it up")
                .help("call `sync_threads()` between the two, or `sync_cluster()` if other blocks use it"),
            Slip::ExtraArrival { arrivals, init } => new("an mbarrier gets more arrivals than its phase needs")
                .label(format!("{thread} arrives before the last phase has ended"))
                .related(self.location(init), format!("a phase needs {arrivals}"))
                .help("check that count against the threads that arrive, and that none can get a lap ahead"),
            Slip::WrongBytes { expected, came, wait } => new(&format!("an mbarrier expects {expected} bytes, and {came} come"))
                .label(format!("this phase expects {expected}"))
                .related(self.location(wait), format!("{thread} waits here for ever"))
                .note("a phase ends only when it has exactly the bytes that it expects")
                .help(COUNT_THE_BYTES),
            Slip::StrayBytes { bytes, expected, copy } => new(&format!("an mbarrier expects {expected} bytes, and more come"))
                .label(format!("this phase can end after {expected}"))
                .related(self.location(copy), format!("{thread} copies {bytes} more"))
                .note("so those who wait may go on before every box has landed")
                .help(format!("{COUNT_THE_BYTES}. If this copy is for the next phase, wait for this one first")),
            Slip::Stuck(awaited) => stuck(awaited, thread, new),
            Slip::EmptyTile => new("a product reads a tile, but nothing was written there")
                .label(format!("the warpgroup of {thread} reads it"))
                .help(format!("{WAIT_FOR_THE_MBARRIER}. If it does, check the descriptor, and that the whole tile is filled")),
            Slip::UnfinishedSums { product, .. } => new("a thread uses accumulators that a product may still be writing")
                .label(format!("{thread} uses one here"))
                .related(self.location(product), "the product only starts here")
                .help("call `commit_products()`, and then `wait_for_products::<0>()`, before anything but another product touches them"),
            Slip::EndedBlock(block) => {
                let block = self.config.block_name(block);
                new(&format!("{block} may end while another can still reach its shared memory"))
                    .label(format!("{thread} reaches it here"))
                    .note("a block's shared memory goes when the block does")
                    .help("end the kernel with `sync_cluster()`, in every thread")
            }
            Slip::NoProxyFence { write } => new("a product or a bulk copy may not see what a thread stored")
                .warning()
                .label("this reads shared memory by a way of its own")
                .related(self.location(write), "a thread stores there")
                .help("after such stores, and before the barrier, call `fence_async_proxy()`"),
            Slip::Invalid(invalid) => {
                let (message, help) = invalid.words();
                new(&message).label(format!("{thread} does so here")).help(help)
            }
        }
    }

    /// A race in which at least one side is a product or a bulk copy.
    pub(super) fn race_with_an_agent(
        &self,
        tally: &Tally,
        place: Place,
        rival: Rival,
        new: impl Fn(&str) -> Finding,
    ) -> Finding {
        let [ours, theirs] = rival.actors;
        let name = |actor| match actor {
            Actor::Thread => "a thread",
            Actor::Product => "a product",
            Actor::Copy => "a bulk copy",
        };
        let (message, label, help) = match (theirs, rival.kind, place.kind) {
            (Actor::Product, ..) => (
                "overwrites a tile that a product may still be reading",
                "the product only starts here",
                "give a stage back only after `wait_for_products` has covered its group, and refill it only after waiting for every consumer",
            ),
            (Actor::Copy, AccessKind::Read, _) => (
                "overwrites what a bulk copy may still be reading",
                "the copy only starts here",
                "call `commit_bulk_stores()` and `wait_for_bulk_stores`, and then have a barrier, before writing there again",
            ),
            (Actor::Copy, _, AccessKind::Read) => (
                "reads a tile before its bulk copy has landed",
                "the copy only starts here",
                WAIT_FOR_THE_MBARRIER,
            ),
            (Actor::Copy, ..) => (
                "overwrites a tile that may not have been read yet",
                "an earlier copy filled it",
                "before refilling a stage, wait until every consumer has given it back",
            ),
            (Actor::Thread, AccessKind::Read, _) => (
                "overwrites a tile that a thread may be reading",
                "a thread reads it",
                "wait on the copy's mbarrier before reading a stage. Before refilling it, wait until every thread that reads it has given it back",
            ),
            (Actor::Thread, ..) => (
                "may start before a thread's write is over",
                "a thread writes there",
                "after the writes, call `fence_async_proxy()` and then `sync_threads()`",
            ),
        };
        let thread = self.config.name(self.config.thread(tally.thread));
        let who = if ours == Actor::Thread {
            format!("{thread} {} it", verb(place.kind))
        } else {
            format!("{thread} starts it")
        };
        let finding = new(&format!("{} {message}", name(ours)))
            .note(format!("they meet at byte {} of {}", tally.first.offset, self.name(place)))
            .help(help);
        match rival.site == tally.first.site {
            true => finding.label(format!("{who} here, and {label}")),
            false => finding.label(format!("{who} here")).related(self.location(rival.site), label),
        }
    }
}

fn stuck(awaited: Awaited, thread: &str, new: impl Fn(&str) -> Finding) -> Finding {
    let (what, help) = match awaited {
        Awaited::Mbarrier { phase, missing, arrivals } => (
            format!(
                "phase {phase} of an mbarrier, which lacks {missing} of its {arrivals} arrival(s)"
            ),
            "check the count that `init` was given, that each of those threads arrives on every lap, and that this is the right phase to wait for",
        ),
        Awaited::Named { threads, came } => (
            format!("a named barrier, which has {came} of its {threads} threads"),
            "its count must be that of all the threads that arrive or wait there, in whole warps",
        ),
        Awaited::Warpgroup => (
            "products that the rest of its warpgroup never starts".into(),
            "all four warps must start and commit the same products",
        ),
        Awaited::Cluster => (
            "the rest of its cluster".into(),
            "every thread of every block in the cluster must reach `sync_cluster()`",
        ),
    };
    new(&format!("a thread waits for ever for {what}"))
        .label(format!("{thread} waits here"))
        .help(help)
}

impl Invalid {
    fn words(self) -> (String, &'static str) {
        let (message, help) = match self {
            Self::Misaligned(align) => {
                let help = "round the start of shared memory up with `next_multiple_of`, and keep each tile's size a multiple too";
                return (
                    format!("this needs a shared address that is a multiple of {align}"),
                    help,
                );
            }
            Self::NotShared => (
                "an address that must be in shared memory is not",
                "start from `shared_address`, and check what is added to it",
            ),
            Self::NoSuchRank => (
                "a thread names a block that its cluster does not have",
                "ranks go from 0 to one less than the cluster's size, which `launch_bounds` gives",
            ),
            Self::NotAMap => (
                "a bulk copy is given something that is not a tensor map of so many dimensions",
                "make the map with `Stream::tensor_map`, and take its address with `tensor_map!`",
            ),
            Self::PartOfAChunk => (
                "a bulk copy's start or size is not a multiple of 16 bytes",
                "pad the data, or copy the odd bytes with ordinary loads",
            ),
            Self::Corner => (
                "a box starts at a corner that the TMA cannot take",
                "its column must be a multiple of 16 bytes, and a store's corner must not be negative",
            ),
            Self::Arrivals => (
                "an mbarrier is set up for a count that it cannot have, or from another block",
                "give it from 1 to 1,048,575 arrivals, in the block that owns it",
            ),
            Self::NamedBarrier => (
                "a named barrier has a number or a count that it cannot have",
                "its number is from 0 to 15, and its count of threads is a multiple of 32",
            ),
            Self::PartOfWarpgroup => (
                "a product is started by less than a warpgroup",
                "launch 128 threads for each warpgroup, and start it at a multiple of 128",
            ),
        };
        (message.into(), help)
    }
}
