//! Arrays to and from NumPy's `.npy` files.

use super::layout::Layout;
use super::{Array, ArrayBase};
use anyhow::{Context, Result, bail, ensure};
use gpu::{Buffer, Device};
use npy_file::Npy;
use std::borrow::Borrow;
use std::path::Path;

impl Array {
    /// Loads a file of `f32`, in either order and either byte order. Any other type is refused.
    pub fn load(device: &Device, path: &Path) -> Result<Self> {
        read(device, path, false).with_context(|| format!("cannot load {}", path.display()))
    }

    /// As [`load`](Self::load), but any type of real number is rounded to `f32`.
    pub fn load_as_f32(device: &Device, path: &Path) -> Result<Self> {
        read(device, path, true).with_context(|| format!("cannot load {}", path.display()))
    }
}

fn read(device: &Device, path: &Path, may_round: bool) -> Result<Array> {
    let file = Npy::open(path)?;
    let (mut shape, is_fortran): (Vec<_>, _) =
        (file.shape.iter().map(|side| *side as usize).collect(), file.is_fortran);
    device.check_room(4 * Layout::contiguous(&shape)?.len() as u128)?;
    macro_rules! decoders {
        ($($ty:ident)*) => {
            match file.element.as_str() {
                $(stringify!($ty) => |bytes| bytes.as_chunks().0.iter().map(|one| $ty::from_le_bytes(*one) as f32).collect(),)*
                "bool" => |bytes| bytes.iter().map(|byte| f32::from(*byte != 0)).collect(),
                "f16" => |bytes| bytes.as_chunks().0.iter().map(|one| ops::f16::from_le_bytes(*one).to_f32()).collect(),
                other => bail!("its elements are {other}, which is no kind of real number"),
            }
        };
    }
    let decode: fn(&[u8]) -> Vec<f32> = decoders!(f32 f64 i8 i16 i32 i64 u8 u16 u32 u64);
    ensure!(
        may_round || file.element == "f32",
        "its elements are {}, and arrays hold f32; to round them, use `load_as_f32` or --as-f32",
        file.element
    );
    let numbers = decode(&file.read()?);
    if !is_fortran {
        return Array::from_slice(device, &shape, &numbers);
    }
    // Column after column is the transpose, row after row.
    shape.reverse();
    Array::from_slice(device, &shape, &numbers)?.t().to_owned()
}

impl<S: Borrow<Buffer<f32>>> ArrayBase<S> {
    /// Writes a `.npy` file of `f32`, row after row.
    pub fn save(&self, path: &Path) -> Result<()> {
        save_npy(path, self.shape(), self.to_vec()?)
    }
}

/// Writes numbers that are on the host, row after row.
pub fn save_npy(
    path: &Path,
    shape: &[usize],
    numbers: impl IntoIterator<Item = f32>,
) -> Result<()> {
    let shape: Vec<u64> = shape.iter().map(|side| *side as u64).collect();
    npy_file::save(path, &shape, numbers)
}
