//! Integer and bit operations, at any width.

use super::{Alu, Int, Modifiers, packed};

pub(crate) fn decode(name: &str, modifiers: &mut Modifiers, ty: Int) -> Option<Alu> {
    let Int { bits, mask, sign } = ty;
    Some(match name {
        "add" if modifiers.take("sat") => {
            Alu::rare(2, move |a, b, _, _| ty.saturate(ty.value(a) + ty.value(b)))
        }
        "sub" if modifiers.take("sat") => {
            Alu::rare(2, move |a, b, _, _| ty.saturate(ty.value(a) - ty.value(b)))
        }
        "add" => Alu::new(2, |a, b, _, _| a.wrapping_add(b)),
        "sub" => Alu::new(2, |a, b, _, _| a.wrapping_sub(b)),
        "neg" => Alu::new(1, |a, _, _, _| a.wrapping_neg()),
        "abs" => Alu::rare(1, move |a, _, _, _| ty.value(a).unsigned_abs() as u64),
        "mul" | "mad" => {
            multiply(modifiers.one_of(&["lo", "hi", "wide"])?, ty, 2 + usize::from(name == "mad"))
        }
        "mul24" => packed::multiply_24(modifiers, ty, 2)?,
        "mad24" => packed::multiply_24(modifiers, ty, 3)?,
        // Rust checks for zero first. Hardware gives all ones.
        "div" => Alu::rare(2, move |a, b, _, _| {
            ty.value(a).checked_div(ty.value(b)).unwrap_or(-1) as u64
        }),
        "rem" => Alu::rare(2, move |a, b, _, _| {
            ty.value(a).checked_rem(ty.value(b)).unwrap_or(-1) as u64
        }),
        "min" => Alu::new(2, move |a, b, _, _| if ty.rank(a) < ty.rank(b) { a } else { b }),
        "max" => Alu::new(2, move |a, b, _, _| if ty.rank(a) > ty.rank(b) { a } else { b }),
        "sad" => Alu::rare(3, move |a, b, c, _| ty.rank(a).abs_diff(ty.rank(b)).wrapping_add(c)),
        "and" => Alu::new(2, |a, b, _, _| a & b).moves(),
        "or" => Alu::new(2, |a, b, _, _| a | b).moves(),
        "xor" => Alu::new(2, |a, b, _, _| a ^ b),
        "not" => Alu::new(1, |a, _, _, _| !a),
        "cnot" => Alu::rare(1, move |a, _, _, _| u64::from(a & mask == 0)),
        "lop3" => Alu::rare(4, look_up),
        "shl" => Alu::new(2, |a, b, _, _| a.unbounded_shl(b as u32)).moves(),
        "shr" if sign == 0 => {
            Alu::new(2, move |a, b, _, _| (a & mask).unbounded_shr(b as u32)).moves()
        }
        "shr" => {
            Alu::new(2, move |a, b, _, _| (ty.extend(a) as i64).unbounded_shr(b as u32) as u64)
                .moves()
        }
        "shf" => funnel_shift(modifiers.one_of(&["l", "r"])? == "l", bit_count(modifiers)?),
        "popc" => Alu::rare(1, move |a, _, _, _| (a & mask).count_ones().into()),
        "clz" => Alu::rare(1, move |a, _, _, _| ((a & mask).leading_zeros() + bits - 64).into()),
        "brev" => Alu::rare(1, move |a, _, _, _| a.reverse_bits() >> (64 - bits)),
        "bfind" => highest_bit(ty, modifiers.take("shiftamt")),
        "bfe" => {
            Alu::rare(3, move |a, start, len, _| extract(ty, a, start as u8, len as u8)).moves()
        }
        "bfi" => Alu::rare(4, |field, base, start, len| {
            let place = low_bits(len as u8 as u32).unbounded_shl(start as u8 as u32);
            base & !place | field.unbounded_shl(start as u8 as u32) & place
        })
        .moves(),
        "bmsk" => {
            let count = bit_count(modifiers)?;
            Alu::rare(2, move |start, len, _, _| low_bits(count(len)) << count(start))
        }
        "szext" => {
            let count = bit_count(modifiers)?;
            Alu::rare(2, move |a, len, _, _| extract(ty, a, 0, count(len) as u8))
        }
        "prmt" => packed::permute(modifiers),
        "setp" => compare(modifiers, ty)?,
        _ => return None,
    })
}

/// A third operand that is not given reads as zero.
fn multiply(part: &str, ty: Int, arity: usize) -> Alu {
    match part {
        "hi" => Alu::rare(arity, move |a, b, c, _| high_half(ty, a, b).wrapping_add(c)),
        "wide" => Alu::new(arity, move |a, b, c, _| {
            ty.extend(a).wrapping_mul(ty.extend(b)).wrapping_add(c)
        }),
        _ if ty.bits <= 32 => Alu::new(arity, |a, b, c, _| {
            (u64::from(a as u32) * u64::from(b as u32)).wrapping_add(c)
        }),
        _ => Alu::new(arity, |a, b, c, _| a.wrapping_mul(b).wrapping_add(c)),
    }
}

fn high_half(ty: Int, a: u64, b: u64) -> u64 {
    (ty.value(a).wrapping_mul(ty.value(b)) >> ty.bits) as u64
}

/// `a + b + c`, where `c` is a carry: the result, and the carry out. Hardware subtracts by adding
/// `!b`, so there a carry means that nothing was borrowed.
pub(crate) fn with_carry(ty: Int, subtracts: bool) -> (Alu, Alu) {
    let exact = move |a: u64, b: u64, carry: u64| {
        let b = if subtracts { !b } else { b };
        u128::from(a & ty.mask) + u128::from(b & ty.mask) + u128::from(carry & 1)
    };
    (
        Alu::rare(3, move |a, b, c, _| exact(a, b, c) as u64),
        Alu::rare(3, move |a, b, c, _| (exact(a, b, c) >> ty.bits) as u64 & 1),
    )
}

fn compare(modifiers: &mut Modifiers, ty: Int) -> Option<Alu> {
    let test = modifiers.one_of(&["eq", "ne", "lt", "le", "gt", "ge", "lo", "ls", "hi", "hs"])?;
    let invert = u64::from(matches!(test, "ne" | "ge" | "hs" | "le" | "ls"));
    Some(match test {
        "eq" | "ne" => Alu::new(2, move |a, b, _, _| u64::from((a ^ b) & ty.mask == 0) ^ invert),
        "lt" | "lo" | "ge" | "hs" => {
            Alu::new(2, move |a, b, _, _| u64::from(ty.rank(a) < ty.rank(b)) ^ invert)
        }
        _ => Alu::new(2, move |a, b, _, _| u64::from(ty.rank(a) > ty.rank(b)) ^ invert),
    })
}

/// How an instruction reads a number of bits that may be past 32.
fn bit_count(modifiers: &mut Modifiers) -> Option<fn(u64) -> u32> {
    Some(match modifiers.one_of(&["wrap", "clamp"])? {
        "wrap" => |count| count as u32 % 32,
        _ => |count| (count as u32).min(32),
    })
}

fn funnel_shift(is_left: bool, count: fn(u64) -> u32) -> Alu {
    Alu::rare(3, move |low, high, amount, _| {
        let amount = count(amount);
        let both = high << 32 | low & 0xffff_ffff;
        if is_left { both << amount >> 32 } else { both >> amount }
    })
}

fn highest_bit(ty: Int, as_shift: bool) -> Alu {
    Alu::rare(1, move |a, _, _, _| {
        let bits = (if a & ty.sign == 0 { a } else { !a }) & ty.mask;
        bits.checked_ilog2()
            .map_or(u32::MAX, |at| if as_shift { ty.bits - 1 - at } else { at })
            .into()
    })
}

fn low_bits(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

fn extract(ty: Int, a: u64, start: u8, len: u8) -> u64 {
    let (start, len) = (u32::from(start), u32::from(len).min(64));
    let shifted = match ty.sign {
        0 => (a & ty.mask).unbounded_shr(start),
        _ => (ty.extend(a) as i64).unbounded_shr(start) as u64,
    };
    if len == 0 { 0 } else { Int::new(len, ty.sign != 0).extend(shifted) }
}

/// Any function of three bits, given as its truth table.
fn look_up(a: u64, b: u64, c: u64, table: u64) -> u64 {
    let literal = |x: u64, row: u64, bit: u64| if row & bit == 0 { !x } else { x };
    let rows = (0..8).filter(|row| table >> row & 1 == 1);
    rows.fold(0, |result, row| {
        result | literal(a, row, 4) & literal(b, row, 2) & literal(c, row, 1)
    })
}
