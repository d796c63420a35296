//! `cp.async`. A copy may land at any time from its start until it is waited for.
//!
//! So it counts as a write at both moments, and between them its destination is unwritten.

use super::Request;
use crate::exec::step::Step;
use crate::launch::AccessKind;
use crate::memory::POISON;
use crate::program::{Access, LANES, Row, Site, lanes};

/// A warp's copies that have started and not landed.
#[derive(Default)]
pub(in crate::exec) struct Copies {
    pending: Vec<Pending>,
    /// How many groups each lane has made.
    groups: [u64; LANES],
}

struct Pending {
    access: Access,
    addresses: Row,
    values: Vec<Row>,
    mask: u32,
    site: Site,
    /// The group that it belongs to, in each lane.
    groups: [u64; LANES],
}

impl Step<'_, '_> {
    pub fn start_copy(&mut self, access: &Access, mask: u32) {
        let addresses = self.addresses(access, mask);
        let spoil = |step: &mut Self, request: &Request| {
            step.check_races(request);
            step.launch.reports.note_copy(request.region, step.site);
            for index in 0..access.values.len() {
                step.deposit(request, index, &[u64::from_ne_bytes([POISON; 8]); LANES]);
                if let Some(storage) = step.storage_mut(request.region) {
                    lanes(request.mask)
                        .for_each(|lane| storage.mark_unwritten(request.element(lane, index)));
                }
            }
        };
        let mask = mask & !self.each_request(access, AccessKind::Write, &addresses, mask, spoil);
        let values = access.values.iter().map(|from| *self.read(*from)).collect();
        let (access, site, groups) = (
            Access { values: access.values.clone(), ..*access },
            self.site,
            self.warp.copies.groups,
        );
        // An endless loop of copies must use up its steps before it uses up the host's memory.
        self.charge_each_thread(crate::limits::STEPS_PER_ATOMIC, mask);
        self.warp.copies.pending.push(Pending { access, addresses, values, mask, site, groups });
    }

    pub fn commit_copies(&mut self, mask: u32) {
        lanes(mask).for_each(|lane| self.warp.copies.groups[lane] += 1);
    }

    /// Lands all but the `latest` groups of each lane in `mask`.
    pub fn await_copies(&mut self, latest: u64, mask: u32) {
        let (mut pending, site) = (std::mem::take(&mut self.warp.copies.pending), self.site);
        self.launch.steps += pending.len() as u64;
        for copy in &mut pending {
            let is_due =
                |lane: &usize| self.warp.copies.groups[*lane] - copy.groups[*lane] > latest;
            let due = lanes(mask & copy.mask).filter(is_due).fold(0, |all, lane| all | 1 << lane);
            (copy.mask, self.site) = (copy.mask & !due, copy.site);
            self.each_request(
                &copy.access,
                AccessKind::Write,
                &copy.addresses,
                due,
                |step, request| {
                    copy.values
                        .iter()
                        .enumerate()
                        .for_each(|(index, row)| step.deposit(request, index, row));
                    step.observe(request);
                },
            );
        }
        pending.retain(|copy| copy.mask != 0);
        (self.warp.copies.pending, self.site) = (pending, site);
    }
}
