//! Comparisons: `setp`, which gives predicates, `set`, which gives numbers, and `slct`.

use super::arithmetic::typed;
use super::function::{Decoded, Decoder, Fault};
use crate::alu::half::{self, Halves};
use crate::alu::{Alu, Modifiers};
use crate::program::Reg;
use crate::ptx::Operand;

type Combine = fn(u64, u64) -> u64;

/// One test, or for a pair one for each half; and how a third operand is combined with it.
fn tests(modifiers: &mut Modifiers) -> Option<(Vec<Alu>, Option<Combine>)> {
    let combine = modifiers.one_of(&["and", "or", "xor"]).map(|word| -> Combine {
        match word {
            "and" => |a, b| a & b,
            "or" => |a, b| a | b,
            _ => |a, b| a ^ b,
        }
    });
    let tests = match Halves::take(modifiers) {
        Some(Halves { ty, is_pair }) => {
            half::compare(modifiers, ty)?.into_iter().take(1 + usize::from(is_pair)).collect()
        }
        None => {
            let ty = modifiers.ty()?;
            vec![typed("setp", modifiers, ty)?]
        }
    };
    modifiers.0.is_empty().then_some((tests, combine))
}

impl<'a> Decoder<'_, 'a> {
    /// A second result is the opposite of the first, or for a pair that of the high halves.
    pub fn setp(&mut self, modifiers: &mut Modifiers, operands: &[Operand<'a>]) -> Decoded {
        let (mut tests, combine) = tests(modifiers).ok_or(Fault::Unsupported)?;
        let (to, from) = self.split(operands, 2 + usize::from(combine.is_some()))?;
        let (first, second) = self.destinations(to)?;
        if combine.is_none() && (second.is_none() || tests.len() == 2) {
            for (to, test) in [Some(first), second].into_iter().flatten().zip(tests) {
                self.emit_alu(to, test, &from);
            }
            return Ok(());
        }
        let holds: Vec<Reg> = tests.drain(..).map(|test| self.compute(test, &from[..2])).collect();
        let other = self.compute(Alu::copy(), &from[2..]);
        let combine = combine.unwrap_or(|a, _| a);
        let of_second = holds.get(1).map_or((holds[0], 1), |high| (*high, 0));
        for (to, (holds, invert)) in [(second, of_second), (Some(first), (holds[0], 0))] {
            if let Some(to) = to {
                let alu = Alu::rare(2, move |a, b, _, _| combine(a ^ invert, b));
                self.emit_alu(to, alu, &[holds, other]);
            }
        }
        Ok(())
    }

    pub fn set(&mut self, modifiers: &mut Modifiers, operands: &[Operand<'a>]) -> Decoded {
        let at = modifiers.0.len().checked_sub(2).ok_or(Fault::Unsupported)?;
        let result = modifiers.0.remove(at);
        let (tests, combine) = tests(modifiers).ok_or(Fault::Unsupported)?;
        let yes: u64 = match result {
            "f32" => 1f32.to_bits().into(),
            "f16" | "f16x2" => 0x3c00,
            "bf16" | "bf16x2" => 0x3f80,
            "u16" | "s16" | "u32" | "s32" if tests.len() == 2 => 0xffff,
            "u16" | "s16" | "u32" | "s32" => u64::MAX,
            _ => return Err(Fault::Unsupported),
        };
        let (to, from) = self.split(operands, 2 + usize::from(combine.is_some()))?;
        let (is_pair, combine) = (tests.len() == 2, combine.unwrap_or(|a, _| a));
        let mut inputs = vec![from.get(2).copied().unwrap_or(Reg::ZERO)];
        inputs.extend(tests.into_iter().map(|test| self.compute(test, &from[..2])));
        let alu = Alu::rare(inputs.len(), move |other, low, high, _| {
            let number = |holds: u64| yes * (combine(holds, other) & 1);
            if is_pair { number(high) << 16 | number(low) } else { number(low) }
        });
        let to = self.destination(to)?;
        self.emit_alu(to, alu, &inputs);
        Ok(())
    }

    /// The first operand if the third is at least zero, and otherwise the second.
    pub fn slct(&mut self, modifiers: &mut Modifiers, operands: &[Operand<'a>]) -> Decoded {
        modifiers.ty();
        modifiers.0.push("ge");
        let (mut tests, _) = tests(modifiers).ok_or(Fault::Unsupported)?;
        let (to, from) = self.split(operands, 3)?;
        let holds = self.compute(tests.remove(0), &[from[2], Reg::ZERO]);
        let to = self.destination(to)?;
        self.emit_alu(to, Alu::select(), &[from[0], from[1], holds]);
        Ok(())
    }
}
