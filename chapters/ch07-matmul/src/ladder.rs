//! The seven rungs.

pub use course::experiment::columns::{GLOBAL, INTENSITY, global_bytes, intensity};

use anyhow::Result;
use course::experiment::{Column, Experiment, Trial, columns};
use course::recorded::Recorded;
use course::{Chapter, grouped, section};
use gpu::{Buffer, Counters, Device, LaunchConfig, Stream};
use kernels::ladder;
use ops::{Kernel, Plan, Shape};
use products::Problem;

/// The last rung. Left to itself, the library might choose another of its kernels.
pub const TUNED: Plan = Plan { kernel: Kernel::Large, parts: 1 };

/// Every rung on the same square product, beside cuBLAS.
pub const LADDER: Experiment = Experiment {
    name: "ladder",
    sizes: (100, 4096),
    bytes: |n| 12 * n * n,
    columns: &[],
    run: climb,
};

/// The side of the matrices whose counters are shown: a whole number of every rung's tiles.
const COUNTED_SIDE: usize = 256;

/// One of the kernels, in the order in which the chapter climbs them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rung {
    Naive,
    Coalesced,
    Tiled,
    Strip,
    Registers,
    Wide,
    Tuned,
}

impl Rung {
    /// Every rung, slowest first.
    pub const ALL: [Self; 7] = [
        Self::Naive,
        Self::Coalesced,
        Self::Tiled,
        Self::Strip,
        Self::Registers,
        Self::Wide,
        Self::Tuned,
    ];

    /// Its name in tables and recorded figures.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Whether it can work out a product of this shape.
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
        // SAFETY, for each launch: the buffers fit the shape, and the grid is as its kernel asks.
        match self {
            Self::Naive => {
                // ANCHOR: naive
                let grid = (blocks(m, 32), blocks(n, 32));
                let config = LaunchConfig::new(grid, (32, 32));
                unsafe { ladder::naive(stream, config, a, b, c, m, n, k) }
                // ANCHOR_END: naive
            }
            Self::Coalesced => {
                // ANCHOR: coalesced
                let grid = (blocks(n, 32), blocks(m, 32));
                let config = LaunchConfig::new(grid, (32, 32));
                unsafe { ladder::coalesced(stream, config, a, b, c, m, n, k) }
                // ANCHOR_END: coalesced
            }
            Self::Tiled => {
                // ANCHOR: tiled
                let grid = (blocks(n, 32), blocks(m, 32));
                let config = LaunchConfig::new(grid, (32, 32));
                unsafe { ladder::tiled(stream, config, a, b, c, m, n, k) }
                // ANCHOR_END: tiled
            }
            Self::Strip => {
                // ANCHOR: strip
                let grid = (blocks(n, 64), blocks(m, 64));
                let config = LaunchConfig::new(grid, 512);
                unsafe { ladder::strip(stream, config, a, b, c, m, n, k) }
                // ANCHOR_END: strip
            }
            Self::Registers => {
                // ANCHOR: registers
                let grid = (blocks(n, 128), blocks(m, 128));
                let config = LaunchConfig::new(grid, 256);
                unsafe { ladder::registers(stream, config, a, b, c, m, n, k) }
                // ANCHOR_END: registers
            }
            Self::Wide => {
                // ANCHOR: wide
                let grid = (blocks(n, 128), blocks(m, 128));
                let config = LaunchConfig::new(grid, 256);
                unsafe { ladder::wide(stream, config, a, b, c, m, n, k) }
                // ANCHOR_END: wide
            }
            Self::Tuned => TUNED.matmul_into(stream, a, b, c, shape),
        }
    }
}

// ANCHOR: blocks
/// How many blocks cover `len` rows or columns, `side` to a block. A grid may not be empty.
fn blocks(len: usize, side: usize) -> u32 {
    len.div_ceil(side).max(1) as u32
}
// ANCHOR_END: blocks

fn climb(trial: &mut Trial, n: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let problem = Problem::new(Shape::new(n, n, n), |x| x)?;
    let a = &stream.clone_htod(&problem.a)?;
    let b = &stream.clone_htod(&problem.b)?;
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

/// Prints a section for each rung, with its counters under those of the rung before.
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

/// Launches and checks each rung once, for a profiler to look at.
pub fn once(chapter: &Chapter) -> Result<()> {
    let n = LADDER.size_on(chapter)?;
    let stream = &chapter.stream;
    let shape = Shape::new(n, n, n);
    let mut c = stream.alloc(n.saturating_mul(n))?;
    let problem = Problem::new(shape, |x| x)?;
    let a = stream.clone_htod(&problem.a)?;
    let b = stream.clone_htod(&problem.b)?;
    for rung in Rung::ALL.into_iter().filter(|rung| rung.suits(shape)) {
        stream.memset_zeros(&mut c)?;
        rung.multiply(stream, (&a, &b, &mut c), shape)?;
        problem.check(&stream.clone_dtoh(&c)?)?;
        println!("ok: {}", rung.name());
    }
    Ok(())
}
