//! `.npy` files.

use anyhow::Result;
use arrays::Array;
use course::{check_against_cpu, section};
use gpu::{Device, format_bytes};
use std::path::Path;

pub fn there_and_back(device: &Device) -> Result<()> {
    section("Files");
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("turned.npy");
    // ANCHOR: files
    let a = Array::arange(device, 6)?.reshape(&[2, 3])?;
    a.t().save(&path)?;
    let loaded = Array::load(device, &path)?;
    // ANCHOR_END: files
    println!("{}", loaded.to_ndarray()?);
    check_against_cpu(&[0.0, 3.0, 1.0, 4.0, 2.0, 5.0], &loaded.to_vec()?)
}

pub fn describe(device: &Device, path: &Path, as_f32: bool) -> Result<()> {
    let array = if as_f32 { Array::load_as_f32(device, path)? } else { Array::load(device, path)? };
    println!("shape {:?}, {}", array.shape(), format_bytes(array.num_bytes() as u64));
    println!("{}\nsum {}, mean {}", array.to_ndarray()?, array.sum()?, array.mean()?);
    Ok(())
}
