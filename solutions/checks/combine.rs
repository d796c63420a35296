#[path = "common/devices.rs"]
mod devices;

use anyhow::{Context, Result, ensure};
use arrays::Array;
use devices::several;
use gpu::Device;
use judge::random;

pub fn check(device: &Device, answer: fn(&[Array]) -> Result<f64>) -> Result<()> {
    for lengths in [&[33, 33][..], &[1009, 1, 31], &[257, 0, 2], &[5]] {
        let numbers: Vec<Vec<f32>> = lengths
            .iter()
            .zip(1..)
            .map(|(len, part)| random(part, *len, 1.0..9.0 * part as f32))
            .collect();
        let all = numbers.concat();
        let expected = all.iter().map(|x| f64::from(*x)).sum::<f64>() / all.len() as f64;
        let upload =
            |(device, own): (&Device, &Vec<f32>)| Array::from_slice(device, &[own.len()], own);
        let parts = several(device, lengths.len())
            .iter()
            .zip(&numbers)
            .map(upload)
            .collect::<Result<Vec<_>>>()?;
        let check = || {
            let (mean, log) = device.logged(|| answer(&parts));
            let (mean, back) = (mean?, log.downloads().iter().sum::<u64>());
            ensure!(
                course::relative_error(expected, mean) < 1e-6,
                "the mean should be {expected}, but is {mean}"
            );
            ensure!(back <= 8, "the result is right, but {back} bytes came back from one device");
            Ok(())
        };
        check().with_context(|| format!("with parts of {lengths:?} numbers:"))?;
    }
    Ok(())
}
