#[path = "common/devices.rs"]
mod devices;

use anyhow::{Result, ensure};
use arrays::Array;
use devices::several;
use gpu::Device;
use judge::technique::any;
use judge::{LONG, Seen, Trial, random};

pub fn check(trial: &Trial, answer: fn(&[Array]) -> Result<f64>) -> Result<()> {
    for lengths in trial.sizes([&[33, 33][..], &[1009, 1, 31], &[257, 0, 2], &[5]], &[LONG]) {
        let numbers: Vec<Vec<f32>> = lengths
            .iter()
            .zip(1..)
            .map(|(len, part)| random(part, *len, 1.0..9.0 * part as f32))
            .collect();
        let all = numbers.concat();
        let expected = all.iter().map(|x| f64::from(*x)).sum::<f64>() / all.len() as f64;
        let devices = several(trial, lengths.len());
        let upload =
            |(device, own): (&Device, &Vec<f32>)| Array::from_slice(device, &[own.len()], own);
        let parts = devices.iter().zip(&numbers).map(upload).collect::<Result<Vec<_>>>()?;
        // A log is of one device, so each has its turn at being watched.
        for (device, _) in devices.iter().zip(lengths).filter(|(_, len)| **len > 0) {
            let right = |mean: f64, seen: &Seen| {
                let is_close = course::relative_error(expected, mean) < 1e-6;
                ensure!(is_close, "the mean should be {expected}, but is {mean}");
                let back: u64 = seen.downloads().iter().sum();
                ensure!(
                    back <= 8,
                    "the result is right, but {back} bytes came back from one device"
                );
                Ok(())
            };
            trial.on(device).case(
                &format!("parts of {lengths:?} numbers"),
                || answer(&parts),
                right,
                any,
            )?;
        }
    }
    Ok(())
}
