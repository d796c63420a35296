#[path = "common/devices.rs"]
mod devices;

use anyhow::{Context, Result, ensure};
use devices::several;
use gpu::{Buffer, Device};
use judge::{expect_values, random};

type Split = fn(&[Device], &[f32]) -> gpu::Result<Vec<Buffer<f32>>>;

pub fn check(device: &Device, answer: Split) -> Result<()> {
    for (len, count) in [(6, 2), (5, 3), (9, 4), (1009, 7), (2, 4), (33, 1), (0, 2)] {
        let (devices, numbers) = (several(device, count), random(1, len, 0.0..9.0));
        let check = || {
            let shares = answer(&devices, &numbers)?;
            ensure!(shares.len() == count, "there are {} shares", shares.len());
            let back = devices
                .iter()
                .zip(&shares)
                .map(|(device, share)| device.default_stream().clone_dtoh(share));
            expect_values(&numbers, &back.collect::<gpu::Result<Vec<_>>>()?.concat(), 0.0)?;
            let lengths: Vec<usize> = shares.iter().map(Buffer::len).collect();
            ensure!(
                lengths.iter().all(|own| (len / count..=len.div_ceil(count)).contains(own)),
                "the shares {lengths:?} differ by more than one"
            );
            Ok(())
        };
        check().with_context(|| format!("with {len} number(s) and {count} device(s):"))?;
    }
    Ok(())
}
