//! Launches that a safe kernel's `requires` must turn away.

use anyhow::{Result, ensure};
use gpu::{Arg, Buffer, Kind};
use judge::bytemuck::Pod;
use judge::technique::any;
use judge::{Answer, Case};
use std::fmt::Debug;

/// The launch must be refused. `wanted` says, in words, what these arguments fail to be.
pub fn expect_refused<T: Pod + Into<f64> + Debug>(
    answer: &Answer,
    case: &Case,
    arguments: &[Arg],
    output: &Buffer<T>,
    wanted: &str,
) -> Result<()> {
    // No result would be right, so all that counts is how the launch ends.
    let error = answer.run(case, arguments, output, &[], any).err();
    let cause = error.as_ref().and_then(|error| error.downcast_ref::<gpu::Error>());
    let findings = cause.map(gpu::Error::findings).unwrap_or_default();
    ensure!(
        findings.iter().any(|finding| finding.kind == Kind::Launch),
        "with {case}:\n\
         the launch should be refused before any thread runs, but the kernel ran\n\
         help: say in `#[kernel(requires(…))]` that {wanted}"
    );
    Ok(())
}
