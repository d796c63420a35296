//! Instructions that read and write only registers.

use super::function::{Decoded, Decoder, Fault};
use super::operands::special;
use crate::alu::floats::Floats;
use crate::alu::half::{self, Halves};
use crate::alu::{Alu, Int, Modifiers, Type, convert, float, integer, packed};
use crate::memory::Region;
use crate::program::{Op, Reg, Special};
use crate::ptx::Operand;

impl<'a> Decoder<'_, 'a> {
    pub fn arithmetic(
        &mut self,
        name: &str,
        modifiers: &mut Modifiers,
        operands: &[Operand<'a>],
    ) -> Decoded {
        let floats = Floats::of(name, &modifiers.0);
        let alu = match name {
            "cvt" => convert::decode(modifiers),
            "isspacep" => is_in_space(modifiers),
            "dp4a" | "dp2a" => packed::dot_product(name, modifiers),
            _ if modifiers.0.iter().any(|word| matches!(*word, "u16x2" | "s16x2"))
                || modifiers.0 == ["relu", "s32"]
                || modifiers.0 == ["s32", "relu"] =>
            {
                packed::sideways(name, modifiers)
            }
            // From `sm_100` on, these can take three operands.
            "min" | "max" if operands.len() == 4 => None,
            _ if name != "mov"
                && let Some(halves) = Halves::take(modifiers) =>
            {
                half::decode(name, modifiers, halves)
            }
            _ => {
                let ty = modifiers.ty().ok_or(Fault::Unsupported)?;
                match (name, ty) {
                    ("mov", _) if modifiers.take("v2") => return self.move_vector(2, operands),
                    ("mov", _) if modifiers.take("v4") => return self.move_vector(4, operands),
                    ("mov", _) => return self.mov(ty, operands),
                    ("selp", _) => Some(Alu::select()),
                    ("activemask", _) => {
                        let to = self.destination(&self.exactly::<1>(operands)?[0])?;
                        self.emit(Op::Special { to, which: Special::ActiveMask });
                        return Ok(());
                    }
                    ("cvta", _) => {
                        modifiers.take("to");
                        modifiers
                            .one_of(&["global", "shared", "shared::cta", "local", "const", "param"])
                            .map(|_| Alu::copy())
                    }
                    (_, Type::Int(int))
                        if matches!(name, "addc" | "subc" | "madc")
                            || modifiers.0.contains(&"cc") =>
                    {
                        return self.carrying(name, modifiers, int, operands);
                    }
                    _ => typed(name, modifiers, ty),
                }
            }
        };
        let alu = alu.filter(|_| modifiers.0.is_empty()).ok_or(Fault::Unsupported)?;
        self.apply(Alu { floats, ..alu }, operands)
    }

    pub fn apply(&mut self, alu: Alu, operands: &[Operand<'a>]) -> Decoded {
        let (to, from) = self.split(operands, alu.arity)?;
        let to = self.destination(to)?;
        self.emit_alu(to, alu, &from);
        Ok(())
    }

    /// The first operand, and the `arity` sources after it.
    pub fn split<'o>(
        &mut self,
        operands: &'o [Operand<'a>],
        arity: usize,
    ) -> Decoded<(&'o Operand<'a>, Vec<Reg>)> {
        match operands {
            [to, from @ ..] if from.len() == arity => Ok((to, self.sources(from)?)),
            _ => Err(self.wrong_count(arity + 1, operands.len())),
        }
    }

    fn mov(&mut self, ty: Type, operands: &[Operand<'a>]) -> Decoded {
        let part = |count: usize| match count {
            2 | 4 if ty.bits() >= 16 => Ok(Int::new(ty.bits() / count as u32, false)),
            1 => Ok(Int::new(ty.bits(), false)),
            _ => Err(Fault::Unsupported),
        };
        match self.exactly(operands)? {
            [Operand::Vector(_), Operand::Vector(_)] => return Err(Fault::Unsupported),
            [Operand::Vector(parts), whole] => {
                let (Int { bits, .. }, whole) = (part(parts.len())?, self.source(whole)?);
                for (operand, shift) in parts.iter().zip((0..).step_by(bits as usize)) {
                    let to = self.destination(operand)?;
                    self.emit_alu(to, Alu::shift_right(shift), &[whole]);
                }
            }
            [whole, Operand::Vector(parts)] => {
                let (Int { bits, .. }, from) = (part(parts.len())?, self.sources(parts)?);
                let to = self.destination(whole)?;
                self.emit_alu(to, Alu::join(parts.len(), bits), &from);
            }
            [to, Operand::Name(name, 0)] if special(name).is_some() => {
                let (to, which) = (self.destination(to)?, special(name).ok_or(Fault::Unsupported)?);
                self.emit(Op::Special { to, which });
            }
            _ => self.apply(Alu::copy(), operands)?,
        }
        Ok(())
    }

    /// The instructions that read or write the carry flag, which is kept in a register.
    fn carrying(
        &mut self,
        name: &str,
        modifiers: &mut Modifiers,
        ty: Int,
        operands: &[Operand<'a>],
    ) -> Decoded {
        let (operation, reads_carry) =
            name.strip_suffix('c').map_or((name, false), |rest| (rest, true));
        let writes_carry = modifiers.take("cc");
        let (to, mut from) = self.split(operands, 2 + usize::from(operation == "mad"))?;
        match operation {
            "add" | "sub" => {}
            "mad" => {
                let multiply = integer::decode("mul", modifiers, ty).ok_or(Fault::Unsupported)?;
                from = vec![self.compute(multiply, &from[..2]), from[2]];
            }
            _ => return Err(Fault::Unsupported),
        }
        let carry = self.carry.unwrap_or_else(|| self.temporary());
        self.carry = Some(carry);
        let no_carry = self.tables.constant((operation == "sub").into());
        from.push(if reads_carry { carry } else { no_carry });
        let (result, carry_out) = integer::with_carry(ty, operation == "sub");
        let result = self.compute(result, &from);
        if writes_carry {
            self.emit_alu(carry, carry_out, &from);
        }
        let to = self.destination(to)?;
        self.emit_alu(to, Alu::copy(), &[result]);
        Ok(())
    }
}

pub(super) fn typed(name: &str, modifiers: &mut Modifiers, ty: Type) -> Option<Alu> {
    match ty {
        Type::Int(int) => integer::decode(name, modifiers, int),
        Type::F32 => float::decode::<f32>(name, modifiers),
        Type::F64 => float::decode::<f64>(name, modifiers),
        Type::F16 | Type::BF16 => None,
    }
}

fn is_in_space(modifiers: &mut Modifiers) -> Option<Alu> {
    let test: fn(Region) -> bool = match modifiers.one_of(&["global", "shared", "local"])? {
        "global" => |region| matches!(region, Region::Global(_)),
        "shared" => |region| matches!(region, Region::Shared(_)),
        _ => |region| region == Region::Local,
    };
    Some(Alu::rare(1, move |address, _, _, _| test(Region::of(address)).into()))
}
