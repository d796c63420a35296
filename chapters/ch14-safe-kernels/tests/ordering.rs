//! What a safe launch knows of its buffers: who else has them, and whether they are filled.

use anyhow::{Context, Result};
use gpu::{Arg, Buffer, Device, DeviceSlice, DeviceSliceMut, LaunchConfig, Stream, View};
use kernels::safe_blocks::{row_sums, tally};
use kernels::safe_lists::{CODE, double, scale};
use testing::{Suite, expect_text};

/// Enough that a GPU is still at work when the next call comes.
fn len(device: &Device) -> usize {
    if device.is_simulator() { 300 } else { 1 << 25 }
}

/// Some work on a stream, which changes a buffer.
type Use = fn(&Stream, &mut Buffer<f32>) -> gpu::Result<()>;

const TRIPLE_SAFELY: Use = |stream, numbers| scale(stream, LaunchConfig::new(64, 64), 3.0, numbers);

const DOUBLE_UNSAFELY: Use = |stream, numbers| {
    // SAFETY: each thread reads and writes its own element alone.
    unsafe {
        let (input, config) = (numbers.alias(), ops::each(numbers.len()));
        kernels::first::double(stream, config, &input, numbers)
    }
};

const CLEAR: Use = |stream, numbers| stream.memset_zeros(numbers);

pub fn add(suite: &mut Suite) {
    for (name, steps, expected) in [
        ("safe_then_safe", &[TRIPLE_SAFELY, TRIPLE_SAFELY][..], 9.0),
        ("safe_then_unsafe", &[TRIPLE_SAFELY, DOUBLE_UNSAFELY], 6.0),
        ("unsafe_then_safe", &[DOUBLE_UNSAFELY, TRIPLE_SAFELY], 6.0),
        ("safe_then_cleared", &[TRIPLE_SAFELY, CLEAR], 0.0),
        ("back_and_forth", &[TRIPLE_SAFELY, DOUBLE_UNSAFELY, TRIPLE_SAFELY, DOUBLE_UNSAFELY], 36.0),
    ] {
        let steps = steps.to_vec();
        suite.on_both(&format!("streams::{name}"), move |device| {
            let streams = [device.new_stream()?, device.new_stream()?];
            let mut numbers = streams[0].clone_htod(&vec![1.0; len(device)])?;
            for (step, stream) in steps.iter().zip(streams.iter().cycle()) {
                step(stream, &mut numbers)?;
            }
            let result = device.new_stream()?.clone_dtoh(&numbers)?;
            assert!(result.iter().all(|number| *number == expected));
            Ok(())
        });
    }
    suite.on_both("streams::an_input_is_not_overwritten_too_soon", |device| {
        let [first, second, third] = [(); 3].map(|()| device.new_stream().unwrap());
        let len = len(device);
        let mut input = first.clone_htod(&vec![1.0; len])?;
        let mut outputs = [first.alloc(len)?, first.alloc(len)?];
        for (stream, output) in [&first, &second].into_iter().zip(&mut outputs) {
            double(stream, ops::each(len), &input, output)?;
        }
        third.memset_zeros(&mut input)?;
        for output in &outputs {
            assert!(third.clone_dtoh(output)?.iter().all(|number| *number == 2.0));
        }
        Ok(())
    });
    suite.on_both("streams::a_pool_does_not_take_an_input_back_too_soon", |device| {
        let (pool, other, len) =
            (device.new_stream()?.pooled()?, device.new_stream()?, len(device));
        let input = pool.clone_htod(&vec![1.0; len])?;
        let mut output = other.alloc(len)?;
        double(&other, ops::each(len), &input, &mut output)?;
        drop(input);
        let _in_the_same_memory = pool.alloc_zeros::<f32>(len)?;
        assert!(other.clone_dtoh(&output)?.iter().all(|number| *number == 2.0));
        Ok(())
    });
    suite.on_sim("streams::unsafe_kernels_are_left_to_race", |device| {
        let (first, second) = (device.new_stream()?, device.new_stream()?);
        let mut numbers = first.clone_htod(&[1.0; 8])?;
        DOUBLE_UNSAFELY(&first, &mut numbers)?;
        DOUBLE_UNSAFELY(&second, &mut numbers)?;
        refused(second.synchronize(), "two streams use")
    });
    suite.on_both("buffers::one_cannot_be_passed_twice", |device| {
        struct Lie<'a>(View<'a, f32>);
        impl DeviceSlice<f32> for Lie<'_> {
            fn as_view(&self) -> View<'_, f32> {
                self.0
            }
        }
        impl DeviceSliceMut<f32> for Lie<'_> {}

        let stream = &device.default_stream();
        let numbers = stream.clone_htod(&[1.0; 8])?;
        let (low, config) = (numbers.slice(0..4)?, LaunchConfig::new(1, 4));
        double(stream, config, &low, &mut Lie(numbers.slice(4..8)?))?;
        let overlapping = double(stream, config, &low, &mut Lie(numbers.slice(3..7)?));
        refused(overlapping, "`output` wants memory of its own, and was given some of `input`'s")
    });
    suite.on_both("buffers::what_is_read_must_be_filled", |device| {
        let (stream, config) = (&device.default_stream(), LaunchConfig::new(1, 8));
        let (mut numbers, mut output) = (stream.alloc(8)?, stream.alloc(8)?);
        refused(scale(stream, config, 2.0, &mut numbers), "the kernel reads `numbers`")?;
        stream.memcpy_htod(&[1.0; 4], &mut numbers.slice_mut(0..4)?)?;
        refused(double(stream, config, &numbers, &mut output), "the kernel reads `input`")?;
        stream.memset_zeros(&mut numbers.slice_mut(4..8)?)?;
        double(stream, config, &numbers, &mut output)?;
        scale(stream, config, 2.0, &mut output)?;
        assert_eq!(stream.clone_dtoh(&output)?, [4.0, 4.0, 4.0, 4.0, 0.0, 0.0, 0.0, 0.0]);
        let bytes = stream.clone_htod(&[1])?;
        refused(tally(stream, config, &bytes, &mut stream.alloc(256)?), "the kernel reads `counts`")
    });
    suite.on_both("buffers::a_copy_of_leftovers_fills_nothing", |device| {
        let (stream, config) = (&device.default_stream(), LaunchConfig::new(1, 8));
        let (mut copy, mut output) = (stream.alloc(8)?, stream.alloc(8)?);
        stream.memcpy_dtod(&stream.alloc(8)?, &mut copy)?;
        refused(double(stream, config, &copy, &mut output), "the kernel reads `input`")?;
        let mut half_filled = stream.alloc(8)?;
        stream.memset_zeros(&mut half_filled.slice_mut(4..8)?)?;
        stream.memcpy_dtod(&half_filled, &mut copy)?;
        refused(double(stream, config, &copy, &mut output), "the kernel reads `input`")?;
        double(stream, config, &copy.slice(4..8)?, &mut output.slice_mut(0..4)?)?;
        Ok(stream.synchronize()?)
    });
    suite.on_both("buffers::a_graph_fills_them_only_when_it_is_launched", |device| {
        let (stream, other, len) = (&device.new_stream()?, &device.new_stream()?, len(device));
        let (ones, config) = (stream.clone_htod(&vec![1.0; len])?, ops::each(len));
        let (mut twos, mut fours) = (stream.alloc(len)?, stream.alloc(len)?);
        assert!(stream.capture(|graph| graph.memset_zeros(&mut twos)).is_err());
        let graph = stream.capture(|graph| double(graph, config, &ones, &mut twos))?;
        refused(double(other, config, &twos, &mut fours), "the kernel reads `input`")?;
        // SAFETY: its buffers are still there.
        unsafe { graph.launch()? };
        double(other, config, &twos, &mut fours)?;
        assert!(other.clone_dtoh(&fours)?.iter().all(|number| *number == 4.0));
        Ok(())
    });
    suite.on_both("buffers::elements_have_the_kernels_size", |device| {
        let (stream, config) = (&device.default_stream(), LaunchConfig::new(1, 8));
        let (module, bytes) = (device.embedded_module(&CODE)?, stream.clone_htod(&[0u8; 8])?);
        let arguments = [Arg::value(2.0f32), Arg::slice(&bytes)];
        // SAFETY: it is refused.
        let outcome = unsafe { stream.launch(&module, "scale", config, &arguments) };
        refused(outcome, "`numbers` wants 32 bytes for its 8 elements, and was given 8")
    });
    suite.on_both("buffers::a_matrix_has_the_size_that_it_says", |device| {
        let stream = &device.default_stream();
        let mut sums = stream.alloc(2)?;
        let mut sum = |len: usize, shape| {
            let input = stream.clone_htod(&vec![1.0; len])?;
            row_sums(stream, LaunchConfig::new(2, 256), (&input, shape), &mut sums)
        };
        refused(sum(5, (2, 3)), "`input` is 2×3, so it wants 6 elements, and was given 5")?;
        refused(sum(6, (3, 2)), "wants `sums.len() == input.rows()`, and was given 2 and 3")?;
        // In 64 bits, 2 × 2⁶³ is 0.
        refused(sum(0, (2, 1 << 63)), "`input` wants sides of at most 2147483647")
    });
    suite.on_gpu("an_index_does_not_wrap", |device| {
        // Past 2³² threads, a 32-bit index would come round to 0 and find these again.
        let stream = &device.default_stream();
        let (bytes, mut counts) = (stream.clone_htod(&[7; 100])?, stream.alloc_zeros(256)?);
        let config = LaunchConfig::new((1 << 22) + 1, 1024);
        tally(stream, config, &bytes, &mut counts)?;
        assert_eq!(stream.clone_dtoh(&counts)?[7], 100);
        let mut numbers = stream.clone_htod(&[1.0; 100])?;
        scale(stream, config, 2.0, &mut numbers)?;
        assert_eq!(stream.clone_dtoh(&numbers)?, [2.0; 100]);
        Ok(())
    });
}

fn refused(outcome: gpu::Result<()>, words: &str) -> Result<()> {
    expect_text(&outcome.err().context("it went through")?.to_string(), &[words])
}
