//! Calls and returns. Arguments and results are copied between the two stack frames.

use super::step::{Next, Step};
use super::warp::{Frame, Path, State};
use super::{Running, Stop};
use crate::check::Cause;
use crate::error::Error;
use crate::limits;
use crate::memory::FUNCTION_BASE;
use crate::program::{Call, Function, Op, Slot, lanes};
use std::rc::Rc;

impl Step<'_, '_> {
    pub fn call(&mut self, call: &Call, pc: u32, mask: u32) -> Running<Next> {
        for (address, group) in self.group_by_value(call.target, u64::MAX, mask) {
            let index = usize::try_from(address.wrapping_sub(FUNCTION_BASE)).unwrap_or(usize::MAX);
            let Some(function) = self.module.functions.get(index) else {
                self.report(Cause::WildJump, 0, group);
                return Err(Stop::Reported);
            };
            if let Some(error) = &function.unsupported {
                return Err(Stop::Refused(error.clone()));
            }
            if let Some(system_call) = function.system_call {
                self.system_call(system_call, call, group)?;
                self.fork(group, pc + 1, State::Ready);
                continue;
            }
            let frame = self.new_frame(index, function, pc)?;
            self.warp.make_room(self.launch, &frame)?;
            self.copy_slots(
                (self.frame.stack.start, &call.arguments),
                (frame.stack.start, &function.parameters),
                group,
            );
            self.warp.paths.push(Path {
                mask: group,
                pc: 0,
                frame: Rc::new(frame),
                state: State::Ready,
            });
        }
        Ok(Next::Left)
    }

    fn new_frame(&self, index: usize, function: &Function, pc: u32) -> Running<Frame> {
        let caller = &self.frame;
        let stack_start = caller.stack.end.next_multiple_of(function.frame_align);
        let frame = Frame {
            function: index,
            caller: Some((caller.clone(), pc)),
            depth: caller.depth + 1,
            registers: caller.registers.end..caller.registers.end + function.registers,
            stack: stack_start..stack_start + function.frame_bytes,
            site: self.site,
        };
        let excess = if frame.depth > limits::CALL_DEPTH {
            format!("calls are nested more than {} deep", limits::CALL_DEPTH)
        } else if frame.stack.end > limits::LOCAL_BYTES {
            format!("a thread's stack grows past {} bytes", limits::LOCAL_BYTES)
        } else {
            return Ok(frame);
        };
        let place = &self.module.sites[self.site as usize];
        Err(Stop::Refused(Error::Limit(format!("{excess} at {place}; does the recursion end?"))))
    }

    pub fn return_from_call(&mut self, mask: u32) -> Next {
        let Some((caller, pc)) = self.frame.caller.clone() else { return self.exit(mask) };
        if let Op::Call(call) = &self.module.functions[caller.function].code[pc as usize].op {
            let results = &self.module.functions[self.frame.function].results;
            self.copy_slots(
                (self.frame.stack.start, results),
                (caller.stack.start, &call.results),
                mask,
            );
        }
        self.warp.paths.push(Path { mask, pc: pc + 1, frame: caller, state: State::Ready });
        Next::Left
    }

    /// Each side is the start of a frame, and slots within it.
    fn copy_slots(&mut self, from: (usize, &[Slot]), to: (usize, &[Slot]), mask: u32) {
        for (source, target) in from.1.iter().zip(to.1) {
            let (start, len) = (from.0 + source.offset, source.bytes.min(target.bytes));
            for lane in lanes(mask) {
                self.warp.stacks[lane].copy_within(start..start + len, to.0 + target.offset);
                self.warp.undefined.copy_stack(lane, start..start + len, to.0 + target.offset);
                if self.has_marks() {
                    self.copy_stack_marks(lane, start..start + len, to.0 + target.offset);
                }
            }
        }
    }
}
