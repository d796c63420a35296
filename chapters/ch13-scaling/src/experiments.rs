//! Getting more out of one GPU: streams and graphs.

use anyhow::{Result, ensure};
use course::experiment::{Experiment, Trial};
use course::recorded::Work;
use course::{grouped, host_vec};
use gpu::{Buffer, LaunchConfig, Stream, format_bytes};
use kernels::stir::stir;
use kernels::streams::stir_each;

/// One job, in more or fewer chunks and streams.
pub const OVERLAP: Experiment = Experiment {
    name: "overlap",
    sizes: (4000, 1 << 26),
    bytes: |len| 8 * len,
    columns: &[],
    run: overlap,
};
/// Its size is the number of launches.
pub const GRAPH: Experiment = Experiment {
    name: "graph",
    sizes: (1000, 1000),
    bytes: |launches| 4096 * launches,
    columns: &[],
    run: graph,
};
/// The chapter's experiments.
pub const ALL: [Experiment; 2] = [OVERLAP, GRAPH];

/// On an H100, this much stirring takes about as long as a copy one way.
const ROUNDS: u32 = 512;
const CHUNKS: usize = 16;
const BLOCK: u32 = 256;
/// The input repeats, so that the CPU can check all of it. A prime, so that no two chunks are alike.
const PERIOD: usize = 1021;

// ANCHOR: queue_chunks
/// Queues each chunk's three stages, on the next of the streams in turn.
///
/// # Safety
/// Wait for every stream before you change `input`, or use `output`, even if this fails.
unsafe fn queue_chunks(
    streams: &[Stream],
    buffers: &mut [Buffer<u32>],
    input: &[u32],
    output: &mut [u32],
) -> gpu::Result<()> {
    let chunk_len = buffers[0].len();
    for chunk in 0..input.len().div_ceil(chunk_len) {
        // Which numbers? The last chunk may be short.
        let start = chunk * chunk_len;
        let end = input.len().min(start + chunk_len);
        let len = end - start;

        // Which stream, and so which buffer?
        let turn = chunk % streams.len();
        let stream = &streams[turn];
        let mut on_device = buffers[turn].slice_mut(0..len)?;

        let config = LaunchConfig::new((len as u32).div_ceil(BLOCK), BLOCK);
        // SAFETY: there is a thread for each number, and the caller waits for the copies.
        unsafe {
            stream.memcpy_htod_async(&input[start..end], &mut on_device)?;
            stir_each(stream, config, &mut on_device, len as u32, ROUNDS)?;
            stream.memcpy_dtoh_async(&on_device, &mut output[start..end])?;
        }
    }
    Ok(())
}
// ANCHOR_END: queue_chunks

fn pipeline(
    streams: &[Stream],
    buffers: &mut [Buffer<u32>],
    input: &[u32],
    output: &mut [u32],
) -> Result<()> {
    // ANCHOR: pipeline
    // SAFETY: every stream is waited for, since no `?` leaves early.
    let mut outcome = unsafe { queue_chunks(streams, buffers, input, output) };
    for stream in streams {
        let waited = stream.synchronize();
        outcome = outcome.and(waited); // keeps the first error
    }
    // ANCHOR_END: pipeline
    Ok(outcome?)
}

fn overlap(trial: &mut Trial, len: usize) -> Result<()> {
    let device = trial.stream.device().clone();
    let mut input = device.alloc_pinned::<u32>(len)?;
    let mut output = device.alloc_pinned::<u32>(len)?;
    for (i, number) in input.iter_mut().enumerate() {
        *number = (i % PERIOD) as u32 + 1;
    }
    let expected = host_vec(PERIOD, |i| stir(i as u32 + 1, ROUNDS))?;
    trial.describe(format!(
        "{} of pinned memory sent up, stirred and brought back",
        format_bytes(4 * len as u64)
    ));
    for (name, stream_count, chunks) in [
        ("all-at-once", 1, 1),
        ("16-chunks,-1-stream", 1, CHUNKS),
        ("16-chunks,-2-streams", 2, CHUNKS),
        ("16-chunks,-4-streams", 4, CHUNKS),
    ] {
        // ANCHOR: streams
        let chunk_len = len.div_ceil(chunks);
        let mut streams = Vec::new();
        let mut buffers = Vec::new();
        for _ in 0..stream_count {
            let stream = device.new_stream()?;
            buffers.push(stream.alloc(chunk_len)?);
            streams.push(stream);
        }
        // ANCHOR_END: streams
        output.fill(0);
        trial.contender(
            (name, Work::Unstated),
            &mut output,
            |output| pipeline(&streams, &mut buffers, &input, output),
            |output| {
                ensure!(
                    output.chunks(PERIOD).all(|part| *part == expected[..part.len()]),
                    "a number differs"
                );
                Ok(())
            },
        )?;
    }
    Ok(())
}

// ANCHOR: launch_rounds
/// Stirs a few numbers `launches` times, with a launch of one block for each round.
fn launch_rounds(stream: &Stream, numbers: &mut Buffer<u32>, launches: usize) -> gpu::Result<()> {
    let len = numbers.len() as u32;
    for _ in 0..launches {
        // SAFETY: there is a thread for each number.
        unsafe { stir_each(stream, LaunchConfig::new(1, len), numbers, len, 1)? };
    }
    Ok(())
}
// ANCHOR_END: launch_rounds

fn graph(trial: &mut Trial, launches: usize) -> Result<()> {
    const LEN: u32 = 32;
    let stream = trial.stream.clone();
    let first: Vec<u32> = (1..=LEN).collect();
    let mut numbers = stream.alloc(first.len())?;
    let expected: Vec<u32> = first.iter().map(|x| stir(*x, launches as u32)).collect();
    trial.describe(format!("{} rounds of stirring on {LEN} numbers", grouped(launches as u64)));
    // ANCHOR: graph
    let graph = stream.capture(|recorder| launch_rounds(recorder, &mut numbers, launches))?;
    // SAFETY: `numbers` is still there whenever this is called.
    let replay = || unsafe { graph.launch() };
    // ANCHOR_END: graph
    let mut enter = |name, run: &dyn Fn(&mut Buffer<u32>) -> gpu::Result<()>| {
        stream.memcpy_htod(&first, &mut numbers)?;
        trial.contender(
            (name, Work::Unstated),
            &mut numbers,
            |numbers| Ok(run(numbers)?),
            |numbers| {
                ensure!(stream.clone_dtoh(numbers)? == expected, "a number differs");
                Ok(())
            },
        )
    };
    enter("a-launch-a-round", &|numbers| launch_rounds(&stream, numbers, launches))?;
    enter("the-same,-as-a-graph", &|_| replay())?;
    // SAFETY: there is a thread for each number.
    enter("one-fused-kernel", &|numbers| unsafe {
        stir_each(&stream, LaunchConfig::new(1, LEN), numbers, LEN, launches as u32)
    })
}
