//! Every GPU program has these five steps, however large it grows. Only the third is new each time.
//!
//! The kernel is the body of the loop that you would write on a CPU, with the thread's number in
//! place of the loop's counter. The launch rounds up to whole blocks, so the guard sends the spare
//! threads home. A grid may not have 0 blocks, so an empty list gets one block, all of whose
//! threads are spare.
//!
//! `billed` never goes to the device, since only the host looks at it.

use gpu::{Choice, Device, LaunchConfig, Result};

#[project::kernels]
mod device {
    use cuda_std::{kernel, thread};

    /// From so many items up, an order gets its discount.
    const BULK: u32 = 10;

    /// Works out what each order should cost.
    ///
    /// # Safety
    /// Launch along x only. `totals` must have room for a number for each price.
    #[kernel]
    pub unsafe fn total_orders(prices: &[u32], counts: &[u32], totals: *mut u32) {
        let order = thread::index_1d() as usize;
        if order < prices.len() {
            let full_price = prices[order] * counts[order];
            let discount = if counts[order] >= BULK { full_price / 10 } else { 0 };
            unsafe { *totals.add(order) = full_price - discount };
        }
    }
}

/// The threads in a block.
const BLOCK: u32 = 256;

/// Gives each order's right total, and the numbers of the orders that were billed wrongly.
pub fn whole_program(
    choice: Choice,
    prices: &[u32],
    counts: &[u32],
    billed: &[u32],
) -> Result<(Vec<u32>, Vec<usize>)> {
    // 1. Open the device.
    let (chosen, _why) = Device::choose(choice)?;
    let stream = chosen.default_stream();

    // 2. Copy the orders to it, and make room for the totals.
    let orders = prices.len();
    let device_prices = stream.clone_htod(prices)?;
    let device_counts = stream.clone_htod(counts)?;
    let mut device_totals = stream.alloc(orders)?;

    // 3. Launch a thread for each order.
    let blocks = (orders as u32).div_ceil(BLOCK).max(1);
    let config = LaunchConfig::new(blocks, BLOCK);
    // SAFETY: the launch is along x, and there is room for every order's total.
    unsafe {
        device::total_orders(&stream, config, &device_prices, &device_counts, &mut device_totals)?
    };

    // 4. Copy the totals back.
    let totals = stream.clone_dtoh(&device_totals)?;

    // 5. Compare them with the bills.
    let mut wrong = Vec::new();
    for order in 0..orders {
        if totals[order] != billed[order] {
            wrong.push(order);
        }
    }
    Ok((totals, wrong))
}
