//! `mma` and `ldmatrix`, in which a whole warp works on small matrices spread over its lanes.

use super::step::Step;
use crate::check::{Cause, Mark};
use crate::program::{Element, LANES, Row, Together, TogetherKind};
use half::{bf16, f16};
use std::array::from_fn;

impl Step<'_, '_> {
    /// Lanes that diverged have rejoined by now if they can, so any that are missing are a mistake.
    pub fn together(&mut self, Together { kind, to, from }: &Together, mask: u32) {
        if mask != u32::MAX {
            self.report(Cause::PartOfWarp(mask), 0, mask);
        }
        from.iter().for_each(|reg| self.require_defined(*reg, mask));
        let rows: Vec<Row> = from.iter().map(|reg| *self.read(*reg)).collect();
        let results: [Row; 4] = match *kind {
            TogetherKind::ShareRows { transposed } => {
                from_fn(|matrix| share(&rows, matrix, transposed))
            }
            TogetherKind::Multiply { element, k } => {
                self.counters().flops += 2 * 16 * 8 * k as u64;
                self.counters().matrix_products += 1;
                multiply(&rows, element, k)
            }
        };
        if self.has_marks() {
            let mark = from.iter().flat_map(|reg| self.marks_of(*reg)).min().unwrap_or(Mark::NONE);
            to.iter().for_each(|to| self.set_marks(*to, mask, &[mark; LANES]));
        }
        for (to, values) in to.iter().zip(&results) {
            self.warp.write_defined(&self.frame, *to, mask, values);
        }
    }
}

/// Lane `8 * matrix + row` holds that row, in four `words`.
fn share(words: &[Row], matrix: usize, transposed: bool) -> Row {
    let half = |row: usize, column: usize| {
        words[column / 2][8 * matrix + row] >> (column % 2 * 16) & 0xffff
    };
    from_fn(|lane| {
        let (group, pair) = (lane / 4, 2 * (lane % 4));
        let [low, high] =
            [pair, pair + 1].map(|at| if transposed { half(at, group) } else { half(group, at) });
        low | high << 16
    })
}

/// `rows` is A's registers, then B's, then C's. The sum is made in `f64` and cut towards zero: a
/// tensor core cuts too, and keeps fewer spare bits, how many depending on the card.
fn multiply(rows: &[Row], element: Element, k: usize) -> [Row; 4] {
    let (operands, c) = rows.split_at(rows.len() - 4);
    let ((a, b), per) = (operands.split_at(operands.len() / 3 * 2), element.per_register());
    let number = |registers: &Row, group: usize, depth: usize| {
        let bits = registers[4 * group + depth / per % 4] >> (depth % per * 16);
        match element {
            Element::F16 => f16::from_bits(bits as u16).to_f64(),
            Element::BF16 => bf16::from_bits(bits as u16).to_f64(),
            Element::TF32 => f32::from_bits(bits as u32 & !0x1fff).into(),
        }
    };
    let (mut of_a, mut of_b) = ([[0.0; 16]; 16], [[0.0; 16]; 8]);
    for (group, depth) in (0..8).flat_map(|group| (0..k).map(move |depth| (group, depth))) {
        let step = depth / per / 4;
        of_a[group][depth] = number(&a[2 * step], group, depth);
        of_a[group + 8][depth] = number(&a[2 * step + 1], group, depth);
        of_b[group][depth] = number(&b[step], group, depth);
    }
    from_fn(|register| {
        from_fn::<_, LANES, _>(|lane| {
            let (row, column) = (lane / 4 + register / 2 * 8, lane % 4 * 2 + register % 2);
            let products = of_a[row].iter().zip(&of_b[column]).map(|(a, b)| a * b);
            let start = f64::from(f32::from_bits(c[register][lane] as u32));
            let exact = products.fold(start, |sum, product| sum + product);
            let nearest = exact as f32;
            let went_outwards = nearest.is_finite() && f64::from(nearest).abs() > exact.abs();
            u64::from(nearest.to_bits() - u32::from(went_outwards))
        })
    })
}
