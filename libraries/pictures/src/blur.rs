//! What a blur must give.

/// One pass of a 5×5 blur, in which a pixel that cannot be seen has no say in the colour.
pub fn blur_on_cpu(pixels: &[u32], width: u32) -> Vec<u32> {
    const BELL: [u32; 5] = [1, 4, 6, 4, 1];
    let (width, height) = (width as usize, pixels.len() / width as usize);
    let near = |at: usize, step: usize, len: usize| (at + step).clamp(2, len + 1) - 2;
    let blurred = |i: usize| {
        let mut sums = [0; 4];
        for (down, across) in (0..25).map(|step| (step / 5, step % 5)) {
            let at = near(i / width, down, height) * width + near(i % width, across, width);
            let [r, g, b, alpha] = pixels[at].to_le_bytes().map(u32::from);
            let weight = BELL[down] * BELL[across] * alpha;
            sums = [
                sums[0] + weight * r,
                sums[1] + weight * g,
                sums[2] + weight * b,
                sums[3] + weight,
            ];
        }
        let mean = |sum: u32, count: u32| (sum + count / 2).checked_div(count).unwrap_or(0) as u8;
        let [r, g, b, seen] = sums;
        u32::from_le_bytes([mean(r, seen), mean(g, seen), mean(b, seen), mean(seen, 256)])
    };
    (0..pixels.len()).map(blurred).collect()
}
