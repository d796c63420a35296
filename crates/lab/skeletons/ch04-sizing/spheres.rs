//! Draw some spheres by **ray tracing**: send a ray from the eye through each pixel, and see what
//! it hits. Sphere `i` is `balls[i]`, which is `[x, y, z, radius]`, and its red, green and blue are
//! `colours[i]`, each from 0 to 1. There may be no spheres. The eye is at (0, 0, 0) and looks along
//! z. Below, `a·b` is `a[0] * b[0] + a[1] * b[1] + a[2] * b[2]`.
//!
//! To find whether a ray from `start`, along a `direction` of length 1, **hits** a sphere:
//!
//! ```text
//! to_centre = centre - start
//! along     = to_centre · direction
//! square    = along * along - to_centre · to_centre + radius * radius
//! distance  = along - sqrt(square)      a hit if square >= 0 and distance > 0
//! ```
//!
//! Give each pixel a thread, which does this:
//!
//! 1. Its ray starts at the eye. The direction is
//!    `[(column + 0.5 - width / 2) / height, (height / 2 - row - 0.5) / height, 1]`, worked out in
//!    `f32`, and then divided by its own length, which is `sqrt(direction · direction)`.
//! 2. Find the hit with the least distance. If there is none, the pixel is sky: red 200, green 225,
//!    blue 255.
//! 3. The `point` that was hit is `direction * distance`, and the `normal` there is
//!    `(point - centre) / radius`.
//! 4. The light lies in the direction `[-0.48, 0.64, -0.6]`. The point is in shadow if a ray from
//!    it in that direction hits any *other* sphere.
//! 5. The `brightness` is 0.2 in shadow, and otherwise `0.2 + 0.8 * max(0, normal · light)`.
//! 6. Each of red, green and blue is `(255.0 * colour * brightness) as u8`.
//!
//! Return the picture on the device, row after row. A pixel is
//! `u32::from_le_bytes([red, green, blue, 255])`. Both sides are at least 1, and a colour may be
//! out by 2. Copy only the spheres and their colours. In a kernel, `x.sqrt()` needs
//! `use cuda_std::GpuFloat`.
//!
//! A 1×1 picture of a white sphere `[0, 0, 5, 1]` has a distance of 4, the normal `[0, 0, -1]`, a
//! brightness of 0.68, and so 173 of each colour. Each check saves your picture in
//! `.lab/pictures/`, right or wrong.

use gpu::{Buffer, Result, Stream};

#[project::kernels]
mod device {
    // TODO: your kernel, and the functions that it calls.
}

/// Gives a picture of the spheres, on the device.
pub fn spheres(
    stream: &Stream,
    balls: &[[f32; 4]],
    colours: &[[f32; 3]],
    width: u32,
    height: u32,
) -> Result<Buffer<u32>> {
    todo!()
}
