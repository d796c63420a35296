#[path = "common/refusals.rs"]
mod refusals;
#[path = "common/smoothing.rs"]
mod smoothing;

use anyhow::Result;
use gpu::{Arg, LaunchConfig};
use judge::{Answer, Case};

pub fn check(answer: &Answer) -> Result<()> {
    smoothing::check(answer, |output| Arg::slice(output))?;

    let given = "31 numbers in `input` and 33 in `output`";
    let case = Case::new(given.into(), LaunchConfig::new(1, 256));
    let zeros = |len| answer.stream.alloc_zeros::<u32>(len);
    let input = zeros(31)?;
    let output = zeros(33)?;
    let arguments = [&input, &output].map(Arg::slice);
    refusals::expect_refused(answer, &case, &arguments, &output, "the two lists are equally long")
}
