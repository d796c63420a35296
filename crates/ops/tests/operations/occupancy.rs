//! The simulator's occupancy against the driver's, on kernels with few and many registers.

use anyhow::{Result, ensure};
use gpu::{Device, LaunchConfig};

/// A multiprocessor of Hopper's has 64 barriers, and a kernel that chooses its own by a register takes 16.
fn blocks_that_barriers_allow(ptx: &str) -> u32 {
    if ptx.contains("bar.sync %") { 64 / 16 } else { u32::MAX }
}

pub fn equals_the_drivers(gpu: &Device) -> Result<()> {
    let (mut cases, mut registers) = (0, std::collections::BTreeSet::new());
    for code in kernels::ALL {
        let module = match gpu.embedded_module(code) {
            Err(gpu::Error::TooOld(_)) => continue,
            module => module?,
        };
        let most_blocks = blocks_that_barriers_allow(code.ptx);
        // The driver counts in whole clusters for a kernel that has them.
        for kernel in module.interface().kernels.iter().filter(|_| !code.ptx.contains("percluster"))
        {
            for (threads, shared) in (1..=1024).step_by(31).chain([256]).flat_map(|threads| {
                [0, 1, 2000, 6400, 14_000, 28_161, 49_152].map(|shared| (threads, shared))
            }) {
                let config = LaunchConfig::new(1, threads).with_shared_mem(shared);
                if config.refusal(kernel, &gpu.properties().multiprocessor).is_some() {
                    continue;
                }
                let fit = gpu.fit(&module, &kernel.name, config)?.expect("it is a GPU");
                let ours = gpu.properties().multiprocessor.occupancy(fit.needs);
                let blocks = ours.blocks.min(most_blocks);
                ensure!(blocks == fit.blocks, "`{}`: {fit:?}, but {ours:?}", kernel.name);
                registers.insert(fit.needs.registers);
                cases += 1;
            }
        }
    }
    println!("{cases} launches agree, with these registers: {registers:?}");
    ensure!(cases > 1000 && registers.len() > 8, "too few cases were tried");
    Ok(())
}
