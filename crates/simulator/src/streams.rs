//! Finds work on two streams that shares memory, with no wait to say which goes first.
//!
//! Each stream has a vector clock: how many pieces of every stream's work are sure to be over by the
//! end of its own queue. Events carry clocks between streams, and so does a host that waits.

use crate::finding::{Finding, Kind};
use crate::footprint::Reach;
use crate::launch::AccessKind;

/// A point in a stream's queue.
#[derive(Debug, Clone, Default)]
pub struct Stamp {
    pub(crate) stream: usize,
    clock: Vec<u64>,
}

impl Stamp {
    pub(crate) fn seen(&self, stream: usize) -> u64 {
        self.clock.get(stream).copied().unwrap_or(0)
    }

    fn is_after(&self, other: &Self) -> bool {
        self.seen(other.stream) >= other.seen(other.stream)
    }

    fn join(&mut self, other: &Self) {
        let streams = 0..self.clock.len().max(other.clock.len());
        self.clock = streams.map(|stream| self.seen(stream).max(other.seen(stream))).collect();
    }
}

/// A launch, a copy or a clearing.
pub struct Work<T> {
    pub stamp: Stamp,
    /// Such as "the kernel `add`".
    pub what: String,
    pub reaches: Vec<Reach>,
    /// The caller's own. A kernel has one, and is where a finding points if it can.
    pub tag: Option<T>,
}

/// The order among one device's streams. Stream 0 is the default one.
pub struct StreamOrder<T> {
    ends: Vec<Stamp>,
    host: Stamp,
    /// What the host has not waited for.
    open: Vec<Work<T>>,
}

impl<T> Default for StreamOrder<T> {
    fn default() -> Self {
        Self {
            ends: vec![Stamp { stream: 0, clock: vec![0] }],
            host: Stamp::default(),
            open: Vec::new(),
        }
    }
}

impl<T: Clone> StreamOrder<T> {
    pub fn add_stream(&mut self) -> usize {
        let stream = self.ends.len();
        self.ends.push(Stamp { stream, clock: vec![0; stream + 1] });
        stream
    }

    pub fn has_several(&self) -> bool {
        self.ends.len() > 1
    }

    /// Takes the next place in a stream's queue.
    pub fn advance(&mut self, stream: usize) -> Stamp {
        self.ends[stream].join(&self.host);
        self.ends[stream].clock[stream] += 1;
        self.ends[stream].clone()
    }

    pub fn wait(&mut self, stream: usize, event: &Stamp) {
        self.ends[stream].join(event);
    }

    /// Call it once all the work that has a stamp has been [entered](Self::enter).
    pub fn host_waits(&mut self, stream: usize) {
        self.host.join(&self.ends[stream]);
        self.open.retain(|work| !self.host.is_after(&work.stamp));
    }

    /// A driver finishes all its work before it frees memory, so nothing can race on this again.
    pub fn forget(&mut self, address: u64) {
        for work in &mut self.open {
            work.reaches.retain(|reach| !reach.is_in_buffer_of(address));
        }
        self.open.retain(|work| !work.reaches.is_empty());
    }

    /// A pool waits only for `stream`. Gives a race with other work that may still be using the memory.
    pub fn free_to_pool(&mut self, stream: usize, address: u64) -> Option<(Finding, Vec<T>)> {
        let stamp = self.advance(stream);
        let mut unordered = self.open.iter().filter(|work| !stamp.is_after(&work.stamp));
        unordered.find_map(|work| {
            let reach = work.reaches.iter().find(|reach| reach.is_in_buffer_of(address))?;
            Some((freed_too_soon(work, reach, stream), work.tag.iter().cloned().collect()))
        })
    }

    /// Notes some work, in the order of the stamps. Gives its first race, and the tags of both sides.
    pub fn enter(&mut self, work: Work<T>) -> Option<(Finding, Vec<T>)> {
        let mut unordered = self.open.iter().filter(|earlier| !work.stamp.is_after(&earlier.stamp));
        let found = unordered.find_map(|earlier| {
            let tags = earlier.tag.iter().chain(&work.tag).cloned();
            Some((race(earlier, &work)?, tags.collect()))
        });
        if !work.reaches.is_empty() {
            self.open.push(work);
        }
        found
    }
}

fn freed_too_soon<T>(work: &Work<T>, reach: &Reach, owner: usize) -> Finding {
    let (what, user) = (&work.what, work.stamp.stream);
    let message = format!("{} is dropped while another stream may still be using it", reach.buffer);
    Finding::new(Kind::Race, message, reach.location.clone())
        .label(format!("{what} on stream {user} uses it"))
        .note(format!("it came from the pool, which waits only for stream {owner} before it gives the memory to another buffer"))
        .help(format!("after {what}, call `record_event` on stream {user}; before the drop, have stream {owner} `wait` for that event"))
}

fn race<T>(earlier: &Work<T>, later: &Work<T>) -> Option<Finding> {
    let pairs = earlier.reaches.iter().flat_map(|a| later.reaches.iter().map(move |b| (a, b)));
    let mut conflicts = pairs.filter(|(a, b)| a.kind != b.kind || a.kind == AccessKind::Write);
    let (a, b) = conflicts.find(|(a, b)| a.overlap(b) > 0)?;
    let label = |(work, reach): (&Work<T>, &Reach)| {
        let verb = if reach.kind == AccessKind::Read { "reads" } else { "writes" };
        format!("{} on stream {} {verb} it", work.what, work.stamp.stream)
    };
    let (main, other) = match (&earlier.tag, &later.tag) {
        (Some(_), None) => ((earlier, a), (later, b)),
        _ => ((later, b), (earlier, a)),
    };
    let (first, second, bytes) = (earlier.stamp.stream, later.stamp.stream, a.overlap(b));
    let message = format!("two streams use {}, and neither waits for the other", main.1.buffer);
    let finding = Finding::new(Kind::Race, message, main.1.location.clone())
        .label(label(main))
        .related(other.1.location.clone(), label(other))
        .note(format!("they share {bytes} bytes, and a GPU may run the two in either order, or at once"))
        .help(format!("after {}, call `record_event` on stream {first}; before {}, have stream {second} `wait` for that event", earlier.what, later.what));
    Some(finding)
}
