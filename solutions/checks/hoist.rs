use anyhow::{Context, Result, ensure};
use gpu::{Device, Stream};
use judge::{expect_copies, expect_values, random};

type Hoist = fn(&Stream, &[f32], &[f32], u32) -> gpu::Result<Vec<f64>>;

pub fn check(device: &Device, answer: Hoist) -> Result<()> {
    for (len, steps) in [(31, 3), (1009, 1), (4099, 4), (33, 2)] {
        let (positions, speeds) = (random(1, len, 1.0..9.0), random(2, len, 1.0..2.0));
        let [start, each] =
            [&positions, &speeds].map(|all| all.iter().map(|x| f64::from(*x)).sum::<f64>());
        let expected: Vec<f64> = (1..=steps).map(|step| start + f64::from(step) * each).collect();
        let (sums, log) =
            device.logged(|| answer(&device.default_stream(), &positions, &speeds, steps));
        let check = || {
            expect_values(&expected, &sums?, 1e-5)?;
            expect_copies("device", log.uploads(), &[len, len])?;
            let (bytes, enough) = (log.downloads().iter().sum::<u64>(), 8 * u64::from(steps));
            ensure!(
                bytes <= enough,
                "the copies to the host are {bytes} bytes, and the sums only {enough}"
            );
            Ok(())
        };
        check().with_context(|| format!("with {len} particles and {steps} step(s):"))?;
    }
    Ok(())
}
