#[path = "common/matrices.rs"]
mod matrices;

use anyhow::{Context, Result, ensure};
use gpu::{Buffer, Device, DeviceId, Stream};
use judge::{expect_values, random};
use matrices::product;
use ops::Shape;

type Place = fn(&Stream, &[f32], &Buffer<f32>, Shape) -> gpu::Result<Vec<f32>>;

pub fn check(device: &Device, answer: Place) -> Result<()> {
    let other = Device::open(DeviceId::Sim(1))?;
    for ((usual, home), (m, k, n)) in [(device, device), (device, &other), (&other, device)]
        .into_iter()
        .zip([(1, 2, 2), (3, 31, 33), (2, 17, 131)])
    {
        let (shape, a, b) =
            (Shape::new(m, k, n), random(1, m * k, 0.5..2.0), random(2, k * n, 0.5..2.0));
        let on_device = home.default_stream().clone_htod(&b)?;
        let (actual, log) = home.logged(|| answer(&usual.default_stream(), &a, &on_device, shape));
        let check = || {
            expect_values(&product(&a, &b, shape), &actual?, 1e-5)?;
            ensure!(
                !log.downloads().contains(&(4 * b.len() as u64)),
                "`b` was copied off its device; move `a` instead"
            );
            ensure!(!log.launches().is_empty(), "nothing ran on {}", home.id());
            Ok(())
        };
        check()
            .with_context(|| format!("with `usual` on {} and `b` on {}:", usual.id(), home.id()))?;
    }
    Ok(())
}
