//! Calls. Arguments and results go through the stack, even those that PTX keeps in registers.

use super::function::{Decoded, Decoder, Fault, Symbol};
use crate::program::{Access, Call, Op, Order, Reg, Slot};
use crate::ptx::Operand;

/// A register's elements, and the slot through which they pass.
pub(super) struct Passed {
    slot: Slot,
    registers: Vec<Reg>,
}

impl Passed {
    pub fn of(symbol: Symbol, slot: Slot) -> Option<Self> {
        let registers = match symbol {
            Symbol::Register { reg, .. } => vec![reg],
            Symbol::Vector { first, len, .. } => (first.0..).take(len).map(Reg).collect(),
            Symbol::Frame(_) | Symbol::Address(_) => return None,
        };
        // The simulator's registers have 8 bytes.
        (slot.bytes <= 8 * registers.len()).then_some(Self { slot, registers })
    }
}

impl<'a> Decoder<'_, 'a> {
    pub fn call(&mut self, operands: &[Operand<'a>]) -> Decoded {
        let (results, rest) = match operands {
            [Operand::List(results), rest @ ..] => (&results[..], rest),
            rest => (&[][..], rest),
        };
        let (target, arguments) = match rest {
            [target, Operand::List(arguments), ..] => (target, &arguments[..]),
            [target, ..] => (target, &[][..]),
            [] => return Err(self.malformed("this call names no function")),
        };
        let frame_top = self.frame_top;
        let (arguments, sent) = self.slots(arguments, false)?;
        let (results, received) = self.slots(results, true)?;
        let call = Call { target: self.source(target)?, arguments, results };
        self.pass(&sent, Op::Store);
        self.emit(Op::Call(Box::new(call)));
        self.pass(&received, Op::Load);
        self.frame_top = frame_top;
        Ok(())
    }

    pub fn emit_return(&mut self) {
        let results = std::mem::take(&mut self.results_in_registers);
        self.pass(&results, Op::Store);
        self.results_in_registers = results;
        self.emit(Op::Return);
    }

    /// Loads each from its slot, or stores it there.
    pub fn pass(&mut self, all: &[Passed], op: fn(Access) -> Op) {
        for Passed { slot, registers } in all {
            let base = self.temporary();
            self.emit(Op::FrameAddress { to: base, offset: slot.offset as u64 });
            let element_bytes = slot.bytes / registers.len();
            for (index, reg) in registers.iter().enumerate() {
                self.emit(op(Access {
                    base,
                    base_mask: u64::MAX,
                    offset: (index * element_bytes) as u64,
                    values: vec![*reg],
                    element_bytes,
                    is_signed: false,
                    order: Order::Plain,
                }));
            }
        }
    }

    fn slots(
        &mut self,
        operands: &[Operand<'a>],
        are_results: bool,
    ) -> Decoded<(Vec<Slot>, Vec<Passed>)> {
        let (mut slots, mut passed) = (Vec::new(), Vec::new());
        for operand in operands {
            let named = if let Operand::Name(name, 0) = operand { self.symbol(name) } else { None };
            let (symbol, bytes) = match named {
                Some(Symbol::Frame(slot)) => {
                    slots.push(slot);
                    continue;
                }
                Some(symbol @ Symbol::Register { bytes, .. }) => (symbol, bytes),
                Some(symbol @ Symbol::Vector { len, element_bytes, .. }) => {
                    (symbol, len as u64 * element_bytes)
                }
                _ if are_results => {
                    (Symbol::Register { reg: self.destination(operand)?, bytes: 8 }, 8)
                }
                _ => (Symbol::Register { reg: self.source(operand)?, bytes: 8 }, 8),
            };
            let slot = self.reserve("an argument", bytes, bytes, self.at)?;
            slots.push(slot);
            passed.push(Passed::of(symbol, slot).ok_or(Fault::Unsupported)?);
        }
        Ok((slots, passed))
    }
}
