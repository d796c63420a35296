//! Work on several streams, graphs, budgets, and copies between devices.

use anyhow::{Context, Result};
use gpu::{Buffer, Device, DeviceId, DeviceSliceMut, Kind, LaunchConfig, Overlap, Stream};
use kernels::stir::stir;
use kernels::{first, mistakes, streams};
use testing::{Suite, expect_text};

fn stir_all(stream: &Stream, numbers: &mut impl DeviceSliceMut<u32>) -> gpu::Result<()> {
    let len = numbers.as_view().len() as u32;
    unsafe { streams::stir_each(stream, LaunchConfig::new(1, 64), numbers, len, 1) }
}

type Steps = fn(&[Stream; 3], &mut Buffer<u32>) -> gpu::Result<()>;

/// Runs the steps on three new streams, waits for all, and gives the race if there was one.
fn race(device: &Device, steps: Steps) -> Result<Option<String>> {
    let streams = [device.new_stream()?, device.new_stream()?, device.new_stream()?];
    let mut numbers = streams[0].clone_htod(&[1; 64])?;
    let queued = steps(&streams, &mut numbers);
    let Err(error) = streams.iter().map(Stream::synchronize).fold(queued, gpu::Result::and) else {
        return Ok(None);
    };
    assert_eq!(error.findings()[0].kind, Kind::Race);
    Ok(Some(error.to_string()))
}

fn a_missing_wait_is_found(device: &Device) -> Result<()> {
    let cases: [(Steps, &[&str]); 5] = [
        (
            |[a, b, _], x| stir_all(a, x).and(stir_all(b, x)),
            &["two streams use `numbers`", "share 256 bytes", "*numbers.add(i) = stir"],
        ),
        (
            |[a, b, _], x| stir_all(a, x).and(b.clone_dtoh(x).map(drop)),
            &["the download on stream", "tests/streams.rs"],
        ),
        (
            |[a, b, _], x| a.memset_zeros(x).and(b.clone_dtoh(x).map(drop)),
            &["the clearing on stream"],
        ),
        (
            |[a, b, _], x| {
                stir_all(a, &mut x.slice_mut(0..33)?).and(stir_all(b, &mut x.slice_mut(32..64)?))
            },
            &["share 4 bytes"],
        ),
        // The event is recorded too soon.
        (
            |[a, b, _], x| b.wait(&a.record_event()?).and(stir_all(a, x)).and(stir_all(b, x)),
            &["neither waits"],
        ),
    ];
    for (steps, words) in cases {
        expect_text(&race(device, steps)?.context(words[0])?, words)?;
    }
    Ok(())
}

fn the_longest_chain_of_waits_is_counted(device: &Device) -> Result<()> {
    type Between = fn(&Stream, &Stream) -> gpu::Result<()>;
    let cases: [(Between, u64); 6] = [
        (|_, _| Ok(()), 3),
        (|a, b| a.wait(&b.record_event()?), 3),
        (|a, b| b.wait(&a.record_event()?), 5),
        (|a, _| a.synchronize(), 5),
        (|a, _| a.alloc::<u32>(1).map(drop), 5),
        (|a, _| a.pooled()?.alloc::<u32>(1).map(drop), 3),
    ];
    for (between, longest_chain) in cases {
        let (a, b) = (device.new_stream()?, device.new_stream()?);
        let (mut x, mut y) = (a.alloc(64)?, b.alloc_zeros(64)?);
        let (result, log) = device.logged(|| {
            unsafe { a.memcpy_htod_async(&[1; 64], &mut x)? };
            stir_all(&a, &mut x).and(stir_all(&a, &mut x))?;
            between(&a, &b)?;
            stir_all(&b, &mut y).and(stir_all(&b, &mut y))
        });
        result?;
        assert_eq!(log.overlap, Overlap { pieces: 5, longest_chain });
    }
    Ok(())
}

fn order_by_any_route_is_no_race(device: &Device) -> Result<()> {
    let cases: [Steps; 5] = [
        |[a, b, _], x| stir_all(a, x).and(b.wait(&a.record_event()?)).and(stir_all(b, x)),
        |[a, b, _], x| stir_all(a, x).and(a.synchronize()).and(stir_all(b, x)),
        |[a, b, c], x| {
            stir_all(a, x)
                .and(c.wait(&a.record_event()?))
                .and(b.wait(&c.record_event()?))
                .and(stir_all(b, x))
        },
        |[a, b, _], x| {
            stir_all(a, &mut x.slice_mut(0..32)?).and(stir_all(b, &mut x.slice_mut(32..64)?))
        },
        |[a, b, _], x| {
            let mut copies = [a.alloc(64)?, b.alloc(64)?];
            a.memcpy_dtod(x, &mut copies[0]).and(b.memcpy_dtod(x, &mut copies[1]))
        },
    ];
    for steps in cases {
        assert_eq!(race(device, steps)?, None);
    }
    Ok(())
}

fn a_pooled_buffer_must_outlast_other_streams(device: &Device) -> Result<()> {
    for (is_pooled, waits) in [(true, false), (true, true), (false, false)] {
        let (own, other) = (device.new_stream()?, device.new_stream()?);
        let own = if is_pooled { own.pooled()? } else { own };
        let mut numbers = own.clone_htod(&[1; 64])?;
        stir_all(&other, &mut numbers)?;
        if waits {
            own.wait(&other.record_event()?)?;
        }
        drop(numbers);
        let waited = other.synchronize();
        if is_pooled && !waits {
            let error = waited.err().context("there is no finding")?.to_string();
            expect_text(&error, &["`numbers` is dropped while", "*numbers.add(i) = stir"])?;
        } else {
            waited?;
        }
    }
    Ok(())
}

fn a_kernel_must_keep_to_its_view(device: &Device) -> Result<()> {
    let stream = device.default_stream();
    let mut numbers = stream.clone_htod(&[1; 64])?;
    let mut stir_so_many = |len| {
        let (config, mut part) = (LaunchConfig::new(1, 64), numbers.slice_mut(10..30)?);
        unsafe { streams::stir_each(&stream, config, &mut part, len, 1)? };
        stream.synchronize()
    };
    stir_so_many(20)?;
    expect_text(
        &stir_so_many(21).err().context("there is no finding")?.to_string(),
        &[
            "past the end of `numbers`, whose length is 20",
            "`numbers[20]`",
            "only part of a buffer",
        ],
    )
}

fn a_graph_runs_each_time_and_not_before(device: &Device) -> Result<()> {
    let stream = device.default_stream();
    let mut numbers = stream.clone_htod(&[7])?;
    let graph =
        stream.capture(|recorder| (0..3).try_for_each(|_| stir_all(recorder, &mut numbers)))?;
    for rounds in [0, 3, 6] {
        assert_eq!(stream.clone_dtoh(&numbers)?, [stir(7, rounds)]);
        unsafe { graph.launch()? };
    }
    stream.synchronize()?;
    let copying = stream.capture(|recorder| recorder.clone_dtoh(&numbers).map(drop));
    expect_text(&copying.err().context("a copy was captured")?.to_string(), &["only launches"])
}

fn a_panic_in_a_graph_is_reported(device: &Device) -> Result<()> {
    let stream = device.new_stream()?;
    let (input, mut output) = (stream.clone_htod(&[1.0, 2.0])?, stream.alloc(2)?);
    let graph = stream.capture(|recorder| unsafe {
        mistakes::double_unguarded(recorder, LaunchConfig::new(3, 1), &input, &mut output)
    })?;
    for _ in 0..2 {
        unsafe { graph.launch()? };
        assert!(
            !stream.synchronize().err().context("it should have failed")?.findings().is_empty()
        );
    }
    Ok(())
}

fn a_peer_copy_waits_for_its_source(device: &Device) -> Result<()> {
    let theirs = device.new_stream()?;
    let (input, mut output) = (theirs.clone_htod(&[1.5; 20_000])?, theirs.alloc(20_000)?);
    // A second opening of a GPU takes the driver's path for peers.
    for other in [device.id(), DeviceId::Sim(1)] {
        let ours = Device::open(other)?.new_stream()?;
        theirs.memset_zeros(&mut output)?;
        unsafe {
            first::double_in_one_thread(&theirs, LaunchConfig::new(1, 1), &input, &mut output)?
        };
        assert_eq!(ours.clone_dtoh(&ours.clone_peer(&theirs, &output)?)?, [3.0; 20_000]);
    }
    Ok(())
}

fn a_budget_is_kept(device: &Device) -> Result<()> {
    let stream = device.default_stream();
    device.set_budget(Some(1000));
    let held = stream.alloc::<u8>(600)?;
    expect_text(
        &stream.alloc::<u8>(401).err().context("it fitted")?.to_string(),
        &["401 B does not fit", "400 B free of 1.0 kB"],
    )?;
    drop(held);
    Ok(stream.alloc::<u8>(1000).map(drop)?)
}

/// Large enough to be staged, in several chunks and a short last one, from several threads at once.
fn large_copies_arrive_whole(device: &Device) -> Result<()> {
    let copy = |len: u32| {
        let stream = device.new_stream()?;
        let numbers: Vec<u32> = (0..len).map(|i| i.wrapping_mul(len)).collect();
        let (mut buffer, mut back) = (stream.clone_htod(&numbers[1..])?, vec![0; len as usize]);
        // The copy back must wait for what is queued before it.
        stir_all(&stream, &mut buffer.slice_mut(0..64)?)?;
        stream.memcpy_dtoh(&buffer, &mut back[1..])?;
        let stirred = numbers[1..65].iter().map(|number| stir(*number, 1));
        assert!(stirred.eq(back[1..65].iter().copied()) && numbers[65..] == back[65..], "{len}");
        anyhow::Ok(())
    };
    let lengths = [(1 << 18) + 1, (1 << 21) + 77, 20_000_003];
    lengths.into_iter().try_for_each(copy)?;
    std::thread::scope(|scope| {
        let threads = lengths.map(|len| scope.spawn(move || copy(len)));
        threads.into_iter().try_for_each(|thread| thread.join().expect("the copy is right"))
    })
}

fn main() -> std::process::ExitCode {
    let mut suite = Suite::default();
    suite.on_sim("the_longest_chain_of_waits_is_counted", the_longest_chain_of_waits_is_counted);
    suite.on_sim("a_missing_wait_is_found", a_missing_wait_is_found);
    suite.on_sim(
        "a_pooled_buffer_must_outlast_other_streams",
        a_pooled_buffer_must_outlast_other_streams,
    );
    suite.on_sim("a_kernel_must_keep_to_its_view", a_kernel_must_keep_to_its_view);
    suite.on_both("order_by_any_route_is_no_race", order_by_any_route_is_no_race);
    suite.on_both("a_graph_runs_each_time_and_not_before", a_graph_runs_each_time_and_not_before);
    suite.on_both("a_panic_in_a_graph_is_reported", a_panic_in_a_graph_is_reported);
    suite.on_both("a_peer_copy_waits_for_its_source", a_peer_copy_waits_for_its_source);
    suite.on_both("a_budget_is_kept", a_budget_is_kept);
    suite.on_gpu("large_copies_arrive_whole", large_copies_arrive_whole);
    suite.run()
}
