//! Every plan, filter and pool against the CPU, on seeded shapes.

use anyhow::{Context, Result, bail, ensure};
use convolution::{
    Ending, Plan, Pool, Shape, Slide, convolve_into, filter_into, on_cpu, pool_into,
};
use gpu::Device;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use testing::{Suite, expect_text};

fn main() -> std::process::ExitCode {
    let mut suite = Suite::default();
    suite.on_both("filters_match_the_cpu", filters);
    suite.on_both("every_plan_matches_the_cpu", layers);
    suite.on_both("pools_match_the_cpu", pools);
    suite.test("the_references_give_known_answers", references);
    suite.on_sim("bad_shapes_are_refused", refused);
    suite.run()
}

/// Small whole numbers, whose sums are exact in any order.
fn numbers(random: &mut SmallRng, sides: &[usize]) -> Vec<f32> {
    (0..sides.iter().product()).map(|_| random.random_range(-4..=4) as f32).collect()
}

fn same(found: &[f32], expected: &[f32]) -> Result<()> {
    course::first_mismatch(expected, found, 1e-6).map_or(Ok(()), |mismatch| bail!("{mismatch}"))
}

fn filters(device: &Device) -> Result<()> {
    let stream = &device.default_stream();
    let random = &mut SmallRng::seed_from_u64(1);
    for (height, width) in [(0, 4), (3, 0), (1, 1), (1, 4), (2, 131), (33, 132), (67, 5), (35, 129)]
    {
        for side in [3, 5, 7] {
            let image = numbers(random, &[height, width]);
            let weights = numbers(random, &[side, side]);
            let mut output = stream.alloc(image.len())?;
            filter_into(
                stream,
                &stream.clone_htod(&image)?,
                &mut output,
                (height, width),
                &weights,
            )?;
            same(&stream.clone_dtoh(&output)?, &on_cpu::filter(&image, (height, width), &weights))
                .with_context(|| format!("{side}×{side} on {height}×{width}"))?;
        }
    }
    Ok(())
}

/// A slide, a number of taps, and an input that is long enough for them.
fn draw_axis(random: &mut SmallRng) -> (Slide, usize, usize) {
    let taps = random.random_range(1..=4);
    let dilation = random.random_range(1..=2);
    let pads = (random.random_range(0..taps), random.random_range(0..taps));
    let input = (taps - 1) * dilation + random.random_range(1..=8);
    (Slide { stride: random.random_range(1..=3), dilation, pads }, taps, input)
}

fn layer_shapes(random: &mut SmallRng) -> Result<Vec<Shape>> {
    let plain = Slide::new(1, 0);
    let mut shapes = vec![
        Shape::convolution([3, 4, 8, 8], [70, 4, 3, 3], 1, [Slide::new(1, 1); 2])?,
        Shape::convolution([1, 3, 13, 13], [9, 3, 7, 7], 1, [Slide::new(2, 3); 2])?,
        // The most taps that have a bit each; and more than that, with no padding.
        Shape::convolution([1, 1, 1, 40], [5, 1, 1, 30], 1, [plain, Slide::new(1, 20)])?,
        Shape::convolution([1, 1, 17, 34], [5, 1, 17, 17], 1, [Slide::new(17, 0); 2])?,
        Shape::convolution([0, 2, 3, 3], [5, 2, 1, 1], 1, [plain; 2])?,
    ];
    for _ in 0..12 {
        let (down, taps_down, height) = draw_axis(random);
        let (across, taps_across, width) = draw_axis(random);
        let groups = random.random_range(1..=2);
        let inputs = random.random_range(1..=5);
        let input = [random.random_range(1..=3), groups * inputs, height, width];
        let weights = [groups * random.random_range(1..=35), inputs, taps_down, taps_across];
        shapes.push(Shape::convolution(input, weights, groups, [down, across])?);
    }
    Ok(shapes)
}

fn layers(device: &Device) -> Result<()> {
    let stream = &device.default_stream();
    let random = &mut SmallRng::seed_from_u64(2);
    for shape in layer_shapes(random)? {
        let [_, channels, rows, columns] = shape.output();
        let on_host = [&shape.input()[..], &shape.weights(), &[channels], &shape.output()]
            .map(|sides| numbers(random, sides));
        let [x, weights, bias, residual] = &on_host;
        let sums = on_cpu::convolve(&shape, x, weights);
        let ended =
            |i: usize| (sums[i] + bias[i / (rows * columns) % channels] + residual[i]).max(0.0);
        let ended: Vec<f32> = (0..sums.len()).map(ended).collect();

        let on_device = on_host.iter().map(|numbers| stream.clone_htod(numbers));
        let on_device = on_device.collect::<gpu::Result<Vec<_>>>()?;
        let inputs = (&on_device[0], &on_device[1]);
        let mut y = stream.alloc(sums.len())?;
        convolve_into(stream, &shape, inputs, &mut y, Ending::default())?;
        same(&stream.clone_dtoh(&y)?, &sums).with_context(|| format!("{shape:?}"))?;
        let ending =
            Ending { bias: Some(&on_device[2]), residual: Some(&on_device[3]), rectifies: true };
        for plan in [Plan::Direct, Plan::Small(1), Plan::Small(3), Plan::Large(1), Plan::Large(2)] {
            let mut y = stream.alloc(sums.len())?;
            plan.convolve_into(stream, &shape, inputs, &mut y, ending)?;
            same(&stream.clone_dtoh(&y)?, &ended)
                .with_context(|| format!("{plan:?}, {shape:?}"))?;
        }
    }
    Ok(())
}

fn pools(device: &Device) -> Result<()> {
    let stream = &device.default_stream();
    let random = &mut SmallRng::seed_from_u64(3);
    for _ in 0..40 {
        let (down, taps_down, height) = draw_axis(random);
        let (across, taps_across, width) = draw_axis(random);
        let shape = Shape::pool(
            [2, 3, height, width],
            [taps_down, taps_across],
            [down, across],
            random.random(),
        )?;
        let x = numbers(random, &shape.input());
        for pool in [Pool::Max, Pool::Average, Pool::AverageWithPadding] {
            let mut y = stream.alloc(shape.output().iter().product())?;
            pool_into(stream, pool, &shape, &stream.clone_htod(&x)?, &mut y)?;
            same(&stream.clone_dtoh(&y)?, &on_cpu::pool(pool, &shape, &x))
                .with_context(|| format!("{pool:?}, {shape:?}"))?;
        }
    }
    Ok(())
}

fn references() -> Result<()> {
    let x = [1.0, 2.0, 3.0, 4.0, 5.0];
    let slides = [Slide::new(1, 0), Slide::new(2, 1)];
    let shape = Shape::convolution([1, 1, 1, 5], [1, 1, 1, 3], 1, slides)?;
    ensure!(on_cpu::convolve(&shape, &x, &[100.0, 10.0, 1.0]) == [12.0, 234.0, 450.0]);
    let shape = Shape::pool([1, 1, 1, 5], [1, 3], slides, false)?;
    ensure!(on_cpu::pool(Pool::Average, &shape, &x) == [1.5, 3.0, 4.5]);
    ensure!(on_cpu::pool(Pool::AverageWithPadding, &shape, &x) == [1.0, 3.0, 3.0]);
    let right_neighbour = [0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0];
    ensure!(on_cpu::filter(&x[..4], (2, 2), &right_neighbour) == [2.0, 0.0, 4.0, 0.0]);
    Ok(())
}

fn refused(device: &Device) -> Result<()> {
    let stream = &device.default_stream();
    let shape =
        |weights, groups, slide| Shape::convolution([1, 4, 5, 5], weights, groups, [slide; 2]);
    let plain = Slide::new(1, 0);
    let good = shape([1, 4, 5, 5], 1, plain)?;
    let x = stream.alloc_zeros(100)?;
    let y = &mut stream.alloc(100)?;
    for (error, words) in [
        (shape([3, 2, 1, 1], 2, plain).err(), "3 output channels do not make 2 equal groups"),
        (shape([2, 3, 1, 1], 1, plain).err(), "3 channel(s), and the input has 4"),
        (shape([2, 4, 6, 1], 1, plain).err(), "the window spans 6"),
        (shape([2, 4, 1, 1], 1, Slide::new(0, 0)).err(), "start at 1"),
        (shape([2, 4, 1, 1], 1, Slide::new(1, 1 << 20)).err(), "past the limit"),
        (shape([2, 4, 1, 1], 1, Slide::new(1, usize::MAX)).err(), "past the limit"),
        (convolve_into(stream, &good, (&x, &x), y, Ending::default()).err(), "the output should"),
        (pool_into(stream, Pool::Max, &good, &x, y).err(), "each channel by itself"),
        (filter_into(stream, &x, y, (10, 10), &[1.0; 4]).err(), "9, 25 or 49 weights"),
    ] {
        expect_text(&error.context(words)?.to_string(), &[words])?;
    }
    Ok(())
}
