//! Branches and calls, and the instructions at which threads wait for each other.

use super::function::{Decoded, Decoder, Fault, Symbol};
use crate::alu::{Modifiers, Type};
use crate::program::{Call, Collective, CollectiveKind, Op, Reduction, Reg, Slot, Tally};
use crate::ptx::Operand;

impl<'a> Decoder<'_, 'a> {
    pub fn control(
        &mut self,
        name: &str,
        modifiers: &mut Modifiers,
        operands: &[Operand<'a>],
    ) -> Decoded {
        modifiers.take("uni");
        let op = match (name, operands) {
            ("bra", [Operand::Name(label, 0)]) => Op::Branch(self.label(label)?),
            ("brx", [index, Operand::Name(table, 0)]) if modifiers.take("idx") => {
                let labels = self.scopes.iter().rev().find_map(|scope| scope.tables.get(table));
                let labels = labels.ok_or_else(|| {
                    self.malformed(&format!("there is no list of targets `{table}`"))
                })?;
                let targets =
                    labels.iter().map(|label| self.label(label)).collect::<Result<_, _>>()?;
                Op::Switch { index: self.source(index)?, targets }
            }
            ("call", _) => Op::Call(Box::new(self.call(operands)?)),
            ("ret", []) => Op::Return,
            ("exit", []) => Op::Exit,
            ("trap", []) => Op::Trap,
            ("nanosleep", [_]) if modifiers.take("u32") => Op::Sleep,
            _ => return Err(self.malformed(&format!("these operands do not fit `{name}`"))),
        };
        self.emit(op);
        Ok(())
    }

    fn call(&mut self, operands: &[Operand<'a>]) -> Decoded<Call> {
        let (results, rest) = match operands {
            [Operand::List(results), rest @ ..] => (&results[..], rest),
            rest => (&[][..], rest),
        };
        let (target, arguments) = match rest {
            [target, Operand::List(arguments), ..] => (target, &arguments[..]),
            [target, ..] => (target, &[][..]),
            [] => return Err(self.malformed("this call names no function")),
        };
        Ok(Call {
            target: self.source(target)?,
            arguments: self.slots(arguments)?,
            results: self.slots(results)?,
        })
    }

    fn slots(&mut self, operands: &[Operand<'a>]) -> Decoded<Vec<Slot>> {
        let slot = |operand: &Operand<'a>| match operand {
            Operand::Name(name, 0) => match self.symbol(name) {
                Some(Symbol::Frame(slot)) => Ok(slot),
                Some(_) => Err(Fault::Unsupported),
                None => Err(super::undeclared(name, self.at).into()),
            },
            _ => Err(Fault::Unsupported),
        };
        operands.iter().map(slot).collect()
    }

    pub fn collective(
        &mut self,
        name: &str,
        modifiers: &mut Modifiers,
        operands: &[Operand<'a>],
    ) -> Decoded {
        let is_synchronous = modifiers.take("sync");
        if matches!(name, "bar" | "barrier") && !modifiers.0.contains(&"warp") {
            return self.barrier(is_synchronous, modifiers, operands);
        }
        let ty = modifiers.ty();
        let bits = ty.map_or(32, |ty| ty.bits());
        let mode =
            modifiers.one_of(&["warp", "idx", "up", "down", "bfly", "ballot", "all", "any", "uni"]);
        let (kind, inputs) = match (name, mode.filter(|_| is_synchronous)) {
            ("bar", Some("warp")) => (CollectiveKind::Sync, 0),
            ("shfl", Some("idx")) => (CollectiveKind::ShuffleIndex, 3),
            ("shfl", Some("up")) => (CollectiveKind::ShuffleUp, 3),
            ("shfl", Some("down")) => (CollectiveKind::ShuffleDown, 3),
            ("shfl", Some("bfly")) => (CollectiveKind::ShuffleXor, 3),
            ("vote", Some("ballot")) => (CollectiveKind::Ballot, 1),
            ("vote", Some("all")) => (CollectiveKind::All, 1),
            ("vote", Some("any")) => (CollectiveKind::Any, 1),
            ("vote", Some("uni")) => (CollectiveKind::Uniform, 1),
            ("match", Some("any")) => (CollectiveKind::Match(u64::MAX >> (64 - bits)), 1),
            ("redux", None) if is_synchronous => {
                (reduction(modifiers, ty).ok_or(Fault::Unsupported)?, 1)
            }
            _ => return Err(Fault::Unsupported),
        };
        let mut collective =
            Collective { kind, mask: Reg::ZERO, to: None, in_range: None, from: [Reg::ZERO; 3] };
        match operands {
            [mask] if inputs == 0 => {
                self.function.has_warp_sync = true;
                collective.mask = self.source(mask)?;
            }
            [to, from @ .., mask] if from.len() == inputs && inputs > 0 => {
                let (to, in_range) = self.destinations(to)?;
                (collective.to, collective.in_range, collective.mask) =
                    (Some(to), in_range, self.source(mask)?);
                collective.from[..inputs].copy_from_slice(&self.sources(from)?);
            }
            _ => return Err(self.wrong_count(inputs + 1 + usize::from(inputs > 0), operands.len())),
        }
        self.emit(Op::Collective(collective));
        Ok(())
    }

    /// Barriers for a whole block. Those for part of one take a thread count, and are unsupported.
    fn barrier(
        &mut self,
        is_plain: bool,
        modifiers: &mut Modifiers,
        operands: &[Operand<'a>],
    ) -> Decoded {
        modifiers.take("cta");
        modifiers.take("aligned");
        let tally = match operands {
            [_] if is_plain => None,
            [to, _, vote] if modifiers.take("red") && modifiers.ty().is_some() => {
                let result: fn(u32, u32) -> u32 = match modifiers.one_of(&["popc", "and", "or"]) {
                    Some("popc") => |yes, _| yes,
                    Some("and") => |yes, all| (yes == all).into(),
                    Some(_) => |yes, _| (yes > 0).into(),
                    None => return Err(Fault::Unsupported),
                };
                Some(Tally { to: self.destination(to)?, vote: self.source(vote)?, result })
            }
            _ => return Err(Fault::Unsupported),
        };
        self.emit(Op::Barrier(tally));
        Ok(())
    }
}

fn reduction(modifiers: &mut Modifiers, ty: Option<Type>) -> Option<CollectiveKind> {
    let Some(Type::Int(int)) = ty.filter(|ty| ty.bits() == 32) else { return None };
    let operation = match modifiers.one_of(&["add", "min", "max", "and", "or", "xor"])? {
        "add" => Reduction::Add,
        "min" => Reduction::Min,
        "max" => Reduction::Max,
        "and" => Reduction::And,
        "or" => Reduction::Or,
        _ => Reduction::Xor,
    };
    Some(CollectiveKind::Reduce(operation, int.sign != 0))
}
