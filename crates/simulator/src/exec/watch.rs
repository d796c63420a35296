//! Tells a launch's watcher, if it has one, what a warp does.

use super::step::Step;
use crate::check::Incident;
use crate::program::{Instruction, Op};
use crate::watch::{Event, Lanes};

impl Step<'_, '_> {
    pub(super) fn who(&self, mask: u32) -> Lanes {
        Lanes { block: self.block.number, warp: self.warp.number as u32, mask }
    }

    #[cold]
    pub(super) fn tell_of_instruction(&mut self, instruction: &Instruction, mask: u32) {
        let is_bookkeeping = match &instruction.op {
            Op::Goto(_) | Op::Return | Op::Exit | Op::FrameAddress { .. } => true,
            Op::Branch(_) => instruction.guard.is_none(),
            Op::Alu { alu, .. } => alu.flow == crate::alu::Flow::Move,
            _ => false,
        };
        if !is_bookkeeping {
            let location = &self.module.sites[self.site as usize];
            self.launch.tell(Event::Runs { who: self.who(mask), location });
        }
    }

    pub(super) fn tell_of_mistake(&mut self, Incident { cause, offset, .. }: Incident, mask: u32) {
        let address = cause.place().map(|place| place.region.base().wrapping_add_signed(offset));
        self.launch.tell(Event::Mistake { who: self.who(mask), kind: cause.kind(), address });
    }
}
