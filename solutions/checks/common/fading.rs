//! The cases of the fade from one sound to another.

use anyhow::Result;
use gpu::{Arg, Buffer};
use judge::{Answer, SIZES, random};

/// `as_output` passes the output in the way that the kernel takes it.
pub fn check(answer: &Answer, as_output: impl Fn(&Buffer<f32>) -> Arg) -> Result<()> {
    let stream = &answer.stream;
    for (len, share) in answer.lengths().into_iter().zip(random(3, SIZES.len(), 0.05..0.45)) {
        let a = random(1, len, 1.0..9.0);
        let b = random(2, len, 1.0..9.0);
        let expected: Vec<f32> =
            a.iter().zip(&b).map(|(a, b)| (1.0 - share) * a + share * b).collect();
        let a = stream.clone_htod(&a)?;
        let b = stream.clone_htod(&b)?;
        let output = stream.alloc(len)?;
        let arguments = [Arg::slice(&a), Arg::slice(&b), Arg::value(share), as_output(&output)];
        answer.expect(len, &arguments, &output, &expected, 1e-5)?;
    }
    Ok(())
}
