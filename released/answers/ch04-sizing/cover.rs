//! A block runs on one multiprocessor, so a launch with few blocks leaves some of them idle however
//! many threads it has. Smaller blocks spread the same threads further. Below 32 there is nothing
//! to gain, since a block always takes a whole warp.

use gpu::LaunchConfig;

pub fn cover(len: u32, multiprocessors: u32) -> Option<LaunchConfig> {
    let spreads = |block: &u32| len.div_ceil(*block) >= multiprocessors;
    let block = [256, 128, 64].into_iter().find(spreads).unwrap_or(32);
    (len > 0).then(|| LaunchConfig::new(len.div_ceil(block), block))
}
