//! `mma`, `ldmatrix` and `stmatrix`, in which a whole warp works on small matrices spread over its lanes.

use super::step::{Next, Step};
use super::warp::State;
use crate::alu::product::Product;
use crate::check::{Cause, Mark};
use crate::program::{LANES, Reg, Row, Together, TogetherKind};
use std::array::from_fn;

impl Step<'_, '_> {
    /// Whether lanes that are missing from `mask` may yet come. Those that are not waiting in a loop
    /// have rejoined by now if they can, so their absence is a mistake.
    pub fn awaits_lanes(&mut self, mask: u32) -> bool {
        let may_come = self.warp.paths.iter().any(|path| path.state == State::Asleep);
        if mask != u32::MAX && !may_come {
            self.report(Cause::PartOfWarp(mask), 0, mask);
        }
        mask != u32::MAX && may_come
    }

    pub fn together(&mut self, Together { kind, to, from }: &Together, pc: u32, mask: u32) -> Next {
        if self.awaits_lanes(mask) {
            return self.retry(pc, mask);
        }
        let rows = self.read_all(from, mask);
        let results: Vec<Row> = match *kind {
            TogetherKind::ShareRows { transposed } => {
                (0..to.len()).map(|matrix| share(&rows, matrix, transposed)).collect()
            }
            TogetherKind::CollectRows { transposed } => {
                (0..to.len()).map(|word| collect(&rows, word, transposed)).collect()
            }
            TogetherKind::Multiply(product) => {
                let (a, rest) = rows.split_at(product.a.registers());
                let (b, c) = rest.split_at(product.b.registers());
                self.multiply(product, &product.a.gather(a), &product.b.gather(b), c)
            }
        };
        self.write_all(to, from, mask, &results);
        Next::Continue
    }

    pub fn read_all(&mut self, from: &[Reg], mask: u32) -> Vec<Row> {
        from.iter().for_each(|reg| self.require_defined(*reg, mask));
        from.iter().map(|reg| *self.read(*reg)).collect()
    }

    /// Writes results, each of which depends on all of `from`.
    pub fn write_all(&mut self, to: &[Reg], from: &[Reg], mask: u32, results: &[Row]) {
        if self.has_marks() {
            let mark = from.iter().flat_map(|reg| self.marks_of(*reg)).min().unwrap_or(Mark::NONE);
            to.iter().for_each(|to| self.set_marks(*to, mask, &[mark; LANES]));
        }
        for (to, values) in to.iter().zip(results) {
            self.warp.write_defined(&self.frame, *to, mask, values);
        }
    }

    /// A·B + C, as the registers that hold it.
    pub fn multiply(&mut self, product: Product, a: &[f64], b: &[f64], c: &[Row]) -> Vec<Row> {
        self.counters().flops += product.flops();
        self.counters().matrix_products += 1;
        let mut sums = product.sums.gather(c);
        product.add(a, b, &mut sums);
        product.sums.scatter(&sums)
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

/// The reverse of [`share`]: one `word` of each row of the `matrices`.
fn collect(matrices: &[Row], word: usize, transposed: bool) -> Row {
    from_fn(|lane| {
        let half = |row: usize, column: usize| {
            let matrix = matrices.get(lane / 8).unwrap_or(&matrices[0]);
            matrix[4 * row + column / 2] >> (column % 2 * 16) & 0xffff
        };
        let [low, high] = [2 * word, 2 * word + 1]
            .map(|at| if transposed { half(at, lane % 8) } else { half(lane % 8, at) });
        low | high << 16
    })
}
