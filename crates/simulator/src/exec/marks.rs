//! Carries the marks of NaNs and infinities through each kind of instruction.

use super::step::Step;
use crate::alu::floats::Floats;
use crate::alu::{Alu, Flow};
use crate::check::{Birth, Mark, MarkedBytes};
use crate::memory::Region;
use crate::program::{LANES, Reg, Row, lanes};
use std::ops::Range;

type Marks = [Mark; LANES];

impl Step<'_, '_> {
    #[inline]
    pub fn has_marks(&self) -> bool {
        self.launch.reports.not_finite.any()
    }

    pub fn marks_of(&self, reg: Reg) -> Marks {
        let row = reg.as_constant().is_none().then(|| self.frame.registers.start + reg.0 as usize);
        row.and_then(|row| self.warp.marks.registers.get(&row)).copied().unwrap_or([Mark::NONE; _])
    }

    pub fn set_marks(&mut self, reg: Reg, mask: u32, new: &Marks) {
        let (mut marks, row) = (self.marks_of(reg), self.frame.registers.start + reg.0 as usize);
        lanes(mask).for_each(|lane| marks[lane] = new[lane]);
        match marks == [Mark::NONE; _] {
            true => self.warp.marks.registers.remove(&row),
            false => self.warp.marks.registers.insert(row, marks),
        };
    }

    /// The marks of a region's storage, and where a lane's `bytes` of it are among them.
    pub fn marked_bytes(
        &mut self,
        region: Region,
        lane: usize,
        bytes: Range<usize>,
    ) -> (&mut MarkedBytes, Range<u64>) {
        let (marked, start) = match region {
            Region::Local => (&mut self.warp.marks.stacks, (lane as u64) << 32),
            Region::Shared(_) => (&mut self.block.marks, 0),
            _ => (&mut self.launch.reports.not_finite.global, region.base()),
        };
        (marked, start + bytes.start as u64..start + bytes.end as u64)
    }

    pub fn copy_stack_marks(&mut self, lane: usize, from: Range<usize>, to: usize) {
        for (from, to) in from.zip(to..) {
            let (marked, source) = self.marked_bytes(Region::Local, lane, from..from + 1);
            let mark = marked.get(source);
            let (marked, target) = self.marked_bytes(Region::Local, lane, to..to + 1);
            marked.set(target, mark);
        }
    }

    /// As [`Warp::compute`](super::warp::Warp::compute), but it sees the result before an operand is lost.
    pub fn compute_with_marks(&mut self, alu: &Alu, to: Reg, from: &[Reg; 4], mask: u32) {
        let mut results = [0; LANES];
        let source = |index: usize| self.read(from[index]);
        (alu.run)(&mut results, source(0), source(1), source(2), source(3));
        if !self.warp.marks.registers.is_empty()
            || alu.floats.is_some_and(|floats| floats.result.any_not_finite(&results))
        {
            let marks = self.marks_of_results(alu, &from[..alu.arity], &results, mask);
            self.set_marks(to, mask, &marks);
        }
        self.warp.write(&self.frame, to, mask, &results);
    }

    #[cold]
    fn marks_of_results(&mut self, alu: &Alu, from: &[Reg], results: &Row, mask: u32) -> Marks {
        let sent: Vec<Marks> = from.iter().map(|reg| self.marks_of(*reg)).collect();
        let mut marks = [Mark::NONE; LANES];
        for lane in lanes(mask) {
            marks[lane] = match alu.floats {
                Some(floats) => self.mark_of_a_float(floats, from, &sent, results[lane], lane),
                None if alu.flow == Flow::Select => {
                    sent[usize::from(self.read(from[2])[lane] & 1 == 0)][lane]
                }
                // Libraries take floats apart, and put them together, as integers.
                None => sent.iter().map(|marks| marks[lane]).min().unwrap_or(Mark::NONE),
            };
        }
        marks
    }

    fn mark_of_a_float(
        &mut self,
        Floats { result: format, operands }: Floats,
        from: &[Reg],
        sent: &[Marks],
        bits: u64,
        lane: usize,
    ) -> Mark {
        let Some(result) = format.numbers(bits).find(|number| !number.is_finite()) else {
            return Mark::NONE;
        };
        let numbers = |reg: &Reg| operands.numbers(self.read(*reg)[lane]);
        let not_finite = from.iter().zip(sent).filter(|(reg, _)| !numbers(reg).all(f64::is_finite));
        let inherited = not_finite.map(|(_, marks)| marks[lane]).min().unwrap_or(Mark::NONE);
        let operands: Vec<f64> = from.iter().flat_map(numbers).collect();
        let is_as_bad =
            |operand: &f64| operand.is_nan() || (operand.is_infinite() && !result.is_nan());
        if inherited != Mark::NONE || operands.iter().any(is_as_bad) {
            return inherited.with_type(format.ty);
        }
        let thread = self.warp.first_thread(self.launch, self.block.number) + lane as u64;
        let birth = Birth { site: self.site, thread, operands, result, ty: format.ty };
        self.launch.reports.not_finite.add(birth)
    }
}
