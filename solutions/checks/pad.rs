use anyhow::{Result, ensure};
use gpu::Arg;
use judge::technique::coalesced;
use judge::{Answer, Case, random_whole};

pub fn check(answer: &Answer) -> Result<()> {
    for students in [32, 1, 31, 33, 257] {
        let marks = random_whole(1, 32 * students, 0..101);
        let expected: Vec<u32> = marks.chunks(32).map(|own| own.iter().sum()).collect();
        let (input, output) = (answer.stream.clone_htod(&marks)?, answer.stream.alloc(students)?);
        let case = Case { given: format!("{students} student(s)"), ..Case::list(students, 32) };
        answer.run(
            &case,
            &[Arg::slice(&input), Arg::pointer(&output)],
            &output,
            &expected,
            |counters| {
                let conflicts = counters.shared_bank_conflicts;
                ensure!(conflicts == 0, "it has {conflicts} bank conflicts");
                coalesced(counters, 4)
            },
        )?;
    }
    Ok(())
}
