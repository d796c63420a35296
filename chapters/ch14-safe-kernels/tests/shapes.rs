//! Seeded launches of every shape. Each is refused just when it should be, or else is right and clean.

#![forbid(unsafe_code)]

use anyhow::{Context, Result, ensure};
use ch14_safe_kernels::on_cpu;
use course::first_mismatch;
use gpu::bytemuck::Pod;
use gpu::{Buffer, Device, Dim3, Kind, LaunchConfig, Stream};
use kernels::{safe_blocks, safe_blur, safe_lists, safe_mistakes};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use std::fmt::Debug;
use testing::Suite;

const CASES: u64 = 60;

/// One seeded case, which says whether its launch was accepted.
type Property = fn(&mut Case) -> Result<bool>;

pub fn add(suite: &mut Suite) {
    let properties: [(&str, Property); 10] = [
        ("add", adding),
        ("scale", scaling),
        ("blur", blurring),
        ("row_sums", row_sums),
        ("above_least", above_least),
        ("transpose", transposing),
        ("product", product),
        ("tally", tally),
        ("histogram", histogram),
        ("early_return", early_return),
    ];
    for (name, property) in properties {
        suite.on_both(&format!("any_launch::{name}"), move |device| holds(device, property));
    }
}

fn holds(device: &Device, property: Property) -> Result<()> {
    let mut accepted = 0;
    for seed in 0..CASES {
        let case =
            &mut Case { random: SmallRng::seed_from_u64(seed), stream: device.default_stream() };
        accepted += u64::from(property(case).with_context(|| format!("with seed {seed}"))?);
    }
    ensure!(accepted >= CASES / 6, "only {accepted} launches ran");
    Ok(())
}

struct Case {
    random: SmallRng,
    stream: Stream,
}

impl Case {
    /// Often 0 or 1.
    fn size(&mut self, most: usize) -> usize {
        let most = if self.random.random_ratio(1, 6) { 1 } else { most };
        self.random.random_range(0..=most)
    }

    fn numbers(&mut self, len: usize) -> Vec<f32> {
        (0..len).map(|_| self.random.random_range(-8..8) as f32).collect()
    }

    fn bytes(&mut self) -> Vec<u8> {
        (0..self.size(3000)).map(|_| self.random.random()).collect()
    }

    /// Mostly `suits`; now and then one less, or more.
    fn near(&mut self, suits: usize) -> u32 {
        let suits = suits.max(1) as u32;
        match self.random.random_range(0..14) {
            0 => (suits - 1).max(1),
            1 => suits + self.random.random_range(1..3),
            _ => suits,
        }
    }

    fn shape_near(&mut self, [x, y]: [usize; 2]) -> Dim3 {
        (self.near(x), self.near(y), self.near(1)).into()
    }

    fn launch_near(&mut self, grid: [usize; 2], block: [usize; 2]) -> LaunchConfig {
        LaunchConfig::new(self.shape_near(grid), self.shape_near(block))
    }

    /// Launches into `output`. It must be refused, with nothing queued, unless the launch `suits`.
    fn expect<T: Pod + Into<f64> + Debug>(
        &self,
        suits: bool,
        (mut output, expected): (Buffer<T>, &[T]),
        launch: impl FnOnce(&mut Buffer<T>) -> gpu::Result<()>,
    ) -> Result<bool> {
        let (outcome, log) = self.stream.device().logged(|| launch(&mut output));
        if let Err(error) = outcome {
            ensure!(!suits, "a launch that suits was refused: {error}");
            ensure!(error.findings()[0].kind == Kind::Launch, "{error}");
            ensure!(log.launches().is_empty(), "a refused launch was queued");
            return Ok(false);
        }
        ensure!(suits, "{:?} should have been refused", log.launches());
        ensure!(log.findings().count() == 0, "{:#?}", log.outcomes[0].findings);
        let mismatch = first_mismatch(expected, &self.stream.clone_dtoh(&output)?, 0.0);
        ensure!(mismatch.is_none(), "{:?}: {}", log.launches(), mismatch.unwrap());
        Ok(true)
    }
}

fn is_along_x(size: Dim3) -> bool {
    size.count() == u64::from(size.x)
}

fn covers(config: LaunchConfig, rows: usize, columns: usize) -> bool {
    let LaunchConfig { grid_dim: grid, block_dim: block, .. } = config;
    let is_enough = (grid.x * block.x) as usize >= columns && (grid.y * block.y) as usize >= rows;
    grid.z * block.z == 1 && (is_enough || rows * columns == 0)
}

fn adding(case: &mut Case) -> Result<bool> {
    let (len, block) = (case.size(700), case.size(130).max(1));
    let (a, b) = (case.numbers(len), case.numbers(len));
    let config = case.launch_near([len.div_ceil(block), 1], [block, 1]);
    let expected: Vec<f32> = a.iter().zip(&b).map(|(a, b)| a + b).collect();
    let suits =
        is_along_x(config.grid_dim) && is_along_x(config.block_dim) && covers(config, 1, len);
    let stream = &case.stream;
    let (a, b) = (stream.clone_htod(&a)?, stream.clone_htod(&b)?);
    case.expect(suits, (stream.alloc(len)?, &expected), |sums| {
        safe_lists::add(stream, config, &a, &b, sums)
    })
}

fn scaling(case: &mut Case) -> Result<bool> {
    let (len, grid, block) = (case.size(700), case.size(5), case.size(130));
    let (numbers, config) = (case.numbers(len), case.launch_near([grid, 1], [block, 1]));
    let expected: Vec<f32> = numbers.iter().map(|number| 3.0 * number).collect();
    let suits = is_along_x(config.grid_dim) && is_along_x(config.block_dim);
    let output = case.stream.clone_htod(&numbers)?;
    case.expect(suits, (output, &expected), |numbers| {
        safe_lists::scale(&case.stream, config, 3.0, numbers)
    })
}

fn blurring(case: &mut Case) -> Result<bool> {
    let shape @ (rows, columns) = (case.size(20), case.size(40).max(1));
    let [x, y] = [case.size(20).max(1), case.size(6).max(1)];
    let config = case.launch_near([columns.div_ceil(x), rows.div_ceil(y)], [x, y]);
    let pixels: Vec<u32> = (0..rows * columns).map(|_| case.random.random()).collect();
    let expected = pictures::blur_on_cpu(&pixels, columns as u32);
    let stream = &case.stream;
    let input = stream.clone_htod(&pixels)?;
    case.expect(covers(config, rows, columns), (stream.alloc(pixels.len())?, &expected), |output| {
        safe_blur::blur(stream, config, (&input, shape), (output, shape))
    })
}

fn row_sums(case: &mut Case) -> Result<bool> {
    let shape @ (rows, columns) = (case.size(4), case.size(700));
    let (numbers, config) = (case.numbers(rows * columns), case.launch_near([rows, 1], [256, 1]));
    let LaunchConfig { grid_dim: grid, block_dim: block, .. } = config;
    let suits = block == 256.into() && is_along_x(grid) && grid.x as usize >= rows;
    let stream = &case.stream;
    let input = stream.clone_htod(&numbers)?;
    case.expect(suits, (stream.alloc(rows)?, &on_cpu::row_sums(&numbers, shape)), |sums| {
        safe_blocks::row_sums(stream, config, (&input, shape), sums)
    })
}

fn above_least(case: &mut Case) -> Result<bool> {
    let shape @ (rows, columns) = (case.size(4), case.size(200));
    let (numbers, config) = (case.numbers(rows * columns), case.launch_near([rows, 1], [64, 1]));
    let LaunchConfig { grid_dim: grid, block_dim: block, .. } = config;
    let suits = block == 64.into() && is_along_x(grid) && (grid.x as usize >= rows || columns == 0);
    let stream = &case.stream;
    let input = stream.clone_htod(&numbers)?;
    let expected = on_cpu::above_least(&numbers, shape);
    case.expect(suits, (stream.alloc(numbers.len())?, &expected), |output| {
        safe_blocks::above_least(stream, config, (&input, shape), (output, shape))
    })
}

fn transposing(case: &mut Case) -> Result<bool> {
    let shape @ (rows, columns) = (case.size(70), case.size(70));
    let config = case.launch_near([rows.div_ceil(32), columns.div_ceil(32)], [32, 8]);
    let numbers = case.numbers(rows * columns);
    let a_thread_for_each_cell = LaunchConfig::new(config.grid_dim, (32, 32));
    let suits = config.block_dim == (32, 8).into() && covers(a_thread_for_each_cell, columns, rows);
    let stream = &case.stream;
    let input = stream.clone_htod(&numbers)?;
    let expected = on_cpu::transpose(&numbers, shape);
    case.expect(suits, (stream.alloc(numbers.len())?, &expected), |output| {
        safe_blocks::transpose(stream, config, (&input, shape), (output, (columns, rows)))
    })
}

fn product(case: &mut Case) -> Result<bool> {
    let sides @ [m, k, n] = [case.size(40), case.size(40), case.size(40)];
    let config = case.launch_near([n.div_ceil(32), m.div_ceil(32)], [32, 32]);
    let (a, b) = (case.numbers(m * k), case.numbers(k * n));
    let expected = on_cpu::product(&a, &b, sides);
    let suits = config.block_dim == (32, 32).into() && covers(config, m, n);
    let stream = &case.stream;
    let (a, b) = (stream.clone_htod(&a)?, stream.clone_htod(&b)?);
    case.expect(suits, (stream.alloc(m * n)?, &expected), |c| {
        safe_blocks::product(stream, config, (&a, (m, k)), (&b, (k, n)), (c, (m, n)))
    })
}

fn tally(case: &mut Case) -> Result<bool> {
    let mut sides = |most: usize| [0; 3].map(|_| case.size(most).max(1) as u32);
    let ([a, b, c], [x, y, z]) = (sides(3), sides(7));
    let (bytes, config) = (case.bytes(), LaunchConfig::new((a, b, c), (x, y, z)));
    let stream = &case.stream;
    let input = stream.clone_htod(&bytes)?;
    case.expect(true, (stream.alloc_zeros(256)?, &on_cpu::histogram(&bytes)), |counts| {
        safe_blocks::tally(stream, config, &input, counts)
    })
}

fn histogram(case: &mut Case) -> Result<bool> {
    let grid = [case.size(3), case.size(2)];
    let (bytes, config) = (case.bytes(), case.launch_near(grid, [256, 1]));
    let stream = &case.stream;
    let input = stream.clone_htod(&bytes)?;
    let output = stream.alloc_zeros(256)?;
    case.expect(config.block_dim == 256.into(), (output, &on_cpu::histogram(&bytes)), |counts| {
        safe_blocks::histogram(stream, config, &input, counts)
    })
}

/// A wrong kernel panics just when a block is partly spare, and nothing else is found.
fn early_return(case: &mut Case) -> Result<bool> {
    let len = if case.random.random() { 64 * case.size(3) } else { case.size(200) };
    let config = LaunchConfig::new(len.div_ceil(64).max(1) as u32 + case.size(1) as u32, 64);
    let stream = &case.stream;
    safe_mistakes::early_return(stream, config, &mut stream.alloc(len)?)?;
    let error = stream.synchronize().err();
    let kinds: Vec<Kind> = error.iter().flat_map(|it| it.findings()).map(|it| it.kind).collect();
    ensure!(kinds == if len % 64 == 0 { vec![] } else { vec![Kind::Panic] }, "{error:?}");
    Ok(true)
}
