#[path = "common/drawing.rs"]
mod drawing;

use anyhow::{Result, bail, ensure};
use drawing::{save, unchecked};
use gpu::{Buffer, Stream};
use judge::cost::BYTES_COPIED;
use judge::technique::at_most;
use judge::{Seen, Trial};
use std::array::from_fn;

type Spheres = fn(&Stream, &[[f32; 4]], &[[f32; 3]], u32, u32) -> gpu::Result<Buffer<u32>>;
type Vector = [f64; 3];

/// The first is the task's example. One lies behind the eye, and the last is the ground.
const SCENE: [([f32; 4], [f32; 3]); 7] = [
    ([0.0, 0.0, 5.0, 1.0], [1.0, 1.0, 1.0]),
    ([-1.5, -0.45, 4.3, 0.6], [0.95, 0.3, 0.2]),
    ([2.1, 0.3, 7.0, 1.5], [0.25, 0.5, 1.0]),
    ([0.9, -0.66, 3.7, 0.35], [1.0, 0.8, 0.2]),
    ([-3.2, -0.4, 8.5, 1.0], [0.7, 0.4, 0.9]),
    ([0.0, 0.0, -6.0, 1.0], [0.0, 0.0, 0.0]),
    ([0.0, -31.0, 5.0, 30.0], [0.5, 0.8, 0.45]),
];
const LIGHT: Vector = [-0.48, 0.64, -0.6];

pub fn check(trial: &Trial, answer: Spheres) -> Result<()> {
    let stream = &trial.default_stream();
    let draw = |count: usize, width, height| {
        let (balls, colours): (Vec<_>, Vec<_>) = SCENE[..count].iter().copied().unzip();
        answer(stream, &balls, &colours, width, height)
    };
    let small = [(1, 1, 1), (0, 5, 3), (1, 33, 31), (3, 19, 41), (7, 96, 61)];
    let cases =
        trial.sizes(small, (7, 3840, 2160)).into_iter().try_for_each(|(count, width, height)| {
            let right = |picture: Buffer<u32>, _: &Seen| {
                let pixels = stream.clone_dtoh(&picture)?;
                let wanted = (width * height) as usize;
                ensure!(
                    pixels.len() == wanted,
                    "there should be {wanted} pixels, but there are {}",
                    pixels.len()
                );
                let mut all = pixels.iter().zip(0..);
                all.try_for_each(|(pixel, i)| {
                    expect_pixel(count, (i % width, i / width), (width, height), *pixel)
                })
            };
            trial.case(
                &format!("{count} sphere(s), in a picture {width} wide and {height} high"),
                || draw(count, width, height),
                right,
                |seen| at_most(seen, &BYTES_COPIED, 32 * count + 256),
            )
        });
    // A wrong picture says more than one wrong pixel does, but it may take an answer long to draw.
    let (width, height) = if cases.is_ok() { (480, 300) } else { (160, 100) };
    if trial.picture_path("spheres").is_some()
        && let Ok(pixels) =
            unchecked(trial, || stream.clone_dtoh(&draw(SCENE.len(), width, height)?))
    {
        save(trial, "spheres", pixels, width, height)?;
    }
    cases
}

/// At an edge, rounding decides the colour. So a pixel may be any that a ray very near it gets.
fn expect_pixel(
    count: usize,
    (column, row): (u32, u32),
    (width, height): (u32, u32),
    pixel: u32,
) -> Result<()> {
    const NUDGE: f64 = 5e-4;
    let [width, height] = [width, height].map(f64::from);
    let right = (f64::from(column) + 0.5 - width / 2.0) / height;
    let up = (height / 2.0 - f64::from(row) - 0.5) / height;
    let actual = pixel.to_le_bytes();
    let expected = look(count, [right, up, 1.0]);
    if (0..4).all(|channel| expected[channel].abs_diff(actual[channel]) <= 2) {
        return Ok(());
    }
    let near = [(NUDGE, 0.0), (-NUDGE, 0.0), (0.0, NUDGE), (0.0, -NUDGE)];
    let near = near.map(|(x, y)| look(count, [right + x, up + y, 1.0]));
    let is_between = |channel: usize| {
        near.iter().any(|pixel| pixel[channel].saturating_sub(2) <= actual[channel])
            && near.iter().any(|pixel| pixel[channel].saturating_add(2) >= actual[channel])
    };
    if !(0..4).all(is_between) {
        bail!(
            "the pixel in row {row} and column {column} should be {expected:?}, but is {actual:?}"
        );
    }
    Ok(())
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn hit(sphere: usize, start: Vector, direction: Vector) -> Option<f64> {
    let ball = SCENE[sphere].0.map(f64::from);
    let to_centre = from_fn(|axis| ball[axis] - start[axis]);
    let along = dot(to_centre, direction);
    let square = along * along - dot(to_centre, to_centre) + ball[3] * ball[3];
    Some(along - square.sqrt()).filter(|distance| *distance > 0.0)
}

fn look(count: usize, towards: Vector) -> [u8; 4] {
    let direction = towards.map(|x| x / dot(towards, towards).sqrt());
    let hits = (0..count).filter_map(|sphere| Some((sphere, hit(sphere, [0.0; 3], direction)?)));
    let Some((sphere, distance)) = hits.min_by(|a, b| a.1.total_cmp(&b.1)) else {
        return [200, 225, 255, 255];
    };
    let (ball, colour) = SCENE[sphere];
    let point = direction.map(|x| x * distance);
    let normal = from_fn(|axis| (point[axis] - f64::from(ball[axis])) / f64::from(ball[3]));
    let is_shaded = (0..count).any(|other| other != sphere && hit(other, point, LIGHT).is_some());
    let brightness = if is_shaded { 0.2 } else { 0.2 + 0.8 * dot(normal, LIGHT).max(0.0) };
    let [red, green, blue] = colour.map(|share| (255.0 * f64::from(share) * brightness) as u8);
    [red, green, blue, 255]
}
