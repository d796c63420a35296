//! The simulator has every instruction of every kernel that the book commits.

use anyhow::{Result, ensure};
use gpu::{Arg, Device, Error, Kind, LaunchConfig, SimOptions};
use kernel_abi::contract::Clause;

/// A kernel is refused before it starts, so its arguments can be zeros and its run cut short.
pub fn no_kernel_is_refused(simulator: &Device) -> Result<()> {
    simulator.set_sim_options(SimOptions { max_steps: 100, ..SimOptions::default() });
    let (stream, mut kernels) = (simulator.default_stream(), 0);
    for code in kernels::ALL {
        let module = simulator.embedded_module(code)?;
        for kernel in &module.interface().kernels {
            let mut arguments: Vec<_> = kernel
                .parameters
                .iter()
                .map(|it| Arg::bytes(&vec![0; it.bytes as usize]))
                .collect();
            let mut config = LaunchConfig::new(kernel.cluster, 1);
            // A safe kernel's contract may want a certain block, or a slice of a certain length.
            for clause in kernel.contract.iter().flatten() {
                match clause {
                    Clause::Block([x, y]) => config.block_dim = (*x as u32, *y as u32).into(),
                    Clause::Equal([size, len]) if let Ok(len) = len.parse::<u64>() => {
                        let mut sizes = kernel
                            .parameters_in_rust()
                            .map(|(_, it)| format!("{}.len", it.unwrap().name));
                        let address = sizes.position(|it| it == *size).unwrap();
                        arguments[address + 1] = Arg::value(len);
                    }
                    _ => {}
                }
            }
            let (ending, _) = simulator.logged(|| {
                // SAFETY: the simulator only reports what a kernel does wrong.
                unsafe { stream.launch(&module, &kernel.name, config, &arguments)? };
                stream.synchronize()
            });
            let has_run = match &ending {
                Err(Error::Kernel(failure)) => failure.findings[0].kind != Kind::Launch,
                other => other.is_ok(),
            };
            ensure!(has_run, "`{}` is refused: {ending:?}", kernel.name);
            kernels += 1;
        }
    }
    println!("{kernels} kernels ran");
    ensure!(kernels > 100, "too few kernels were tried");
    Ok(())
}
