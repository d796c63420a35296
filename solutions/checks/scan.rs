use anyhow::{Context, Result, ensure};
use gpu::{Buffer, Device, Stream};
use judge::{SIZES, expect_values, random_whole};

pub fn check(
    device: &Device,
    answer: fn(&Stream, &Buffer<u32>) -> gpu::Result<Buffer<u32>>,
) -> Result<()> {
    let stream = &device.default_stream();
    for len in [65, 128, 129].into_iter().chain(SIZES).chain([20_011]) {
        let numbers = random_whole(1, len, 1..100);
        let expected: Vec<u32> =
            numbers.iter().scan(0, |sum, x| Some(std::mem::replace(sum, *sum + x))).collect();
        let input = stream.clone_htod(&numbers)?;
        let (output, log) = device.logged(|| answer(stream, &input));
        let check = || {
            expect_values(&expected, &stream.clone_dtoh(&output?)?, 0.0)?;
            ensure!(log.downloads().is_empty(), "something was copied to the host");
            for (kernel, config) in log.launches() {
                ensure!(
                    matches!(kernel, "scan_blocks" | "add_offsets")
                        && config.block_dim == 64.into(),
                    "use only the two kernels, with blocks of 64; this launched `{kernel}` with {}",
                    config.block_dim
                );
            }
            Ok(())
        };
        check().with_context(|| format!("with {len} number(s):"))?;
    }
    Ok(())
}
