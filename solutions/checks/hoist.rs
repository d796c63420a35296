use anyhow::{Result, ensure};
use gpu::Stream;
use judge::technique::copies_to;
use judge::{LONG, Seen, Trial, expect_values, random};

type Hoist = fn(&Stream, &[f32], &[f32], u32) -> gpu::Result<Vec<f64>>;

pub fn check(trial: &Trial, answer: Hoist) -> Result<()> {
    for (len, steps) in trial.sizes([(31, 3), (1009, 1), (4099, 4), (33, 2)], (LONG / 4, 20)) {
        let positions = random(1, len, 1.0..9.0);
        let speeds = random(2, len, 1.0..2.0);
        let [start, each] =
            [&positions, &speeds].map(|all| all.iter().map(|x| f64::from(*x)).sum::<f64>());
        let expected: Vec<f64> = (1..=steps).map(|step| start + f64::from(step) * each).collect();
        let technique = |seen: &Seen| {
            copies_to("device", seen.uploads(), &[len, len])?;
            let bytes: u64 = seen.downloads().iter().sum();
            let sums = 8 * u64::from(steps);
            ensure!(
                bytes <= sums,
                "the copies to the host are {bytes} bytes, and the sums only {sums}"
            );
            ensure!(
                bytes >= sums / 2,
                "the sums do not come from the device: `ops::sum` adds up there"
            );
            Ok(())
        };
        trial.case(
            &format!("{len} particles and {steps} step(s)"),
            || answer(&trial.default_stream(), &positions, &speeds, steps),
            |sums, _| expect_values(&expected, &sums, 1e-5),
            technique,
        )?;
    }
    Ok(())
}
