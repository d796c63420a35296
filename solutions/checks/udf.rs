#[path = "common/columns.rs"]
mod columns;

use anyhow::Result;
use columns::{bitmap, delays, upload};
use gpu::Arg;
use judge::technique::any;
use judge::{Answer, Case};

pub fn check(answer: &Answer) -> Result<()> {
    for len in answer.lengths() {
        let (left, landed) = (delays(1, len), delays(2, len));
        let expected: Vec<_> = left.iter().zip(&landed).map(|(a, b)| Some((*a)? - (*b)?)).collect();
        let ((a, a_bits), (b, b_bits)) = (upload(answer, &left)?, upload(answer, &landed)?);
        let (gains, validity) = (answer.stream.alloc(len)?, answer.stream.alloc(len.div_ceil(32))?);
        let arguments = [
            Arg::slice(&a),
            Arg::slice(&a_bits),
            Arg::slice(&b),
            Arg::slice(&b_bits),
            Arg::pointer(&gains),
            Arg::pointer(&validity),
        ];
        let values: Vec<i32> = expected.iter().map(|row| row.unwrap_or(0)).collect();
        answer.run(&Case::any_blocks(len), &arguments, &gains, &values, any)?;
        let case =
            Case { given: format!("{len} row(s), looking at the bitmap"), ..Case::any_blocks(len) };
        answer.run(&case, &arguments, &validity, &bitmap(&expected), any)?;
    }
    Ok(())
}
