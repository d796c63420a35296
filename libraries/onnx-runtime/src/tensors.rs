//! Copying tensors of any type of real number to ONNX Runtime, and back.

use anyhow::{Context, Result, ensure};
use onnx::proto;
use ort::memory::Allocator;
use ort::value::{DynTensor, DynTensorValueType, DynValue, TensorElementType as Type};

/// Each type as ONNX numbers it.
const TYPES: [(i32, Type); 12] = [
    (1, Type::Float32),
    (2, Type::Uint8),
    (3, Type::Int8),
    (4, Type::Uint16),
    (5, Type::Int16),
    (6, Type::Int32),
    (7, Type::Int64),
    (9, Type::Bool),
    (10, Type::Float16),
    (11, Type::Float64),
    (12, Type::Uint32),
    (13, Type::Uint64),
];
const NOT_NUMBERS: &str = "it is not a tensor of real numbers";

fn byte_len(element: i32, shape: &[usize]) -> Result<usize> {
    let size = onnx::npy::element_bytes(element)?;
    Ok(shape.iter().fold(size, |all, side| all.saturating_mul(*side)))
}

pub fn to_runtime(stored: &proto::Tensor) -> Result<DynTensor> {
    let (_, ty) =
        TYPES.iter().find(|(number, _)| *number == stored.data_type).context(NOT_NUMBERS)?;
    let shape = stored.shape()?;
    let bytes = &stored.raw_data;
    ensure!(
        byte_len(stored.data_type, &shape)? == bytes.len(),
        "its bytes do not make the shape {shape:?}"
    );
    let mut tensor = DynTensor::new(&Allocator::default(), *ty, shape)?;
    if !bytes.is_empty() {
        // SAFETY: the new tensor is in the host's memory, and has as many bytes.
        unsafe { tensor.data_ptr_mut().cast::<u8>().copy_from(bytes.as_ptr(), bytes.len()) };
    }
    Ok(tensor)
}

pub fn from_runtime(value: &DynValue) -> Result<proto::Tensor> {
    let tensor = value.view().downcast::<DynTensorValueType>().context(NOT_NUMBERS)?;
    let (element, _) =
        TYPES.iter().find(|(_, ty)| ty == tensor.data_type()).context(NOT_NUMBERS)?;
    let shape: Vec<usize> = tensor.shape().iter().map(|side| *side as usize).collect();
    let mut bytes = vec![0; byte_len(*element, &shape)?];
    if !bytes.is_empty() {
        // SAFETY: a session's outputs are in the host's memory, and this one has as many bytes.
        unsafe { bytes.as_mut_ptr().copy_from(tensor.data_ptr().cast(), bytes.len()) };
    }
    Ok(proto::Tensor::from_raw(*element, &shape, bytes))
}
