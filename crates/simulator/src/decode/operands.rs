//! Operands to registers. Whatever is not a register or a constant is first computed into one.

use super::function::{Decoded, Decoder, Fault, Symbol};
use super::undeclared;
use crate::alu::Alu;
use crate::error::PtxError;
use crate::program::{LANES, Op, Reg, Special};
use crate::ptx::Operand;

impl<'a> Decoder<'_, 'a> {
    pub fn malformed(&self, message: &str) -> Fault {
        Fault::Malformed(self.at.error(message))
    }

    /// The operands, if there are exactly `N`.
    pub fn exactly<'o, const N: usize>(
        &self,
        operands: &'o [Operand<'a>],
    ) -> Decoded<&'o [Operand<'a>; N]> {
        operands.try_into().map_err(|_| self.wrong_count(N, operands.len()))
    }

    pub fn wrong_count(&self, wanted: usize, found: usize) -> Fault {
        self.malformed(&format!("this instruction takes {wanted} operands, and has {found}"))
    }

    pub fn symbol(&mut self, name: &'a str) -> Option<Symbol> {
        let family = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let number = name[family.len()..].parse::<u64>().ok();
        for depth in (0..self.scopes.len()).rev() {
            if let Some(symbol) = self.scopes[depth].symbols.get(name) {
                return Some(*symbol);
            }
            if let Some(&(count, element_bytes, len)) = self.scopes[depth].families.get(family)
                && number.is_some_and(|number| number < count)
            {
                let symbol = self.new_register(element_bytes, len);
                self.scopes[depth].symbols.insert(name, symbol);
                return Some(symbol);
            }
        }
        let address = self.tables.symbols.get(name).map(|address| Symbol::Address(*address));
        address.or_else(|| self.named_element(name))
    }

    pub fn label(&self, name: &str) -> Result<u32, PtxError> {
        let label = self.scopes.iter().rev().find_map(|scope| scope.labels.get(name));
        label.copied().ok_or_else(|| self.at.error(format!("there is no label `{name}`")))
    }

    pub fn register(&mut self, name: &'a str) -> Decoded<Reg> {
        match self.symbol(name) {
            Some(Symbol::Register { reg, .. }) => Ok(reg),
            Some(_) => Err(self.malformed(&format!("`{name}` is not a register"))),
            None if name == "_" => Ok(self.temporary()),
            None => Err(undeclared(name, self.at).into()),
        }
    }

    pub fn destination(&mut self, operand: &Operand<'a>) -> Decoded<Reg> {
        match operand {
            Operand::Name(name, 0) => self.register(name),
            Operand::Element(name, index)
                if let Some(Symbol::Register { reg, .. }) = self.element(name, *index) =>
            {
                Ok(reg)
            }
            _ => Err(self.malformed("expected a register")),
        }
    }

    /// `a`, or `a|b`.
    pub fn destinations(&mut self, operand: &Operand<'a>) -> Decoded<(Reg, Option<Reg>)> {
        match operand {
            Operand::Pair(first, second) => {
                Ok((self.register(first)?, Some(self.register(second)?)))
            }
            single => Ok((self.destination(single)?, None)),
        }
    }

    pub fn sources(&mut self, operands: &[Operand<'a>]) -> Decoded<Vec<Reg>> {
        operands.iter().map(|operand| self.source(operand)).collect()
    }

    pub fn source(&mut self, operand: &Operand<'a>) -> Decoded<Reg> {
        match *operand {
            Operand::Name(name, offset) => self.named(name, offset),
            Operand::Element(..) => self.destination(operand),
            Operand::Expression | Operand::List(_) => Err(Fault::of_an_expression()),
            Operand::Not(name) => {
                let predicate = self.register(name)?;
                Ok(self.compute(Alu::rare(1, |a, _, _, _| !a), &[predicate]))
            }
            _ => match literal(operand, self.literal_type) {
                Some(value) => Ok(self.tables.constant(value)),
                None => Err(self.malformed("expected a register or a number")),
            },
        }
    }

    fn named(&mut self, name: &'a str, offset: i64) -> Decoded<Reg> {
        match self.symbol(name) {
            Some(Symbol::Register { reg, .. }) if offset == 0 => Ok(reg),
            Some(Symbol::Register { reg, .. }) => {
                let add = Alu::rare(1, move |a, _, _, _| a.wrapping_add_signed(offset));
                Ok(self.compute(add, &[reg]))
            }
            Some(Symbol::Vector { .. }) => Err(self.malformed(&format!("`{name}` is a vector"))),
            Some(Symbol::Address(address)) => {
                Ok(self.tables.constant(address.wrapping_add_signed(offset)))
            }
            Some(Symbol::Frame(slot)) => {
                let to = self.temporary();
                self.emit(Op::FrameAddress {
                    to,
                    offset: (slot.offset as u64).wrapping_add_signed(offset),
                });
                Ok(to)
            }
            None if name == "WARP_SZ" => Ok(self.tables.constant(LANES as u64)),
            None => {
                let unknown = || {
                    if is_special(name) || self.label(name).is_ok() {
                        Fault::UnsupportedOperand(name.into())
                    } else {
                        undeclared(name, self.at).into()
                    }
                };
                let (which, to) = (special(name).ok_or_else(unknown)?, self.temporary());
                self.emit(Op::Special { to, which });
                Ok(to)
            }
        }
    }
}

/// Whether PTX has a special register of this name.
fn is_special(name: &str) -> bool {
    const NAMES: &str = "tid ntid ctaid nctaid nwarpid smid nsmid gridid clock_hi globaltimer_lo \
        globaltimer_hi pm pm0_ pm1_ pm2_ pm3_ pm4_ pm5_ pm6_ pm7_ envreg is_explicit_cluster clusterid \
        nclusterid cluster_ctaid cluster_nctaid aggr_smem_size current_graph_exec reserved_smem_offset_ \
        reserved_smem_offset_begin reserved_smem_offset_end reserved_smem_offset_cap";
    let stem =
        name.split('.').next().unwrap_or(name).trim_end_matches(|c: char| c.is_ascii_digit());
    NAMES.split(' ').any(|known| Some(known) == stem.strip_prefix('%'))
}

pub(super) fn special(name: &str) -> Option<Special> {
    let (name, axis) = name.split_once('.').unwrap_or((name, ""));
    let axis = ["x", "y", "z"].iter().position(|known| *known == axis);
    Some(match name {
        "%tid" => Special::ThreadIndex(axis?),
        "%ctaid" => Special::BlockIndex(axis?),
        "%ntid" => Special::BlockSize(axis?),
        "%nctaid" => Special::GridSize(axis?),
        "%cluster_ctaid" => Special::InCluster(axis?),
        "%cluster_nctaid" => Special::ClusterSize(axis?),
        "%cluster_ctarank" => Special::Rank,
        "%cluster_nctarank" => Special::Ranks,
        "%clusterid" => Special::ClusterIndex(axis?),
        "%nclusterid" => Special::Clusters(axis?),
        "%laneid" => Special::Lane,
        "%warpid" => Special::Warp,
        "%lanemask_eq" => Special::LaneMask(|bit| bit),
        "%lanemask_lt" => Special::LaneMask(|bit| bit - 1),
        "%lanemask_le" => Special::LaneMask(|bit| bit | (bit - 1)),
        "%lanemask_gt" => Special::LaneMask(|bit| !(bit | (bit - 1))),
        "%lanemask_ge" => Special::LaneMask(|bit| !(bit - 1)),
        "%clock" | "%clock64" | "%globaltimer" => Special::Clock,
        "%dynamic_smem_size" => Special::DynamicSharedBytes,
        "%total_smem_size" => Special::TotalSharedBytes,
        _ => return None,
    })
}

/// The bits of a number, as an instruction or a variable of type `ty` reads it.
pub(super) fn literal(operand: &Operand, ty: &str) -> Option<u64> {
    Some(match (operand, ty) {
        (Operand::Single(bits), "f64") => f64::from(f32::from_bits(*bits)).to_bits(),
        (Operand::Double(bits), "f32") => (f64::from_bits(*bits) as f32).to_bits().into(),
        (Operand::Single(bits), _) => (*bits).into(),
        (Operand::Double(bits) | Operand::Integer(bits), _) => *bits,
        _ => return None,
    })
}
