//! Copies that change a matrix's layout.

use crate::{covering, each, is_aligned, workspace};
use gpu::bytemuck::Pod;
use gpu::{Buffer, DeviceSlice, DeviceSliceMut, Error, LaunchConfig, Result, Stream, View};
use kernels::jobs::Transposition;
use kernels::repack;
use kernels::shapes::{TRANSPOSE_THREADS, VIEW_TILE};

/// Matrices to transpose, which may have gaps between their rows. Each array goes by the stack's outer
/// axis, its inner axis, the input's rows and the input's columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stack {
    /// The length of each axis.
    pub shape: [usize; 4],
    /// The input's strides along all but its columns, which are neighbours.
    pub input_strides: [usize; 3],
    /// The output's strides along the two outer axes, and from one input column to the next.
    pub output_strides: [usize; 3],
}

impl Stack {
    /// A single contiguous matrix.
    pub fn one(rows: usize, columns: usize) -> Self {
        let shape = [1, 1, rows, columns];
        Self { shape, input_strides: [0, 0, columns], output_strides: [0, 0, rows] }
    }

    /// The launch and the job, once the stack is known to fit buffers of these lengths.
    fn job(self, lengths: [usize; 2]) -> Result<(LaunchConfig, Transposition)> {
        let Self { shape: [outer_len, inner_len, rows, columns], input_strides, output_strides } =
            self;
        let reach = |sides: [usize; 3], strides: [usize; 3], row_len: usize| {
            let steps = sides
                .into_iter()
                .zip(strides)
                .map(|(side, stride)| (side - 1).saturating_mul(stride));
            steps.fold(row_len, usize::saturating_add)
        };
        let input_reach = reach([outer_len, inner_len, rows], input_strides, columns);
        let output_reach = reach([outer_len, inner_len, columns], output_strides, rows);
        if input_reach > lengths[0] || output_reach > lengths[1] {
            return Err(Error::Shape(format!("{self:?} does not fit buffers of {lengths:?}")));
        }

        // A tile is square unless one side is short. Then it is just long enough that way.
        let square = VIEW_TILE.isqrt();
        let fitted = |side: usize| side.min(square).next_power_of_two().max(2);
        let width = if rows < columns { VIEW_TILE / fitted(rows) } else { fitted(columns) };
        let tiles = rows.div_ceil(VIEW_TILE / width) * columns.div_ceil(width);
        let blocks = tiles.saturating_mul(outer_len).saturating_mul(inner_len);
        let job = Transposition {
            rows,
            columns,
            input_pitch: input_strides[2],
            output_pitch: output_strides[2],
            inner_len,
            input_strides: [input_strides[0], input_strides[1]],
            output_strides: [output_strides[0], output_strides[1]],
            width_bits: width.ilog2() as usize,
        };
        Ok((covering(blocks, 1, TRANSPOSE_THREADS), job))
    }
}

/// Transposes each matrix of a stack, through tiles that fit its shape.
pub fn transpose_stack_into(
    stream: &Stream,
    input: &impl DeviceSlice<f32>,
    output: &mut impl DeviceSliceMut<f32>,
    stack: Stack,
) -> Result<()> {
    if stack.shape.contains(&0) {
        return Ok(());
    }
    let (config, job) = stack.job([input.as_view().len(), output.as_view().len()])?;
    // SAFETY: there is a block for each tile, and the job fits the buffers.
    unsafe { repack::transposed_f32(stream, config, input, output, job) }
}

type Transposer<T> =
    unsafe fn(&Stream, LaunchConfig, &View<T>, &mut Buffer<T>, Transposition) -> Result<()>;
type Padder<T> =
    unsafe fn(&Stream, LaunchConfig, &View<T>, &mut Buffer<T>, usize, usize) -> Result<()>;

/// What the copying kernels are compiled for.
pub(crate) trait Element: Pod {
    /// How many make 16 bytes.
    const IN_A_PIECE: usize = 16 / size_of::<Self>();
    const TRANSPOSE: Transposer<Self>;
    const PAD: Padder<Self>;
}

macro_rules! element {
    ($ty:ty, $transposed:ident, $padded:ident) => {
        impl Element for $ty {
            const TRANSPOSE: Transposer<Self> = |stream, config, from, to, job| unsafe {
                repack::$transposed(stream, config, from, to, job)
            };
            const PAD: Padder<Self> = |stream, config, from, to, rows, columns| unsafe {
                repack::$padded(stream, config, from, to, rows, columns)
            };
        }
    };
}
element!(f32, transposed_f32, padded_f32);
element!(u16, transposed_u16, padded_u16);

/// A workspace that holds the matrix's transpose, with each row padded with zeros to whole pieces.
pub(crate) fn transposed<T: Element>(
    stream: &Stream,
    matrix: View<T>,
    (rows, columns): (usize, usize),
) -> Result<Buffer<T>> {
    let pitch = rows.next_multiple_of(T::IN_A_PIECE);
    let mut copy = workspace::take(stream, columns * pitch)?;
    if pitch > rows {
        stream.memset_zeros(&mut copy)?;
    }
    let stack = Stack { output_strides: [0, 0, pitch], ..Stack::one(rows, columns) };
    let (config, job) = stack.job([matrix.len(), copy.len()])?;
    // SAFETY: there is a block for each tile, and the job fits the buffers.
    unsafe { T::TRANSPOSE(stream, config, &matrix, &mut copy, job)? };
    Ok(copy)
}

/// A workspace that holds the matrix with each row padded with zeros to whole pieces; or nothing, if
/// its rows start at multiples of 16 bytes already.
pub(crate) fn aligned<T: Element>(
    stream: &Stream,
    matrix: View<T>,
    (rows, columns): (usize, usize),
) -> Result<Option<Buffer<T>>> {
    if columns.is_multiple_of(T::IN_A_PIECE) && is_aligned(&[matrix]) {
        return Ok(None);
    }
    let pieces = rows * columns.div_ceil(T::IN_A_PIECE);
    let mut copy = workspace::take(stream, pieces * T::IN_A_PIECE)?;
    // SAFETY: there is a thread, and room, for each piece.
    unsafe { T::PAD(stream, each(pieces), &matrix, &mut copy, rows, columns)? };
    Ok(Some(copy))
}
