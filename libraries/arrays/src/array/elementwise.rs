//! Operations on each element, with broadcasting. All are one kernel launch.

use super::layout::{Layout, common_shape, merged};
use super::{Array, ArrayBase, transposed};
use anyhow::Result;
use gpu::{Buffer, LaunchConfig, Stream};
use kernels::arrays;
use kernels::plan::{AXES, CONTIGUOUS, EACH, IN_QUADS, Plan};
use std::borrow::Borrow;
use std::ops::{Add, Div, Mul, Sub};

/// The launcher of a kernel that hands `map` one input.
pub type Unary =
    unsafe fn(&Stream, LaunchConfig, &Buffer<f32>, &mut Buffer<f32>, Plan) -> gpu::Result<()>;
/// The same, with two.
pub type Binary = unsafe fn(
    &Stream,
    LaunchConfig,
    &Buffer<f32>,
    &Buffer<f32>,
    &mut Buffer<f32>,
    Plan,
) -> gpu::Result<()>;

/// A number for each of the `AXES` axes: `filler` for the leading ones, and then `numbers`.
fn padded(numbers: &[usize], filler: u32) -> [u32; AXES] {
    let mut all = [filler; AXES];
    let missing = AXES - numbers.len();
    for axis in 0..numbers.len() {
        all[missing + axis] = numbers[axis] as u32;
    }
    all
}

// ANCHOR: plan
/// The launch and the plan, for one or two inputs that already have the result's shape.
fn plan(inputs: &[&Layout], constant: f32) -> (LaunchConfig, Plan) {
    const THREADS: u32 = 256;
    // A single input fills both of the plan's places.
    let (a, b) = (inputs[0], inputs[inputs.len() - 1]);
    // Each axis costs the kernel a division, so give it as few as will do.
    let [a, b] = &merged([a, b]);
    let is_aligned = |input: &Layout| input.is_contiguous() && input.start.is_multiple_of(EACH);
    let is_dense = if is_aligned(a) && is_aligned(b) {
        CONTIGUOUS
    } else if a.is_in_quads() && b.is_in_quads() {
        IN_QUADS
    } else {
        0
    };
    let plan = Plan {
        shape: padded(&a.shape, 1),
        len: a.len() as u32,
        is_dense,
        starts: [a.start as u32, b.start as u32],
        strides: [padded(&a.strides, 0), padded(&b.strides, 0)],
        constants: [constant, 0.0],
    };
    // A block for each 1,024 elements, rounded up.
    let per_block = EACH * THREADS as usize;
    (ops::covering(a.len(), per_block, THREADS), plan)
}
// ANCHOR_END: plan

impl<S: Borrow<Buffer<f32>>> ArrayBase<S> {
    // ANCHOR: map
    /// A new array, from a kernel of your own. `constant` arrives as `plan.constants[0]`.
    ///
    /// # Safety
    /// The kernel must do nothing with its buffers but hand them to `map`.
    pub unsafe fn map(&self, kernel: Unary, constant: f32) -> Result<Array> {
        let mut result = Array::unwritten(&self.stream, self.shape())?;
        let (config, plan) = plan(&[&self.layout], constant);
        unsafe { kernel(&self.stream, config, self.buffer.borrow(), &mut result.buffer, plan)? };
        Ok(result)
    }
    // ANCHOR_END: map

    /// As [`map`](Self::map), over two arrays that are broadcast together.
    ///
    /// # Safety
    /// As for [`map`](Self::map).
    pub unsafe fn zip<R: Borrow<Buffer<f32>>>(
        &self,
        other: &ArrayBase<R>,
        kernel: Binary,
    ) -> Result<Array> {
        self.check_same_device(other)?;
        let shape = common_shape(self.shape(), other.shape())?;
        // ANCHOR: zip
        let a_layout = self.layout.broadcast(&shape)?;
        let b_layout = other.layout.broadcast(&shape)?;
        let (config, plan) = plan(&[&a_layout, &b_layout], 0.0);
        let a = self.buffer.borrow();
        let b = other.buffer.borrow();
        let mut result = Array::unwritten(&self.stream, &shape)?;
        unsafe { kernel(&self.stream, config, a, b, &mut result.buffer, plan)? };
        // ANCHOR_END: zip
        Ok(result)
    }

    /// A copy, on the device, whose elements lie row after row.
    pub fn to_owned(&self) -> Result<Array> {
        if let Some(stack) = transposed::stack_of(&self.layout) {
            let buffer = self.buffer.borrow();
            let input = buffer.slice(self.layout.start..buffer.len())?;
            return Array::written(&self.stream, self.shape(), |output| {
                Ok(ops::transpose_stack_into(&self.stream, &input, output, stack)?)
            });
        }
        // SAFETY: it is one of the library's own.
        unsafe { self.map(arrays::copy, 0.0) }
    }

    /// The square root of each element.
    pub fn sqrt(&self) -> Result<Array> {
        // SAFETY: it is one of the library's own.
        unsafe { self.map(arrays::square_root, 0.0) }
    }
}

/// An array that owns its buffer is always contiguous, so each thread writes just the places that it read.
impl Array {
    fn zip_in_place<R: Borrow<Buffer<f32>>>(
        &mut self,
        other: &ArrayBase<R>,
        kernel: Binary,
    ) -> Result<()> {
        self.check_same_device(other)?;
        let (config, plan) = plan(&[&self.layout, &other.layout.broadcast(self.shape())?], 0.0);
        // SAFETY: it is one of the library's own kernels, and the alias goes first.
        Ok(unsafe {
            kernel(
                &self.stream,
                config,
                &self.buffer.alias(),
                other.buffer.borrow(),
                &mut self.buffer,
                plan,
            )
        }?)
    }

    /// As [`map`](Self::map), over the array's own elements. It allocates nothing.
    ///
    /// # Safety
    /// As for [`map`](Self::map).
    pub unsafe fn map_in_place(&mut self, kernel: Unary, constant: f32) -> Result<()> {
        let (config, plan) = plan(&[&self.layout], constant);
        Ok(unsafe { kernel(&self.stream, config, &self.buffer.alias(), &mut self.buffer, plan) }?)
    }
}

/// The operators give a `Result`, since shapes can disagree and memory can run out. `+=` could not,
/// so the forms that work in place are methods.
macro_rules! operators {
    ($($operator:ident $method:ident: $arrays:ident, $number:ident, $in_place:ident, $number_in_place:ident;)*) => {$(
        impl<S: Borrow<Buffer<f32>>, R: Borrow<Buffer<f32>>> $operator<&ArrayBase<R>> for &ArrayBase<S> {
            type Output = Result<Array>;

            fn $method(self, other: &ArrayBase<R>) -> Result<Array> {
                // SAFETY: it is one of the library's own, as are those below.
                unsafe { self.zip(other, arrays::$arrays) }
            }
        }

        impl<S: Borrow<Buffer<f32>>> $operator<f32> for &ArrayBase<S> {
            type Output = Result<Array>;

            fn $method(self, number: f32) -> Result<Array> {
                unsafe { self.map(arrays::$number, number) }
            }
        }

        impl Array {
            /// The operator, over this array's own elements. `other` is broadcast to its shape.
            pub fn $in_place<R: Borrow<Buffer<f32>>>(&mut self, other: &ArrayBase<R>) -> Result<()> {
                self.zip_in_place(other, arrays::$arrays)
            }

            /// The operator with a number, over this array's own elements.
            pub fn $number_in_place(&mut self, number: f32) -> Result<()> {
                unsafe { self.map_in_place(arrays::$number, number) }
            }
        }
    )*};
}

operators! {
    Add add: add, add_number, add_in_place, add_number_in_place;
    Sub sub: subtract, subtract_number, sub_in_place, sub_number_in_place;
    Mul mul: multiply, multiply_number, mul_in_place, mul_number_in_place;
    Div div: divide, divide_number, div_in_place, div_number_in_place;
}
