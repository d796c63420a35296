//! Tables as matrices, k-means, and what a small network needs besides products. Matrices have a
//! row for each example.

#[path = "common/cells.rs"]
mod cells;
#[path = "common/rows.rs"]
mod rows;

use cells::Cells;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_std::atomic::AtomicF64;
use cuda_std::{GpuFloat, kernel, thread};

/// A feature may be this large, so that the squares of many can be added up in an `f32`.
const LARGEST: f64 = 1e15;

// ANCHOR: column
/// Writes a table's column into a matrix, and notes the first row that has no usable number.
///
/// # Safety
/// Launch a thread for each row, along x. `cells` must describe a live column of numbers. `matrix`
/// must have as many rows, each `columns` long, and `column` must be less than `columns`.
#[kernel]
pub unsafe fn fill_column(
    cells: Cells,
    matrix: *mut f32,
    column: u32,
    columns: u32,
    first_bad: &[AtomicU32],
) {
    let row = thread::index_1d();
    if row >= cells.len {
        return;
    }
    let number = cells.number(row);
    let is_usable = cells.is_valid(row) && (-LARGEST..=LARGEST).contains(&number);
    if !is_usable {
        first_bad[column as usize].fetch_min(row, Relaxed);
    }
    let at = row * columns + column;
    unsafe { *matrix.add(at as usize) = number as f32 };
}
// ANCHOR_END: column

// ANCHOR: take_rows
/// Copies the listed `rows` of `matrix`, in that order.
///
/// # Safety
/// Launch a thread for each element of `output`, along x. It must have a row of `columns` numbers
/// for each of `rows`.
#[kernel]
pub unsafe fn take_rows(matrix: &[f32], rows: &[u32], output: *mut f32, columns: u32) {
    let i = thread::index_1d();
    let new_row = i / columns;
    // The guard: a spare thread's row is not in the list, so `get` gives `None`.
    if let Some(old_row) = rows.get(new_row as usize) {
        let column = i % columns;
        let from = old_row * columns + column;
        unsafe { *output.add(i as usize) = matrix[from as usize] };
    }
}
// ANCHOR_END: take_rows

// ANCHOR: assign
/// Each point's nearest centroid, and the squared distance to it. Both have `d` features a row.
///
/// # Safety
/// Launch a thread for each point, along x. `nearest` and `distances` must have an element for each.
#[kernel]
pub unsafe fn assign(
    points: &[f32],
    centroids: &[f32],
    nearest: *mut u32,
    distances: *mut f32,
    d: u32,
) {
    let i = thread::index_1d() as usize;
    let d = d as usize;
    // The guard: a spare thread's row lies past the end.
    let Some(point) = points.get(i * d..(i + 1) * d) else { return };
    let mut best_cluster = 0;
    let mut best_distance = f32::INFINITY;
    for (cluster, centroid) in centroids.chunks_exact(d).enumerate() {
        let mut distance = 0.0;
        for feature in 0..d {
            let gap = point[feature] - centroid[feature];
            distance += gap * gap;
        }
        if distance < best_distance {
            best_cluster = cluster as u32;
            best_distance = distance;
        }
    }
    unsafe {
        *nearest.add(i) = best_cluster;
        *distances.add(i) = best_distance;
    }
}
// ANCHOR_END: assign

// ANCHOR: tally
/// Adds each point to its cluster's row of `totals`, which has `d` sums and then a count.
///
/// # Safety
/// Launch a thread for each element of `points`, along x. Every index is checked. `totals` should
/// start as zeros.
#[kernel]
pub unsafe fn tally(points: &[f32], nearest: &[u32], totals: &[AtomicF64], d: u32) {
    let i = thread::index_1d();
    let point = i / d;
    let Some(cluster) = nearest.get(point as usize) else { return };
    let row_start = cluster * (d + 1);
    let feature = i % d;
    let sum = &totals[(row_start + feature) as usize];
    sum.fetch_add(f64::from(points[i as usize]), Relaxed);
    // Only one of a point's `d` threads counts it.
    if feature == 0 {
        let count = &totals[(row_start + d) as usize];
        count.fetch_add(1.0, Relaxed);
    }
}
// ANCHOR_END: tally

// ANCHOR: move_centres
/// Each centroid goes to the mean of its points, or stays if it has none. A cluster's row of
/// `totals` has `d` sums and then a count.
///
/// # Safety
/// Launch a thread for each element of `old`, along x. `new` must be as long as `old`.
#[kernel]
pub unsafe fn move_centres(old: &[f32], totals: &[f64], new: *mut f32, d: u32) {
    let i = thread::index_1d();
    let Some(before) = old.get(i as usize) else { return };
    let cluster = i / d;
    let feature = i % d;
    let row_start = cluster * (d + 1);
    let sum = totals[(row_start + feature) as usize];
    let count = totals[(row_start + d) as usize];
    let after = if count > 0.0 { (sum / count) as f32 } else { *before };
    unsafe { *new.add(i as usize) = after };
}
// ANCHOR_END: move_centres

// ANCHOR: blame
/// Each example's cross-entropy loss, and the gradient of the mean loss for each logit.
///
/// # Safety
/// Launch a thread for each element of `probabilities`, along x. That and `gradients` must have a
/// row of `classes` numbers for each label, and `losses` one number for each.
#[kernel]
pub unsafe fn blame(
    probabilities: &[f32],
    labels: &[u32],
    losses: *mut f32,
    gradients: *mut f32,
    classes: u32,
) {
    let i = thread::index_1d();
    let example = (i / classes) as usize;
    let class = i % classes;
    // The guard: a spare thread's example has no label.
    let Some(label) = labels.get(example) else { return };
    let probability = probabilities[i as usize];
    let is_right = class == *label;
    if is_right {
        // The logarithm of 0 would be minus infinity.
        let above_zero = probability.max(f32::MIN_POSITIVE);
        unsafe { *losses.add(example) = -GpuFloat::ln(above_zero) };
    }
    // 1 for the right class, and 0 for the others.
    let target = f32::from(is_right);
    let examples = labels.len() as f32;
    unsafe { *gradients.add(i as usize) = (probability - target) / examples };
}
// ANCHOR_END: blame

// ANCHOR: greatest
/// Argmax: the column of each row's greatest number; of equals, the first.
///
/// # Safety
/// Launch a thread for each row, along x. `columns` must have an element for each `width` `numbers`.
#[kernel]
pub unsafe fn greatest(numbers: &[f32], columns: *mut u32, width: u32) {
    let i = thread::index_1d() as usize;
    let width = width as usize;
    if let Some(row) = numbers.get(i * width..(i + 1) * width) {
        let mut best = 0;
        for column in 1..width {
            if row[column] > row[best] {
                best = column;
            }
        }
        unsafe { *columns.add(i) = best as u32 };
    }
}
// ANCHOR_END: greatest
