#[path = "common/columns.rs"]
mod columns;

use anyhow::Result;
use columns::{delays, upload};
use gpu::Arg;
use judge::technique::any;
use judge::{Answer, Case};

pub fn check(answer: &Answer) -> Result<()> {
    for (len, window) in answer.lengths().into_iter().zip([3, 1, 2, 40, 1, 5, 2, 7, 4, 3]) {
        let column = delays(1, len);
        let peak = |row: usize| {
            column[..=row].iter().rev().take(window).flatten().copied().max().unwrap_or(i32::MIN)
        };
        let ((values, validity), peaks) = (upload(answer, &column)?, answer.stream.alloc(len)?);
        let case = Case {
            given: format!("{len} row(s) and a window of {window}"),
            ..Case::any_blocks(len)
        };
        let arguments =
            [Arg::slice(&values), Arg::slice(&validity), Arg::value(window), Arg::pointer(&peaks)];
        answer.run(&case, &arguments, &peaks, &(0..len).map(peak).collect::<Vec<_>>(), any)?;
    }
    Ok(())
}
