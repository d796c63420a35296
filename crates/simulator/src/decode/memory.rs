//! Loads, stores, atomics and fences.

use super::function::{Decoded, Decoder, Fault, Symbol};
use crate::alu::{Int, Modifiers, Type, atomic};
use crate::program::{Access, Op, Order, Reg, Scope};
use crate::ptx::Operand;

/// An address says which space it is in, so these change nothing.
const SPACES: [&str; 8] =
    ["global", "shared", "shared::cta", "local", "const", "param", "param::entry", "param::func"];
const CACHE_HINTS: [&str; 9] = ["weak", "nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt"];

impl<'a> Decoder<'_, 'a> {
    pub fn memory(
        &mut self,
        name: &str,
        modifiers: &mut Modifiers,
        operands: &[Operand<'a>],
    ) -> Decoded {
        if name == "fence" && matches!(modifiers.0.first(), Some(&("proxy" | "mbarrier_init"))) {
            self.function.has_proxy_fence |= modifiers.0.contains(&"async");
            // What these make visible, the barrier that must follow them orders.
            modifiers.0.clear();
            return Ok(());
        }
        let scope = match modifiers.one_of(&["cta", "cluster", "gl", "gpu", "sys"]) {
            Some("cta") => Scope::Block,
            _ => Scope::Device,
        };
        let ordering = modifiers.one_of(&["relaxed", "acquire", "release", "acq_rel", "sc"]);
        let acquires = matches!(ordering, Some("acquire" | "acq_rel"));
        let releases = matches!(ordering, Some("release" | "acq_rel"));
        let is_fence = matches!(name, "fence" | "membar");
        self.function.has_fence |= is_fence || acquires || releases;
        if is_fence {
            self.exactly::<0>(operands)?;
            self.emit(Op::Fence(scope));
            return Ok(());
        }

        let is_shared = modifiers.one_of(&SPACES).is_some_and(|space| space.starts_with("shared"));
        modifiers.0.retain(|word| {
            !CACHE_HINTS.contains(word) && !word.starts_with("L1::") && !word.starts_with("L2::")
        });
        let atomic = Order::Atomic { scope, acquires, releases };
        let op = if matches!(name, "atom" | "red") {
            let ((update, arity), ty) =
                atomic::decode(modifiers, is_shared).ok_or(Fault::Unsupported)?;
            let (result, address, inputs) = match (name, operands) {
                ("atom", [to, address, inputs @ ..]) if inputs.len() == arity => {
                    (self.destination(to)?, address, inputs)
                }
                ("red", [address, inputs @ ..]) if inputs.len() == arity => {
                    (self.temporary(), address, inputs)
                }
                _ => {
                    return Err(
                        self.wrong_count(arity + 1 + usize::from(name == "atom"), operands.len())
                    );
                }
            };
            let mut values = [vec![result], self.sources(inputs)?].concat();
            values.resize(3, Reg::ZERO);
            Op::Atomic(self.access(address, values, ty, atomic)?, update)
        } else {
            let ty = modifiers.ty().filter(|ty| ty.bits() >= 8).ok_or(Fault::Unsupported)?;
            let plain = if modifiers.take("volatile") { Order::Volatile } else { Order::Plain };
            self.transfer(
                name == "st",
                modifiers,
                operands,
                ty,
                if ordering.is_some() { atomic } else { plain },
            )?
        };
        self.emit(op);
        Ok(())
    }

    fn transfer(
        &mut self,
        is_store: bool,
        modifiers: &mut Modifiers,
        operands: &[Operand<'a>],
        ty: Type,
        order: Order,
    ) -> Decoded<Op> {
        let count = match modifiers.one_of(&["v2", "v4"]) {
            Some("v2") => 2,
            Some(_) => 4,
            None => 1,
        };
        if !modifiers.0.is_empty() || operands.len() == 3 {
            return Err(Fault::Unsupported);
        }
        let [first, second] = self.exactly(operands)?;
        let (address, values) = if is_store { (first, second) } else { (second, first) };
        let values = match values {
            Operand::Vector(parts) => &parts[..],
            single => std::slice::from_ref(single),
        };
        if values.len() != count {
            return Err(self.malformed(&format!("expected {count} values, found {}", values.len())));
        }
        if is_store {
            let values = self.sources(values)?;
            self.access(address, values, ty, order).map(Op::Store)
        } else {
            let values =
                values.iter().map(|value| self.destination(value)).collect::<Decoded<_>>()?;
            self.access(address, values, ty, order).map(Op::Load)
        }
    }

    /// An address alone.
    pub fn address(&mut self, address: &Operand<'a>) -> Decoded<Access> {
        self.access(address, Vec::new(), Type::Int(Int::new(8, false)), Order::Plain)
    }

    pub fn access(
        &mut self,
        address: &Operand<'a>,
        values: Vec<Reg>,
        ty: Type,
        order: Order,
    ) -> Decoded<Access> {
        let parts = match address {
            Operand::Address(parts) => parts,
            Operand::Expression => return Err(Fault::of_an_expression()),
            _ => return Err(self.malformed("expected an address in brackets")),
        };
        let (base, base_mask, offset) = match parts[..] {
            [Operand::Name(name, offset)] => match self.symbol(name) {
                Some(Symbol::Register { reg, bytes: 8 }) => (reg, u64::MAX, offset as u64),
                Some(Symbol::Register { reg, .. }) => (reg, u32::MAX.into(), offset as u64),
                _ => (self.source(&parts[0])?, u64::MAX, 0),
            },
            [Operand::Expression] => return Err(Fault::of_an_expression()),
            [Operand::Integer(address)] => (Reg::ZERO, u64::MAX, address),
            _ => {
                return Err(self.malformed("an address is a register or a variable, plus a number"));
            }
        };
        let is_signed = matches!(ty, Type::Int(int) if int.sign != 0);
        Ok(Access {
            base,
            base_mask,
            offset,
            values,
            element_bytes: ty.bits() as usize / 8,
            is_signed,
            order,
        })
    }
}
