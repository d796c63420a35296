//! The commonest load, with nothing watching: a whole warp reads neighbours in global memory.

use super::extend;
use crate::counters::sectors_of_span;
use crate::exec::step::Step;
use crate::launch::AccessKind;
use crate::memory::{Owner, Region};
use crate::program::{Access, LANES, Order, Row};
use crate::wide::with_wide_vectors;

impl Step<'_, '_> {
    /// `None`, with nothing done, for any other load.
    #[inline(never)]
    pub(super) fn quick_load(&mut self, access: &Access, mask: u32) -> Option<()> {
        if self.launch.options.is_watching() || mask != u32::MAX || access.order != Order::Plain {
            return None;
        }
        let (bases, stride) = (self.read(access.base), access.element_bytes * access.values.len());
        let address = access.address(bases[0]);
        let region @ Region::Global(id) = Region::of(address) else { return None };
        if !address.is_multiple_of(stride as u64) || !steps_by(bases, stride as u64) {
            return None;
        }
        let allocation = self.launch.memory.get(id)?;
        let start = usize::try_from(address.checked_sub(region.base())?).ok()?;
        let bytes = allocation.storage.bytes.get(start..)?.get(..LANES * stride)?;
        if !matches!(allocation.owner, Owner::Host { .. }) {
            return None;
        }

        for (index, to) in access.values.iter().enumerate() {
            let row = &mut self.warp.registers[self.frame.registers.start + to.0 as usize];
            match access.element_bytes {
                1 => unpack::<1>(row, bytes, index),
                2 => unpack::<2>(row, bytes, index),
                4 => unpack::<4>(row, bytes, index),
                _ => unpack::<8>(row, bytes, index),
            }
            if access.is_signed {
                *row = row.map(|value| extend(value, access));
            }
        }
        let span = start..start + bytes.len();
        let sectors = sectors_of_span(span.start as u64, span.end as u64 - 1);
        self.counters().add_global_request(AccessKind::Read, sectors, span.len() as u64);
        if let Some(share) = &mut self.launch.share {
            share.note(id, AccessKind::Read, Order::Plain, [span]);
        }
        Some(())
    }
}

#[inline]
fn steps_by(row: &Row, stride: u64) -> bool {
    let misfit = |lane: usize| row[lane].wrapping_sub(row[lane - 1]) ^ stride;
    with_wide_vectors(|| (1..LANES).fold(0, |any, lane| any | misfit(lane)) == 0)
}

/// Gives each lane element `index` of its equal part of `bytes`.
#[inline]
fn unpack<const N: usize>(row: &mut Row, bytes: &[u8], index: usize) {
    let widen = |element: &[u8; N]| {
        let mut word = [0; 8];
        word[..N].copy_from_slice(element);
        u64::from_le_bytes(word)
    };
    let (elements, _) = bytes.as_chunks::<N>();
    with_wide_vectors(|| match <&[_; LANES]>::try_from(elements) {
        Ok(elements) => (0..LANES).for_each(|lane| row[lane] = widen(&elements[lane])),
        Err(_) => {
            let each = elements.len() / LANES;
            (0..LANES).for_each(|lane| row[lane] = widen(&elements[lane * each + index]));
        }
    });
}
