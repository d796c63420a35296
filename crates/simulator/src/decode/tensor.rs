//! Tensor-core products, and the loads and copies that feed them.

use super::function::{Decoded, Decoder, Fault};
use crate::alu::product::{Fragment, Product};
use crate::alu::{Alu, Modifiers, Type};
use crate::program::{Op, Order, Reg, Special, Together, TogetherKind};
use crate::ptx::Operand;

const WORD: &str = "b32";

impl<'a> Decoder<'_, 'a> {
    pub fn tensor(
        &mut self,
        name: &str,
        modifiers: &mut Modifiers,
        operands: &[Operand<'a>],
    ) -> Decoded {
        if name == "cp" && modifiers.0.starts_with(&["async", "bulk"]) {
            modifiers.0.drain(..2);
            return self.bulk(modifiers, operands);
        }
        modifiers.one_of(&["shared", "shared::cta"]);
        match name {
            "cp" if modifiers.0.starts_with(&["async", "mbarrier", "arrive"]) => {
                modifiers.0.drain(..3);
                self.arrive_after_copies(modifiers, operands)
            }
            "cp" if modifiers.take("async") => self.asynchronous(modifiers, operands),
            _ if !(modifiers.take("sync") && modifiers.take("aligned")) => Err(Fault::Unsupported),
            "mma" => self.mma(modifiers, operands),
            "cp" => Err(Fault::Unsupported),
            _ => self.move_matrices(name == "ldmatrix", modifiers, operands),
        }
    }

    fn mma(&mut self, modifiers: &mut Modifiers, operands: &[Operand<'a>]) -> Decoded {
        let product = match modifiers.0[..] {
            [shape, "row", "col", d, a, b, c] if d == c && shape.starts_with("m16n8k") => {
                Product::parse(shape, [d, a, b])
            }
            _ => None,
        };
        let product = product.ok_or(Fault::Unsupported)?;
        modifiers.0.clear();
        let declared = [product.a, product.b].map(Fragment::registers);
        let [to, a, b, c] = self.operands_of(product, declared, operands)?;
        self.emit_product(product, to, [&a, &b, &c]);
        Ok(())
    }

    /// The registers of D, A, B and C. More may be `declared` for A and for B than they need.
    pub fn operands_of(
        &mut self,
        product: Product,
        [of_a, of_b]: [usize; 2],
        operands: &[Operand<'a>],
    ) -> Decoded<[Vec<Reg>; 4]> {
        let ([d, a, b, c], sums) = (self.exactly(operands)?, product.sums.registers());
        Ok([
            self.results(d, sums)?,
            self.sources(&self.vector(a, of_a)?[..product.a.registers()])?,
            self.sources(&self.vector(b, of_b)?[..product.b.registers()])?,
            self.sources(self.vector(c, sums)?)?,
        ])
    }

    pub fn emit_product(&mut self, product: Product, to: Vec<Reg>, from: [&[Reg]; 3]) {
        let kind = TogetherKind::Multiply(product);
        self.emit(Op::Together(Box::new(Together { kind, to, from: from.concat() })));
    }

    /// `ldmatrix` and `stmatrix`. Each of the first lanes loads or stores a row as an ordinary vector,
    /// which the warp shares out or collects.
    fn move_matrices(
        &mut self,
        is_load: bool,
        modifiers: &mut Modifiers,
        operands: &[Operand<'a>],
    ) -> Decoded {
        let count = match modifiers.one_of(&["x1", "x2", "x4"]) {
            Some(count) if modifiers.take("m8n8") && modifiers.take("b16") => {
                usize::from(count.as_bytes()[1] - b'0')
            }
            _ => return Err(Fault::Unsupported),
        };
        let transposed = modifiers.take("trans");
        let ([first, second], lane) = (self.exactly(operands)?, self.temporary());
        self.emit(Op::Special { to: lane, which: Special::Lane });
        let has_a_row = move |lane| lane < 8 * count as u64;
        if is_load {
            let from = self.load_words(second, 4, lane, has_a_row)?;
            let (kind, to) = (TogetherKind::ShareRows { transposed }, self.results(first, count)?);
            self.emit(Op::Together(Box::new(Together { kind, to, from })));
        } else {
            let from = self.sources(self.vector(second, count)?)?;
            let to: Vec<Reg> = (0..4).map(|_| self.temporary()).collect();
            let store = Op::Store(self.access(first, to.clone(), word()?, Order::Plain)?);
            let kind = TogetherKind::CollectRows { transposed };
            self.emit(Op::Together(Box::new(Together { kind, to, from })));
            self.emit_where(store, lane, has_a_row);
        }
        Ok(())
    }

    /// Loads so many `words` into new registers, in the lanes whose `condition` passes `test`.
    fn load_words(
        &mut self,
        address: &Operand<'a>,
        words: usize,
        condition: Reg,
        test: impl Fn(u64) -> bool + Send + Sync + 'static,
    ) -> Decoded<Vec<Reg>> {
        let values: Vec<Reg> =
            (0..words).map(|_| self.compute(Alu::copy(), &[Reg::ZERO])).collect();
        let access = self.access(address, values.clone(), word()?, Order::Plain)?;
        self.emit_where(Op::Load(access), condition, test);
        Ok(values)
    }

    fn emit_where(
        &mut self,
        op: Op,
        condition: Reg,
        test: impl Fn(u64) -> bool + Send + Sync + 'static,
    ) {
        let (outer, always) = (self.guard.take(), (Reg::ZERO, false));
        let (predicate, wanted) = outer.unwrap_or(always);
        let both = Alu::rare(2, move |x, p, _, _| ((p & 1 == 1) == wanted && test(x)).into());
        self.guard = Some((self.compute(both, &[condition, predicate]), true));
        self.emit(op);
        self.guard = outer;
    }

    fn asynchronous(&mut self, modifiers: &mut Modifiers, operands: &[Operand<'a>]) -> Decoded {
        match (modifiers.one_of(&["commit_group", "wait_group", "wait_all", "ca", "cg"]), operands)
        {
            (Some("commit_group"), []) => self.emit(Op::CommitCopies),
            (Some("wait_group"), [Operand::Integer(pending)]) => {
                self.emit(Op::AwaitCopies(*pending))
            }
            (Some("wait_all"), []) => {
                self.emit(Op::CommitCopies);
                self.emit(Op::AwaitCopies(0));
            }
            (
                Some("ca" | "cg"),
                [to, from, size @ Operand::Integer(bytes @ (4 | 8 | 16)), rest @ ..],
            ) if modifiers.take("global") && rest.len() < 2 => {
                modifiers.0.retain(|word| !word.starts_with("L2::"));
                // The last operand may be a predicate instead, which is true for "read nothing".
                if let [Operand::Name(name, 0)] = rest
                    && self.is_predicate(name)
                {
                    return Err(Fault::Unsupported);
                }
                let wanted = self.source(rest.first().unwrap_or(size))?;
                let words = self.load_words(from, *bytes as usize / 4, wanted, |n| n as u32 > 0)?;
                let cut = |(word, start): (Reg, u64)| {
                    let keep = move |n: u64| 8 * (n & 0xffff_ffff).saturating_sub(start).min(4);
                    let alu = Alu::rare(2, move |x, n, _, _| x & ((1 << keep(n)) - 1));
                    self.compute(alu, &[word, wanted])
                };
                let values = words.into_iter().zip((0..).step_by(4)).map(cut).collect();
                let access = self.access(to, values, word()?, Order::Plain)?;
                self.emit(Op::StoreLater(access));
            }
            _ => return Err(Fault::Unsupported),
        }
        Ok(())
    }

    fn is_predicate(&mut self, name: &'a str) -> bool {
        matches!(self.symbol(name), Some(super::function::Symbol::Register { bytes: ..=1, .. }))
    }
}

fn word() -> Decoded<Type> {
    Type::parse(WORD).ok_or(Fault::Unsupported)
}
