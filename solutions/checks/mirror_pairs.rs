use anyhow::Result;
use gpu::{Arg, LaunchConfig};
use judge::cost::STORES;
use judge::technique::by_whole_warps;
use judge::{Answer, Case, random_whole};

/// Makes a launch of one shape, with at least so many threads.
type Shape = fn(u32) -> LaunchConfig;

const ALONG_X: Shape = |threads| LaunchConfig::new(threads.div_ceil(256), 256);

/// Each of the first four brings in one more axis, so that a finding points to the one forgotten.
const OTHER_SHAPES: [Shape; 5] = [
    |threads| LaunchConfig::new(threads.div_ceil(64), (16, 4)),
    |threads| LaunchConfig::new((3, threads.div_ceil(3 * 96)), 96),
    |threads| LaunchConfig::new(threads.div_ceil(48), (8, 2, 3)),
    |threads| LaunchConfig::new((3, 2, threads.div_ceil(6 * 32)), 32),
    |threads| LaunchConfig::new((2, 5, threads.div_ceil(10 * 84)), (7, 4, 3)),
];

pub fn check(answer: &Answer) -> Result<()> {
    for shape in answer.trial.sizes([ALONG_X].into_iter().chain(OTHER_SHAPES), ALONG_X) {
        for len in answer.lengths() {
            // None is 0, so a middle element that is paired with itself always changes.
            let numbers: Vec<i32> =
                random_whole(1, len, 1..1000).iter().map(|x| *x as i32).collect();
            let mut expected = numbers.clone();
            for front in 0..len / 2 {
                let back = len - 1 - front;
                expected[front] = numbers[front] + numbers[back];
                expected[back] = numbers[front] - numbers[back];
            }
            let list = answer.stream.clone_htod(&numbers)?;
            let case = Case::new(format!("{len} element(s)"), shape((len as u32 / 2).max(1)));
            let arguments = [Arg::pointer(&list), Arg::value(len)];
            answer.run(&case, &arguments, &list, &expected, |seen| {
                by_whole_warps(seen, &STORES, len)
            })?;
        }
    }
    Ok(())
}
