//! The six rungs.

pub use course::experiment::columns::{GLOBAL, INTENSITY, global_bytes, intensity};

use anyhow::Result;
use course::experiment::{Column, Experiment, Trial, columns};
use course::recorded::Recorded;
use course::{Chapter, grouped, section};
use gpu::{Buffer, Counters, Device, LaunchConfig, Stream};
use kernels::ladder;
use ops::Shape;
use products::Problem;

pub const LADDER: Experiment = Experiment {
    name: "ladder",
    sizes: (100, 4096),
    bytes: |n| 12 * n * n,
    columns: &[],
    run: climb,
};

/// The side of the matrices whose counters are shown: a whole number of every rung's tiles.
const COUNTED_SIDE: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rung {
    Naive,
    Coalesced,
    Tiled,
    Registers,
    Wide,
    Tuned,
}

impl Rung {
    pub const ALL: [Self; 6] =
        [Self::Naive, Self::Coalesced, Self::Tiled, Self::Registers, Self::Wide, Self::Tuned];

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn suits(self, Shape { n, k, .. }: Shape) -> bool {
        self != Self::Wide || (n.is_multiple_of(4) && k.is_multiple_of(4))
    }

    /// The rung must [suit](Self::suits) the shape, and the buffers fit it.
    pub fn multiply(
        self,
        stream: &Stream,
        (a, b, c): (&Buffer<f32>, &Buffer<f32>, &mut Buffer<f32>),
        shape: Shape,
    ) -> gpu::Result<()> {
        let Shape { m, k, n, b_transposed } = shape;
        assert!(self.suits(shape) && !b_transposed);
        assert_eq!([a.len(), b.len(), c.len()], [m * k, k * n, m * n]);
        // ANCHOR: launches
        let grid = |x: usize, y: usize, side: usize| {
            (x.div_ceil(side).max(1) as u32, y.div_ceil(side).max(1) as u32)
        };
        let a_thread_each = |x, y| LaunchConfig::new(grid(x, y, 32), (32, 32));
        let big_tiles = LaunchConfig::new(grid(n, m, 128), 256);
        // SAFETY: the buffers fit the shape, and each launch is as its kernel asks.
        unsafe {
            match self {
                Self::Naive => ladder::naive(stream, a_thread_each(m, n), a, b, c, m, n, k),
                Self::Coalesced => ladder::coalesced(stream, a_thread_each(n, m), a, b, c, m, n, k),
                Self::Tiled => ladder::tiled(stream, a_thread_each(n, m), a, b, c, m, n, k),
                Self::Registers => ladder::registers(stream, big_tiles, a, b, c, m, n, k),
                Self::Wide => ladder::wide(stream, big_tiles, a, b, c, m, n, k),
                Self::Tuned => ops::matmul_into(stream, a, b, c, shape),
            }
        }
        // ANCHOR_END: launches
    }
}

fn climb(trial: &mut Trial, n: usize) -> Result<()> {
    let (stream, problem) = (&trial.stream.clone(), Problem::new(Shape::new(n, n, n), |x| x)?);
    let (a, b) = (&stream.clone_htod(&problem.a)?, &stream.clone_htod(&problem.b)?);
    trial.describe(format!("f32 matrices of {0}×{0}", grouped(n as u64)));
    for rung in Rung::ALL {
        if rung.suits(problem.shape) {
            problem
                .enter(trial, &rung.name(), |c| rung.multiply(stream, (a, b, c), problem.shape))?;
        } else {
            println!("`{}` is skipped: it needs a side that is a multiple of 4.", rung.name());
        }
    }
    problem.enter_cublas(trial, "cuBLAS", (a, b))
}

const COLUMNS: [Column; 5] = [
    GLOBAL,
    INTENSITY,
    ("shared loads", |c| grouped(c.shared_load_requests)),
    columns::INSTRUCTIONS,
    // A warp's multiply-add is 64 flops.
    ("multiply-adds", |c| format!("{}%", 100 * c.flops / 64 / c.instructions)),
];

/// Each rung's counters, from the simulator.
pub fn count() -> Result<Vec<(String, Counters)>> {
    LADDER
        .conduct(&Device::simulator(), COUNTED_SIDE, &mut Recorded::new(&[]), &mut |_, _| Ok(None))
}

pub fn rung_by_rung() -> Result<Vec<(String, Counters)>> {
    let counted = count()?;
    for (at, rung) in Rung::ALL.iter().enumerate() {
        section(&format!("{rung:?}"));
        println!(
            "Counted on the simulator, at {COUNTED_SIDE}×{COUNTED_SIDE}; the result matches the CPU's:"
        );
        println!("{}", columns::table(&COLUMNS, &counted[at.saturating_sub(1)..=at]));
    }
    Ok(counted)
}

pub fn once(chapter: &Chapter) -> Result<()> {
    let n = chapter.size(LADDER.sizes.0, LADDER.sizes.1, |n| 12 * n * n)?;
    let (stream, shape, len) = (&chapter.stream, Shape::new(n, n, n), n.saturating_mul(n));
    let (mut c, problem) = (stream.alloc(len)?, Problem::new(shape, |x| x)?);
    let (a, b) = (stream.clone_htod(&problem.a)?, stream.clone_htod(&problem.b)?);
    for rung in Rung::ALL.into_iter().filter(|rung| rung.suits(shape)) {
        stream.memset_zeros(&mut c)?;
        rung.multiply(stream, (&a, &b, &mut c), shape)?;
        problem.check(&stream.clone_dtoh(&c)?)?;
        println!("ok: {}", rung.name());
    }
    Ok(())
}
