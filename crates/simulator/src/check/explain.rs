//! Puts each tally into a beginner's words.

use super::races::{Lack, Rival};
use super::reports::{Cause, Place, Reports, Tally};
use super::slips::{WAIT_FOR_THE_MBARRIER, distance_from_the_mistake};
use super::{Buffers, Slip, Views, unwritten};
use crate::finding::{Finding, Kind, Location};
use crate::interface::Kernel;
use crate::launch::AccessKind;
use crate::memory::{Memory, Region};
use crate::program::{LANES, Site, lanes};
use crate::shape::LaunchConfig;

const WAIT_FOR_COPIES: &str = "`copy_async` fills this memory, and a barrier does not wait for it. Copy into every slot that is read, call `wait_for_copies` and then `sync_threads()` before reading, and `sync_threads()` again before refilling";

pub(crate) struct Context<'c> {
    pub sites: &'c [Location],
    pub kernel: &'c Kernel,
    pub memory: &'c Memory,
    pub config: LaunchConfig,
    pub buffers: &'c Buffers,
    pub views: &'c Views,
}

impl Reports {
    /// `panic` is what the module's panic record says.
    pub fn explain(
        &self,
        context: &Context,
        mut panic: Option<Finding>,
        checks: bool,
    ) -> Vec<Finding> {
        // Threads that panic never reach their barriers and stores, so what follows is no news.
        let mut has_panicked = false;
        let is_news = |tally: &&Tally| {
            let kind = tally.first.cause.kind();
            let is_news =
                !has_panicked || matches!(kind, Kind::Race | Kind::OutOfBounds | Kind::Misaligned);
            has_panicked |= kind == Kind::Panic;
            is_news
        };
        let tallies: Vec<&Tally> = self.tallies.iter().filter(is_news).collect();
        let distance = |tally: &Tally| distance_from_the_mistake(tally.first.cause);
        let in_a_pipeline = tallies.iter().filter(|tally| distance(tally).is_some());
        let nearest = in_a_pipeline.min_by_key(|tally| distance(tally));
        let is_a_symptom = |tally: &Tally| {
            tallies.iter().any(|other| follows_from(tally, other))
                || nearest.is_some_and(|it| distance(tally).is_some() && !std::ptr::eq(*it, tally))
        };
        let mut causes: Vec<Vec<&Tally>> = Vec::new();
        for &tally in tallies.iter().filter(|tally| !is_a_symptom(tally)) {
            match causes
                .iter_mut()
                .find(|cause| cause.iter().any(|other| have_one_cause(tally, other)))
            {
                Some(cause) => cause.push(tally),
                None => causes.push(vec![tally]),
            }
        }
        let explain = |cause: &Vec<&Tally>| {
            let finding = context.finding(cause, &mut panic);
            match cause[0].first.cause {
                Cause::Uninitialised(place) if self.bulk_copies.contains(&place.region) => {
                    finding.help(WAIT_FOR_THE_MBARRIER)
                }
                _ if self.meets_a_copy(cause[0].first) => finding.help(WAIT_FOR_COPIES),
                _ => finding,
            }
        };
        let mut findings: Vec<Finding> = causes.iter().map(explain).collect();
        if checks && !findings.iter().any(Finding::is_error) {
            findings.extend(unwritten::find(self, context));
            findings.extend(self.not_finite.explain(context));
        }
        findings.sort_by_key(|finding| (finding.severity, finding.kind));
        findings
    }
}

/// Whether `tally` is only a symptom of `other`.
fn follows_from(tally: &Tally, other: &Tally) -> bool {
    match (tally.first.cause, other.first.cause) {
        // Arithmetic on rubbish overflows.
        (Cause::Panic, Cause::Uninitialised(_)) => other.threads().contains(&tally.thread),
        // A read that races with a write finds nothing there when it happens to run first.
        (Cause::Uninitialised(read), Cause::Race(place, rival)) => {
            read.region == place.region
                && [other.first.site, rival.site].contains(&tally.first.site)
        }
        (Cause::AbsentLane(_), Cause::OutsideMask(_)) => tally.first.site == other.first.site,
        (Cause::Uninitialised(_), Cause::Slip(Slip::StrayBytes { .. }))
        | (Cause::Slip(Slip::Stuck(_)), Cause::Uninitialised(_)) => true,
        _ => false,
    }
}

fn have_one_cause(a: &Tally, b: &Tally) -> bool {
    let lines = |tally: &Tally| {
        [tally.first.site, tally.first.cause.other_site().unwrap_or(tally.first.site)]
    };
    let shares_a_line = lines(a).iter().any(|line| lines(b).contains(line));
    let is_same_sort = a.first.cause.sort() == b.first.cause.sort();
    // One missing guard, or one early return, lets the same threads through on several lines.
    let follows_threads = matches!(
        a.first.cause,
        Cause::OutOfBounds(_)
            | Cause::OutsideView(_)
            | Cause::OutsideMask(_)
            | Cause::PartOfWarp(_)
            | Cause::ReturnedBeforeBarrier { .. }
            | Cause::Slip(_)
    );
    is_same_sort && (shares_a_line || (follows_threads && a.warps == b.warps))
}

fn waiting(count: u32) -> String {
    if count == 1 { "1 thread waits".into() } else { format!("{count} threads wait") }
}

pub(super) fn verb(kind: AccessKind) -> &'static str {
    match kind {
        AccessKind::Read => "reads",
        AccessKind::Write => "writes",
        AccessKind::Atomic => "atomically updates",
    }
}

impl Context<'_> {
    pub(super) fn location(&self, site: Site) -> Location {
        if site == 0 { self.kernel.location.clone() } else { self.sites[site as usize].clone() }
    }

    fn finding(&self, tallies: &[&Tally], panic: &mut Option<Finding>) -> Finding {
        let tally = tallies[0];
        let mut finding = match panic.take_if(|_| tally.first.cause == Cause::Panic) {
            Some(panic) => Finding { location: self.location(tally.first.site), ..panic },
            None => self.describe(tally),
        };
        let names_threads = matches!(
            finding.kind,
            Kind::OutOfBounds
                | Kind::Misaligned
                | Kind::Uninitialised
                | Kind::Panic
                | Kind::WarpMask
        );
        if let (count @ 2.., threads) = unwritten::describe_runs(tally.threads().into_iter())
            && names_threads
        {
            let counting = if self.config.grid_dim.count() > 1 {
                ", counting through the whole grid"
            } else {
                ""
            };
            finding
                .notes
                .insert(0, format!("{count} threads do this: threads {threads}{counting}"));
        }
        let mut others: Vec<String> = Vec::new();
        for other in &tallies[1..] {
            let name = other
                .first
                .cause
                .place()
                .and_then(|place| self.buffers.describe(place.region, self.memory));
            let name = name.map(|buffer| format!("to `{}` ", buffer.name)).unwrap_or_default();
            let [first, second] =
                [other.first.site, other.first.cause.other_site().unwrap_or(other.first.site)]
                    .map(|site| self.location(site).line);
            let lines = if first == second {
                format!("line {first}")
            } else {
                format!("lines {} and {}", first.min(second), first.max(second))
            };
            others.push(format!("{name}on {lines}"));
        }
        if others.is_empty() {
            finding
        } else {
            finding.note(format!("the same happens {}", others.join(", ")))
        }
    }

    fn describe(&self, tally: &Tally) -> Finding {
        let (cause, thread) =
            (tally.first.cause, self.config.name(self.config.thread(tally.thread)));
        let new =
            |message: &str| Finding::new(cause.kind(), message, self.location(tally.first.site));
        let lane = tally.thread % self.config.block_dim.count() % LANES as u64;
        match cause {
            Cause::OutOfBounds(place) | Cause::OutsideView(place) => self.out_of_bounds(tally, place, new),
            Cause::Slip(slip) => self.slip(slip, &thread, new),
            Cause::Race(place, rival) if rival.involves_an_agent() => self.race_with_an_agent(tally, place, rival, new),
            Cause::Race(place, rival) => self.race(tally, place, rival, new),
            Cause::Misaligned(place) => new(&format!("a {0}-byte access is not at a multiple of {0} bytes", place.bytes))
                .label(format!("{thread} {} at byte {} of {}", verb(place.kind), tally.first.offset, self.name(place)))
                .note("a GPU stops the kernel when this happens")
                .help("cast a pointer to a wider type only at an offset that is a multiple of that type's size"),
            Cause::Uninitialised(place) => {
                let help = match place.region {
                    Region::Shared(_) => "shared memory does not start at zero. Write every slot that is read, then call `sync_threads()`",
                    _ => "device memory does not start at zero. Copy data into the buffer first, or allocate it with `alloc_zeros`",
                };
                let element = self.element(place, tally.first.offset);
                new(&format!("{element} is read, but nothing was written there"))
                    .label(format!("{thread} {} {element}", verb(place.kind)))
                    .note("on a GPU it holds whatever was there before, which is often zero and so seems to work")
                    .help(help)
            }
            Cause::SplitBarrier { here, there, other } => new("the threads of one block wait at different barriers")
                .label(format!("{} here, starting with {thread}", waiting(here)))
                .related(self.location(other), format!("{} here", waiting(there)))
                .note("a barrier works only if every thread of the block reaches that same call")
                .help("move `sync_threads()` out of the branch, to where all the threads pass"),
            Cause::ReturnedBeforeBarrier { here, returned } => new("some threads of a block never reach this barrier")
                .warning()
                .label(format!("{} here, and {returned} ended without reaching it", waiting(here)))
                .note("recent GPUs stop waiting for a thread that has returned, but CUDA does not promise that")
                .help("keep `sync_threads()` outside any `if` or loop that only some threads enter, and do not `return` before it. Guard only the work"),
            Cause::OutsideMask(mask) => new("a lane takes part in a warp operation whose mask leaves it out")
                .label(format!("{thread} is lane {lane}, and the mask is {mask:#x}"))
                .help("give the mask a bit for every lane that makes the call, or keep the other lanes out with an `if`"),
            Cause::AbsentLane(source) => new("a shuffle's result comes from a lane that is not taking part")
                .label(format!("{thread} uses a value from lane {source}"))
                .note("that lane is outside the mask, has returned, or is past the end of the block, so the value is undefined")
                .help("keep all 32 lanes in the shuffle, and give those with no data a harmless value such as zero"),
            Cause::PartOfWarp(mask) => new("only part of a warp takes part in a matrix operation")
                .label(format!("{} of the 32 lanes are here", mask.count_ones()))
                .note("each lane holds a piece of each matrix, so a tensor core needs them all")
                .help("guard the loads and stores instead, and give lanes past an edge zeros"),
            Cause::OutOfSteps(budget) => new("the kernel does not seem to end")
                .label(format!("{thread} is still running here"))
                .note(format!("no block has finished in {budget} steps; a step is about one instruction of one warp"))
                .help("check that the loop ends, and that whatever it waits for can happen. If the kernel is only long, raise `--max-steps`"),
            Cause::Deadlock { missing, waiting_at } => new("the lanes of a warp wait for each other for ever")
                .label(format!("{thread} waits here for lanes {}", unwritten::describe_runs(lanes(missing).map(|lane| lane as u64)).1))
                .related(self.location(waiting_at), "those lanes wait here")
                .help("every lane in a mask must make the same call with the same mask; move the call out of the branch"),
            Cause::Panic | Cause::Trap => new("the kernel stopped itself").label(format!("{thread} gave up here")).help("look at the condition that leads to this line"),
            Cause::WildJump | Cause::BadPrint | Cause::BadFree => {
                let what = match cause {
                    Cause::WildJump => "jumps to something that is not code",
                    Cause::BadPrint => "prints from a wild pointer, or with a format that is not known",
                    _ => "frees memory that is not allocated",
                };
                new(&format!("a thread {what}")).label(format!("{thread} does so here")).help("check where this pointer comes from")
            }
        }
    }

    fn out_of_bounds(&self, tally: &Tally, place: Place, new: impl Fn(&str) -> Finding) -> Finding {
        let (thread, verb, offset) =
            (self.config.thread(tally.thread), verb(place.kind), tally.first.offset);
        if (place.region, place.kind) == (Region::Local, AccessKind::Atomic) {
            return new("a thread uses an atomic on one of its own variables")
                .label(format!("{thread} does so here"))
                .note("a GPU has atomics only in global and shared memory")
                .help("no other thread can see that variable, so use a plain number or a `Cell`");
        }
        let Some(mut buffer) = self.buffers.describe(place.region, self.memory) else {
            let address = place.region.base().wrapping_add_signed(offset);
            let what = if place.region == Region::Local {
                "outside its own stack"
            } else {
                "memory that is in no buffer"
            };
            return new(&format!("a thread {verb} {what}"))
                .label(format!("{thread} {verb} address {address:#x}"))
                .help("check the index, and that the pointer comes from a buffer which still exists on this device");
        };
        let mut offset = offset;
        if let Some(view) = self.views.nearest(place.region, offset.max(0) as u64, place.bytes) {
            (buffer.name, buffer.bytes) = (view.name.clone(), view.bytes.end - view.bytes.start);
            offset -= view.bytes.start as i64;
        }
        let extent = buffer.extent(place.element_bytes);
        let side = if offset < 0 { "before the start" } else { "past the end" };
        let help = match place.region {
            _ if offset < 0 => {
                "the index went below zero; treat the first element as a special case"
            }
            Region::Shared(0) => "ask for enough shared memory at the launch, in bytes",
            Region::Shared(_) => {
                "make the array as large as the block needs, or launch the block size that it was written for"
            }
            _ => {
                "if these are spare threads, guard the access with `if i < len`. Otherwise check the index, and the size that the buffer was given"
            }
        };
        let finding = new(&format!("a thread {verb} {side} of `{}`, whose {extent}", buffer.name))
            .label(format!("{thread} {verb} `{}`", buffer.element_at(offset, place.element_bytes)))
            .help(help);
        match tally.first.cause {
            Cause::OutsideView(_) => finding.note(
                "the kernel was given only part of a buffer, and this lands in the rest of it",
            ),
            _ => finding,
        }
    }

    fn race(
        &self,
        tally: &Tally,
        place: Place,
        rival: Rival,
        new: impl Fn(&str) -> Finding,
    ) -> Finding {
        let size = self.config.block_dim.count();
        let (thread, other) = (
            self.config.thread(tally.thread),
            self.config.thread(u64::from(rival.block) * size + u64::from(rival.thread)),
        );
        let element = self.element(place, tally.first.offset);
        let (ours, theirs) = (
            format!("{} {} {element}", self.config.name(thread), verb(place.kind)),
            format!("{} {} it", self.config.name(other), verb(rival.kind)),
        );
        // A plain write that meets an atomic is a counter being cleared, which wants a barrier.
        let only_writes = place.kind == rival.kind;
        let help = if rival.site == tally.first.site && !matches!(place.region, Region::Shared(_))
            || only_writes
        {
            "if each thread should have an element of its own, check the index, any stride, and that each axis is guarded. If they must share one, use an atomic such as `fetch_add`"
        } else if thread.block != other.block {
            "no barrier reaches across blocks. Write to a second buffer, split the work into two launches, or use atomics"
        } else {
            "call `sync_threads()` between the two. In a loop, that means after the reads as well as after the writes"
        };
        let help = match rival.lack {
            Some(Lack::Scope) => "both are atomic, but the scope of one is a single block, and these threads are in different blocks. Use an atomic of the whole device: `AtomicF32`, say, and not `BlockAtomicF32`".into(),
            Some(Lack::Acquire) => "the other thread made a fence before its atomic, but this side has none after reading that atomic. Call `device_fence()` between the two, or read it with `Acquire`".into(),
            Some(Lack::Release) => "if this side waits for the other's atomic, the other needs a fence too: `device_fence()` between its access and that atomic, or `Release`. A block's fence does not reach other blocks".into(),
            Some(Lack::Fences) => format!("if an atomic is meant as a flag or a lock, it needs a fence on each side: `device_fence()` before setting it and after seeing it, or `Release` and `Acquire`. If not: {help}"),
            None => help.to_owned(),
        };
        let finding = new(&format!("two threads race for {element}"))
            .note("nothing says which comes first, so a GPU may give the right answer on one run and a wrong one on the next")
            .help(help);
        match rival.site == tally.first.site {
            true => finding.label(format!("{ours}, and {theirs}")),
            false => finding.label(ours).related(self.location(rival.site), theirs),
        }
    }

    pub(super) fn name(&self, place: Place) -> String {
        self.buffers
            .describe(place.region, self.memory)
            .map_or("its stack".into(), |buffer| format!("`{}`", buffer.name))
    }

    /// `name[index]`, in backticks.
    fn element(&self, place: Place, offset: i64) -> String {
        self.buffers.describe(place.region, self.memory).map_or("memory".into(), |buffer| {
            format!("`{}`", buffer.element_at(offset, place.element_bytes))
        })
    }
}
