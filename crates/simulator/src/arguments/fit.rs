//! Whether a buffer of numbers can stand for a parameter's type.

use super::{Array, Number};
use crate::RustParameter;
use anyhow::{Result, bail, ensure};
use kernel_abi::layout::innermost_number;

/// An error if the kernel would certainly misread `array`, and a warning's text if it may.
/// Bytes, as `u8`, fit any struct.
pub(super) fn check(parameter: &RustParameter, array: &Array) -> Result<Option<String>> {
    let (ty, given) = (&parameter.element, array.number);
    if let Some(wanted) = innermost_number(ty).and_then(Number::named) {
        let is_bits_of_a_half = wanted.is_half() && given.class == 'u';
        ensure!(
            given == wanted || is_bits_of_a_half,
            "the buffer holds {given}, and the kernel wants {wanted}"
        );
    }
    let Some(layout) = parameter.layout.as_ref().filter(|_| given.to_string() != "u8") else {
        return Ok(None);
    };
    let numbers = layout.numbers().into_iter().flatten();
    let other = numbers.filter_map(Number::named).find(|number| *number != given);
    Ok(match other {
        Some(other) if given.is_float() => {
            bail!(
                "each `{ty}` holds {other}, which this would fill with the bits of {given}; {}",
                how_to_write(parameter)
            )
        }
        Some(other) => Some(format!(
            "each `{ty}` holds {other}, and `{}` fills it with the bits of {given}",
            parameter.name
        )),
        None if layout.padding() > 0 => {
            let [each, useful] = [layout.bytes(), layout.bytes() - layout.padding()]
                .map(|bytes| bytes / given.bytes as u64);
            Some(format!(
                "each `{ty}` has {} bytes of padding, and so takes {each} of the numbers in `{}`, and not {useful}",
                layout.padding(),
                parameter.name
            ))
        }
        None => None,
    })
}

/// A sentence that shows how to give this parameter.
pub(super) fn how_to_write(parameter: &RustParameter) -> String {
    use kernel_abi::layout::Layout;
    if let Some(Layout::Struct(_, fields)) = &parameter.layout {
        let fields: Vec<_> = fields.iter().map(|field| format!("{}: …", field.name)).collect();
        let one = format!("{{{}}}", fields.join(", "));
        return if parameter.is_buffer {
            format!("write it like '[{one}, …]'")
        } else {
            format!("write it like '{one}'")
        };
    }
    let number = innermost_number(&parameter.element).unwrap_or("u8");
    format!("write one like '{number}[1,2,3]' or '{number}[_;256]', or name a .npy file")
}
