//! A right answer that leaves the work to `FEW` threads.

use gpu::{Choice, Device, LaunchConfig, Result};

#[project::kernels]
mod device {
    use cuda_std::{kernel, thread};

    #[kernel]
    pub unsafe fn total(prices: &[u32], counts: &[u32], totals: *mut u32) {
        for i in (thread::index_1d() as usize..prices.len()).step_by(FEW) {
            let full = prices[i] * counts[i];
            unsafe { *totals.add(i) = if counts[i] >= 10 { full - full / 10 } else { full } };
        }
    }
}

pub fn whole_program(
    choice: Choice,
    prices: &[u32],
    counts: &[u32],
    billed: &[u32],
) -> Result<(Vec<u32>, Vec<usize>)> {
    let stream = &Device::choose(choice)?.0.default_stream();
    let mut totals = stream.alloc(prices.len())?;
    let prices = stream.clone_htod(prices)?;
    let counts = stream.clone_htod(counts)?;
    unsafe { device::total(stream, LaunchConfig::new(1, FEW), &prices, &counts, &mut totals)? };
    let totals = stream.clone_dtoh(&totals)?;
    let wrong = (0..totals.len()).filter(|i| totals[*i] != billed[*i]).collect();
    Ok((totals, wrong))
}
