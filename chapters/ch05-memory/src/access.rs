//! How a warp's accesses to global memory fit together.

use anyhow::Result;
use course::experiment::{Experiment, Trial, columns};
use course::recorded::Work;
use course::{grouped, host_vec};
use kernels::particle::Particle;
use ops::uniform;

const WIDEST_STRIDE: usize = 16;

/// Reading numbers that lie further and further apart.
pub const STRIDES: Experiment = Experiment {
    name: "strides",
    sizes: (4096, 1 << 25),
    bytes: |len| 4 * (WIDEST_STRIDE as u128 + 1) * len,
    columns: &[columns::LOADS, columns::LOAD_SECTORS],
    run: strides,
};
/// An array of structs, against a struct of arrays.
pub const LAYOUTS: Experiment =
    Experiment { name: "layouts", bytes: |len| 40 * len, run: layouts, ..STRIDES };
/// Adding two lists, with and without vectorised accesses.
pub const ADD: Experiment =
    Experiment { name: "add", sizes: (4096, 1 << 26), bytes: |len| 16 * len, run: add, ..STRIDES };

fn strides(trial: &mut Trial, len: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let input = ops::random_uniform(stream, 1, len * WIDEST_STRIDE)?;
    let mut output = stream.alloc(len)?;
    trial.describe(format!("{} numbers to pick out", grouped(len as u64)));
    for stride in [1, 2, 4, 8, WIDEST_STRIDE] {
        let expected = host_vec(len, |i| uniform(1, (i * stride) as u64))?;
        let contender = (&*format!("stride-{stride}"), Work::Bytes(8 * len));
        trial.compare(contender, (&mut output, &expected), |output| {
            // ANCHOR: every_nth
            let config = ops::each(len); // a thread for each number, in blocks of 256
            // SAFETY: `output` has room for `len` numbers.
            unsafe { kernels::access::every_nth(stream, config, &input, stride, output, len) }
            // ANCHOR_END: every_nth
        })?;
    }
    Ok(())
}

fn layouts(trial: &mut Trial, len: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let config = ops::each(len);
    let work = Work::Bytes(8 * len);
    let masses = host_vec(len, |i| uniform(1, i as u64))?;
    let at_rest = |mass| Particle { position: [0.0; 3], velocity: [0.0; 3], mass, charge: 0.0 };
    let particles = stream.clone_htod(&host_vec(len, |i| at_rest(masses[i]))?)?;
    let expected = host_vec(len, |i| 9.81 * masses[i])?;
    let masses = stream.clone_htod(&masses)?;
    let mut weights = stream.alloc(len)?;
    trial.describe(format!("{} particles", grouped(len as u64)));
    // SAFETY: there is a weight for each particle.
    trial.compare(("array-of-structs", work), (&mut weights, &expected), |weights| unsafe {
        // ANCHOR: structs
        kernels::access::weigh_structs(stream, config, &particles, weights)
        // ANCHOR_END: structs
    })?;
    trial.compare(("struct-of-arrays", work), (&mut weights, &expected), |weights| unsafe {
        // ANCHOR: arrays
        kernels::access::weigh_arrays(stream, config, &masses, weights)
        // ANCHOR_END: arrays
    })
}

fn add(trial: &mut Trial, len: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let work = Work::Bytes(12 * len);
    let a = ops::random_uniform(stream, 1, len)?;
    let b = ops::random_uniform(stream, 2, len)?;
    let expected = host_vec(len, |i| uniform(1, i as u64) + uniform(2, i as u64))?;
    let mut sums = stream.alloc(len)?;
    trial.describe(format!("two lists of {} numbers", grouped(len as u64)));
    // SAFETY: the three buffers have one length.
    trial.compare(("one-a-thread", work), (&mut sums, &expected), |sums| unsafe {
        kernels::add::add(stream, ops::each(len), &a, &b, sums)
    })?;
    trial.compare(("four-a-thread", work), (&mut sums, &expected), |sums| {
        ops::add_into(stream, &a, &b, sums)
    })?;
    trial.copy(&a)
}
