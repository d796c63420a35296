//! Products in which A has only a few rows, or B only a few columns.

use crate::plan::split;
use crate::workspace::{self, Output};
use crate::{Shape, axis, bf16, covering, is_aligned};
use gpu::{Error, LaunchConfig, Properties, Result, Stream, View};
use kernels::jobs::{Target, Thin};
use kernels::shapes::{MOST_VECTORS, THIN_THREADS};
use kernels::{matvec, vecmat};

const THREADS: usize = THIN_THREADS as usize;

type Launcher<T> = unsafe fn(&Stream, LaunchConfig, &View<T>, &View<T>, Target, Thin) -> Result<()>;

/// What the matrix-vector kernels are compiled for.
pub trait Number: Copy + 'static {
    /// The kernel for a matrix whose rows run along k or across it, in wide or narrow pieces.
    fn launcher(is_along_k: bool, is_wide: bool, is_single: bool) -> Launcher<Self>;
}

macro_rules! number {
    ($ty:ty, $narrow:ident, $wide:ident, $single:ident) => {
        impl Number for $ty {
            fn launcher(is_along_k: bool, is_wide: bool, is_single: bool) -> Launcher<Self> {
                macro_rules! any_view {
                    ($launcher:path) => {
                        |stream, config, vectors, matrix, results, job| unsafe {
                            $launcher(stream, config, vectors, matrix, results, job)
                        }
                    };
                }
                match (is_along_k, is_wide) {
                    (true, false) => any_view!(matvec::$narrow),
                    (true, true) if is_single => any_view!(matvec::$single),
                    (true, true) => any_view!(matvec::$wide),
                    (false, false) => any_view!(vecmat::$narrow),
                    (false, true) if is_single => any_view!(vecmat::$single),
                    (false, true) => any_view!(vecmat::$wide),
                }
            }
        }
    };
}
number!(f32, narrow_f32, wide_f32, single_f32);
number!(bf16, narrow_bf16, wide_bf16, single_bf16);

/// A product, seen as a matrix and a few vectors.
#[derive(Clone, Copy)]
pub struct Roles {
    pub vectors: usize,
    /// How many results each vector gives.
    lines: usize,
    k: usize,
    /// Whether the vectors are B's columns, and not A's rows.
    are_columns: bool,
    /// Whether the matrix's rows run along k.
    pub is_along_k: bool,
}

impl Roles {
    /// `None` unless one side is a few vectors, each of which is contiguous.
    pub fn of(Shape { m, k, n, b_transposed }: Shape) -> Option<Self> {
        let is_along_k = b_transposed || n == 1;
        let are_columns = is_along_k && n < m;
        let (vectors, lines) = if are_columns { (n, m) } else { (m, n) };
        (vectors <= MOST_VECTORS && lines * k > 0).then_some(Self {
            vectors,
            lines,
            k,
            are_columns,
            is_along_k,
        })
    }

    /// The numbers in one of the matrix's rows.
    fn row_len(self) -> usize {
        if self.is_along_k { self.k } else { self.lines }
    }

    /// How many threads read a row side by side, and how many blocks that makes for each part.
    fn spread(self, device: &Properties, width: usize) -> (usize, usize) {
        let multiprocessors = device.multiprocessors as usize;
        let pieces = self.row_len() / width;
        if self.is_along_k {
            // Two batches for each thread; or only one, if the rows are too few to fill the card.
            let are_rows_few = self.lines * pieces < 8 * 256 * multiprocessors;
            let each = if are_rows_few { 4 } else { 8 };
            let group = 1 << (pieces / each).clamp(pieces.min(2), THREADS).ilog2();
            (group, self.lines.div_ceil(THREADS / group))
        } else {
            // Narrower strips make more blocks, but a warp's load should bring two sectors of each row.
            let narrowest = if width == 1 { 32 } else { 4 };
            let to_fill_the_card = 1 << (pieces / multiprocessors).max(1).ilog2();
            let group = to_fill_the_card.clamp(narrowest, 32).min(pieces.next_power_of_two());
            (group, pieces.div_ceil(group))
        }
    }

    /// The widest piece that the rows are a whole number of.
    fn width<T>(self) -> usize {
        let widest = 16 / size_of::<T>();
        if self.row_len().is_multiple_of(widest) { widest } else { 1 }
    }

    /// How many parts to cut k into, so that there are blocks enough.
    pub fn parts_to_fill<T>(self, device: &Properties) -> usize {
        /// A second launch takes as long as a thread does over so many pieces.
        const WORTH_A_LAUNCH: usize = 64;
        let width = self.width::<T>();
        let (group, blocks) = self.spread(device, width);
        let each =
            if self.is_along_k { self.k / width / group } else { self.k / (THREADS / group) };
        let wanted = 4 * device.multiprocessors as usize / blocks;
        if each <= WORTH_A_LAUNCH || wanted < 3 { 1 } else { wanted.min(each / 8) }
    }
}

/// The shape has been checked, and has no side of 0.
pub fn multiply<T: Number>(
    stream: &Stream,
    (a, b): (View<T>, View<T>),
    c: Output,
    shape: Shape,
    parts: usize,
) -> Result<()> {
    let roles = Roles::of(shape).ok_or_else(|| {
        Error::Shape(format!(
            "the matrix-vector kernels need at most {MOST_VECTORS} rows of A, or as few contiguous \
             columns of B, and were given {shape:?}"
        ))
    })?;
    let (vectors, matrix) = if roles.are_columns { (b, a) } else { (a, b) };
    let can_be_wide = is_aligned(&[matrix]) && (is_aligned(&[vectors]) || !roles.is_along_k);
    let width = if can_be_wide { roles.width::<T>() } else { 1 };
    let (group, blocks) = roles.spread(stream.device().properties(), width);
    let (pieces_in_a_part, parts) = split(shape.k.div_ceil(width), parts);

    let job = Thin {
        vectors: roles.vectors as u32,
        lines: roles.lines as u32,
        k: shape.k as u32,
        part_k: (pieces_in_a_part * width) as u32,
        group: group as u32,
        are_columns: roles.are_columns.into(),
    };
    let mut config = covering(blocks, 1, THIN_THREADS);
    config.grid_dim.y = parts as u32;
    let launcher = T::launcher(roles.is_along_k, width > 1, roles.vectors == 1);
    // SAFETY: the launch fits the job, and `results` has room for each part.
    let launch = |results: Output| unsafe {
        launcher(stream, config, &vectors, &matrix, results.target, job)
    };
    if parts == 1 {
        return launch(c);
    }
    let mut sums = workspace::take::<f32>(stream, parts * c.len)?;
    launch(Output::new(stream, &mut sums)?)?;
    axis::add_parts(stream, &sums, c)
}
