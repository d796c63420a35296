//! Integer operations on parts of a register.

use super::{Alu, Int, Modifiers, Type};

fn int(modifiers: &mut Modifiers) -> Option<Int> {
    if let Type::Int(int) = modifiers.ty()? { Some(int) } else { None }
}

/// Part `index` of `word`, where each part is of type `ty`.
fn part(word: u64, ty: Int, index: u32) -> i128 {
    ty.value(word >> (index * ty.bits))
}

/// `dp4a` and `dp2a`: the dot product of `a`'s parts with some of `b`'s bytes, added to `c`.
pub(crate) fn dot_product(name: &str, modifiers: &mut Modifiers) -> Option<Alu> {
    let (count, first_byte) = match name {
        "dp4a" => (4, 0),
        _ => (2, if modifiers.one_of(&["lo", "hi"])? == "hi" { 2 } else { 0 }),
    };
    let of_a = Int::new(32 / count, int(modifiers)?.sign != 0);
    let of_b = Int::new(8, int(modifiers)?.sign != 0);
    Some(Alu::rare(3, move |a, b, c, _| {
        let products = (0..count).map(|i| part(a, of_a, i) * part(b, of_b, first_byte + i));
        (products.sum::<i128>() as u64).wrapping_add(c)
    }))
}

/// `cvt.pack`: two numbers, each clamped to a narrow type, shifted in below a third operand.
pub(super) fn pack(modifiers: &mut Modifiers) -> Option<Alu> {
    let (to, arity) = match std::mem::take(&mut modifiers.0)[..] {
        ["sat", to @ ("u16" | "s16"), "s32"] => (to, 2),
        ["sat", to @ ("u8" | "s8" | "u4" | "s4" | "u2" | "s2"), "s32", "b32"] => (to, 3),
        _ => return None,
    };
    let to = Int::new(to[1..].parse().ok()?, to.starts_with('s'));
    let narrow = move |x: u64| to.saturate(Int::new(32, true).value(x)) & to.mask;
    Some(Alu::rare(arity, move |a, b, c, _| (c << to.bits | narrow(a)) << to.bits | narrow(b)))
}

/// `add`, `min` and `max` on each 16-bit half, and those that clamp at zero.
pub(crate) fn sideways(name: &str, modifiers: &mut Modifiers) -> Option<Alu> {
    let word = modifiers.one_of(&["u16x2", "s16x2", "s32"])?;
    let ty = Int::new(if word == "s32" { 32 } else { 16 }, word.starts_with('s'));
    let lowest = if modifiers.take("relu") { 0 } else { i128::MIN };
    let operation: fn(i128, i128) -> i128 = match name {
        "add" => |x, y| x + y,
        "min" => i128::min,
        "max" => i128::max,
        _ => return None,
    };
    Some(Alu::rare(2, move |a, b, _, _| {
        let each = |i| operation(part(a, ty, i), part(b, ty, i)).max(lowest) as u64 & ty.mask;
        (0..32 / ty.bits).fold(0, |all, i| all | each(i) << (i * ty.bits))
    }))
}

/// `mul24` and `mad24`, which give the low or the high 32 bits of a 48-bit product.
pub(super) fn multiply_24(modifiers: &mut Modifiers, ty: Int, arity: usize) -> Option<Alu> {
    let shift = if modifiers.one_of(&["lo", "hi"])? == "hi" { 16 } else { 0 };
    let ty = Int::new(24, ty.sign != 0);
    Some(Alu::rare(arity, move |a, b, c, _| {
        (((ty.value(a) * ty.value(b)) >> shift) as u64).wrapping_add(c)
    }))
}

/// `prmt`: picks four of the eight bytes of `a` and `b`. Bit 3 of a choice asks for that byte's sign.
pub(super) fn permute(modifiers: &mut Modifiers) -> Alu {
    // With a mode, the selector's low two bits pick one of four selectors.
    let mode = modifiers.one_of(&["f4e", "b4e", "rc8", "ecl", "ecr", "rc16"]);
    let selectors = mode.map(|mode| match mode {
        "f4e" => [0x3210, 0x4321, 0x5432, 0x6543],
        "b4e" => [0x5670, 0x6701, 0x7012, 0x0123],
        "rc8" => [0x0000, 0x1111, 0x2222, 0x3333],
        "ecl" => [0x3210, 0x3211, 0x3222, 0x3333],
        "ecr" => [0x0000, 0x1110, 0x2210, 0x3210],
        _ => [0x1010, 0x3232, 0x1010, 0x3232],
    });
    let alu = Alu::rare(3, move |a, b, selector, _| {
        let selector = selectors.map_or(selector as usize, |all| all[selector as usize % 4]);
        let bytes = (b << 32 | a & 0xffff_ffff).to_le_bytes();
        let pick = |i: usize| {
            let choice = selector >> (4 * i);
            if choice & 8 == 0 { bytes[choice & 7] } else { (bytes[choice & 7] as i8 >> 7) as u8 }
        };
        u32::from_le_bytes(std::array::from_fn(pick)).into()
    });
    alu.moves()
}
