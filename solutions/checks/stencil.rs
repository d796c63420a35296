#[path = "common/smoothing.rs"]
mod smoothing;

use anyhow::Result;
use gpu::Arg;
use judge::Answer;

pub fn check(answer: &Answer) -> Result<()> {
    smoothing::check(answer, |output| Arg::pointer(output))
}
