//! Branches and calls, and the instructions at which threads wait for each other.

use super::function::{Decoded, Decoder, Fault};
use crate::alu::{Modifiers, Type};
use crate::program::{Collective, CollectiveKind, Gate, Hopper, Op, Reduction, Reg, Tally};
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
            ("call", _) => return self.call(operands),
            ("ret", []) => {
                self.emit_return();
                return Ok(());
            }
            ("exit", []) => Op::Exit,
            ("trap", []) => Op::Trap,
            ("nanosleep", [_]) if modifiers.take("u32") => Op::Sleep,
            _ => return Err(self.malformed(&format!("these operands do not fit `{name}`"))),
        };
        self.emit(op);
        Ok(())
    }

    pub fn collective(
        &mut self,
        name: &str,
        modifiers: &mut Modifiers,
        operands: &[Operand<'a>],
    ) -> Decoded {
        let is_synchronous = modifiers.take("sync");
        if name == "barrier" && modifiers.take("cluster") {
            return self.cluster_barrier(modifiers);
        } else if matches!(name, "bar" | "barrier") && !modifiers.0.contains(&"warp") {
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
            ("match", Some("all")) => (CollectiveKind::MatchAll(u64::MAX >> (64 - bits)), 1),
            ("elect", None) if is_synchronous => (CollectiveKind::Elect, 0),
            ("redux", None) if is_synchronous => {
                (reduction(modifiers, ty).ok_or(Fault::Unsupported)?, 1)
            }
            _ => return Err(Fault::Unsupported),
        };
        let mut collective =
            Collective { kind, mask: Reg::ZERO, to: None, in_range: None, from: [Reg::ZERO; 3] };
        match operands {
            [mask] if kind == CollectiveKind::Sync => {
                self.function.has_other_barriers = true;
                collective.mask = self.source(mask)?;
            }
            [to, from @ .., mask] if from.len() == inputs && kind != CollectiveKind::Sync => {
                let (to, in_range) = self.destinations(to)?;
                (collective.to, collective.in_range, collective.mask) =
                    (Some(to), in_range, self.source(mask)?);
                collective.from[..inputs].copy_from_slice(&self.sources(from)?);
            }
            _ if kind == CollectiveKind::Sync => return Err(self.wrong_count(1, operands.len())),
            _ => return Err(self.wrong_count(inputs + 2, operands.len())),
        }
        self.emit(Op::Collective(collective));
        Ok(())
    }

    /// A barrier for part of a block has a count of threads after its number.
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
            [number, threads] if is_plain || modifiers.take("arrive") => {
                let gate =
                    Gate::Named { number: self.source(number)?, threads: self.source(threads)? };
                self.emit_hopper(Hopper::Arrive(gate));
                if is_plain {
                    self.emit_hopper(Hopper::Await(gate));
                }
                return Ok(());
            }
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
