//! Launching the library's product for Hopper.

use crate::plan::{adding_time, quickest, split, ways_to_split};
use crate::workspace::{self, Output};
use crate::{Shape, TensorPlan, axis, multiprocessors, repack};
use gpu::bytemuck::Pod;
use gpu::{DeviceSlice, DeviceSliceMut, LaunchConfig, Properties, Result, Stream, Swizzle, View};
use kernels::jobs::TensorProduct;
use kernels::tensor_map::TensorMap;
use kernels::tensor_tiling::{BOX, CHUNK_ROW_BYTES, CHUNK_ROWS, TILINGS, TensorTiling};
use kernels::{wgmma_plain, wgmma_transposed};

/// The tiling and the parts that should be quickest, for a result of so many bytes a number.
pub fn quickest_plan(device: &Properties, shape: Shape, number_bytes: usize) -> TensorPlan {
    let steps = shape.k.div_ceil(BOX as usize);
    quickest((0..TILINGS.len()).flat_map(|tiling| {
        let (down, across) = cluster_tiles(shape, TILINGS[tiling]);
        let clusters = (device.multiprocessors / TILINGS[tiling].cluster).max(1) as usize;
        ways_to_split(shape, steps, down * across, clusters).map(move |parts| {
            let time = estimate(
                shape,
                (tiling, parts),
                clusters,
                if parts == 1 { number_bytes } else { 4 },
            );
            (TensorPlan::Hopper { tiling, parts }, time)
        })
    }))
}

fn cluster_tiles(shape: Shape, tiling: TensorTiling) -> (usize, usize) {
    let (rows, columns) = tiling.cluster_tile();
    (shape.m.div_ceil(rows as usize), shape.n.div_ceil(columns as usize))
}

/// About how many microseconds the product takes. The constants were fitted to times on an H200.
fn estimate(
    shape: Shape,
    (number, parts): (usize, usize),
    clusters: usize,
    number_bytes: usize,
) -> f32 {
    /// For the TMA to bring one box, and also for the tensor cores to multiply a box of A by one of B.
    const A_BOX: f32 = 0.09;
    /// To store a box's worth of C, for each byte of a number.
    const A_STORE: f32 = 0.064;
    /// To fill the ring, and to empty it again.
    const A_START: f32 = 2.3;
    /// For the L2 cache to deliver a million bytes.
    const A_MEGABYTE: f32 = 0.1;

    let (Shape { m, k, n, .. }, tiling) = (shape, TILINGS[number]);
    let (down, across) = cluster_tiles(shape, tiling);
    let tasks_each = (down * across * parts).div_ceil(clusters);
    let steps = k.div_ceil(BOX as usize).div_ceil(parts) as f32;
    let boxes_of_c = (tiling.down * tiling.across) as f32;
    let boxes_of_a = (tiling.down * a_box_rows(m, number)) as f32 / BOX as f32;
    let boxes_brought = boxes_of_a + tiling.across as f32 / tiling.cluster as f32;
    let a_task =
        steps * A_BOX * boxes_of_c.max(boxes_brought) + A_STORE * boxes_of_c * number_bytes as f32;
    let working =
        tasks_each as f32 * a_task + A_START * tasks_each.div_ceil(tiling.resident as usize) as f32;
    let fetching = A_MEGABYTE * 2e-6 * k as f32 * (m * across + n * down) as f32;
    // The two overlap, though not perfectly.
    (working * working + fetching * fetching).sqrt() + adding_time(shape, parts)
}

/// Multiplies in tiles of `TILINGS[tiling]`. The shape has been checked, and has no side of 0.
pub fn multiply<T: Pod>(
    stream: &Stream,
    (a, b): (View<u16>, View<u16>),
    c: &mut impl DeviceSliceMut<T>,
    shape: Shape,
    (tiling, parts): (usize, usize),
) -> Result<()> {
    let Shape { m, k, n, b_transposed } = shape;
    // This refuses another card before the driver is asked for a map.
    let code = if b_transposed { &wgmma_transposed::CODE } else { &wgmma_plain::CODE };
    stream.device().embedded_module(code)?;

    // The TMA needs rows that start at multiples of 16 bytes.
    let b_sides = if b_transposed { (n, k) } else { (k, n) };
    let a_copy = repack::aligned(stream, a, (m, k))?;
    let b_copy = repack::aligned(stream, b, b_sides)?;
    let a_map = input_map(
        stream,
        a_copy.as_ref().map_or(a, DeviceSlice::as_view),
        m,
        a_box_rows(m, tiling),
    )?;
    let b_map = input_map(stream, b_copy.as_ref().map_or(b, DeviceSlice::as_view), b_sides.0, BOX)?;

    let (steps_in_a_part, parts) = split(k.div_ceil(BOX as usize), parts);
    if parts == 1 {
        return launch(stream, [a_map, b_map], c, shape, (tiling, steps_in_a_part));
    }
    let mut sums = workspace::take::<f32>(stream, parts * m * n)?;
    launch(stream, [a_map, b_map], &mut sums, shape, (tiling, steps_in_a_part))?;
    axis::add_parts(stream, &sums, Output::new(stream, c)?)
}

/// The swizzle repeats every 8 rows, so a short box has a multiple of that.
fn a_box_rows(m: usize, tiling: usize) -> u32 {
    if TILINGS[tiling].down == 1 { (m as u32).next_multiple_of(8).min(BOX) } else { BOX }
}

/// With a short k the time goes on storing C, which is quickest along its rows. Otherwise the tiles
/// that run together should make a square.
fn group_rows(k: usize, tiling: TensorTiling) -> u32 {
    if k <= 256 { 1 } else { 2048 / tiling.cluster_tile().0 }
}

fn input_map(stream: &Stream, matrix: View<u16>, rows: usize, box_rows: u32) -> Result<TensorMap> {
    let sides = [rows, matrix.len() / rows];
    stream
        .tensor_map(&matrix, sides, [box_rows as usize, BOX as usize], Swizzle::Bytes128)
        .map(TensorMap)
}

/// `results` must have an m×n matrix for each part.
fn launch<T: Pod>(
    stream: &Stream,
    [a_map, b_map]: [TensorMap; 2],
    results: &mut impl DeviceSliceMut<T>,
    Shape { m, k, n, b_transposed }: Shape,
    (tiling, steps_in_a_part): (usize, usize),
) -> Result<()> {
    let parts = results.as_view().len() / (m * n);
    let has_c_map =
        (n * size_of::<T>()).is_multiple_of(16) && crate::is_aligned(&[results.as_view()]);
    let chunk = [1, CHUNK_ROWS as usize, CHUNK_ROW_BYTES as usize / size_of::<T>()];
    let c_map = match has_c_map {
        true => stream.tensor_map(results, [parts, m, n], chunk, Swizzle::Bytes128)?,
        false => [0; 16],
    };
    let job = TensorProduct {
        m: m as u32,
        n: n as u32,
        a_box_rows: a_box_rows(m, tiling),
        steps: (k as u32).div_ceil(BOX),
        steps_in_a_part: steps_in_a_part as u32,
        parts: parts as u32,
        group_rows: group_rows(k, TILINGS[tiling]),
        has_c_map: has_c_map.into(),
    };

    macro_rules! launchers {
        ($($name:ident)*) => {
            if b_transposed { [$(wgmma_transposed::$name),*][tiling] } else { [$(wgmma_plain::$name),*][tiling] }
        };
    }
    let launcher =
        launchers!(tile_128x256 tile_128x192 tile_128x128 tile_128x64 tile_64x128 tile_64x64);
    let tiling = TILINGS[tiling];
    let (rows, columns) = tiling.cluster_tile();
    let tasks = m.div_ceil(rows as usize) * n.div_ceil(columns as usize) * parts;
    let clusters = (multiprocessors(stream) * tiling.resident as usize / tiling.cluster as usize)
        .clamp(1, tasks);
    let config = LaunchConfig::new(clusters as u32 * tiling.cluster, tiling.threads());
    let config = config.with_large_shared_mem(tiling.shared_bytes());
    let target = Output::new(stream, results)?.target;
    // SAFETY: the launch, the maps and the job are as the kernel asks.
    unsafe { launcher(stream, config, a_map, b_map, TensorMap(c_map), target, job) }
}
