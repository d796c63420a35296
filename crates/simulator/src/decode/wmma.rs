//! `wmma`, which CUDA C++'s `nvcuda::wmma` becomes. Its loads and stores go a number at a time.

use super::function::{Decoded, Decoder, Fault};
use crate::alu::product::{Element, Fragment, Product, parse_shape};
use crate::alu::{Alu, Modifiers};
use crate::program::{Access, LANES, Op, Reg, Special};
use crate::ptx::Operand;

/// A fragment of `f16` factors has 8 registers whatever its shape, and repeats itself to fill them.
fn declared_registers(fragment: Fragment, is_factor: bool) -> usize {
    if is_factor && fragment.element == Element::F16 { 8 } else { fragment.registers() }
}

fn is_known(shape: &str, element: Element) -> bool {
    match shape {
        "m16n16k16" | "m32n8k16" | "m8n32k16" => element != Element::TF32,
        "m16n16k8" => matches!(element, Element::TF32 | Element::F32),
        _ => false,
    }
}

impl<'a> Decoder<'_, 'a> {
    pub fn wmma(&mut self, modifiers: &mut Modifiers, operands: &[Operand<'a>]) -> Decoded {
        modifiers.one_of(&["global", "shared", "shared::cta"]);
        let is_by_rows = modifiers.0.contains(&"row");
        modifiers.0.retain(|word| !matches!(*word, "row" | "col" | "sync" | "aligned"));
        let (matrix, shape, ty) = match modifiers.0[..] {
            ["mma", shape, d, c] if d == c => {
                modifiers.0.clear();
                return self.wmma_product(shape, [d, "f16", "f16"], operands);
            }
            ["mma", shape, d, a, b, c] if d == c => {
                modifiers.0.clear();
                return self.wmma_product(shape, [d, a, b], operands);
            }
            ["load", matrix @ ("a" | "b" | "c"), shape, ty]
            | ["store", matrix @ "d", shape, ty] => (matrix, shape, ty),
            _ => return Err(Fault::Unsupported),
        };
        let element = Element::parse(ty).filter(|element| is_known(shape, *element));
        let (element, [m, n, k]) = element.zip(parse_shape(shape)).ok_or(Fault::Unsupported)?;
        // Whether a row of the fragment is contiguous in memory.
        let (fragment, is_along) = match (matrix, element) {
            ("a" | "b", Element::F32 | Element::S32) => return Err(Fault::Unsupported),
            ("a", _) => (Fragment::of_a(element, m, k), is_by_rows),
            ("b", _) => (Fragment::of_b(element, n, k), !is_by_rows),
            _ => (Fragment::of_sums(element, m, n), is_by_rows),
        };
        modifiers.0.clear();
        let (registers, address, stride) = match operands {
            [address, registers, stride @ ..] if matrix == "d" => (registers, address, stride),
            [registers, address, stride @ ..] => (registers, address, stride),
            _ => return Err(self.wrong_count(2, operands.len())),
        };
        let accesses = self.each_number(fragment, is_along, address, stride.first())?;
        if matrix == "d" {
            self.store_fragment(fragment, accesses, registers)
        } else {
            let declared = declared_registers(fragment, matrix != "c");
            self.load_fragment(fragment, accesses, registers, declared)
        }
    }

    fn wmma_product(&mut self, shape: &str, types: [&str; 3], operands: &[Operand<'a>]) -> Decoded {
        let product = Product::parse(shape, types).filter(|found| is_known(shape, found.a.element));
        let product = product.ok_or(Fault::Unsupported)?;
        let declared = [product.a, product.b].map(|factor| declared_registers(factor, true));
        let [to, a, b, c] = self.operands_of(product, declared, operands)?;
        match Product::parse("m16n16k4", types).filter(|_| product.a.element == Element::TF32) {
            // Hardware does this one in two halves, and cuts the sums after each.
            Some(half) => {
                let between: Vec<Reg> = c.iter().map(|_| self.temporary()).collect();
                self.emit_product(half, between.clone(), [&a[..2], &[b[0], b[2]], &c]);
                self.emit_product(half, to, [&a[2..], &[b[1], b[3]], &between]);
            }
            None => self.emit_product(product, to, [&a, &b, &c]),
        }
        Ok(())
    }

    /// An access for each of a lane's numbers, with a new register for its value.
    fn each_number(
        &mut self,
        fragment: Fragment,
        is_along: bool,
        address: &Operand<'a>,
        stride: Option<&Operand<'a>>,
    ) -> Decoded<Vec<Access>> {
        let (start, element_bytes) = (self.address(address)?, fragment.element.bytes());
        let stride = match stride {
            Some(stride) => self.source(stride)?,
            None if is_along => self.tables.constant(fragment.columns as u64),
            None => self.tables.constant(fragment.rows as u64),
        };
        let lane = self.temporary();
        self.emit(Op::Special { to: lane, which: Special::Lane });
        let access = |number: usize| {
            let place = Alu::rare(3, move |base, stride, lane, _| {
                let (row, column) = fragment.position(lane as usize % LANES, number);
                let (line, along) = if is_along { (row, column) } else { (column, row) };
                let index = line as u64 * u64::from(stride as u32) + along as u64;
                base.wrapping_add(index * element_bytes as u64)
            });
            let base = self.compute(place, &[start.base, stride, lane]);
            Access { base, values: vec![self.temporary()], element_bytes, ..start }
        };
        Ok((0..fragment.numbers()).map(access).collect())
    }

    fn load_fragment(
        &mut self,
        fragment: Fragment,
        accesses: Vec<Access>,
        registers: &Operand<'a>,
        declared: usize,
    ) -> Decoded {
        let numbers: Vec<Reg> = accesses.iter().map(|access| access.values[0]).collect();
        accesses.into_iter().for_each(|access| self.emit(Op::Load(access)));
        let each = fragment.element.per_register();
        let groups = numbers.chunks(each).cycle();
        for (to, numbers) in self.results(registers, declared)?.into_iter().zip(groups) {
            self.emit_alu(to, Alu::join(each, 32 / each as u32), numbers);
        }
        Ok(())
    }

    fn store_fragment(
        &mut self,
        fragment: Fragment,
        accesses: Vec<Access>,
        registers: &Operand<'a>,
    ) -> Decoded {
        let registers = self.sources(self.vector(registers, fragment.registers())?)?;
        let each = fragment.element.per_register();
        for (number, access) in accesses.into_iter().enumerate() {
            let shift = Alu::shift_right((number % each * 32 / each) as u32);
            self.emit_alu(access.values[0], shift, &[registers[number / each]]);
            self.emit(Op::Store(access));
        }
        Ok(())
    }
}
