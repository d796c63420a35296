//! What a launch does with the buffers among its arguments, beyond passing their addresses.

use crate::error::Result;
use crate::lock;
use crate::module::{Arg, Lent};
use crate::stream::Stream;
use crate::usage::{Access, Use};
use simulator::{Finding, Kernel, RustParameter};

/// The parameter for each argument. PTX that is given its `.param`s one by one has no such list.
fn lined_up<'k>(kernel: &'k Kernel, arguments: &[Arg]) -> Option<&'k [RustParameter]> {
    kernel.signature.as_deref().filter(|signature| signature.len() == arguments.len())
}

/// The refusal of a safe kernel whose elements have another size on the host, as a `cfg` can arrange.
pub(crate) fn other_element(kernel: &Kernel, arguments: &[Arg]) -> Option<Finding> {
    let signature = lined_up(kernel, arguments).filter(|_| kernel.contract.is_some())?;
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
        let signature = lined_up(kernel, arguments).filter(|_| kernel.contract.is_some())?;
        let (parameter, _) = signature.iter().zip(arguments).find(|(parameter, argument)| {
            let is_blank = |lent: &Lent| lent.usage.written_part(&lent.addresses) != lent.addresses;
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
        let signature = lined_up(kernel, arguments);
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
            let addresses = lent.addresses.clone();
            match &self.captured {
                Some(captured) => {
                    let usage = lent.usage.clone();
                    lock(captured).add_use(Use { usage, access, addresses });
                }
                None => lent.usage.enter(self, access, addresses)?,
            }
        }
        Ok(())
    }
}
