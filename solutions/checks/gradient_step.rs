use anyhow::Result;
use arrays::Array;
use judge::technique::stays_on_the_device;
use judge::{Trial, expect_values, random};
use std::cell::RefCell;

pub fn check(
    trial: &Trial,
    answer: fn(&Array, &Array, &mut Array, f32) -> Result<()>,
) -> Result<()> {
    for (n, d) in trial.sizes([(2, 1), (5, 5), (1, 7), (67, 3)], (4096, 16)) {
        let x = random(1, n * d, 0.0..1.0);
        let y = random(2, n, 0.0..1.0);
        let w = random(3, d, 4.0..9.0);
        let error = |i: usize| (0..d).map(|j| x[i * d + j] * w[j]).sum::<f32>() - y[i];
        let slope =
            |j: usize| 2.0 / n as f32 * (0..n).map(|i| x[i * d + j] * error(i)).sum::<f32>();
        let expected: Vec<f32> = (0..d).map(|j| w[j] - 0.03 * slope(j)).collect();
        let x = Array::from_slice(trial, &[n, d], &x)?;
        let y = Array::from_slice(trial, &[n, 1], &y)?;
        let w = RefCell::new(Array::from_slice(trial, &[d, 1], &w)?);
        trial.case(
            &format!("{n} example(s) of {d} feature(s)"),
            || answer(&x, &y, &mut w.borrow_mut(), 0.03),
            |(), _| expect_values(&expected, &w.borrow().to_vec()?, 1e-4),
            |seen| stays_on_the_device(seen, 8 * n * d + 8),
        )?;
    }
    Ok(())
}
