#[path = "common/fading.rs"]
mod fading;
#[path = "common/refusals.rs"]
mod refusals;

use anyhow::Result;
use gpu::{Arg, LaunchConfig};
use judge::{Answer, Case};

pub fn check(answer: &Answer) -> Result<()> {
    fading::check(answer, |output| Arg::slice(output))?;

    // Each list in turn is the odd one out.
    for [a, b, mixed] in [[33, 31, 33], [31, 33, 33], [33, 33, 31]] {
        let given = format!("{a} numbers in `a`, {b} in `b` and {mixed} in `mixed`");
        let case = Case::new(given, LaunchConfig::new(1, 256));
        let zeros = |len| answer.stream.alloc_zeros::<f32>(len);
        let a = zeros(a)?;
        let b = zeros(b)?;
        let mixed = zeros(mixed)?;
        let arguments = [Arg::slice(&a), Arg::slice(&b), Arg::value(0.25f32), Arg::slice(&mixed)];
        let wanted = "all three lists are equally long";
        refusals::expect_refused(answer, &case, &arguments, &mixed, wanted)?;
    }
    Ok(())
}
