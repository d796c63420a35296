//! Sums along an axis.

use crate::plan::split;
use crate::workspace::{self, Output};
use crate::{at_most, is_aligned, multiprocessors};
use gpu::{Buffer, DeviceSlice, DeviceSliceMut, Error, LaunchConfig, Result, Stream, View};
use kernels::axis_sums;
use kernels::jobs::AxisSum;
use kernels::shapes::THIN_THREADS;

const THREADS: usize = THIN_THREADS as usize;
/// Kernels count along an axis in 32 bits, with room to spare for a last batch.
const MOST_ELEMENTS: usize = 4_000_000_000;

/// Adds up a `before`×`axis`×`after` array along its middle axis, and divides each total by
/// `divisor`. It adds in `f64`, in a fixed order.
///
/// If there are few totals and a long axis, it takes a workspace of 8 bytes a total for each part of
/// the axis: at most 64 kB for each multiprocessor.
pub fn sum_axis_into(
    stream: &Stream,
    input: &impl DeviceSlice<f32>,
    totals: &mut impl DeviceSliceMut<f32>,
    shape: [usize; 3],
    divisor: f64,
) -> Result<()> {
    let [before, axis, after] = shape;
    let (input, count) = (input.as_view(), totals.as_view().len());
    if before.checked_mul(after) != Some(count) || count.checked_mul(axis) != Some(input.len()) {
        return Err(Error::Shape(format!(
            "the sums of a {before}×{axis}×{after} array cannot go from {} numbers to {count}",
            input.len()
        )));
    }
    at_most("a sum along an axis", input.len().max(count), MOST_ELEMENTS)?;
    if count == 0 {
        return Ok(());
    }
    let mut fitted = Fitted::to(stream, shape, is_aligned(&[input]));
    let workspace = match fitted.cut_into_parts(stream) {
        Err(Error::NotInGraph | Error::OutOfMemory { .. }) => None,
        other => other?,
    };
    fitted.launch(stream, input, Output::new(stream, totals)?, divisor)?;
    drop(workspace);
    Ok(())
}

/// Adds up `sums`, which holds a whole `result` for each part of a product.
pub(crate) fn add_parts(stream: &Stream, sums: &Buffer<f32>, result: Output) -> Result<()> {
    let shape = [1, sums.len() / result.len, result.len];
    at_most("a product with a workspace", result.len, MOST_ELEMENTS)?;
    Fitted::to(stream, shape, true).launch(stream, sums.as_view(), result, 1.0)
}

/// How blocks lay their threads over one shape.
#[derive(Clone, Copy)]
struct Fitted {
    job: AxisSum,
    is_wide: bool,
    /// How many parts the axis is cut into.
    parts: u32,
}

impl Fitted {
    fn to(stream: &Stream, [before, mut axis, mut after]: [usize; 3], is_aligned: bool) -> Self {
        /// A thread should have so many numbers to add, so that it has several loads in flight.
        const FEWEST_EACH: usize = 16;
        /// So many neighbouring numbers fill a cache line, and make a strip that is worth a warp's load.
        const LINE: usize = 32;

        // Quads lie along whichever of the last two axes is contiguous.
        let folds = is_aligned && after == 1 && axis.is_multiple_of(4);
        let is_wide = folds || (is_aligned && after.is_multiple_of(4));
        if folds {
            axis /= 4;
        } else if is_wide {
            after /= 4;
        }

        // Threads share a total if its columns are too few to coalesce, or to fill the card.
        let width = if is_wide { 4 } else { 1 };
        let to_coalesce = LINE / width / after;
        let card_threads = multiprocessors(stream) * if is_wide { 512 } else { 1024 };
        let to_fill_the_card = card_threads / (before * after);
        let that_have_work = (axis * width).div_ceil(FEWEST_EACH);
        let wanted = to_coalesce.max(to_fill_the_card).min(that_have_work).next_power_of_two();
        // A short row stays in one block, so that the block reads one unbroken run.
        let fewest_columns = if after * width <= 4 * LINE { after } else { LINE / width.min(2) };
        let sharers = wanted.min(THREADS / fewest_columns);

        // The rest of the block goes on columns, and then on runs.
        let columns = after.min(THREADS / sharers);
        let runs = THREADS / (sharers * columns);
        let [before, axis, after, columns, sharers, runs] =
            [before, axis, after, columns, sharers, runs].map(|count| count as u32);
        let folds = folds.into();
        let job = AxisSum {
            before,
            axis,
            after,
            columns,
            sharers,
            runs,
            part_len: axis,
            folds,
            partial_sums: 0,
            finished: 0,
        };
        Self { job, is_wide, parts: 1 }
    }

    fn config(self) -> LaunchConfig {
        let AxisSum { before, after, columns, sharers, runs, .. } = self.job;
        let blocks = before.div_ceil(runs) as usize * after.div_ceil(columns) as usize;
        LaunchConfig::new(
            (blocks as u32, self.parts),
            (columns * sharers * runs).next_multiple_of(32),
        )
    }

    /// Cuts the axis into parts if the blocks are too few, and returns the workspace that those need.
    fn cut_into_parts(&mut self, stream: &Stream) -> Result<Option<Buffer<u64>>> {
        /// Making parts, and adding them up, takes as long as a thread does over so many pieces.
        const WORTH_CUTTING: usize = 128;
        let each = (self.job.axis / self.job.sharers) as usize;
        let blocks = self.config().grid_dim.x as usize;
        let resident = if self.is_wide { 4 } else { 6 };
        let wanted = resident * multiprocessors(stream) / blocks;
        if each <= WORTH_CUTTING || wanted < 2 {
            return Ok(None);
        }
        // The last block's turns over the parts should be no more than a block's over its part.
        let balanced = (each * self.job.sharers as usize).isqrt();
        let (part_len, parts) = split(self.job.axis as usize, wanted.min(each / 8).min(balanced));
        let sums_in_a_part =
            (self.job.before * self.job.after) as usize * if self.is_wide { 4 } else { 1 };
        let mut room = workspace::take::<u64>(stream, blocks + parts * sums_in_a_part)?;
        stream.memset_zeros(&mut room.slice_mut(0..blocks)?)?;
        self.job.finished = room.device_ptr();
        self.job.partial_sums = room.slice(blocks..room.len())?.device_ptr();
        (self.job.part_len, self.parts) = (part_len as u32, parts as u32);
        Ok(Some(room))
    }

    fn launch(self, stream: &Stream, input: View<f32>, totals: Output, divisor: f64) -> Result<()> {
        let launch = if self.is_wide { axis_sums::wide } else { axis_sums::narrow };
        // SAFETY: the launch fits the job, which fits the buffers.
        unsafe { launch(stream, self.config(), &input, totals.target, divisor, self.job) }
    }
}
