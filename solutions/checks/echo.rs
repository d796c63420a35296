use anyhow::Result;
use gpu::Arg;
use judge::cost::STORES;
use judge::technique::by_whole_warps;
use judge::{Answer, Case, LONG, random_whole};

pub fn check(answer: &Answer) -> Result<()> {
    // The samples, the gains and the delay.
    let small = [
        (3, 2, 2),
        (1, 1, 5),
        (31, 3, 1),
        (33, 4, 50),
        (256, 2, 0),
        (967, 7, 7),
        (16_411, 5, 441),
        (0, 3, 4),
    ];
    for (samples, taps, delay) in answer.trial.sizes(small, (LONG, 5, 4410)) {
        // Whole numbers times eighths add up exactly, in any order.
        let sound: Vec<f32> = random_whole(1, samples, 1..200).iter().map(|x| *x as f32).collect();
        let gains: Vec<f32> =
            random_whole(2, taps, 0..16).iter().map(|x| (2.0 * *x as f32 - 7.0) / 8.0).collect();
        let len = samples + (taps - 1) * delay;
        let mut expected = vec![0.0; len];
        for (copy, gain) in gains.iter().enumerate() {
            for (moment, sample) in sound.iter().enumerate() {
                expected[moment + copy * delay] += gain * sample;
            }
        }

        let sound = answer.stream.clone_htod(&sound)?;
        let gains = answer.stream.clone_htod(&gains)?;
        let output = answer.stream.alloc(len)?;
        let arguments = [
            Arg::slice(&sound),
            Arg::slice(&gains),
            Arg::value::<usize>(delay),
            Arg::pointer(&output),
            Arg::value(len),
        ];
        let given = format!("{samples} sample(s), {taps} gain(s) and a delay of {delay}");
        let case = Case { given, ..Case::any_blocks(len) };
        answer.run(&case, &arguments, &output, &expected, |seen| {
            by_whole_warps(seen, &STORES, len)
        })?;
    }
    Ok(())
}
