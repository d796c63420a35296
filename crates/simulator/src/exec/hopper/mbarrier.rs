//! An mbarrier counts arrivals and bytes. When it has all that it expects, one phase ends.

use super::Spot;
use crate::check::{Agent, Awaited, Cause, Clock, Incident, Invalid, Slip};
use crate::exec::Running;
use crate::exec::step::{Next, Step};
use crate::launch::AccessKind;
use crate::program::{Access, LANES, Reg, Signal, Site, lanes};

const BYTES: usize = 8;
/// The most arrivals that a phase can need.
const MAX_ARRIVALS: u32 = (1 << 20) - 1;
/// What its bytes hold, so that it shows if they are overwritten.
const MARK: &[u8; BYTES] = b"mbarrier";

pub(super) struct Mbarrier {
    /// The thread, time and line that set it up.
    init: (usize, u32, Site),
    arrivals: u32,
    phase: u32,
    /// The copies that count towards this phase.
    copies: Agent,
    /// The arrivals that this phase still needs.
    missing: u32,
    bytes: Bytes,
    bytes_of_the_last_phase: Bytes,
    /// What those who arrived were ordered after, and the same when a phase last ended.
    gathered: Clock,
    released: Clock,
}

#[derive(Clone, Copy, Default)]
struct Bytes {
    expected: u64,
    came: u64,
    /// A line that said to expect some.
    site: Option<Site>,
}

impl Mbarrier {
    fn end_phase_if_due(&mut self) {
        if self.missing == 0 && self.bytes.expected == self.bytes.came {
            self.gathered.join(&self.copies.finished());
            self.released = self.gathered.clone();
            self.bytes_of_the_last_phase = std::mem::take(&mut self.bytes);
            (self.phase, self.missing) = (self.phase.wrapping_add(1), self.arrivals);
            self.copies = self.copies.next();
        }
    }
}

impl Step<'_, '_> {
    pub(super) fn signal(&mut self, at: &Access, signal: &Signal, mask: u32) -> Running<Next> {
        let mut next = Next::Continue;
        for (base, group) in self.group_by_value(at.base, at.base_mask, mask) {
            let spot = self.mbarrier_spot(at.address(base), group)?;
            if !matches!(signal, Signal::Init { .. }) {
                self.check_is_set_up(spot, group)?;
            }
            if let Signal::Test { is_over, phase } = *signal {
                if !self.test_phase(spot, is_over, phase, group) {
                    next = Next::Sleep;
                }
                continue;
            }
            lanes(group).try_for_each(|lane| self.change(spot, signal, lane))?;
        }
        Ok(next)
    }

    pub(super) fn mbarrier_spot(&mut self, address: u64, mask: u32) -> Running<Spot> {
        self.spot(address, (BYTES as u64, BYTES as u64), AccessKind::Atomic, mask)
    }

    pub(super) fn check_is_set_up(&mut self, spot: Spot, mask: u32) -> Running {
        let block = self.block_of(spot.rank);
        let is_marked = block.shared.bytes[spot.offset..].starts_with(MARK);
        let mbarrier = block.signals.mbarriers.get(&spot.offset).filter(|_| is_marked);
        let (number, init) = (block.number, mbarrier.map(|mbarrier| mbarrier.init));
        let Some((thread, time, site)) = init else {
            return Err(self.fail(Slip::UnreadyMbarrier { init: None }, mask));
        };
        let is_early = |lane: &usize| {
            self.launch.options.checks
                && !self.block.order.is_after(self.thread(*lane), number, thread, time)
        };
        match lanes(mask).find(is_early) {
            Some(lane) => Err(self.fail(Slip::UnreadyMbarrier { init: Some(site) }, 1 << lane)),
            None => Ok(()),
        }
    }

    /// One that has been set up.
    fn mbarrier(&mut self, spot: Spot) -> &mut Mbarrier {
        let mbarriers = &mut self.block_of(spot.rank).signals.mbarriers;
        mbarriers.get_mut(&spot.offset).expect("it has been checked")
    }

    fn change(&mut self, spot: Spot, signal: &Signal, lane: usize) -> Running {
        if let Signal::Arrive { bytes: Some(bytes), .. } | Signal::Expect { bytes } = *signal {
            let (bytes, site) = (self.operand(bytes, lane) as u32, self.site);
            let of_this_phase = &mut self.mbarrier(spot).bytes;
            of_this_phase.expected += u64::from(bytes);
            of_this_phase.site = Some(site);
        }
        match *signal {
            Signal::Init { arrivals } => self.set_up(spot, arrivals, lane)?,
            Signal::Invalidate => self.block_of(spot.rank).shared.bytes[spot.offset] = 0,
            Signal::Arrive { arrivals, phase, leaves, .. } => {
                let number = self.mbarrier(spot).phase.into();
                self.arrive(spot, arrivals, leaves, lane);
                self.warp.write_defined(&self.frame, phase, 1 << lane, &[number; LANES]);
            }
            Signal::Deliver { bytes } => {
                self.mbarrier(spot).bytes.came += u64::from(self.operand(bytes, lane) as u32)
            }
            Signal::Expect { .. } | Signal::Test { .. } => {}
        }
        self.deliver(spot, 0);
        Ok(())
    }

    fn set_up(&mut self, spot: Spot, arrivals: Reg, lane: usize) -> Running {
        let arrivals = self.operand(arrivals, lane) as u32;
        if !(1..=MAX_ARRIVALS).contains(&arrivals) || spot.rank != self.rank() {
            return Err(self.fail(Slip::Invalid(Invalid::Arrivals), 1 << lane));
        }
        let earlier = self.block.signals.mbarriers.get(&spot.offset);
        let copies = match earlier {
            Some(earlier) => earlier.copies.next(),
            None => self.new_agent()?,
        };
        let (bytes, bytes_of_the_last_phase, gathered, released) = Default::default();
        let mbarrier = Mbarrier {
            init: (self.thread(lane), self.block.order.time, self.site),
            arrivals,
            phase: 0,
            copies,
            missing: arrivals,
            bytes,
            bytes_of_the_last_phase,
            gathered,
            released,
        };
        self.block.signals.mbarriers.insert(spot.offset, mbarrier);
        self.block.shared.bytes[spot.offset..][..BYTES].copy_from_slice(MARK);
        self.block.shared.mark_written(spot.offset..spot.offset + BYTES);
        Ok(())
    }

    fn arrive(&mut self, spot: Spot, arrivals: Reg, leaves: bool, lane: usize) {
        let count = self.operand(arrivals, lane) as u32;
        self.visit(spot.rank, (self.block.number, self.thread(lane)), self.block.order.time, lane);
        let known = self.release(1 << lane);
        let mbarrier = self.mbarrier(spot);
        let Some(missing) = mbarrier.missing.checked_sub(count) else {
            let slip = Slip::ExtraArrival { arrivals: mbarrier.arrivals, init: mbarrier.init.2 };
            return self.report(Cause::Slip(slip), 0, 1 << lane);
        };
        mbarrier.missing = missing;
        mbarrier.arrivals -= if leaves { count } else { 0 };
        mbarrier.gathered.join(&known);
    }

    /// The agent of a copy that starts now.
    pub(super) fn copies_of(&mut self, spot: Spot) -> Agent {
        self.mbarrier(spot).copies
    }

    /// Reports a copy whose bytes could count towards the phase before the one that they have.
    pub(super) fn check_phase_is_certain(&mut self, spot: Spot, bytes: u64, lane: usize) {
        let Mbarrier { phase, copies, bytes_of_the_last_phase: last, .. } = *self.mbarrier(spot);
        let is_certain = || copies.previous().is_before(&self.block.order, self.thread(lane));
        if self.launch.options.checks
            && phase > 0
            && !is_certain()
            && !self.launch.reports.has_overtaken()
        {
            let slip = Slip::StrayBytes { bytes, expected: last.expected, copy: self.site };
            let site = last.site.unwrap_or(self.site);
            self.report_incident(Incident { cause: Cause::Slip(slip), site, offset: 0 }, 1 << lane);
        }
    }

    pub(super) fn deliver(&mut self, spot: Spot, bytes: u64) {
        let mbarrier = self.mbarrier(spot);
        mbarrier.bytes.came += bytes;
        mbarrier.end_phase_if_due();
        self.block.signals.has_changed = true;
    }

    /// Gives whether the phase is over for all the lanes.
    fn test_phase(&mut self, spot: Spot, is_over: Reg, phase: Reg, mask: u32) -> bool {
        self.require_defined(phase, mask);
        let mbarrier = self.mbarrier(spot);
        let Mbarrier { phase: present, arrivals, missing, bytes, .. } = *mbarrier;
        let known = mbarrier.released.clone();
        let results = self.read(phase).map(|wanted| (wanted ^ u64::from(present)) & 1);
        let passed = lanes(mask).fold(0, |all, lane| all | (results[lane] as u32) << lane);
        self.warp.write_defined(&self.frame, is_over, mask, &results);
        self.acquire(&known, passed);
        if passed != mask {
            let Bytes { expected, came, site } = bytes;
            let (slip, site) = match missing {
                0 => (Slip::WrongBytes { expected, came, wait: self.site }, site),
                _ => (Slip::Stuck(Awaited::Mbarrier { phase: present, missing, arrivals }), None),
            };
            self.stall(slip, site.unwrap_or(self.site), mask & !passed);
        }
        passed == mask
    }
}
