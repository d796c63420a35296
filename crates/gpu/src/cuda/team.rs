//! Copying within the host's memory on several threads.

use crate::lock;
use rayon_core::{ThreadPool, ThreadPoolBuilder};
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

/// So many threads can copy faster than the link to a GPU carries.
const MOST_THREADS: usize = 12;
/// A thread takes so many bytes at a time.
const PIECE_BYTES: usize = 64 << 10;
/// How long a helper stays awake after a copy. Waking it again can take as long as a chunk does.
const LINGER: Duration = Duration::from_micros(300);

/// The threads that help the one that asked for the copy. A computer with one core has none.
static HELPERS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let threads = std::thread::available_parallelism().ok()?.get().min(MOST_THREADS);
    let builder = ThreadPoolBuilder::new().thread_name(|number| format!("staging-{number}"));
    (threads > 1).then(|| builder.num_threads(threads - 1).build().ok())?
});

// ANCHOR: copy_together
/// As `to.copy_from_slice(from)`. Each thread takes the next piece and has `copy` move it, until there
/// are none.
pub fn copy_together(from: &[u8], to: &mut [u8], copy: fn(&mut [u8], &[u8])) {
    let pieces = Mutex::new(from.chunks(PIECE_BYTES).zip(to.chunks_mut(PIECE_BYTES)));
    let next_piece = || lock(&pieces).next();
    share(&|| {
        while let Some((from, to)) = next_piece() {
            copy(to, from);
        }
    });
}
// ANCHOR_END: copy_together

/// As `copy_from_slice`, but it leaves nothing in this core's cache, from which a GPU reads at less than
/// half its speed.
pub fn copy_past_the_cache(to: &mut [u8], from: &[u8]) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: any 16 bytes are a vector, each store is to one of `to`'s, and a fence follows them.
    let (to, from) = unsafe {
        use std::arch::x86_64::{__m128i, _mm_sfence, _mm_stream_si128};
        let (head, vectors, tail) = to.align_to_mut::<__m128i>();
        let (from_head, from) = from.split_at(head.len());
        let (from_vectors, from_tail) = from.split_at(size_of_val(vectors));
        head.copy_from_slice(from_head);
        for (vector, bytes) in vectors.iter_mut().zip(from_vectors.as_chunks::<16>().0) {
            _mm_stream_si128(vector, bytemuck::cast(*bytes));
        }
        _mm_sfence();
        (tail, from_tail)
    };
    to.copy_from_slice(from);
}

/// Runs `work` on this thread and on each helper, and waits for them all.
fn share(work: &(impl Fn() + Sync)) {
    let Some(helpers) = &*HELPERS else { return work() };
    let count = helpers.current_num_threads();
    let busy = AtomicUsize::new(count);
    helpers.in_place_scope(|scope| {
        for _ in 0..count {
            scope.spawn(|_| {
                work();
                busy.fetch_sub(1, Relaxed);
                rayon_core::spawn(linger);
            });
        }
        work();
        // Left to itself, the scope would put this thread to sleep.
        while busy.load(Relaxed) > 0 {
            std::thread::yield_now();
        }
    });
}

/// Keeps a helper looking for work for a moment, since one chunk is usually followed by another.
fn linger() {
    thread_local!(static LAST_BUSY: Cell<Option<Instant>> = const { Cell::new(None) });
    let is_lingering_already = LAST_BUSY.replace(Some(Instant::now())).is_some();
    if !is_lingering_already {
        while LAST_BUSY.get().is_some_and(|then| then.elapsed() < LINGER) {
            rayon_core::yield_now();
        }
        LAST_BUSY.set(None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_arrives_whatever_the_last_piece_holds() {
        for len in [0, 1, PIECE_BYTES, 37 * PIECE_BYTES + 5] {
            let from: Vec<u8> = (0..len).map(|i| (i % 251) as u8 + 1).collect();
            for copy in [<[u8]>::copy_from_slice, copy_past_the_cache] {
                // One byte in, so that it is not aligned.
                let mut to = vec![0; 1 + len];
                copy_together(&from, &mut to[1..], copy);
                assert!(to[0] == 0 && from == to[1..]);
            }
        }
    }
}
