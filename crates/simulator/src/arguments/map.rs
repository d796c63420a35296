//! A tensor map as a reader types it: `map(bf16[1;512], 8x64, 8x16, 32)`.

use super::{Array, Loader, parse_array};
use crate::tensor_map::{MAP_BYTES, Swizzle, Tiling};
use anyhow::{Context, Result, bail, ensure};

const FORM: &str =
    "write map(BUFFER, SHAPE, BOX, SWIZZLE), such as 'map(bf16[1;512], 8x64, 8x16, 32)'";

/// What stands between the brackets, if `text` is meant as a map.
pub(super) fn inside(text: &str) -> Option<&str> {
    text.trim().trim_matches('\'').strip_prefix("map(")
}

/// The text of its buffer, if `text` is a map.
pub(super) fn buffer(text: &str) -> Option<&str> {
    inside(text)?.rsplitn(4, ',').nth(3).map(str::trim)
}

pub(super) fn parse(
    inside: &str,
    parameter_bytes: u64,
    room: u64,
    load: Loader,
) -> Result<(Array, Tiling)> {
    ensure!(
        parameter_bytes == MAP_BYTES as u64,
        "a tensor map is a value of {MAP_BYTES} bytes, and this parameter has {parameter_bytes}"
    );
    let parts: Vec<&str> = inside.strip_suffix(')').context(FORM)?.rsplitn(4, ',').collect();
    let [swizzle, box_shape, shape, buffer] = parts[..] else { bail!(FORM) };
    let sides = |text: &str| {
        let sides = text.split(['x', '×']).map(|side| side.trim().parse());
        sides.collect::<Result<_, _>>().ok().context(FORM)
    };
    let (shape, box_shape) = (sides(shape)?, sides(box_shape)?);
    let swizzle = swizzle.trim().parse().ok().and_then(Swizzle::of_bytes);
    let swizzle = swizzle.context("the swizzle is 32, 64 or 128 bytes, or 0 for none")?;
    let array = parse_array(buffer.trim(), room, load)?;
    let tiling = Tiling { shape, box_shape, element_bytes: array.number.bytes, swizzle };
    match tiling.refusal(0, array.num_bytes()) {
        Some(refusal) => bail!(refusal),
        None => Ok((array, tiling)),
    }
}
