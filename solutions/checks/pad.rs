use anyhow::Result;
use gpu::Arg;
use judge::cost::{BANK_CONFLICTS, LOADS};
use judge::technique::{at_most_or, by_whole_warps, coalesced};
use judge::{Answer, Case, LONG, random_whole};

pub fn check(answer: &Answer) -> Result<()> {
    for students in answer.trial.sizes([32, 1, 31, 33, 257, 2503], LONG / 32) {
        let marks = random_whole(1, 32 * students, 0..101);
        let expected: Vec<u32> = marks.chunks(32).map(|own| own.iter().sum()).collect();
        let (input, output) = (answer.stream.clone_htod(&marks)?, answer.stream.alloc(students)?);
        let case = Case { given: format!("{students} student(s)"), ..Case::list(students, 32) };
        answer.run(
            &case,
            &[Arg::slice(&input), Arg::pointer(&output)],
            &output,
            &expected,
            |seen| {
                let advice = "word n is in bank n % 32, so which banks do the 32 lanes ask?";
                at_most_or(seen, &BANK_CONFLICTS, 0, advice)?;
                by_whole_warps(seen, &LOADS, marks.len())?;
                coalesced(seen, 4)
            },
        )?;
    }
    Ok(())
}
