//! What has been done to a buffer, as far as a safe launch needs to know.
//!
//! A launch's borrows end when it returns, but its kernel runs later. So once a safe kernel has had a
//! buffer, each stream that uses the buffer first waits for the others that did.

use crate::error::Result;
use crate::lock;
use crate::stream::Stream;
use smallvec::SmallVec;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// What some work does with a buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    /// It holds the only borrow, so all other work on the buffer is already in a queue.
    Write,
    /// It may write, through a borrow that other threads of the host may share.
    MayWrite,
}

/// What one launch in a graph does with one buffer.
pub(crate) struct Use {
    pub usage: Arc<Usage>,
    pub access: Access,
    pub addresses: Range<u64>,
}

#[derive(Default)]
pub(crate) struct Usage {
    state: Mutex<State>,
    /// Whether its address has been handed out, after which anything may have written it.
    is_exposed: AtomicBool,
    /// The stream whose pool it came from, and goes back to.
    pool: Option<Stream>,
}

#[derive(Default)]
struct State {
    /// Whether a safe kernel has had it.
    is_guarded: bool,
    /// The streams that any new work must follow. Until it is guarded, that is all that have used it.
    writers: SmallVec<[Stream; 1]>,
    /// The streams that have followed those, and only read.
    readers: Vec<Stream>,
    /// From the first address that anything has written to the last.
    written: Option<Range<u64>>,
}

impl std::fmt::Debug for Usage {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Usage").finish_non_exhaustive()
    }
}

impl Usage {
    /// For a buffer that exists only once the queue of `pool` gets that far.
    pub fn from_pool(pool: &Stream) -> Self {
        let state = State { writers: [pool.uncaptured()].into(), ..State::default() };
        Self { state: Mutex::new(state), pool: Some(pool.uncaptured()), ..Self::default() }
    }

    pub fn expose(&self) {
        self.is_exposed.store(true, Relaxed);
    }

    /// The part of these addresses outside which nothing has ever been written.
    pub fn written_part(&self, addresses: &Range<u64>) -> Range<u64> {
        if self.is_exposed.load(Relaxed) {
            return addresses.clone();
        }
        let written = lock(&self.state).written.clone().unwrap_or_default();
        let within = |address: u64| address.clamp(addresses.start, addresses.end);
        within(written.start)..within(written.end)
    }

    /// From now on, streams take their turns with it.
    pub fn guard(&self) {
        lock(&self.state).is_guarded = true;
    }

    /// Notes work that `stream` is about to queue, and makes it wait for whatever it must. A capture
    /// queues nothing: its graph does this each time that it is launched.
    pub fn enter(&self, stream: &Stream, access: Access, addresses: Range<u64>) -> Result<()> {
        if stream.is_capturing() {
            return Ok(());
        }
        let mut state = lock(&self.state);
        let State { is_guarded, writers, readers, written } = &mut *state;
        if access != Access::Read && !addresses.is_empty() {
            let so_far = written.take().unwrap_or(addresses.clone());
            *written = Some(so_far.start.min(addresses.start)..so_far.end.max(addresses.end));
        }
        let is_in = |streams: &[Stream]| streams.iter().any(|it| it.number == stream.number);
        match access {
            _ if !*is_guarded => {}
            Access::Read if is_in(readers) => return Ok(()),
            Access::Read => {
                stream.follow(writers)?;
                readers.push(stream.clone());
                return Ok(());
            }
            Access::Write | Access::MayWrite => {
                for reader in readers.drain(..) {
                    if writers.iter().all(|writer| writer.number != reader.number) {
                        writers.push(reader);
                    }
                }
                stream.follow(writers)?;
                if access == Access::Write {
                    writers.retain(|writer| writer.number == stream.number);
                }
            }
        }
        if !is_in(writers) {
            writers.push(stream.clone());
        }
        Ok(())
    }

    /// A pool waits only for its own stream before it uses memory again.
    pub fn before_free(&self) {
        if let Some(pool) = &self.pool {
            // After a crash this fails, and nothing can be done.
            let _ = self.enter(pool, Access::Write, 0..0);
        }
    }
}

impl Stream {
    /// Holds back this stream's later work until the `others` have done what they have queued.
    fn follow(&self, others: &[Stream]) -> Result<()> {
        let mut others = others.iter().filter(|other| other.number != self.number);
        others.try_for_each(|other| self.wait(&other.record_event()?))
    }

    fn uncaptured(&self) -> Self {
        let mut stream = self.clone();
        stream.captured = None;
        stream
    }
}
