//! Functions of each element.

use super::Call;
use crate::proto::{BOOL, FLOAT};
use crate::{Unsupported, Value, Whole};
use anyhow::{Result, bail, ensure};
use arrays::Unary;
use kernels::encoder;

pub fn map(call: &Call, kernel: Unary) -> Result<Value> {
    // SAFETY: the table's kernels only call the device's `map`.
    Ok(unsafe { call.floats(0)?.map(kernel, 0.0)? }.into())
}

pub fn gelu(call: &Call) -> Result<Value> {
    match &*call.node.text("approximate", "none")? {
        "none" => map(call, encoder::gelu),
        "tanh" => map(call, encoder::gelu_by_tanh),
        other => bail!("`approximate` is {other:?}, and must be \"none\" or \"tanh\""),
    }
}

/// The exponent may be a whole number.
pub fn pow(call: &Call) -> Result<Value> {
    let exponent = call.value(1)?.to_floats(call.device)?;
    // SAFETY: the kernel only calls the device's `map`.
    Ok(unsafe { call.floats(0)?.zip(&exponent.floats()?, encoder::power)? }.into())
}

/// Between floats and whole numbers, the numbers move between the device and the host.
pub fn cast(call: &Call) -> Result<Value> {
    let x = call.value(0)?;
    let to = i32::try_from(call.node.int("to", 0)?).unwrap_or(0);
    ensure!(crate::stored::element_bytes(to).is_some(), Unsupported::type_of("its result", to));
    let whole = match x {
        _ if to == FLOAT => return x.to_floats(call.device),
        Value::Whole(whole) => Whole::new(to, x.shape(), whole.iter())?,
        Value::Floats(..) => {
            let cast =
                |number: f32| if to == BOOL { i64::from(number != 0.0) } else { number as i64 };
            Whole::new(to, x.shape(), x.floats()?.to_vec()?.into_iter().map(cast))?
        }
    };
    Ok(whole.into())
}
