#[path = "common/devices.rs"]
mod devices;

use anyhow::{Result, ensure};
use devices::several;
use gpu::{Buffer, Device};
use judge::technique::any;
use judge::{LONG, Seen, Trial, expect_values, random};

type Split = fn(&[Device], &[f32]) -> gpu::Result<Vec<Buffer<f32>>>;

pub fn check(trial: &Trial, answer: Split) -> Result<()> {
    let small = [(6, 2), (5, 3), (9, 4), (1009, 7), (2, 4), (33, 1), (0, 2)];
    for (len, count) in trial.sizes(small, (LONG, 1)) {
        let devices = several(trial, count);
        let numbers = random(1, len, 0.0..9.0);
        let right = |shares: Vec<Buffer<f32>>, _: &Seen| {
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
        let given = format!("{len} number(s) and {count} device(s)");
        trial.case(&given, || answer(&devices, &numbers), right, any)?;
    }
    Ok(())
}
