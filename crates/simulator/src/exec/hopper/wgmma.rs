//! `wgmma`. Each warp works out its own 16 rows, but a wait is for the whole warpgroup's.

use super::Spot;
use crate::alu::product::Fragment;
use crate::check::{Agent, Awaited, Cause, Incident, Invalid, Slip};
use crate::exec::Running;
use crate::exec::step::{Next, Step};
use crate::launch::AccessKind;
use crate::memory::{DESCRIPTOR_REACH, Region, little_endian};
use crate::program::{Factor, LANES, Reg, Row, WarpgroupProduct, lanes};
use crate::tensor_map::{CHUNK_BYTES, Swizzle};

const WARPS: usize = 4;

/// Where a matrix is in shared memory. It is made of cores, of 8 lines each. A line is 16 bytes, or
/// as wide as the swizzle.
struct Descriptor {
    start: u64,
    /// PTX's leading and stride offsets, which go from one core to the next.
    leading: u64,
    stride: u64,
    swizzle: Swizzle,
    first_line: u64,
    is_transposed: bool,
}

impl Descriptor {
    fn new(bits: u64, is_transposed: bool) -> Self {
        let field = |shift: u32| (bits >> shift << 4) % DESCRIPTOR_REACH;
        let swizzles = [Swizzle::None, Swizzle::Bytes128, Swizzle::Bytes64, Swizzle::Bytes32];
        Self {
            start: field(0),
            leading: field(16),
            stride: field(32),
            swizzle: swizzles[(bits >> 62) as usize],
            first_line: bits >> 49 & 7,
            is_transposed,
        }
    }

    /// The address of the chunk that is so many bytes `along` a line.
    fn address(&self, line: usize, along: usize) -> u64 {
        let (line, along) = (line as u64, along as u64);
        let width = (self.swizzle as u64).max(CHUNK_BYTES as u64);
        let (down, across) = match (self.is_transposed, self.swizzle) {
            (true, Swizzle::None) => (self.leading, self.stride),
            _ => (self.stride, self.leading),
        };
        let core = line / 8 * down + along / width * across;
        let in_order = self.start + core + line % 8 * width + along % width;
        self.swizzle.place(in_order, self.first_line)
    }
}

impl Step<'_, '_> {
    pub(super) fn start_product(&mut self, op: &WarpgroupProduct, mask: u32) -> Running {
        let threads = self.launch.config.block_dim.count() as usize;
        if (self.warp.number / WARPS + 1) * WARPS * LANES > threads {
            return Err(self.fail(Slip::Invalid(Invalid::PartOfWarpgroup), mask));
        }
        let product = op.product;
        let top = self.warp.number % WARPS * product.a.rows;
        let mut a = self.factor(&op.a, product.a, top, mask)?;
        if op.negates {
            a.iter_mut().for_each(|x| *x = -*x);
        }
        let b = self.factor(&op.b, product.b, 0, mask)?;

        let group = self.product_groups(self.warp.number);
        let adds = self.operand(op.adds, mask.trailing_zeros() as usize) & 1 == 1;
        let (from, base) = (if adds { &op.sums[..] } else { &[] }, self.frame.registers.start);
        // Another product may use sums that are not finished.
        self.warp.undefined.clear_unfinished_sums(base, from);
        let mut c: Vec<Row> = self.read_all(from, mask);
        c.resize(op.sums.len(), [0; LANES]);
        let results = self.multiply(product, &a, &b, &c);
        self.write_all(&op.sums, from, mask, &results);

        // It counts as about the steps that would take as long, so that an endless loop soon ends.
        let columns = product.b.rows as u64;
        self.launch.steps += if self.launch.options.checks { 4 * columns } else { columns / 2 };
        if self.launch.options.checks {
            let cause = Cause::Slip(Slip::UnfinishedSums { product: self.site, group });
            let origin = Some(Incident { cause, site: self.site, offset: 0 });
            for reg in &op.sums {
                lanes(mask)
                    .for_each(|lane| self.warp.undefined.set_register(base, *reg, lane, origin));
            }
        }
        Ok(())
    }

    /// A's or B's rows from `top` on, each along k.
    fn factor(
        &mut self,
        factor: &Factor,
        shape: Fragment,
        top: usize,
        mask: u32,
    ) -> Running<Vec<f64>> {
        match factor {
            Factor::Registers(registers) => Ok(shape.gather(&self.read_all(registers, mask))),
            Factor::Shared { descriptor, is_transposed } => {
                self.shared_factor((*descriptor, *is_transposed), shape, top, mask)
            }
        }
    }

    fn shared_factor(
        &mut self,
        (descriptor, is_transposed): (Reg, bool),
        Fragment { element, rows, columns: k, .. }: Fragment,
        top: usize,
        mask: u32,
    ) -> Running<Vec<f64>> {
        let lane = mask.trailing_zeros() as usize;
        let descriptor = Descriptor::new(self.operand(descriptor, lane), is_transposed);
        let (size, per_chunk) = (element.bytes(), CHUNK_BYTES / element.bytes());
        // Each chunk's address, the place of its first number in the matrix, and the way to the next.
        let mut chunks = Vec::new();
        let (lines, along) = if is_transposed { (k, rows) } else { (rows, k) };
        for line in 0..lines {
            for at in (0..along).step_by(per_chunk) {
                chunks.push(match is_transposed {
                    true => (descriptor.address(line, (top + at) * size), at * k + line, k),
                    false => (descriptor.address(top + line, at * size), line * k + at, 1),
                });
            }
        }
        let lowest = chunks.iter().map(|chunk| chunk.0).min().unwrap_or(0);
        let highest = chunks.iter().map(|chunk| chunk.0).max().unwrap_or(0);
        let bytes = highest - lowest + CHUNK_BYTES as u64;
        let spot = self.spot_of_a_descriptor(descriptor.start, lowest, bytes, mask)?;

        let (mut matrix, mut spans) = (vec![0.0; rows * k], Vec::new());
        for (address, first, step) in chunks {
            let start = spot.offset + (address - lowest) as usize;
            let numbers = self.block.shared.bytes[start..][..CHUNK_BYTES].chunks(size);
            for (i, bytes) in numbers.enumerate() {
                matrix[first + i * step] = element.number(little_endian(bytes));
            }
            spans.push(start..start + CHUNK_BYTES);
        }
        if self.launch.options.checks {
            if spans.iter().any(|span| self.block.shared.count_unwritten(span.clone()) > 0) {
                self.report(Cause::Slip(Slip::EmptyTile), 0, mask);
            }
            let agent = self.products(self.product_groups(self.warp.number));
            self.sweep((Some(agent), lane), spot, AccessKind::Read, &spans);
        }
        Ok(matrix)
    }

    /// So many `bytes` from `lowest` on, in the variable that a descriptor's `start` is in.
    fn spot_of_a_descriptor(
        &mut self,
        start: u64,
        lowest: u64,
        bytes: u64,
        mask: u32,
    ) -> Running<Spot> {
        let offset_in =
            |id: usize| start.wrapping_sub(self.module.shared[id].start) % DESCRIPTOR_REACH;
        let holds = |id: &usize| {
            self.launch.shared_slots[*id].is_some_and(|slot| offset_in(*id) < slot.bytes as u64)
        };
        let Some(id) = (0..self.module.shared.len()).rev().find(holds) else {
            return Err(self.fail(Slip::Invalid(Invalid::NotShared), mask));
        };
        let address =
            Region::Shared(id as u32).base() + self.module.shared[id].start + offset_in(id);
        self.spot(address + lowest - start, (bytes, 1), AccessKind::Read, mask)
    }

    fn product_groups(&self, warp: usize) -> u32 {
        self.block.signals.product_groups.get(&warp).copied().unwrap_or(0)
    }

    /// The agent of one of this warpgroup's groups of products.
    fn products(&self, group: u32) -> Agent {
        Agent::of_products(self.block.number, self.warp.number / WARPS, group)
    }

    pub(super) fn commit_products(&mut self) {
        *self.block.signals.product_groups.entry(self.warp.number).or_default() += 1;
        self.block.signals.has_changed = true;
    }

    pub(super) fn await_products(&mut self, latest: u64, pc: u32, mask: u32) -> Next {
        let groups = self.product_groups(self.warp.number);
        let due = u64::from(groups).saturating_sub(latest) as u32;
        let first = self.warp.number / WARPS * WARPS;
        if (first..first + WARPS).any(|warp| self.product_groups(warp) < due) {
            self.stall(Slip::Stuck(Awaited::Warpgroup), self.site, mask);
            return self.retry(pc, mask);
        }
        self.acquire(&self.products(groups).finished_but(latest), mask);
        self.warp.undefined.finish_sums(due);
        Next::Continue
    }
}
