use anyhow::{Result, ensure};
use gpu::{Buffer, Stream};
use judge::{LONG, SIZES, Seen, Trial, expect_values, random_whole};

pub fn check(
    trial: &Trial,
    answer: fn(&Stream, &Buffer<u32>) -> gpu::Result<Buffer<u32>>,
) -> Result<()> {
    let stream = &trial.default_stream();
    for len in trial.sizes([65, 128, 129].into_iter().chain(SIZES), LONG) {
        let numbers = random_whole(1, len, 1..100);
        let expected: Vec<u32> =
            numbers.iter().scan(0, |sum, x| Some(std::mem::replace(sum, *sum + x))).collect();
        let input = stream.clone_htod(&numbers)?;
        trial.case(
            &format!("{len} number(s)"),
            || answer(stream, &input),
            |output, _| expect_values(&expected, &stream.clone_dtoh(&output)?, 0.0),
            only_the_two_kernels,
        )?;
        trial.library("ops::exclusive_scan", || ops::exclusive_scan(stream, &input));
    }
    Ok(())
}

fn only_the_two_kernels(seen: &Seen) -> Result<()> {
    ensure!(seen.downloads().is_empty(), "something was copied to the host");
    for (kernel, config) in seen.launches() {
        ensure!(
            matches!(kernel, "scan_blocks" | "add_offsets") && config.block_dim == 64.into(),
            "use only the two kernels, with blocks of 64; this launched `{kernel}` with {}",
            config.block_dim
        );
    }
    Ok(())
}
