//! Add, transpose, histogram, scan, sorts and sums: at the edges of their tiles, and not aligned.

use crate::random;
use anyhow::Result;
use gpu::Device;
use kernels::shapes::{PAIRS_TILE, SHORT_SCAN_TILE, SORT_TILE};
use kernels::{activations, axes};
use testing::{Suite, expect_text};

/// Lengths, each with how many elements of the buffer to skip.
fn cases(large: Option<usize>, tile: usize) -> impl Iterator<Item = (usize, usize)> {
    let lengths = [0, 1, 3, 31, 33, tile - 1, tile, 2 * tile + 5].into_iter().chain(large);
    lengths.flat_map(|len| [(len, 0), (len, 1)])
}

fn random_bits(len: usize) -> Vec<u32> {
    let half = |seed, i| (ops::uniform(seed, i as u64) * 65_536.0) as u32;
    (0..len).map(|i| half(1, i) << 16 | half(2, i)).collect()
}

pub fn add(suite: &mut Suite) {
    type Test = fn(&Device, Option<usize>) -> Result<()>;
    const TESTS: [(&str, Test); 7] = [
        ("add_and_sum", add_and_sum),
        ("transpose", transpose),
        ("histogram", histogram),
        ("scan", scan),
        ("sort", sort),
        ("sort_pairs", sort_pairs),
        ("sum_axis", sum_axis),
    ];
    for (name, test) in TESTS {
        suite.on_sim(name, move |device| test(device, None));
        // Only a GPU runs blocks side by side, and so makes them look back past many others.
        suite.on_gpu(name, move |device| test(device, Some(10_000_019)));
    }
    // Few enough for compute-sanitizer, which is slow.
    suite.on_gpu("small_cases", |gpu| {
        TESTS.iter().try_for_each(|(_, test)| test(gpu, None))?;
        crate::products::small_cases(gpu)
    });
    suite.on_both("the_plain_kernels_agree", plain_kernels);
    suite.on_sim("lengths_that_do_not_fit_are_named", refusals);
}

fn add_and_sum(device: &Device, large: Option<usize>) -> Result<()> {
    let stream = &device.default_stream();
    for (len, skip) in cases(large, 4096) {
        let (a, b) = (random(1, skip + len), random(2, len));
        let (on_device, mut sums) = (stream.clone_htod(&a)?, stream.alloc(len)?);
        let view = on_device.slice(skip..a.len())?;
        ops::add_into(stream, &view, &stream.clone_htod(&b)?, &mut sums)?;
        let expected: Vec<f32> = a[skip..].iter().zip(&b).map(|(a, b)| a + b).collect();
        assert!(stream.clone_dtoh(&sums)? == expected, "{len}, {skip}");
        // Multiples of 2⁻²⁴ add up exactly in `f64`, in any order.
        assert_eq!(ops::sum(stream, &view)?, a[skip..].iter().map(|x| f64::from(*x)).sum::<f64>());
    }
    Ok(())
}

fn transpose(device: &Device, large: Option<usize>) -> Result<()> {
    let stream = &device.default_stream();
    let shapes = [
        (0, 5),
        (1, 1),
        (1, 130),
        (67, 1),
        (31, 33),
        (64, 128),
        (131, 67),
        (3, 2050),
        (1100, 5),
        (300, 32),
    ];
    for (rows, columns) in shapes.into_iter().chain(large.map(|len| (len, 2))) {
        let numbers = random(1, rows * columns);
        let mut output = stream.alloc(numbers.len())?;
        ops::transpose_into(stream, &stream.clone_htod(&numbers)?, &mut output, (rows, columns))?;
        let expected = (0..numbers.len()).map(|i| numbers[i % rows * columns + i / rows]);
        assert!(expected.eq(stream.clone_dtoh(&output)?), "{rows}×{columns}");
    }
    Ok(())
}

fn histogram(device: &Device, large: Option<usize>) -> Result<()> {
    let stream = &device.default_stream();
    let mut counts = stream.alloc(256)?;
    for (len, skip) in cases(large, 16_384) {
        // Every other case has a few bytes that are very common.
        let byte = |bits: u32| if skip == 1 { bits.leading_zeros() as u8 } else { bits as u8 };
        let bytes: Vec<u8> = random_bits(skip + len).into_iter().map(byte).collect();
        let mut expected = [0; 256];
        bytes[skip..].iter().for_each(|byte| expected[usize::from(*byte)] += 1);
        let on_device = stream.clone_htod(&bytes)?;
        ops::histogram_into(stream, &on_device.slice(skip..bytes.len())?, &mut counts)?;
        assert_eq!(stream.clone_dtoh(&counts)?, expected, "{len}, {skip}");
    }
    Ok(())
}

fn scan(device: &Device, large: Option<usize>) -> Result<()> {
    let stream = &device.default_stream();
    for (len, skip) in cases(large, SHORT_SCAN_TILE) {
        let numbers = random_bits(skip + len);
        let on_device = stream.clone_htod(&numbers)?;
        let scanned = ops::exclusive_scan(stream, &on_device.slice(skip..numbers.len())?)?;
        let step = |sum: &mut u32, x: &u32| Some(std::mem::replace(sum, sum.wrapping_add(*x)));
        let expected = numbers[skip..].iter().scan(0, step);
        assert!(expected.eq(stream.clone_dtoh(&scanned)?), "{len}, {skip}");
    }
    Ok(())
}

fn sort(device: &Device, large: Option<usize>) -> Result<()> {
    const SPECIAL: [u32; 7] = [0, 1 << 31, 0x7f80_0000, 0xff80_0000, 0x7fff_ffff, u32::MAX, 1];
    let stream = &device.default_stream();
    for (len, skip) in cases(large, SORT_TILE) {
        // Every other case is all zeros, infinities and NaNs, of both signs.
        let key =
            |bits: u32| f32::from_bits(if skip == 1 { SPECIAL[bits as usize % 7] } else { bits });
        let mut keys: Vec<f32> = random_bits(skip + len).into_iter().map(key).collect();
        let on_device = stream.clone_htod(&keys)?;
        let sorted = stream.clone_dtoh(&ops::sort(stream, &on_device.slice(skip..keys.len())?)?)?;
        keys[skip..].sort_unstable_by(f32::total_cmp);
        let [expected, actual] =
            [&keys[skip..], &sorted].map(|all| all.iter().map(|x| x.to_bits()));
        assert!(expected.eq(actual), "{len}, {skip}");
    }
    Ok(())
}

fn sort_pairs(device: &Device, large: Option<usize>) -> Result<()> {
    let stream = &device.default_stream();
    for (len, kind) in cases(large, PAIRS_TILE) {
        // Keys that differ in every digit; or many ties, and an odd number of digits that never differ.
        let spread = |bits: u32| u64::from(bits).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let key = |bits: u32| if kind == 0 { spread(bits) } else { !(u64::from(bits % 5) << 56) };
        let mut pairs: Vec<(u64, u32)> = random_bits(len).into_iter().map(key).zip(0..).collect();
        let (keys, values): (Vec<u64>, Vec<u32>) = pairs.iter().copied().unzip();
        let (mut keys, mut values) = (stream.clone_htod(&keys)?, stream.clone_htod(&values)?);
        ops::sort_pairs(stream, &mut keys, &mut values)?;
        pairs.sort_unstable();
        let found = stream.clone_dtoh(&keys)?.into_iter().zip(stream.clone_dtoh(&values)?);
        assert!(found.eq(pairs), "{len}, {kind}");
    }
    Ok(())
}

fn sum_axis(device: &Device, large: Option<usize>) -> Result<()> {
    let stream = &device.default_stream();
    // Short and long rows; few and many columns, of quads and not; and axes long enough to be cut.
    let shapes = [
        [0, 3, 2],
        [2, 0, 3],
        [1, 1, 1],
        [700, 3, 1],
        [9, 132, 1],
        [3, 1001, 1],
        [2, 7, 301],
        [3, 50, 43],
    ];
    let more =
        [[2, 40, 136], [5, 9, 8], [1, 40_003, 1], [1, 140_000, 1], [2, 12_001, 3], [1, 2100, 136]];
    for shape in shapes.into_iter().chain(more).chain(large.map(|len| [1, len, 3])) {
        for skip in [0, 1] {
            let [before, axis, after] = shape;
            let numbers = random(1, skip + before * axis * after);
            let (input, mut totals) = (stream.clone_htod(&numbers)?, stream.alloc(before * after)?);
            ops::sum_axis_into(
                stream,
                &input.slice(skip..numbers.len())?,
                &mut totals,
                shape,
                3.0,
            )?;
            // Multiples of 2⁻²⁴ add up exactly in `f64`, in any order.
            let expected = (0..before * after).map(|total| {
                let first = skip + total / after * axis * after + total % after;
                ((0..axis).map(|i| f64::from(numbers[first + i * after])).sum::<f64>() / 3.0) as f32
            });
            assert!(expected.eq(stream.clone_dtoh(&totals)?), "{shape:?}, {skip}");
        }
    }
    Ok(())
}

/// The book teaches these, and the libraries use tuned ones in their place.
fn plain_kernels(device: &Device) -> Result<()> {
    let (stream, config) = (&device.default_stream(), ops::each(1));
    let numbers = stream.clone_htod(&random(1, 2 * 50 * 3))?;
    let (mut sums, mut fewer) = (stream.alloc(2 * 8 * 3)?, stream.alloc(2 * 2 * 3)?);
    let (mut plain, mut tuned) = (stream.alloc(6)?, stream.alloc(6)?);
    let (scores, mut probabilities) =
        (stream.clone_htod(&[3f32.ln(), 0.0, 7.0, 7.0])?, stream.alloc(4)?);
    // SAFETY: one block has a thread for each output, and a warp for each row.
    unsafe {
        axes::first(stream, config, &numbers, &mut sums, 48, 50, 8, 3)?;
        axes::again(stream, config, &sums, &mut fewer, 12, 8, 2, 3)?;
        axes::last(stream, config, &fewer, &mut plain, 6, 2, 3, 50.0)?;
        activations::softmax(stream, config, &scores, &mut probabilities, 2)?;
    }
    ops::sum_axis_into(stream, &numbers, &mut tuned, [2, 50, 3], 50.0)?;
    assert_eq!(stream.clone_dtoh(&plain)?, stream.clone_dtoh(&tuned)?);
    let probabilities = stream.clone_dtoh(&probabilities)?;
    assert_eq!(course::first_mismatch(&[0.75, 0.25, 0.5, 0.5], &probabilities, 1e-6), None);
    Ok(())
}

fn refusals(device: &Device) -> Result<()> {
    let stream = &device.default_stream();
    let (six, mut other, mut five) = (stream.alloc(6)?, stream.alloc(6)?, stream.alloc(5)?);
    let (bytes, mut counts) = (stream.alloc(6)?, stream.alloc(255)?);
    for (result, words) in [
        (ops::add_into(stream, &six, &six, &mut five), "they have [6, 6, 5]"),
        (ops::transpose_into(stream, &six, &mut other, (2, 4)), "6 numbers are not a 2×4 matrix"),
        (ops::histogram_into(stream, &bytes, &mut counts), "output of 256, but the buffer has 255"),
        (ops::sum_axis_into(stream, &six, &mut five, [2, 3, 1], 1.0), "from 6 numbers to 5"),
        (
            ops::transpose_stack_into(stream, &six, &mut five, ops::Stack::one(2, 3)),
            "buffers of [6, 5]",
        ),
        (ops::Sorter::new(stream, 5)?.sort_into(&six, &mut other), "at most 5 elements"),
        (ops::Sorter::new(stream, 1 << 30).map(drop), "at most 1073741823 elements"),
    ] {
        expect_text(&result.err().map(|error| error.to_string()).unwrap_or_default(), &[words])?;
    }
    Ok(())
}
