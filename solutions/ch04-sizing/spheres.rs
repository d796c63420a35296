//! No pixel needs any other, so this is the kind of work that a GPU was first built for. The grid
//! has two dimensions with x along a row, and each warp writes 32 neighbouring pixels.
//!
//! Small functions keep the kernel readable, and cost nothing: the compiler puts their bodies in
//! line. The same `distance_to` serves for the eye's ray and for the shadow's.
//!
//! All the lanes of a warp read the same sphere at the same time, which is one sector. They diverge
//! only where a warp crosses a sphere's edge or a shadow's, and most warps cross neither.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use cuda_std::{GpuFloat, kernel, thread};

    /// A point or a direction: x, y and z.
    type Vector = [f32; 3];

    const EYE: Vector = [0.0; 3];
    /// The direction in which the light lies.
    const LIGHT: Vector = [-0.48, 0.64, -0.6];
    const SKY: [u8; 4] = [200, 225, 255, 255];
    /// The brightness of what the light does not reach.
    const AMBIENT: f32 = 0.2;

    fn dot(a: Vector, b: Vector) -> f32 {
        a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
    }

    fn minus(a: Vector, b: Vector) -> Vector {
        [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
    }

    fn times(a: Vector, factor: f32) -> Vector {
        [a[0] * factor, a[1] * factor, a[2] * factor]
    }

    /// How far the ray goes before it hits the sphere; infinity if it misses.
    fn distance_to(ball: [f32; 4], start: Vector, direction: Vector) -> f32 {
        let [x, y, z, radius] = ball;
        let to_centre = minus([x, y, z], start);
        let along = dot(to_centre, direction);
        let square = along * along - dot(to_centre, to_centre) + radius * radius;
        if square < 0.0 {
            return f32::INFINITY;
        }
        let distance = along - square.sqrt();
        if distance > 0.0 { distance } else { f32::INFINITY }
    }

    /// The pixel that the eye sees in this direction.
    fn look(balls: &[[f32; 4]], colours: &[Vector], direction: Vector) -> [u8; 4] {
        // Find the nearest sphere that the ray hits.
        let mut nearest = 0;
        let mut least = f32::INFINITY;
        for (number, ball) in balls.iter().enumerate() {
            let distance = distance_to(*ball, EYE, direction);
            if distance < least {
                nearest = number;
                least = distance;
            }
        }
        if least == f32::INFINITY {
            return SKY;
        }

        // The more squarely its surface faces the light there, the brighter it is.
        let [x, y, z, radius] = balls[nearest];
        let point = times(direction, least);
        let normal = times(minus(point, [x, y, z]), 1.0 / radius);
        let mut sunlight = dot(normal, LIGHT).max(0.0);

        // But any other sphere on the way to the light casts a shadow.
        for (number, ball) in balls.iter().enumerate() {
            if number != nearest && distance_to(*ball, point, LIGHT) < f32::INFINITY {
                sunlight = 0.0;
            }
        }

        let brightness = AMBIENT + (1.0 - AMBIENT) * sunlight;
        let [red, green, blue] = times(colours[nearest], 255.0 * brightness);
        [red as u8, green as u8, blue as u8, 255]
    }

    /// Traces a ray through each pixel.
    ///
    /// # Safety
    /// Launch with x along a row. `pixels` must have room for `width * height` of them.
    #[kernel]
    pub unsafe fn trace(
        balls: &[[f32; 4]],
        colours: &[[f32; 3]],
        pixels: *mut u32,
        width: u32,
        height: u32,
    ) {
        let column = thread::index_2d().x;
        let row = thread::index_2d().y;
        if column >= width || row >= height {
            return;
        }

        // Aim through the middle of the pixel, and scale that direction to a length of 1.
        let right = (column as f32 + 0.5 - width as f32 / 2.0) / height as f32;
        let up = (height as f32 / 2.0 - row as f32 - 0.5) / height as f32;
        let through_pixel = [right, up, 1.0];
        let length = dot(through_pixel, through_pixel).sqrt();
        let direction = times(through_pixel, 1.0 / length);

        let pixel = look(balls, colours, direction);
        let i = (row * width + column) as usize;
        unsafe { *pixels.add(i) = u32::from_le_bytes(pixel) };
    }
}

// A block is one warp wide, and has 256 threads.
const BLOCK_WIDTH: u32 = 32;
const BLOCK_HEIGHT: u32 = 8;

/// Gives a picture of the spheres, on the device.
pub fn spheres(
    stream: &Stream,
    balls: &[[f32; 4]],
    colours: &[[f32; 3]],
    width: u32,
    height: u32,
) -> Result<Buffer<u32>> {
    let balls = stream.clone_htod(balls)?;
    let colours = stream.clone_htod(colours)?;
    let mut pixels = stream.alloc((width * height) as usize)?;
    let grid = (width.div_ceil(BLOCK_WIDTH), height.div_ceil(BLOCK_HEIGHT));
    let config = LaunchConfig::new(grid, (BLOCK_WIDTH, BLOCK_HEIGHT));
    // SAFETY: x runs along a row, and there is room for every pixel.
    unsafe { device::trace(stream, config, &balls, &colours, &mut pixels, width, height)? };
    Ok(pixels)
}
