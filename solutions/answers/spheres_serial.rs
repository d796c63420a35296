//! A right answer that leaves the work to `FEW` threads.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use cuda_std::{GpuFloat, kernel, thread};

    fn dot(a: [f32; 3], b: [f32; 3]) -> f32 {
        a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
    }

    fn hit(ball: [f32; 4], start: [f32; 3], direction: [f32; 3]) -> Option<f32> {
        let to = [0, 1, 2].map(|axis| ball[axis] - start[axis]);
        let along = dot(to, direction);
        let square = along * along - dot(to, to) + ball[3] * ball[3];
        (square >= 0.0).then(|| along - square.sqrt()).filter(|distance| *distance > 0.0)
    }

    #[kernel]
    pub unsafe fn trace(balls: &[[f32; 4]], colours: &[[f32; 3]], out: *mut u32, w: u32, h: u32) {
        const LIGHT: [f32; 3] = [-0.48, 0.64, -0.6];
        for i in (thread::index_1d()..w * h).step_by(FEW) {
            let x = ((i % w) as f32 + 0.5 - w as f32 / 2.0) / h as f32;
            let ray = [x, (h as f32 / 2.0 - (i / w) as f32 - 0.5) / h as f32, 1.0];
            let ray = ray.map(|x| x / dot(ray, ray).sqrt());
            let hits = (0..balls.len()).filter_map(|n| Some((n, hit(balls[n], [0.0; 3], ray)?)));
            let mut rgb = [200, 225, 255];
            if let Some((n, distance)) = hits.min_by(|a, b| a.1.total_cmp(&b.1)) {
                let point = ray.map(|x| x * distance);
                let normal = [0, 1, 2].map(|axis| (point[axis] - balls[n][axis]) / balls[n][3]);
                let shaded =
                    (0..balls.len()).any(|m| m != n && hit(balls[m], point, LIGHT).is_some());
                let light = if shaded { 0.2 } else { 0.2 + 0.8 * dot(normal, LIGHT).max(0.0) };
                rgb = colours[n].map(|colour| (255.0 * colour * light) as u8);
            }
            unsafe { *out.add(i as usize) = u32::from_le_bytes([rgb[0], rgb[1], rgb[2], 255]) };
        }
    }
}

pub fn spheres(
    stream: &Stream,
    balls: &[[f32; 4]],
    colours: &[[f32; 3]],
    width: u32,
    height: u32,
) -> Result<Buffer<u32>> {
    let mut pixels = stream.alloc((width * height) as usize)?;
    let balls = stream.clone_htod(balls)?;
    let colours = stream.clone_htod(colours)?;
    unsafe {
        device::trace(
            stream,
            LaunchConfig::new(1, FEW),
            &balls,
            &colours,
            &mut pixels,
            width,
            height,
        )?
    };
    Ok(pixels)
}
