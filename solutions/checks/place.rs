#[path = "common/matrices.rs"]
mod matrices;

use anyhow::{Result, ensure};
use gpu::{Buffer, Device, DeviceId, Stream};
use judge::technique::works_on_the_device;
use judge::{Trial, expect_values, random};
use matrices::product;
use ops::Shape;

type Place = fn(&Stream, &[f32], &Buffer<f32>, Shape) -> gpu::Result<Vec<f32>>;

pub fn check(trial: &Trial, answer: Place) -> Result<()> {
    let here: &Device = trial;
    let other = &Device::open(DeviceId::Sim(1))?;
    let small = [(here, here, (1, 2, 2)), (here, other, (3, 31, 33)), (other, here, (2, 17, 131))];
    for (usual, home, (m, k, n)) in trial.sizes(small, (other, here, (8, 4096, 4096))) {
        let shape = Shape::new(m, k, n);
        let a = random(1, m * k, 0.5..2.0);
        let b = random(2, k * n, 0.5..2.0);
        let on_device = home.default_stream().clone_htod(&b)?;
        trial.on(home).case(
            &format!("`usual` on {} and `b` on {}", usual.id(), home.id()),
            || answer(&usual.default_stream(), &a, &on_device, shape),
            |actual, seen| {
                expect_values(&product(&a, &b, shape), &actual, 1e-4)?;
                let back: u64 = seen.downloads().iter().sum();
                ensure!(
                    back < 4 * b.len() as u64,
                    "`b` was copied off its device; move `a` instead"
                );
                Ok(())
            },
            |seen| works_on_the_device(seen, 4 * b.len()),
        )?;
    }
    Ok(())
}
