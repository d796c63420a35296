//! Seeing a view as a stack of transposed matrices, which tiles can copy at full speed.

use super::layout::{Layout, merged};
use ops::Stack;

/// A smaller matrix leaves most of a tile empty, and stays in the cache without one.
const FEWEST_ELEMENTS: usize = 1024;

/// The stack that makes the view contiguous, if its neighbours in memory lie along some other axis
/// than its last.
pub fn stack_of(view: &Layout) -> Option<Stack> {
    let [input] = merged([view]);
    let output = Layout::contiguous(&input.shape).ok()?;
    // The input's rows are the view's last axis, and its columns the axis whose stride is 1.
    let rows = input.shape.len().checked_sub(1)?;
    let columns = input.strides[..rows].iter().position(|stride| *stride == 1)?;
    if input.strides[rows] <= 1 || input.shape[rows] * input.shape[columns] < FEWEST_ELEMENTS {
        return None;
    }
    let mut stack = Stack {
        shape: [1, 1, input.shape[rows], input.shape[columns]],
        input_strides: [0, 0, input.strides[rows]],
        output_strides: [0, 0, output.strides[columns]],
    };
    for (place, axis) in (0..rows).filter(|axis| *axis != columns).enumerate() {
        stack.shape[place] = input.shape[axis];
        stack.input_strides[place] = input.strides[axis];
        stack.output_strides[place] = output.strides[axis];
    }
    Some(stack)
}
