use anyhow::Result;
use gpu::Device;
use judge::technique::works_on_the_device;
use judge::{LONG, Trial, expect_values, random_whole};
use std::cell::RefCell;

const WINDOW: usize = 16;

pub fn check(
    trial: &Trial,
    answer: fn(&Device, &[u32], &mut [u32]) -> gpu::Result<()>,
) -> Result<()> {
    let small =
        [(3, 16_384), (1, 16_384), (0, 16_384), (1009, 16_384), (6007, 20_011), (50_021, 40_000)];
    for (len, budget) in trial.sizes(small, (4 * LONG, 48 << 20)) {
        let mut input = trial.alloc_pinned(len + WINDOW - 1)?;
        input.copy_from_slice(&random_whole(1, len + WINDOW - 1, 0..1000));
        let mut expected = vec![0; len];
        let mut sum = input[..WINDOW - 1].iter().sum::<u32>();
        for i in 0..len {
            sum += input[i + WINDOW - 1];
            expected[i] = sum;
            sum -= input[i];
        }
        let output = RefCell::new(trial.alloc_pinned(len)?);
        trial.set_budget(Some(budget));
        let verdict = trial.case(
            &format!("{len} sum(s), and {budget} bytes of memory"),
            || answer(trial, &input, &mut output.borrow_mut()),
            |(), _| expect_values(&expected, &output.borrow(), 0.0),
            |seen| works_on_the_device(seen, 4 * len),
        );
        trial.set_budget(None);
        verdict?;
    }
    Ok(())
}
