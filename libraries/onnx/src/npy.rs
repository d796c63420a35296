//! A model's inputs and outputs as `.npy` files, of any type of real number and any number of axes.

use crate::proto::{self, FLOAT};
use crate::{MOST_BYTES, Port};
use anyhow::{Context, Result, bail, ensure};
use ndarray::{ArrayD, ShapeBuilder};
use npy_file::Npy;
use ops::f16;
use std::path::Path;

/// A number of any of those types. Each way of seeing it is exact, if it is there at all.
#[derive(Clone, Copy)]
struct Number {
    real: f64,
    whole: Option<i128>,
}

impl Number {
    fn from_real(real: f64) -> Self {
        Self { real, whole: (real.fract() == 0.0).then_some(real as i128) }
    }

    fn is(self, other: Self) -> bool {
        self.whole == other.whole
            && (self.real == other.real || self.real.is_nan() && other.real.is_nan())
    }
}

/// One type of element.
struct Element {
    /// As ONNX numbers it.
    onnx: i32,
    /// As [`Npy`] names it.
    name: &'static str,
    /// As a file's header does.
    code: &'static str,
    bytes: usize,
    read: fn(&[u8]) -> Number,
    /// Appends the nearest that the type has.
    write: fn(Number, &mut Vec<u8>),
}

fn sized<const N: usize>(bytes: &[u8]) -> [u8; N] {
    std::array::from_fn(|i| bytes[i])
}

macro_rules! element {
    ($onnx:literal, $code:literal, whole $ty:ident) => {
        element!($onnx, $code, $ty, |x| Number { real: x as f64, whole: Some(x.into()) }, |x| {
            x.whole.unwrap_or_default() as $ty
        })
    };
    ($onnx:literal, $code:literal, $ty:ident, |$x:ident| $read:expr, |$number:ident| $write:expr) => {
        Element {
            onnx: $onnx,
            name: stringify!($ty),
            code: $code,
            bytes: size_of::<$ty>(),
            read: |bytes| {
                let $x = $ty::from_le_bytes(sized(bytes));
                $read
            },
            write: |$number, bytes| bytes.extend($ty::to_le_bytes($write)),
        }
    };
}

const ELEMENTS: [Element; 12] = [
    element!(1, "<f4", f32, |x| Number::from_real(x.into()), |x| x.real as f32),
    element!(10, "<f2", f16, |x| Number::from_real(x.into()), |x| f16::from_f64(x.real)),
    element!(11, "<f8", f64, |x| Number::from_real(x), |x| x.real),
    element!(2, "|u1", whole u8),
    element!(3, "|i1", whole i8),
    element!(4, "<u2", whole u16),
    element!(5, "<i2", whole i16),
    element!(6, "<i4", whole i32),
    element!(7, "<i8", whole i64),
    element!(12, "<u4", whole u32),
    element!(13, "<u8", whole u64),
    Element {
        name: "bool",
        ..element!(9, "|b1", u8, |x| Number::from_real(u8::from(x != 0).into()), |x| u8::from(
            x.real != 0.0
        ))
    },
];

fn element_of(onnx: i32) -> Result<&'static Element> {
    let found = ELEMENTS.iter().find(|element| element.onnx == onnx);
    found.with_context(|| format!("a .npy file of numbers cannot hold {}", proto::type_name(onnx)))
}

/// The bytes in an element of that type, if it is one that a file can hold.
pub fn element_bytes(onnx: i32) -> Result<usize> {
    Ok(element_of(onnx)?.bytes)
}

/// Reads a file as an input for `port`, of up to 1 GiB.
///
/// A `float32` port takes another type only if `may_round`. Any other port takes any type, if that
/// changes no number.
pub fn load(path: &Path, port: &Port, may_round: bool) -> Result<proto::Tensor> {
    read(path, port, may_round).with_context(|| format!("cannot load {}", path.display()))
}

fn read(path: &Path, port: &Port, may_round: bool) -> Result<proto::Tensor> {
    let file = Npy::open(path)?;
    let Some(from) = ELEMENTS.iter().find(|element| element.name == file.element) else {
        bail!("its elements are {}, which is no kind of real number", file.element)
    };
    let to = element_of(port.element())?;
    let rounds = to.onnx == FLOAT;
    ensure!(
        from.onnx == to.onnx || !rounds || may_round,
        "its elements are {}, and the model takes {port}; to round them, use --as-f32",
        from.name
    );
    let shape: Vec<usize> = file.shape.iter().map(|side| *side as usize).collect();
    let bytes = file.elements() * from.bytes.max(to.bytes) as u64;
    ensure!(bytes <= MOST_BYTES, "its shape {shape:?} is past the limit of 1 GiB for a tensor");
    let is_fortran = file.is_fortran;
    let mut raw = file.read()?;
    if is_fortran {
        raw = row_after_row(&raw, &shape, from.bytes)?;
    }
    if from.onnx == to.onnx {
        return Ok(proto::Tensor::from_raw(to.onnx, &shape, raw));
    }
    let mut converted = Vec::new();
    for number in raw.chunks_exact(from.bytes).map(from.read) {
        let start = converted.len();
        (to.write)(number, &mut converted);
        ensure!(
            rounds || (to.read)(&converted[start..]).is(number),
            "it holds {}, and the model takes {port}, which cannot hold that exactly",
            shown(from, number)
        );
    }
    Ok(proto::Tensor::from_raw(to.onnx, &shape, converted))
}

/// From elements of that `size` which lie column after column.
fn row_after_row(raw: &[u8], shape: &[usize], size: usize) -> Result<Vec<u8>> {
    let elements = ArrayD::from_shape_vec(shape.to_vec().f(), raw.chunks_exact(size).collect())?;
    Ok(elements.iter().copied().flatten().copied().collect())
}

/// Writes a tensor whose numbers are in `raw_data`.
pub fn save(path: &Path, tensor: &proto::Tensor) -> Result<()> {
    let shape: Vec<u64> = tensor.shape()?.iter().map(|side| *side as u64).collect();
    npy_file::save_bytes(path, &shape, element_of(tensor.data_type)?.code, &tensor.raw_data)
}

/// The first numbers of such a tensor, up to `count` of them, as text.
pub fn first_numbers(tensor: &proto::Tensor, count: usize) -> Result<Vec<String>> {
    let element = element_of(tensor.data_type)?;
    let numbers = tensor.raw_data.chunks_exact(element.bytes).take(count).map(element.read);
    Ok(numbers.map(|number| shown(element, number)).collect())
}

/// Whether any number of such a tensor is NaN.
pub fn has_nan(tensor: &proto::Tensor) -> Result<bool> {
    let element = element_of(tensor.data_type)?;
    Ok(tensor
        .raw_data
        .chunks_exact(element.bytes)
        .map(element.read)
        .any(|number| number.real.is_nan()))
}

fn shown(element: &Element, number: Number) -> String {
    match (element.name, number.whole) {
        ("f16" | "f32", _) => format!("{:?}", number.real as f32),
        ("f64", _) | (_, None) => format!("{:?}", number.real),
        (_, Some(whole)) => whole.to_string(),
    }
}
