//! Shows each request to the counters, the trace, the watcher and the checks.

use super::Request;
use crate::arguments::Number;
use crate::check::{Accessor, Cause, Incident, Place};
use crate::counters::{addresses, sectors, wavefronts};
use crate::exec::step::Step;
use crate::launch::{AccessKind, Stride, Touch, Tracing};
use crate::memory::{Owner, Region};
use crate::program::{Order, Reg, Scope, lanes};
use crate::watch;
use std::ops::Range;

/// A trace may hold this many strides for each touch that it may hold.
const STRIDES_A_TOUCH: usize = 4;

impl Request<'_> {
    fn place(&self) -> Place {
        Place {
            region: self.region,
            kind: self.kind,
            bytes: self.bytes() as u64,
            element_bytes: self.access.element_bytes as u64,
        }
    }

    /// Each lane's bytes of the storage.
    fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = lanes(self.mask).map(|lane| self.offsets[lane] as usize);
        starts.map(|start| start..start + self.bytes())
    }

    /// In sectors, or for shared memory in wavefronts.
    fn cost(&self) -> u64 {
        let Self { offsets, mask, kind, is_dense, .. } = *self;
        match self.region {
            Region::Shared(_) => {
                wavefronts(offsets, mask, self.bytes() as u64, kind == AccessKind::Read).0
            }
            _ => sectors(offsets, mask, is_dense),
        }
    }

    /// A lane's offset from the start of the region.
    fn offset(&self, lane: usize) -> i64 {
        (self.offsets[lane] - self.start) as i64
    }
}

impl Step<'_, '_> {
    #[inline]
    pub(super) fn observe(&mut self, request: &Request) {
        if self.has_marks() && request.kind != AccessKind::Atomic {
            self.move_marks(request);
        }
        match request.region {
            Region::Global(_) | Region::Shared(_) => self.observe_shareable(request),
            Region::Local if self.warp.undefined.any() => self.follow_undefined_on_stack(request),
            _ => {}
        }
    }

    fn observe_shareable(&mut self, request: &Request) {
        let is_the_handlers = Some(request.region.base()) == self.launch.panic_record;
        if !is_the_handlers && (!self.module.has_constants || !self.count_constant(request)) {
            self.count(request);
        }
        if let (Some(share), Region::Global(id)) = (&mut self.launch.share, request.region) {
            match request.is_dense {
                true => share.note(id, request.kind, request.access.order, [request.span()]),
                false => share.note(id, request.kind, request.access.order, request.spans()),
            }
        }
        if let Tracing::First(limit) = self.launch.options.tracing {
            self.trace(request, limit);
            if request.kind != AccessKind::Atomic {
                self.tell_of_request(request);
            }
        }
        let is_heap = |id| {
            self.launch
                .memory
                .get(id)
                .is_some_and(|allocation| matches!(allocation.owner, Owner::Heap))
        };
        if !self.launch.options.checks
            || matches!(request.region, Region::Global(id) if is_heap(id))
        {
            return;
        }
        if self.launch.options.footprint && matches!(request.region, Region::Global(_)) {
            self.add_to_footprint(request.region, request.kind, request.spans());
        }
        if !self.launch.views.is_empty() {
            self.check_views(request);
        }
        self.check_races(request);
        if request.kind == AccessKind::Write {
            self.launch.reports.note_store(request.region, self.site);
            self.check_stored_values(request);
        } else {
            self.check_written(request);
        }
    }

    /// Counts a read of constant memory, and gives whether it was one.
    #[cold]
    fn count_constant(&mut self, request: &Request) -> bool {
        let (Region::Global(id), AccessKind::Read) = (request.region, request.kind) else {
            return false;
        };
        let owner = self.launch.memory.get(id).map(|allocation| &allocation.owner);
        let Some(Owner::Constant { name, awaits_host }) = owner else { return false };
        if *awaits_host {
            self.launch.reports.note_unfilled(name, self.site);
        }
        let counters = self.counters();
        counters.constant_load_requests += 1;
        counters.constant_load_addresses += addresses(request.offsets, request.mask);
        true
    }

    fn count(&mut self, request: &Request) {
        let Request { offsets, mask, kind, is_dense, .. } = *request;
        let (counters, bytes) = (self.counters(), request.bytes() as u64);
        let threads = u64::from(mask.count_ones());
        match (request.region, kind) {
            (region, AccessKind::Atomic) => {
                counters.atomics += threads;
                counters.global_atomics += threads * u64::from(matches!(region, Region::Global(_)));
            }
            (Region::Global(_), _) => {
                counters.add_global_request(kind, sectors(offsets, mask, is_dense), threads * bytes)
            }
            _ => {
                let (turns, conflicts) = wavefronts(offsets, mask, bytes, kind == AccessKind::Read);
                let (requests, wavefronts) = match kind {
                    AccessKind::Read => {
                        (&mut counters.shared_load_requests, &mut counters.shared_load_wavefronts)
                    }
                    _ => {
                        (&mut counters.shared_store_requests, &mut counters.shared_store_wavefronts)
                    }
                };
                *requests += 1;
                *wavefronts += turns;
                counters.shared_bank_conflicts += conflicts;
            }
        }
    }

    fn trace(&mut self, request: &Request, limit: usize) {
        let first_thread = self.warp.first_thread(self.launch, self.block.number);
        let cost = request.cost();
        let launch = &mut *self.launch;
        for lane in lanes(request.mask) {
            if launch.trace.touches.len() == limit {
                launch.trace.is_cut = true;
                return;
            }
            launch.trace.touches.push(Touch {
                request: launch.steps,
                thread: launch.config.thread(first_thread + lane as u64),
                kind: request.kind,
                buffer: launch
                    .buffers
                    .describe(request.region, launch.memory)
                    .map(|buffer| buffer.name)
                    .unwrap_or_default(),
                is_shared: matches!(request.region, Region::Shared(_)),
                offset: request.offset(lane) as u64,
                bytes: request.bytes() as u64,
                cost,
                location: self.module.sites[self.site as usize].clone(),
            });
        }
    }

    /// Call it once the request has been served.
    #[cold]
    pub(super) fn tell_of_request(&mut self, request: &Request) {
        let Some(watcher) = self.launch.watcher.take() else { return };
        if let Some((area, storage)) = self.area(request.region).zip(self.storage(request.region)) {
            let part = |(lane, span): (usize, Range<usize>)| watch::Part {
                lane: lane as u32,
                offset: request.offset(lane) as u64,
                is_written: storage.count_unwritten(span.clone()) == 0,
                bytes: &storage.bytes[span],
            };
            let parts = lanes(request.mask).zip(request.spans()).map(part).collect();
            let (who, kind, cost) = (self.who(request.mask), request.kind, request.cost());
            watcher(watch::Event::Request(watch::Request { who, kind, area, cost, parts }));
        }
        self.launch.watcher = Some(watcher);
    }

    /// `None` for memory that is the compiler's own, such as the text of a message.
    fn area(&self, region: Region) -> Option<watch::Area> {
        let buffer = self.launch.buffers.describe(region, self.launch.memory)?;
        let number = match region {
            Region::Shared(id) => self.module.shared[id as usize].number,
            Region::Global(id) => match self.launch.memory.get(id)?.owner {
                Owner::Module { .. } | Owner::Heap => return None,
                _ => buffer.number.as_deref().and_then(Number::named),
            },
            _ => return None,
        };
        Some(watch::Area {
            name: buffer.name,
            address: region.base(),
            bytes: buffer.bytes,
            is_shared: matches!(region, Region::Shared(_)),
            number,
            columns: buffer.inner_lengths.last().copied(),
        })
    }

    /// Starts a new stride, unless these lanes were already on this line.
    #[cold]
    pub(in crate::exec) fn trace_line(&mut self, lanes: u32, limit: usize) {
        let first =
            self.launch.config.thread(self.warp.first_thread(self.launch, self.block.number));
        let (trace, location) = (&mut self.launch.trace, &self.module.sites[self.site as usize]);
        let is_same =
            |last: &Stride| (last.first, last.lanes, &last.location) == (first, lanes, location);
        if !trace.is_cut && !trace.strides.last().is_some_and(is_same) {
            let stride =
                Stride { first, lanes, location: location.clone(), touches: trace.touches.len() };
            trace.is_cut = trace.strides.len() == limit.saturating_mul(STRIDES_A_TOUCH);
            trace.strides.extend((!trace.is_cut).then_some(stride));
        }
    }

    pub(in crate::exec) fn add_to_footprint(
        &mut self,
        region: Region,
        kind: AccessKind,
        spans: impl Iterator<Item = Range<usize>>,
    ) {
        let (launch, base) = (&mut *self.launch, region.base());
        let spans = spans.map(|span| base + span.start as u64..base + span.end as u64);
        launch.footprint.add((base, self.site, kind), spans, || {
            let buffer = launch.buffers.describe(region, launch.memory);
            let name = buffer.map_or("one buffer".into(), |buffer| format!("`{}`", buffer.name));
            (name, self.module.sites[self.site as usize].clone())
        });
    }

    fn check_views(&mut self, request: &Request) {
        let bytes = request.bytes() as u64;
        for lane in
            lanes(self.launch.views.misses(request.region, request.offsets, bytes, request.mask))
        {
            self.report(Cause::OutsideView(request.place()), request.offset(lane), 1 << lane);
        }
    }

    pub(super) fn check_races(&mut self, request: &Request) {
        let order = match request.access.order {
            Order::Volatile if self.launch.volatile_is_atomic => {
                Order::Atomic { scope: Scope::Device, acquires: false, releases: false }
            }
            order => order,
        };
        let len = self.storage(request.region).map_or(0, |storage| storage.bytes.len());
        let Some(races) = &mut self.launch.races else { return };
        let accessor = Accessor {
            site: self.site,
            warp: self.warp.number,
            kind: request.kind,
            order,
            bytes: request.bytes(),
        };
        let block = &mut *self.block;
        let found = races.check(
            &accessor,
            (request.region, len),
            &mut block.shadow,
            &mut block.order,
            request.offsets,
            request.mask,
        );
        for (lane, rival) in found {
            self.report(Cause::Race(request.place(), rival), request.offset(lane), 1 << lane);
        }
    }

    /// Reading a number that nobody wrote is a mistake at once. Elsewhere the bytes may be padding
    /// that is only being copied, so the value is marked undefined and judged when it is used.
    fn check_written(&mut self, request: &Request) {
        if !self.storage(request.region).is_some_and(|storage| storage.may_have_gaps()) {
            return;
        }
        let at_once =
            request.kind == AccessKind::Atomic || self.launch.buffers.holds_numbers(request.region);
        for (index, &to) in request.access.values.iter().enumerate() {
            for lane in lanes(request.mask) {
                let range = request.element(lane, index);
                let unwritten = self
                    .storage(request.region)
                    .map_or(0, |storage| storage.count_unwritten(range.clone()));
                if unwritten == 0 {
                    continue;
                }
                let offset = (range.start as u64 - request.start) as i64;
                let incident = Incident {
                    cause: Cause::Uninitialised(request.place()),
                    site: self.site,
                    offset,
                };
                if at_once {
                    self.report_incident(incident, 1 << lane);
                } else if unwritten == range.len() {
                    self.warp.undefined.set_register(
                        self.frame.registers.start,
                        to,
                        lane,
                        Some(incident),
                    );
                }
            }
        }
    }

    /// An undefined value may be copied to where there can be padding, which stays unwritten.
    fn check_stored_values(&mut self, request: &Request) {
        if !self.warp.undefined.any() {
            return;
        }
        let holds_numbers = self.launch.buffers.holds_numbers(request.region);
        for (index, &from) in request.access.values.iter().enumerate() {
            for lane in lanes(request.mask) {
                match self.warp.undefined.register(self.frame.registers.start, from, lane) {
                    Some(Incident { cause: Cause::Uninitialised(_), .. }) if !holds_numbers => {
                        self.storage_mut(request.region)
                            .into_iter()
                            .for_each(|s| s.mark_unwritten(request.element(lane, index)));
                    }
                    Some(origin) => self.report_incident(origin, 1 << lane),
                    None => {}
                }
            }
        }
    }

    #[cold]
    fn move_marks(&mut self, request: &Request) {
        for (index, &reg) in request.access.values.iter().enumerate() {
            let mut marks = self.marks_of(reg);
            for lane in lanes(request.mask) {
                let (marked, bytes) =
                    self.marked_bytes(request.region, lane, request.element(lane, index));
                match request.kind {
                    AccessKind::Write => marked.set(bytes, marks[lane]),
                    _ => marks[lane] = marked.get(bytes),
                }
            }
            if request.kind == AccessKind::Read {
                self.set_marks(reg, request.mask, &marks);
            }
        }
    }

    /// Memory keeps its mark, or gains that of an atomic's operand.
    #[cold]
    pub(super) fn merge_marks(&mut self, request: &Request, operands: &[Reg]) {
        let [first, second] = [0, 1].map(|index| self.marks_of(operands[index]));
        let mut olds = first;
        for lane in lanes(request.mask) {
            let (marked, bytes) = self.marked_bytes(request.region, lane, request.element(lane, 0));
            olds[lane] = marked.get(bytes.clone());
            marked.set(bytes, olds[lane].min(first[lane]).min(second[lane]));
        }
        self.set_marks(request.access.values[0], request.mask, &olds);
    }

    #[cold]
    fn follow_undefined_on_stack(&mut self, request: &Request) {
        let (undefined, base) = (&mut self.warp.undefined, self.frame.registers.start);
        for (index, &reg) in request.access.values.iter().enumerate() {
            for lane in lanes(request.mask) {
                let range = request.element(lane, index);
                match request.kind {
                    AccessKind::Write => {
                        undefined.set_stack(lane, range, undefined.register(base, reg, lane))
                    }
                    _ => undefined.set_register(base, reg, lane, undefined.stack(lane, range)),
                }
            }
        }
    }
}
