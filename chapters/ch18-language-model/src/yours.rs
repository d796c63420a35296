//! Swapping in the reader's kernels.

use anyhow::Result;
use gpu::Device;
use transformer::{Bits, Kernels, STEPS};

/// The reader's kernel from each lab that they have passed, and the course's for the rest.
pub fn kernels(device: &Device, bits: Bits) -> Result<Kernels> {
    let mut kernels = Kernels::default();
    // ANCHOR: swap
    let labs = lab::Catalog::load()?;
    let passes = lab::Passes::load()?;
    for name in STEPS {
        let Some(answer) = passes.answer(labs.find(name)?)? else {
            eprintln!("  {name:<14} the course's, until `cargo lab check {name}` passes");
            continue;
        };
        let module = answer.with_code(|code| device.load_module(code))?;
        // SAFETY: the lab's check has seen that it takes these parameters, and this launch.
        unsafe { kernels.swap(name, module) };
        // ANCHOR_END: swap
        let is_idle = name == "dequantise" && bits != Bits::Four;
        eprintln!("  {name:<14} yours{}", if is_idle { ", which only --bits 4 calls" } else { "" });
    }
    Ok(kernels)
}
