#[path = "common/fading.rs"]
mod fading;

use anyhow::Result;
use gpu::Arg;
use judge::Answer;

pub fn check(answer: &Answer) -> Result<()> {
    fading::check(answer, |output| Arg::pointer(output))
}
