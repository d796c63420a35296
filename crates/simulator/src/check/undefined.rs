//! Follows undefined values through a warp's registers and stacks.
//!
//! Copying one is harmless: a struct's padding is copied with it, and a shuffle's spare result is
//! often thrown away. The mistake is reported, where the value arose, once something depends on it.
//! The sums of a `wgmma` are undefined in the same way, until it has been waited for.

use super::{Cause, Incident, Slip};
use crate::alu::{Alu, Flow};
use crate::program::{Reg, Row, lanes};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// Where each undefined value arose. Almost always empty.
#[derive(Default)]
pub(crate) struct Undefined {
    /// By row and lane.
    registers: FxHashMap<(usize, usize), Incident>,
    /// By lane and byte.
    stack: FxHashMap<(usize, usize), Incident>,
}

impl Undefined {
    #[inline]
    pub fn any(&self) -> bool {
        !self.registers.is_empty() || !self.stack.is_empty()
    }

    /// `base` is the frame's first row.
    pub fn register(&self, base: usize, reg: Reg, lane: usize) -> Option<Incident> {
        reg.as_constant()
            .is_none()
            .then(|| self.registers.get(&(base + reg.0 as usize, lane)).copied())?
    }

    pub fn set_register(&mut self, base: usize, reg: Reg, lane: usize, origin: Option<Incident>) {
        set(&mut self.registers, (base + reg.0 as usize, lane), origin);
    }

    #[inline]
    pub fn clear(&mut self, base: usize, reg: Reg, mask: u32) {
        if self.any() {
            lanes(mask).for_each(|lane| self.set_register(base, reg, lane, None));
        }
    }

    /// A value is undefined only if all its bytes are: the rest may be padding beside a field.
    pub fn stack(&self, lane: usize, bytes: Range<usize>) -> Option<Incident> {
        bytes.map(|byte| self.stack.get(&(lane, byte)).copied()).reduce(Option::and)?
    }

    pub fn set_stack(&mut self, lane: usize, bytes: Range<usize>, origin: Option<Incident>) {
        bytes.for_each(|byte| set(&mut self.stack, (lane, byte), origin));
    }

    pub fn copy_stack(&mut self, lane: usize, from: Range<usize>, to: usize) {
        if !self.stack.is_empty() {
            from.zip(to..).for_each(|(from, to)| {
                self.set_stack(lane, to..to + 1, self.stack(lane, from..from + 1))
            });
        }
    }

    pub fn clear_unfinished_sums(&mut self, base: usize, registers: &[Reg]) {
        if self.any() {
            let rows: FxHashSet<usize> =
                registers.iter().map(|reg| base + reg.0 as usize).collect();
            self.registers
                .retain(|(row, _), origin| group(origin).is_none() || !rows.contains(row));
        }
    }

    /// The first so many groups of products are over.
    pub fn finish_sums(&mut self, groups: u32) {
        for values in [&mut self.registers, &mut self.stack] {
            values.retain(|_, origin| group(origin).is_none_or(|group| group >= groups));
        }
    }

    /// Passes undefined operands on to `to`. Returns the lanes that compute with unwritten memory,
    /// or with unfinished sums.
    pub fn compute(
        &mut self,
        base: usize,
        alu: &Alu,
        to: Reg,
        from: &[Reg; 4],
        choices: &Row,
        mask: u32,
    ) -> Vec<(usize, Incident)> {
        let mut used = Vec::new();
        for lane in lanes(mask) {
            let registers = from[..alu.arity].iter().filter(|reg| reg.as_constant().is_none());
            let origins = || registers.clone().map(|reg| self.register(base, *reg, lane));
            let is_reported_at_once = |origin: &Incident| {
                matches!(origin.cause, Cause::Uninitialised(_)) || group(origin).is_some()
            };
            let origin = match alu.flow {
                Flow::Select => {
                    let chosen = from[usize::from(choices[lane] & 1 == 0)];
                    self.register(base, from[2], lane).or(self.register(base, chosen, lane))
                }
                Flow::Move => origins().reduce(Option::and).flatten(),
                Flow::Compute => {
                    used.extend(
                        origins()
                            .flatten()
                            .filter(is_reported_at_once)
                            .map(|origin| (lane, origin)),
                    );
                    origins().flatten().find(|origin| !is_reported_at_once(origin))
                }
            };
            self.set_register(base, to, lane, origin);
        }
        used
    }
}

/// The group of products whose sum this is.
fn group(origin: &Incident) -> Option<u32> {
    match origin.cause {
        Cause::Slip(Slip::UnfinishedSums { group, .. }) => Some(group),
        _ => None,
    }
}

fn set(
    map: &mut FxHashMap<(usize, usize), Incident>,
    key: (usize, usize),
    origin: Option<Incident>,
) {
    match origin {
        Some(origin) => map.insert(key, origin),
        None => map.remove(&key),
    };
}
