//! NumPy's `.npy` files.

use anyhow::{Context, Result, bail, ensure};
use gpu::f16;
use npy_file::Npy;
use simulator::arguments::{Array, Number, check_size};
use std::path::Path;

pub(super) fn load(path: &str, room: u64) -> Result<Array> {
    read(Path::new(path), room).with_context(|| format!("cannot read {path}"))
}

pub(super) fn read(path: &Path, room: u64) -> Result<Array> {
    let file = Npy::open(path)?;
    // NumPy has no bf16. JAX's `ml_dtypes` gives it one, which is saved as two bytes of no type.
    let element = if file.element.ends_with("V2") { "bf16" } else { &file.element };
    let number = Number::named(element).with_context(|| {
        format!("its type, {}, is not one of Rust's number types", file.element)
    })?;
    ensure!(
        !file.is_fortran,
        "it is stored column by column (Fortran order); save `numpy.ascontiguousarray(x)` instead"
    );
    check_size(file.elements().into(), number, room)?;
    Ok(Array { number, shape: file.shape.clone(), bytes: file.read()?, written: Vec::new() })
}

/// An element that was never written is saved as all ones, which for a float is NaN.
pub(super) fn save(path: &Path, array: &Array) -> Result<()> {
    let (shape, elements) = (&array.shape, array.bytes.chunks_exact(array.number.bytes));
    macro_rules! save_as {
        ($($ty:ident)*) => {
            match array.number.to_string().as_str() {
                $(stringify!($ty) => {
                    let decode = |bytes: &[u8]| $ty::from_le_bytes(std::array::from_fn(|i| bytes[i]));
                    npy_file::save(path, shape, elements.map(decode))
                })*
                "bf16" => npy_file::save_untyped(path, shape, 2, &array.bytes),
                "bool" => npy_file::save(path, shape, elements.map(|bytes| bytes[0] != 0)),
                other => bail!("cannot write {}: NumPy has no type for {other}", path.display()),
            }
        };
    }
    save_as!(u8 u16 u32 u64 i8 i16 i32 i64 f16 f32 f64)
}
