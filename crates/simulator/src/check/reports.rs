//! Gathers what threads did wrong, into one tally for each cause.

use super::races::Rival;
use super::{NotFinite, Slip};
use crate::finding::Kind;
use crate::launch::AccessKind;
use crate::memory::Region;
use crate::program::{Site, lanes};
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem::{Discriminant, discriminant};

/// What an access did, and to which memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Place {
    pub region: Region,
    pub kind: AccessKind,
    pub bytes: u64,
    pub element_bytes: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    OutOfBounds(Place),
    OutsideView(Place),
    Misaligned(Place),
    Uninitialised(Place),
    Race(Place, Rival),
    SplitBarrier { here: u32, there: u32, other: Site },
    ReturnedBeforeBarrier { here: u32, returned: u32 },
    OutsideMask(u32),
    AbsentLane(u32),
    PartOfWarp(u32),
    Panic,
    Trap,
    WildJump,
    BadPrint,
    BadFree,
    OutOfSteps(u64),
    Deadlock { missing: u32, waiting_at: Site },
    Slip(Slip),
}

impl Cause {
    pub fn kind(self) -> Kind {
        match self {
            Self::OutOfBounds(_)
            | Self::OutsideView(_)
            | Self::WildJump
            | Self::BadPrint
            | Self::BadFree => Kind::OutOfBounds,
            Self::Misaligned(_) => Kind::Misaligned,
            Self::Uninitialised(_) => Kind::Uninitialised,
            Self::Race(..) => Kind::Race,
            Self::SplitBarrier { .. } | Self::ReturnedBeforeBarrier { .. } => Kind::Barrier,
            Self::OutsideMask(_) | Self::AbsentLane(_) | Self::PartOfWarp(_) => Kind::WarpMask,
            Self::Panic | Self::Trap => Kind::Panic,
            Self::OutOfSteps(_) | Self::Deadlock { .. } => Kind::NoProgress,
            Self::Slip(slip) => slip.kind(),
        }
    }

    pub(super) fn sort(self) -> Sort {
        let of_a_slip = if let Self::Slip(slip) = &self { Some(discriminant(slip)) } else { None };
        (discriminant(&self), of_a_slip)
    }

    pub fn place(self) -> Option<Place> {
        match self {
            Self::OutOfBounds(place)
            | Self::OutsideView(place)
            | Self::Misaligned(place)
            | Self::Uninitialised(place)
            | Self::Race(place, _) => Some(place),
            _ => None,
        }
    }

    /// The second line of a cause that has two.
    pub fn other_site(self) -> Option<Site> {
        match self {
            Self::Race(_, Rival { site, .. }) | Self::SplitBarrier { other: site, .. } => {
                Some(site)
            }
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Incident {
    pub cause: Cause,
    pub site: Site,
    /// In bytes from the start of the cause's region.
    pub offset: i64,
}

pub(super) struct Tally {
    pub first: Incident,
    /// The number of the thread that `first` happened to.
    pub thread: u64,
    /// The lanes of each warp that did the same, by the number of the warp's first thread.
    pub warps: FxHashMap<u64, u32>,
}

impl Tally {
    pub fn threads(&self) -> Vec<u64> {
        let of_warp = |(first, mask): (&u64, &u32)| {
            lanes(*mask).map(|lane| *first + lane as u64).collect::<Vec<_>>()
        };
        let mut threads: Vec<u64> = self.warps.iter().flat_map(of_warp).collect();
        threads.sort_unstable();
        threads
    }
}

/// A cause without its details.
pub(super) type Sort = (Discriminant<Cause>, Option<Discriminant<Slip>>);
type Key = (Sort, Site, Site, Option<Region>);

#[derive(Default)]
pub(crate) struct Reports {
    /// In the order that they first happened.
    pub(super) tallies: Vec<Tally>,
    positions: FxHashMap<Key, usize>,
    /// A line that stores to each region.
    pub(super) stores: FxHashMap<Region, Site>,
    /// Each constant that was read before the host had filled it, with a line that read it.
    pub(super) unfilled: Vec<(String, Site)>,
    pub not_finite: NotFinite,
    /// Each line that starts an asynchronous copy, with where it goes.
    copies: FxHashSet<(Site, Region)>,
    /// Where bulk copies go.
    pub(super) bulk_copies: FxHashSet<Region>,
}

impl Reports {
    /// More causes than anyone will read. Wild pointers could otherwise make one for each thread.
    const MAX_TALLIES: usize = 256;

    pub fn add(&mut self, incident: Incident, first_thread: u64, mask: u32) {
        let Incident { cause, site, .. } = incident;
        let other = cause.other_site().unwrap_or(site);
        let key = (
            cause.sort(),
            site.min(other),
            site.max(other),
            cause.place().map(|place| place.region),
        );
        let is_fatal = cause.kind() == Kind::NoProgress;
        if self.tallies.len() >= Self::MAX_TALLIES
            && !is_fatal
            && !self.positions.contains_key(&key)
        {
            return;
        }
        let position = *self.positions.entry(key).or_insert_with(|| {
            let thread = first_thread + u64::from(mask.trailing_zeros());
            self.tallies.push(Tally { first: incident, thread, warps: FxHashMap::default() });
            self.tallies.len() - 1
        });
        *self.tallies[position].warps.entry(first_thread).or_default() |= mask;
    }

    pub fn any(&self) -> bool {
        !self.tallies.is_empty()
    }

    pub fn note_store(&mut self, region: Region, site: Site) {
        self.stores.entry(region).or_insert(site);
    }

    pub fn note_unfilled(&mut self, name: &str, site: Site) {
        if self.unfilled.iter().all(|(known, _)| known != name) {
            self.unfilled.push((name.to_owned(), site));
        }
    }

    pub fn note_copy(&mut self, region: Region, site: Site) {
        self.copies.insert((site, region));
    }

    pub fn note_bulk_copy(&mut self, region: Region) {
        self.bulk_copies.insert(region);
    }

    /// Whether a read may have met an asynchronous copy, which no barrier waits for.
    pub(super) fn meets_a_copy(&self, incident: Incident) -> bool {
        match incident.cause {
            Cause::Race(place, rival) if place.kind != rival.kind => [incident.site, rival.site]
                .iter()
                .any(|site| self.copies.contains(&(*site, place.region))),
            Cause::Uninitialised(place) => self.copies.iter().any(|copy| copy.1 == place.region),
            _ => false,
        }
    }
}
