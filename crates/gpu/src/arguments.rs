//! What a launch does with the buffers among its arguments, beyond passing their addresses.

use crate::error::Result;
use crate::module::{Arg, Lent};
use crate::stream::Stream;
use crate::usage::Access;
use simulator::{Finding, Kernel};

/// The refusal of a safe kernel whose elements have another size on the host, as a `cfg` can arrange.
pub(crate) fn other_element(kernel: &Kernel, arguments: &[Arg]) -> Option<Finding> {
    let signature = kernel.signature.as_ref().filter(|_| kernel.contract.is_some())?;
    signature.iter().zip(arguments).find_map(|(parameter, argument)| {
        let addresses = &argument.buffer.as_ref()?.addresses;
        let len = u64::from_le_bytes(argument.parameters.get(1)?[..].try_into().ok()?);
        let (wanted, given) =
            (len.saturating_mul(parameter.element_bytes), addresses.end - addresses.start);
        (wanted != given).then(|| {
            let name = &parameter.name;
            let message = format!(
                "`{name}` wants {wanted} bytes for its {len} elements, and was given {given}"
            );
            kernel.not_launched(
                message,
                "give its elements the same type on the host and on the device",
            )
        })
    })
}

impl Stream {
    /// The refusal of a safe kernel that would read what nothing has written. A graph's buffers may be
    /// filled after its capture.
    pub(crate) fn blank_input(&self, kernel: &Kernel, arguments: &[Arg]) -> Option<Finding> {
        let signature = kernel.signature.as_ref().filter(|_| kernel.contract.is_some())?;
        let (parameter, _) = signature.iter().zip(arguments).find(|(parameter, argument)| {
            let is_blank = |lent: &Lent| lent.usage.is_blank(&lent.addresses);
            !kernel.only_writes(&parameter.name) && argument.buffer.as_ref().is_some_and(is_blank)
        })?;
        let name = &parameter.name;
        let message = format!(
            "the kernel reads `{name}`, so it wants a buffer that is filled, and was given one that is not"
        );
        let help = "fill it first, with `clone_htod`, `alloc_zeros` or another kernel";
        (!self.is_capturing()).then(|| kernel.not_launched(message, help))
    }

    pub(crate) fn admit_arguments(&self, kernel: &Kernel, arguments: &[Arg]) -> Result<()> {
        let is_safe = kernel.contract.is_some();
        // PTX that is given its `.param`s one by one does not line up with a signature.
        let signature = kernel.signature.as_ref().filter(|it| it.len() == arguments.len());
        for (position, argument) in arguments.iter().enumerate() {
            let Some(lent) = &argument.buffer else { continue };
            let access = match signature.map(|signature| signature[position].is_writable) {
                Some(false) => Access::Read,
                Some(true) if is_safe => Access::Write,
                _ => Access::MayWrite,
            };
            if is_safe {
                lent.usage.guard();
            }
            lent.usage.enter(self, access, lent.addresses.clone())?;
        }
        Ok(())
    }
}
