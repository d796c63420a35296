//! Vector registers, each of which is so many plain ones.

use super::function::{Decoded, Decoder, Symbol};
use crate::alu::Alu;
use crate::program::Reg;
use crate::ptx::Operand;

impl<'a> Decoder<'_, 'a> {
    /// A new register of so many elements.
    pub fn new_register(&mut self, element_bytes: u64, len: usize) -> Symbol {
        let reg = self.temporary();
        if len <= 1 {
            return Symbol::Register { reg, bytes: element_bytes };
        }
        self.function.registers += len - 1;
        Symbol::Vector { first: reg, len, element_bytes }
    }

    /// An element by its name, such as `%v.x`.
    pub fn named_element(&mut self, name: &'a str) -> Option<Symbol> {
        let (vector, element) = name.split_once('.')?;
        let index = "xyzwrgba".find(element).filter(|_| element.len() == 1)?;
        self.element(vector, index % 4)
    }

    pub fn element(&mut self, vector: &'a str, index: usize) -> Option<Symbol> {
        let Symbol::Vector { first, len, element_bytes } = self.symbol(vector)? else {
            return None;
        };
        let reg = Reg(first.0 + index as u32);
        (index < len).then_some(Symbol::Register { reg, bytes: element_bytes })
    }

    /// A vector register as its elements in braces. Any other operand stays as it is.
    pub fn spell_out(&mut self, operand: &Operand<'a>) -> Operand<'a> {
        match *operand {
            Operand::Name(name, 0) if let Some(Symbol::Vector { len, .. }) = self.symbol(name) => {
                Operand::Vector((0..len).map(|index| Operand::Element(name, index)).collect())
            }
            _ => operand.clone(),
        }
    }

    /// `mov.v2` and `mov.v4`. All are read before any is written.
    pub fn move_vector(&mut self, len: usize, operands: &[Operand<'a>]) -> Decoded {
        let [to, from] = self.exactly(operands)?;
        let from = self.sources(self.vector(from, len)?)?;
        let held: Vec<Reg> = from.iter().map(|reg| self.compute(Alu::copy(), &[*reg])).collect();
        for (to, from) in self.results(to, len)?.into_iter().zip(held) {
            self.emit_alu(to, Alu::copy(), &[from]);
        }
        Ok(())
    }

    pub fn vector<'o>(&self, operand: &'o Operand<'a>, len: usize) -> Decoded<&'o [Operand<'a>]> {
        match operand {
            Operand::Vector(parts) if parts.len() == len => Ok(parts),
            _ => Err(self.malformed(&format!("expected {len} register(s) in braces"))),
        }
    }

    pub fn results(&mut self, operand: &Operand<'a>, len: usize) -> Decoded<Vec<Reg>> {
        self.vector(operand, len)?.iter().map(|to| self.destination(to)).collect()
    }
}
