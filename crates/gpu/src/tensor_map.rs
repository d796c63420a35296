//! Tensor maps, which describe an array to Hopper's bulk copies.

use crate::{DeviceSlice, Error, Result, Stream};
use cudarc::driver::sys::{self, CUtensorMapDataType as Type, CUtensorMapSwizzle as Pattern};
use simulator::{Swizzle, Tiling};

impl Stream {
    /// Describes a contiguous array, and the box that one bulk copy takes from it: CUDA's
    /// `cuTensorMapEncodeTiled`, but with shapes in NumPy's order. Pass the 128 bytes to a kernel by
    /// value. They hold the buffer's address, so keep the buffer for as long as they are used.
    pub fn tensor_map<T, const N: usize>(
        &self,
        array: &impl DeviceSlice<T>,
        shape: [usize; N],
        box_shape: [usize; N],
        swizzle: Swizzle,
    ) -> Result<[u64; 16]> {
        let (shape, box_shape) = (shape.into(), box_shape.into());
        let tiling = Tiling { shape, box_shape, element_bytes: size_of::<T>(), swizzle };
        self.tensor_map_untyped(array, &tiling)
    }

    /// As [`tensor_map`](Self::tensor_map), for a tiling that is known only at run time.
    pub fn tensor_map_untyped<T>(
        &self,
        array: &impl DeviceSlice<T>,
        tiling: &Tiling,
    ) -> Result<[u64; 16]> {
        self.check_holds(array)?;
        let array = array.as_view();
        let address = array.device_ptr();
        if let Some(refusal) = tiling.refusal(address, array.len() * size_of::<T>()) {
            return Err(Error::Shape(refusal));
        }
        let card = self.device().properties();
        if self.device().is_simulator() {
            Ok(tiling.simulated_map(address))
        } else if card.compute_capability < (9, 0) {
            let (name, (major, minor)) = (&card.name, card.compute_capability);
            Err(Error::TooOld(format!(
                "a tensor map needs a GPU of compute capability 9.0 or later, and the {name} has {major}.{minor}"
            )))
        } else {
            from_the_driver(address, tiling)
        }
    }
}

fn from_the_driver(address: u64, tiling: &Tiling) -> Result<[u64; 16]> {
    // The driver wants the fastest-changing dimension first.
    let shape: Vec<u64> = tiling.shape.iter().rev().map(|len| *len as u64).collect();
    let box_shape: Vec<u32> = tiling.box_shape.iter().rev().map(|len| *len as u32).collect();
    let strides: Vec<u64> = (1..=shape.len())
        .map(|inner| shape[..inner].iter().product::<u64>() * tiling.element_bytes as u64)
        .collect();
    let steps = vec![1; shape.len()];
    // A copy only moves bits, so an element's size is all that matters.
    let ty = match tiling.element_bytes {
        1 => Type::CU_TENSOR_MAP_DATA_TYPE_UINT8,
        2 => Type::CU_TENSOR_MAP_DATA_TYPE_UINT16,
        4 => Type::CU_TENSOR_MAP_DATA_TYPE_UINT32,
        _ => Type::CU_TENSOR_MAP_DATA_TYPE_UINT64,
    };
    let swizzle = match tiling.swizzle {
        Swizzle::None => Pattern::CU_TENSOR_MAP_SWIZZLE_NONE,
        Swizzle::Bytes32 => Pattern::CU_TENSOR_MAP_SWIZZLE_32B,
        Swizzle::Bytes64 => Pattern::CU_TENSOR_MAP_SWIZZLE_64B,
        Swizzle::Bytes128 => Pattern::CU_TENSOR_MAP_SWIZZLE_128B,
    };
    let mut map = sys::CUtensorMap { opaque: [0; 16] };
    // SAFETY: each list has an entry for each dimension.
    let status = unsafe {
        sys::cuTensorMapEncodeTiled(
            &mut map,
            ty,
            shape.len() as u32,
            address as *mut _,
            shape.as_ptr(),
            strides.as_ptr(),
            box_shape.as_ptr(),
            steps.as_ptr(),
            sys::CUtensorMapInterleave::CU_TENSOR_MAP_INTERLEAVE_NONE,
            swizzle,
            sys::CUtensorMapL2promotion::CU_TENSOR_MAP_L2_PROMOTION_L2_256B,
            // Despite its name, this brings zeros from past an edge.
            sys::CUtensorMapFloatOOBfill::CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE,
        )
    };
    let refused =
        |error| Error::Driver { doing: "describe an array", reason: format!("{error:?}") };
    status.result().map(|()| map.opaque).map_err(refused)
}
