//! Each operation against the CPU, at awkward shapes.

mod lists;
mod occupancy;
mod products;
mod simulated;

use course::relative_error;
use std::process::ExitCode;
use testing::{Ignored, Suite};

fn main() -> ExitCode {
    let mut suite = Suite::default();
    products::add(&mut suite);
    suite.on_both("sum_of_random_numbers", |device| {
        let stream = device.default_stream();
        for len in [0, 1, 31, 33, 257, 100_003] {
            let (numbers, expected) = (ops::random_uniform(&stream, 7, len)?, random(7, len));
            assert_eq!(stream.clone_dtoh(&numbers)?, expected);
            assert!(
                relative_error(
                    expected.iter().map(|x| f64::from(*x)).sum(),
                    ops::sum(&stream, &numbers)?
                ) < 1e-12
            );
        }
        Ok(())
    });
    suite.on_gpu("more_elements_than_32_bits_can_count", |gpu| {
        let (stream, len) = (gpu.default_stream(), (1 << 32) + 1000);
        let numbers =
            ops::random_uniform(&stream, 1, len).map_err(|error| Ignored(error.to_string()))?;
        assert_eq!(
            stream.clone_dtoh(&numbers.slice(len - 1..len)?)?,
            [ops::uniform(1, len as u64 - 1)]
        );
        let halves = ops::sum(&stream, &numbers.slice(0..1 << 31)?)?
            + ops::sum(&stream, &numbers.slice(1 << 31..len)?)?;
        assert!(relative_error(halves, ops::sum(&stream, &numbers)?) < 1e-11);
        Ok(())
    });
    lists::add(&mut suite);
    suite.on_sim("every_kernel_runs", simulated::no_kernel_is_refused);
    suite.on_gpu("occupancy_is_the_drivers", occupancy::equals_the_drivers);
    suite.run()
}

fn random(seed: u64, len: usize) -> Vec<f32> {
    (0..len as u64).map(|i| ops::uniform(seed, i)).collect()
}
