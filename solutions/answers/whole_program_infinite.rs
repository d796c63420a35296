//! Right, though a buffer that it never reads is left with infinities.

use gpu::{Choice, Device, LaunchConfig, Result};

#[project::kernels]
mod device {
    use cuda_std::{kernel, thread};

    #[kernel]
    pub unsafe fn total_orders(prices: &[u32], counts: &[u32], totals: *mut u32, ratios: *mut f32) {
        let order = thread::index_1d() as usize;
        if order < prices.len() {
            let full_price = prices[order] * counts[order];
            let discount = if counts[order] >= 10 { full_price / 10 } else { 0 };
            unsafe { *totals.add(order) = full_price - discount };
            unsafe { *ratios.add(order) = full_price as f32 / discount as f32 };
        }
    }
}

pub fn whole_program(
    choice: Choice,
    prices: &[u32],
    counts: &[u32],
    billed: &[u32],
) -> Result<(Vec<u32>, Vec<usize>)> {
    let (stream, orders) = (Device::choose(choice)?.0.default_stream(), prices.len());
    let (prices, counts) = (stream.clone_htod(prices)?, stream.clone_htod(counts)?);
    let (mut totals, mut ratios) = (stream.alloc(orders)?, stream.alloc(orders)?);
    let config = LaunchConfig::new((orders as u32).div_ceil(256).max(1), 256);
    unsafe { device::total_orders(&stream, config, &prices, &counts, &mut totals, &mut ratios)? };
    let totals = stream.clone_dtoh(&totals)?;
    let wrong = (0..orders).filter(|order| totals[*order] != billed[*order]).collect();
    Ok((totals, wrong))
}
