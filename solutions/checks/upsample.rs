use anyhow::{Context, Result};
use course::grouped;
use gpu::{Arg, Counters};
use judge::cost::STORES;
use judge::technique::{blame, by_whole_warps};
use judge::{Answer, Case, LONG, SIZES, Seen, random_whole};

const PHASES: usize = 4;
const TAPS: usize = 4;

pub fn check(answer: &Answer) -> Result<()> {
    for len in answer.trial.sizes(SIZES, LONG / 4) {
        // Whole numbers times sixteenths add up exactly, in any order.
        let sound: Vec<f32> = random_whole(1, len, 1..200).iter().map(|x| *x as f32).collect();
        let sixteenths = random_whole(len, PHASES * TAPS, 1..32);
        let weights: [f32; PHASES * TAPS] = std::array::from_fn(|i| sixteenths[i] as f32 / 16.0);
        let mut expected = vec![0.0; PHASES * len];
        for (at, sum) in expected.iter_mut().enumerate() {
            let i = at / PHASES;
            let phase = at % PHASES;
            for tap in 0..TAPS {
                *sum += weights[phase * TAPS + tap] * sound[(i + len + tap - 1) % len];
            }
        }

        answer
            .set_static("WEIGHTS", Arg::value(weights))
            .context("the check fills `WEIGHTS`, so keep it in constant memory, and read it")?;
        let sound = answer.stream.clone_htod(&sound)?;
        let output = answer.stream.alloc(expected.len())?;
        let arguments = [Arg::slice(&sound), Arg::pointer(&output)];
        answer.run(&Case::any_blocks(len), &arguments, &output, &expected, |seen| {
            one_address_a_request(seen)?;
            by_whole_warps(seen, &STORES, expected.len())
        })?;
    }
    Ok(())
}

fn one_address_a_request(seen: &Seen) -> Result<()> {
    let counters = seen.counters();
    let extra_turns =
        |counters: &Counters| counters.constant_load_addresses - counters.constant_load_requests;
    if extra_turns(&counters) > 0 {
        let requests = grouped(counters.constant_load_requests);
        let addresses = grouped(counters.constant_load_addresses);
        let fault = format!(
            "its {requests} requests to constant memory are for {addresses} addresses, and each should be for one"
        );
        let advice =
            "index `WEIGHTS` only by what is the same in every lane, such as a loop's counter";
        return Err(blame(fault, seen.costliest(extra_turns), advice));
    }
    Ok(())
}
