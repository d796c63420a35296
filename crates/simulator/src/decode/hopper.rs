//! mbarriers, bulk copies, `wgmma` and clusters.

use super::function::{Decoded, Decoder, Fault};
use crate::alu::product::Product;
use crate::alu::{Alu, Modifiers};
use crate::memory::{self, MAX_CLUSTER_VARIABLES};
use crate::program::{BulkCopy, Factor, Gate, Hopper, Op, Side, Signal, WarpgroupProduct};
use crate::ptx::Operand;

const SHARED: [&str; 3] = ["shared", "shared::cta", "shared::cluster"];

/// Every arrival releases and every wait acquires, for the whole cluster, whatever is asked for.
fn drop_orderings(modifiers: &mut Modifiers) {
    let orderings = ["release", "acquire", "relaxed", "cta", "cluster", "aligned"];
    modifiers.0.retain(|word| !orderings.contains(word));
}

impl<'a> Decoder<'_, 'a> {
    pub fn emit_hopper(&mut self, op: Hopper) {
        self.function.has_other_barriers = true;
        self.emit(Op::Hopper(Box::new(op)));
    }

    pub fn cluster_barrier(&mut self, modifiers: &mut Modifiers) -> Decoded {
        drop_orderings(modifiers);
        match modifiers.one_of(&["arrive", "wait"]).ok_or(Fault::Unsupported)? {
            "arrive" => self.emit_hopper(Hopper::Arrive(Gate::Cluster)),
            _ => self.emit_hopper(Hopper::Await(Gate::Cluster)),
        }
        Ok(())
    }

    pub fn mapa(&mut self, modifiers: &mut Modifiers, operands: &[Operand<'a>]) -> Decoded {
        let is_known = modifiers.take("shared::cluster") && modifiers.ty().is_some();
        if !is_known || self.tables.shared_variables > MAX_CLUSTER_VARIABLES {
            return Err(Fault::Unsupported);
        }
        let alu = Alu::rare(2, |address, rank, _, _| memory::in_block(address, rank as u32));
        self.apply(alu, operands)
    }

    pub fn mbarrier(&mut self, modifiers: &mut Modifiers, operands: &[Operand<'a>]) -> Decoded {
        drop_orderings(modifiers);
        modifiers.one_of(&SHARED);
        modifiers.take("b64");
        let expects = modifiers.0.len() > 1 && modifiers.take("expect_tx");
        let _ = modifiers.take("parity") || modifiers.take("noComplete");
        let [name] = modifiers.0[..] else { return Err(Fault::Unsupported) };
        let (address, signal) = match (name, operands) {
            ("init", [at, arrivals]) => (at, Signal::Init { arrivals: self.source(arrivals)? }),
            ("inval", [at]) => (at, Signal::Invalidate),
            ("expect_tx", [at, bytes]) => (at, Signal::Expect { bytes: self.source(bytes)? }),
            ("complete_tx", [at, bytes]) => (at, Signal::Deliver { bytes: self.source(bytes)? }),
            ("arrive" | "arrive_drop", [phase, at, count @ ..]) if count.len() < 2 => {
                let (count, one) = (self.sources(count)?.pop(), self.tables.constant(1));
                let signal = Signal::Arrive {
                    arrivals: count.filter(|_| !expects).unwrap_or(one),
                    bytes: count.filter(|_| expects),
                    phase: self.destination(phase)?,
                    leaves: name == "arrive_drop",
                };
                (at, signal)
            }
            ("test_wait" | "try_wait", [is_over, at, phase, ..]) => (
                at,
                Signal::Test { is_over: self.destination(is_over)?, phase: self.source(phase)? },
            ),
            _ => return Err(Fault::Unsupported),
        };
        modifiers.0.clear();
        let address = self.address(address)?;
        self.emit_hopper(Hopper::Mbarrier(address, signal));
        Ok(())
    }

    /// `cp.async.mbarrier.arrive` holds a phase open until the thread's copies land. Here they land now.
    pub fn arrive_after_copies(
        &mut self,
        modifiers: &mut Modifiers,
        operands: &[Operand<'a>],
    ) -> Decoded {
        modifiers.take("b64");
        let arrivals = self.tables.constant(modifiers.take("noinc").into());
        let address = self.address(&self.exactly::<1>(operands)?[0])?;
        self.emit(Op::CommitCopies);
        self.emit(Op::AwaitCopies(0));
        let signal =
            Signal::Arrive { arrivals, bytes: None, phase: self.temporary(), leaves: false };
        self.emit_hopper(Hopper::Mbarrier(address, signal));
        Ok(())
    }

    /// What follows `cp.async.bulk`.
    pub fn bulk(&mut self, modifiers: &mut Modifiers, operands: &[Operand<'a>]) -> Decoded {
        modifiers.take("tile");
        let op = match (&modifiers.0[..], operands) {
            (["commit_group"], []) => Hopper::CommitStores,
            (["wait_group"] | ["wait_group", "read"], [Operand::Integer(pending)]) => {
                Hopper::AwaitStores(*pending)
            }
            (["prefetch", ..], _) => {
                modifiers.0.clear();
                return Ok(());
            }
            _ => Hopper::Copy(self.bulk_copy(modifiers, operands)?),
        };
        modifiers.0.clear();
        self.emit_hopper(op);
        Ok(())
    }

    fn bulk_copy(
        &mut self,
        modifiers: &mut Modifiers,
        operands: &[Operand<'a>],
    ) -> Decoded<BulkCopy> {
        let dimensions = modifiers.one_of(&["1d", "2d", "3d", "4d", "5d"]);
        let dimensions = dimensions.filter(|_| modifiers.take("tensor"));
        let is_multicast = modifiers.take("multicast::cluster");
        let is_inwards = match modifiers.0[..] {
            [to, "global", "mbarrier::complete_tx::bytes"] if SHARED.contains(&to) => true,
            ["global", "shared::cta", "bulk_group"] if !is_multicast => false,
            _ => return Err(Fault::Unsupported),
        };
        modifiers.0.clear();
        let wanted = 2 + [dimensions.is_none(), is_inwards, is_multicast]
            .map(usize::from)
            .iter()
            .sum::<usize>();
        if operands.len() != wanted {
            return Err(self.wrong_count(wanted, operands.len()));
        }
        let (shared, global) =
            (&operands[usize::from(!is_inwards)], &operands[usize::from(is_inwards)]);
        let global = match (dimensions, global) {
            (None, _) => {
                Side::Bytes { start: self.address(global)?, len: self.source(&operands[2])? }
            }
            (Some(dimensions), Operand::Address(parts)) if parts.len() == 2 => {
                let corner =
                    self.vector(&parts[1], usize::from(dimensions.as_bytes()[0] - b'0'))?;
                let map = self.address(&Operand::Address(parts[..1].to_vec()))?;
                Side::Box { map, corner: self.sources(corner)? }
            }
            _ => return Err(self.malformed("expected a tensor map and a corner in brackets")),
        };
        let mbarrier = &operands[wanted - 1 - usize::from(is_multicast)];
        Ok(BulkCopy {
            shared: self.address(shared)?,
            global,
            mbarrier: is_inwards.then(|| self.address(mbarrier)).transpose()?,
            ranks: is_multicast.then(|| self.source(&operands[wanted - 1])).transpose()?,
        })
    }

    pub fn wgmma(&mut self, modifiers: &mut Modifiers, operands: &[Operand<'a>]) -> Decoded {
        modifiers.0.retain(|word| !matches!(*word, "sync" | "aligned"));
        let op = match (&modifiers.0[..], operands) {
            (["fence"], []) => {
                modifiers.0.clear();
                return Ok(());
            }
            (["commit_group"], []) => Hopper::CommitProducts,
            (["wait_group"], [Operand::Integer(pending)]) => Hopper::AwaitProducts(*pending),
            (&["mma_async", shape, d, a, b], _) => {
                let product = Product::parse(shape, [d, a, b]);
                let product = product.filter(|it| it.a.rows == 64 && it.a.registers() == 4 * 4);
                let product = product.ok_or(Fault::Unsupported)?.with_rows(16);
                modifiers.0.clear();
                Hopper::Multiply(self.warpgroup_product(product, operands)?)
            }
            _ => return Err(Fault::Unsupported),
        };
        modifiers.0.clear();
        self.emit_hopper(op);
        Ok(())
    }

    fn warpgroup_product(
        &mut self,
        product: Product,
        operands: &[Operand<'a>],
    ) -> Decoded<WarpgroupProduct> {
        let [sums, a, b, adds, options @ ..] = operands else {
            return Err(self.wrong_count(4, operands.len()));
        };
        let number = |operand: &Operand| match operand {
            Operand::Integer(number) => Ok(*number as i64),
            _ => Err(self.malformed("expected a number")),
        };
        let options = options.iter().map(number).collect::<Decoded<Vec<i64>>>()?;
        let (signs, transposes) = options.split_at(options.len().min(2));
        let mut factor = |operand: &Operand<'a>, transposes: Option<&i64>| match operand {
            Operand::Vector(_) => self.sources(self.vector(operand, 4)?).map(Factor::Registers),
            _ => Ok(Factor::Shared {
                descriptor: self.source(operand)?,
                is_transposed: transposes == Some(&1),
            }),
        };
        let (a, b @ Factor::Shared { .. }) =
            (factor(a, transposes.first())?, factor(b, transposes.last())?)
        else {
            return Err(self.malformed("B must be given by a descriptor"));
        };
        Ok(WarpgroupProduct {
            product,
            a,
            b,
            sums: self.results(sums, product.sums.registers())?,
            adds: self.source(adds)?,
            negates: signs.iter().filter(|sign| **sign < 0).count() == 1,
        })
    }
}
