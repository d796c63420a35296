//! What each `atom` and `red` stores, given the old value and its operands.

use super::float::{Float, flush};
use super::half::{self, Halves};
use super::{Int, Modifiers, Type};

/// The operation, and how many operands it takes. Operands arrive extended to 64 bits.
pub(crate) type Update = (fn(u64, u64, u64) -> u64, usize);

/// The operation, and the type of what it loads and stores.
pub(crate) fn decode(modifiers: &mut Modifiers, is_shared: bool) -> Option<(Update, Type)> {
    if let Some(halves) = Halves::take(modifiers) {
        let whole = Type::Int(Int::new(16 << u32::from(halves.is_pair), false));
        let is_add = modifiers.take("add") && modifiers.take("noftz");
        return is_add.then(|| ((half::atomic_add(halves), 1), whole));
    }
    let ty = modifiers.ty().filter(|ty| ty.bits() >= 8)?;
    let name = modifiers
        .one_of(&["add", "min", "max", "and", "or", "xor", "exch", "inc", "dec", "cas"])?;
    let update: fn(u64, u64, u64) -> u64 = match (name, ty) {
        ("add", Type::F32) if is_shared => |old, x, _| (f32::get(old) + f32::get(x)).put(),
        // In global memory the hardware flushes subnormals.
        ("add", Type::F32) => |old, x, _| flush((f32::get(flush(old)) + f32::get(flush(x))).put()),
        ("add", Type::F64) => |old, x, _| (f64::get(old) + f64::get(x)).put(),
        (_, Type::F16 | Type::BF16 | Type::F32 | Type::F64) => return None,
        ("min", Type::Int(int)) if int.sign != 0 => |old, x, _| (old as i64).min(x as i64) as u64,
        ("max", Type::Int(int)) if int.sign != 0 => |old, x, _| (old as i64).max(x as i64) as u64,
        ("min", _) => |old, x, _| old.min(x),
        ("max", _) => |old, x, _| old.max(x),
        ("add", _) => |old, x, _| old.wrapping_add(x),
        ("and", _) => |old, x, _| old & x,
        ("or", _) => |old, x, _| old | x,
        ("xor", _) => |old, x, _| old ^ x,
        ("exch", _) => |_, x, _| x,
        ("inc", _) => |old, last, _| if old >= last { 0 } else { old + 1 },
        ("dec", _) => |old, last, _| if old == 0 || old > last { last } else { old - 1 },
        _ => |old, expected, new| if old == expected { new } else { old },
    };
    Some(((update, 1 + usize::from(name == "cas")), ty))
}
