use anyhow::Result;
use gpu::Arg;
use judge::Answer;

pub fn check(answer: &Answer) -> Result<()> {
    for len in answer.lengths() {
        let word = |n: i32| -(i32::from(n % 3 == 0) + 2 * i32::from(n % 5 == 0));
        let expected: Vec<i32> =
            (1..=len as i32).map(|n| if word(n) == 0 { n } else { word(n) }).collect();
        let output = answer.stream.alloc(len)?;
        answer.expect(len, &[Arg::pointer(&output), Arg::value(len)], &output, &expected, 0.0)?;
    }
    Ok(())
}
