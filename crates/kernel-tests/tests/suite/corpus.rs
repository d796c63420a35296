//! The corpus on the simulator against the host, and on a GPU against the simulator.

#[path = "../../kernels/corpus/mod.rs"]
mod functions;

use crate::built;
use anyhow::{Result, ensure};
use functions::{Words, for_each_function};
use gpu::{Arg, Code, Device, LaunchConfig, Module};
use rand::{Rng, SeedableRng, rngs::SmallRng};
use std::sync::{Mutex, OnceLock};
use testing::{Suite, checked_simulator};

type Function = fn(u64, u64, &mut Words);
type Row = [u64; Words::CAPACITY];

macro_rules! listed {
    ($($module:ident::$name:ident),*) => {
        const FUNCTIONS: &[(&str, Function)] = &[$((stringify!($name), functions::$module::$name)),*];
    };
}
for_each_function!(listed);

pub fn add(suite: &mut Suite) {
    for &(name, function) in FUNCTIONS {
        suite.on_sim(&format!("corpus::{name}"), move |device| {
            let built = built("corpus.rs")?;
            for ptx in [Some(&built.optimised), built.checking.as_ref()].into_iter().flatten() {
                let rows = launch(device, &device.load_module(&Code::from_ptx(ptx))?, name)?;
                inputs()
                    .iter()
                    .zip(rows)
                    .try_for_each(|(input, row)| compare_with_host(function, *input, &row))?;
            }
            Ok(())
        });
        suite.on_gpu(&format!("corpus::{name}"), move |gpu| {
            // The driver takes seconds over this module, so it is loaded once.
            static LOADED: Mutex<Option<(Device, Module)>> = Mutex::new(None);
            let (ptx, simulator) = (built("corpus.rs")?.optimised, checked_simulator());
            let simulated =
                launch(&simulator, &simulator.load_module(&Code::from_ptx(&ptx))?, name)?;
            let mut loaded = LOADED.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            let (gpu, module) = match &mut *loaded {
                Some(loaded) => loaded,
                empty => empty.insert((gpu.clone(), gpu.load_module(&Code::from_ptx(&ptx))?)),
            };
            let mut differences = Vec::new();
            for ((input, real), simulated) in
                inputs().iter().zip(launch(gpu, module, name)?).zip(simulated)
            {
                // Which bits of a NaN that is passed in come out again is up to the driver's compiler,
                // which swaps operands and turns comparisons into `min`. New NaNs must match too.
                let takes_a_nan = input.iter().any(|word| {
                    f64::from_bits(*word).is_nan() || f32::from_bits(*word as u32).is_nan()
                });
                let mut host = Words::new();
                function(input[0], input[1], &mut host);
                let is_open = |i: usize| {
                    takes_a_nan
                        && host.nans >> i & 1 == 1
                        && is_nan(real[i])
                        && is_nan(simulated[i])
                };
                let different =
                    (0..Words::CAPACITY).filter(|&i| real[i] != simulated[i] && !is_open(i));
                differences.extend(different.map(|i| {
                    format!(
                        "word {i} of {input:x?}: {:x} on the GPU, {:x} simulated",
                        real[i], simulated[i]
                    )
                }));
            }
            let shown: Vec<_> = differences.iter().step_by(differences.len() / 24 + 1).collect();
            ensure!(
                differences.is_empty(),
                "{} words differ, among them {shown:#?}",
                differences.len()
            );
            Ok(())
        });
    }
}

/// Every pair of some awkward values, and then random ones of every magnitude.
fn inputs() -> &'static [[u64; 2]] {
    static INPUTS: OnceLock<Vec<[u64; 2]>> = OnceLock::new();
    INPUTS.get_or_init(|| {
        let integers = [
            0,
            1,
            2,
            0x7f,
            0x80,
            0x8000,
            0x7fff_ffff,
            1 << 31,
            0xffff_ffff,
            1 << 63,
            u64::MAX >> 1,
            u64::MAX,
        ];
        let floats =
            [0.5, -2.5, 0.499_999_999_999_999_94, 4_294_967_296.0, 1e30, f64::INFINITY, f64::NAN];
        let awkward: Vec<u64> = integers
            .into_iter()
            .chain(floats.into_iter().flat_map(|x| [x.to_bits(), (x as f32).to_bits().into()]))
            .collect();
        let mut rng = SmallRng::seed_from_u64(3);
        let mut random = || match rng.random_range(0..4) {
            0 => rng.random::<u64>() >> rng.random_range(0..64),
            1 => rng.random_range(-1e3..1e3f64).to_bits(),
            2 => rng.random_range(-1e3..1e3f32).to_bits().into(),
            _ => rng.random(),
        };
        awkward
            .iter()
            .flat_map(|a| awkward.iter().map(|b| [*a, *b]))
            .chain((0..1001).map(|_| [random(), random()]))
            .collect()
    })
}

fn launch(device: &Device, module: &Module, name: &str) -> Result<Vec<Row>> {
    let (stream, len) = (device.default_stream(), inputs().len());
    let (input, output) = (stream.clone_htod(inputs())?, stream.alloc::<Row>(len)?);
    // SAFETY: these are the parameters of every kernel in the corpus.
    unsafe {
        stream.launch(
            module,
            name,
            LaunchConfig::new(len.div_ceil(64) as u32, 64),
            &[Arg::slice(&input), Arg::pointer(&output)],
        )?
    };
    Ok(stream.clone_dtoh(&output)?)
}

fn compare_with_host(function: Function, [a, b]: [u64; 2], row: &Row) -> Result<()> {
    let mut host = Words::new();
    function(a, b, &mut host);
    for (i, (&expected, &actual)) in host.bits.iter().zip(row).enumerate() {
        ensure!(
            expected == actual || (host.nans >> i & 1 == 1 && is_nan(actual)),
            "word {i} of ({a:#x}, {b:#x}) should be {expected:#x}, but is {actual:#x}"
        );
    }
    Ok(())
}

/// For a word that holds a float of either width.
fn is_nan(word: u64) -> bool {
    u32::try_from(word).map_or(f64::from_bits(word).is_nan(), |bits| f32::from_bits(bits).is_nan())
}
