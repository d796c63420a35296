//! Shuffles, votes and warp syncs, which wait for the lanes that their mask names.

use super::step::Step;
use super::warp::State;
use crate::alu::Int;
use crate::check::{Cause, Incident, Mark};
use crate::program::{Collective, CollectiveKind as Kind, LANES, Op, Row, lanes};

/// What each waiting lane brought.
struct Meeting {
    kinds: [Option<Kind>; LANES],
    masks: [u32; LANES],
    values: Row,
}

impl Meeting {
    /// The waiting lanes that `lane` is meeting with.
    fn partners(&self, lane: usize) -> u32 {
        let agrees = |other: &usize| {
            self.masks[*other] == self.masks[lane] && self.kinds[*other] == self.kinds[lane]
        };
        lanes(self.masks[lane]).filter(agrees).fold(0, |all, other| all | 1 << other)
    }
}

impl<'a> Step<'_, 'a> {
    /// Whether all 32 lanes are here to shuffle, with nothing to wait for and nothing to check.
    pub fn is_a_plain_shuffle(&self, collective: &Collective, mask: u32) -> bool {
        let is_shuffle = matches!(
            collective.kind,
            Kind::ShuffleIndex | Kind::ShuffleUp | Kind::ShuffleDown | Kind::ShuffleXor
        );
        let named = || self.read(collective.mask).iter().fold(mask, |all, own| all & *own as u32);
        is_shuffle && !self.launch.options.is_watching() && named() == u32::MAX
    }

    #[inline(never)]
    pub fn shuffle_whole_warp(&mut self, collective: &Collective) {
        let [values, operands, clamps] = collective.from.map(|reg| self.read(reg));
        let (mut results, mut in_range) = ([0; LANES], [0; LANES]);
        for lane in 0..LANES {
            let source = source_lane(collective.kind, lane, operands[lane], clamps[lane]);
            (results[lane], in_range[lane]) =
                (values[source.unwrap_or(lane)], source.is_some().into());
        }
        for (to, values) in [(collective.to, &results), (collective.in_range, &in_range)] {
            to.into_iter().for_each(|to| self.warp.write(&self.frame, to, u32::MAX, values));
        }
    }

    /// Carries out each collective instruction whose lanes have all arrived.
    pub fn complete_collectives(&mut self) {
        let module = self.module;
        let mut meeting = Meeting { kinds: [None; LANES], masks: [0; LANES], values: [0; LANES] };
        let mut waiting: Vec<(usize, &'a Collective)> = Vec::new();
        for (at, path) in
            self.warp.paths.iter().enumerate().filter(|(_, path)| path.state == State::AtCollective)
        {
            let Op::Collective(collective) = &path.instruction(module).op else { continue };
            let [masks, values] = [collective.mask, collective.from[0]]
                .map(|reg| self.warp.read(module, &path.frame, reg));
            for lane in lanes(path.mask) {
                meeting.kinds[lane] = Some(collective.kind);
                (meeting.masks[lane], meeting.values[lane]) = (masks[lane] as u32, values[lane]);
            }
            waiting.push((at, collective));
        }
        let mut partners = [0; LANES];
        loop {
            let mut complete = 0;
            for lane in (0..LANES).filter(|&lane| meeting.kinds[lane].is_some()) {
                let as_before = lane > 0
                    && (meeting.kinds[lane - 1], meeting.masks[lane - 1])
                        == (meeting.kinds[lane], meeting.masks[lane]);
                partners[lane] =
                    if as_before { partners[lane - 1] } else { meeting.partners(lane) };
                let is_outside = meeting.masks[lane] >> lane & 1 == 0;
                complete |= u32::from(
                    is_outside || partners[lane] == meeting.masks[lane] & self.warp.alive,
                ) << lane;
            }
            // A path moves as one, so one lane that must wait holds back the rest.
            let Some(held) =
                waiting.iter().position(|(at, _)| self.warp.paths[*at].mask & !complete != 0)
            else {
                break;
            };
            lanes(self.warp.paths[waiting.swap_remove(held).0].mask)
                .for_each(|lane| meeting.kinds[lane] = None);
        }
        let (frame, site) = (self.frame.clone(), self.site);
        for (at, collective) in waiting {
            let path = &mut self.warp.paths[at];
            let mask = path.mask;
            (self.frame, self.site) = (path.frame.clone(), path.site(module));
            path.resume();
            self.carry_out(collective, mask, &meeting, &partners);
        }
        (self.frame, self.site) = (frame, site);
    }

    fn carry_out(
        &mut self,
        collective: &Collective,
        mask: u32,
        meeting: &Meeting,
        partners: &[u32; LANES],
    ) {
        let (mut results, mut in_range, mut undefined) = (meeting.values, [0; LANES], Vec::new());
        let sent_marks = self.has_marks().then(|| self.marks_of(collective.from[0]));
        let mut marks = [Mark::NONE; LANES];
        let where_value = |group: u32, test: &dyn Fn(u64) -> bool| {
            lanes(group)
                .filter(|&lane| test(meeting.values[lane]))
                .fold(0, |all, lane| all | 1u32 << lane)
        };
        for lane in lanes(mask) {
            let group = partners[lane];
            if meeting.masks[lane] >> lane & 1 == 0 {
                self.report(Cause::OutsideMask(meeting.masks[lane]), 0, 1 << lane);
                continue;
            }
            let speaks_for_all =
                self.launch.options.checks && group.trailing_zeros() as usize == lane;
            if speaks_for_all {
                self.block.order.meet(self.warp.number, group);
            }
            let yes = || where_value(group, &|vote| vote & 1 == 1);
            results[lane] = match collective.kind {
                Kind::Sync => {
                    if speaks_for_all {
                        self.block.order.sync_warp(self.warp.number, group);
                    }
                    0
                }
                Kind::Ballot => yes().into(),
                Kind::All => (yes() == group).into(),
                Kind::Any => (yes() != 0).into(),
                Kind::Uniform => (yes() == 0 || yes() == group).into(),
                Kind::Match(bits) => {
                    where_value(group, &|other| (other ^ meeting.values[lane]) & bits == 0).into()
                }
                Kind::MatchAll(bits) => {
                    let alike =
                        where_value(group, &|other| (other ^ meeting.values[lane]) & bits == 0);
                    in_range[lane] = (alike == group).into();
                    in_range[lane] * u64::from(group)
                }
                Kind::Elect => {
                    in_range[lane] = (group.trailing_zeros() as usize == lane).into();
                    group.trailing_zeros().into()
                }
                Kind::Reduce(operation, is_signed) => {
                    let values = lanes(group)
                        .map(|lane| Int::new(32, is_signed).value(meeting.values[lane]));
                    values.reduce(|a, b| operation.combine(a, b)).unwrap_or(0) as u64
                }
                shuffle => {
                    let source = source_lane(
                        shuffle,
                        lane,
                        self.read(collective.from[1])[lane],
                        self.read(collective.from[2])[lane],
                    );
                    in_range[lane] = source.is_some().into();
                    let source = source.unwrap_or(lane);
                    if self.launch.options.checks {
                        let absent = Incident {
                            cause: Cause::AbsentLane(source as u32),
                            site: self.site,
                            offset: 0,
                        };
                        let sent = self.warp.undefined.register(
                            self.frame.registers.start,
                            collective.from[0],
                            source,
                        );
                        undefined.extend(
                            if group >> source & 1 == 0 { Some(absent) } else { sent }
                                .map(|origin| (lane, origin)),
                        );
                    }
                    marks[lane] = sent_marks.map_or(Mark::NONE, |sent| sent[source]);
                    meeting.values[source]
                }
            };
        }
        for (to, values) in [(collective.to, &results), (collective.in_range, &in_range)] {
            to.into_iter().for_each(|to| self.warp.write_defined(&self.frame, to, mask, values));
        }
        if let Some(to) = collective.to.filter(|_| self.has_marks()) {
            self.set_marks(to, mask, &marks);
        }
        for ((lane, origin), to) in undefined.into_iter().zip(collective.to.into_iter().cycle()) {
            self.warp.undefined.set_register(self.frame.registers.start, to, lane, Some(origin));
        }
    }
}

/// The lane that a shuffle reads, if it is in range. `clamp` holds the limit and a segment mask.
fn source_lane(kind: Kind, lane: usize, operand: u64, clamp: u64) -> Option<usize> {
    let (lane, operand) = (lane as i32, operand as i32 & 31);
    let segment = (clamp >> 8) as i32 & 31;
    let limit = lane & segment | clamp as i32 & 31 & !segment;
    let source = match kind {
        Kind::ShuffleUp => return (lane - operand >= limit).then_some((lane - operand) as usize),
        Kind::ShuffleDown => lane + operand,
        Kind::ShuffleXor => lane ^ operand,
        _ => lane & segment | operand & !segment,
    };
    (source <= limit).then_some(source as usize)
}
