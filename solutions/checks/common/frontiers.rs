//! A list that threads add to in any order.

use anyhow::{Result, bail, ensure};
use gpu::{Buffer, Stream};

/// What a list holds where nothing has been put.
pub const BLANK: u32 = u32::MAX;

/// The first `count[0]` of `list` must be each `noun` that `is_wanted`, once.
pub fn expect_each_once(
    stream: &Stream,
    list: &Buffer<u32>,
    count: &Buffer<u32>,
    is_wanted: &[bool],
    noun: &str,
) -> Result<()> {
    let list = stream.clone_dtoh(list)?;
    let count = stream.clone_dtoh(count)?[0] as usize;
    let wanted = is_wanted.iter().filter(|is_wanted| **is_wanted).count();
    let miscounted = format!("the count should be {wanted}, but is {count}");

    let mut places = vec![None; is_wanted.len()];
    for (place, item) in list.iter().take(count).enumerate() {
        ensure!(
            *item != BLANK,
            "the count is {count}, but nothing is at place {place} of the list"
        );
        let item = *item as usize;
        ensure!(
            is_wanted.get(item) == Some(&true),
            "{noun} {item} is in the list, and should not be"
        );
        if let Some(earlier) = places[item].replace(place) {
            bail!("{noun} {item} is in the list twice, at places {earlier} and {place}");
        }
    }
    if let Some(item) = (0..places.len()).find(|item| is_wanted[*item] && places[*item].is_none()) {
        bail!("{noun} {item} is missing from the list: {miscounted}");
    }
    ensure!(count == wanted, miscounted);
    Ok(())
}
