use anyhow::{Context, Result};
use arrays::Array;
use gpu::Device;
use judge::{expect_values, on_the_device, random};

pub fn check(
    device: &Device,
    answer: fn(&Array, &Array, &mut Array, f32) -> Result<()>,
) -> Result<()> {
    for (n, d) in [(2, 1), (5, 5), (1, 7), (67, 3)] {
        let (x, y, w) =
            (random(1, n * d, 0.0..1.0), random(2, n, 0.0..1.0), random(3, d, 4.0..9.0));
        let error = |i: usize| (0..d).map(|j| x[i * d + j] * w[j]).sum::<f32>() - y[i];
        let slope =
            |j: usize| 2.0 / n as f32 * (0..n).map(|i| x[i * d + j] * error(i)).sum::<f32>();
        let expected: Vec<f32> = (0..d).map(|j| w[j] - 0.03 * slope(j)).collect();
        let check = || {
            let (x, y) =
                (Array::from_slice(device, &[n, d], &x)?, Array::from_slice(device, &[n, 1], &y)?);
            let mut w = Array::from_slice(device, &[d, 1], &w)?;
            on_the_device(device, 8 * n * d + 8, || answer(&x, &y, &mut w, 0.03))?;
            expect_values(&expected, &w.to_vec()?, 1e-4)
        };
        check().with_context(|| format!("with {n} example(s) of {d} feature(s):"))?;
    }
    Ok(())
}
