use anyhow::{Result, ensure};
use gpu::{Arg, LaunchConfig};
use judge::technique::any;
use judge::{Answer, Case, Seen, random};

pub fn check(answer: &Answer) -> Result<()> {
    if answer.trial.is_timing() {
        return drawn(answer, 131_101, 0.8, 0.0);
    }
    for temperature in [0.0, 1.0] {
        let given = "the logits [-1, -3, -2] and the noise [0, 3, 2]";
        case(answer, given, &[-1.0, -3.0, -2.0], &[0.0, 3.0, 2.0], temperature)?;
    }
    drawn(answer, 1, 1.0, -5.0)?;
    drawn(answer, 31, 2.5, 0.0)?;
    drawn(answer, 33, 0.0, -40.0)?;
    drawn(answer, 1009, 0.3, -3000.0)?;
    drawn(answer, 4099, 4.0, 100.0)?;
    drawn(answer, 49_152, 0.7, -40.0)?;
    // The winners are last, in one thread, in one warp, in two warps, and everywhere.
    won_by(answer, 1025, &[1024])?;
    won_by(answer, 4099, &[1029, 2053, 3077])?;
    won_by(answer, 4099, &[9, 1027, 1044])?;
    won_by(answer, 4099, &[1023, 1024, 2500])?;
    won_by(answer, 131_101, &[131_099, 131_100])?;
    case(answer, "2003 equal logits", &[-7.0; 2003], &[0.5; 2003], 1.0)?;

    let mut close = vec![12.0_f32; 2003];
    close[1700] = close[1700].next_up();
    case(answer, "2003 logits, one of them greater by its last bit", &close, &[0.5; 2003], 0.0)
}

/// Logits round `middle`, and Gumbel noise.
fn inputs(len: usize, middle: f32) -> (Vec<f32>, Vec<f32>) {
    let noise = random(2, len, 1e-6..0.9999).into_iter().map(|x| -(-x.ln()).ln());
    (random(1, len, middle - 4.0..middle + 4.0), noise.collect())
}

/// The winner is given a lead that no rounding could undo.
fn drawn(answer: &Answer, len: usize, temperature: f32, middle: f32) -> Result<()> {
    let (mut logits, noise) = inputs(len, middle);
    let winner = winner(&logits, &noise, temperature);
    logits[winner] += 0.01;
    case(answer, &format!("{len} logit(s) near {middle}"), &logits, &noise, temperature)
}

/// The winners have the same logit and the same noise, so they tie however the sum is rounded.
fn won_by(answer: &Answer, len: usize, winners: &[usize]) -> Result<()> {
    let (mut logits, mut noise) = inputs(len, -30.0);
    for winner in winners {
        logits[*winner] = -9.0;
        noise[*winner] = 1.5;
    }
    case(answer, &format!("{len} logits, with the best at {winners:?}"), &logits, &noise, 0.5)
}

fn winner(logits: &[f32], noise: &[f32], temperature: f32) -> usize {
    let score = |i: usize| f64::from(logits[i]) + f64::from(temperature) * f64::from(noise[i]);
    (0..logits.len()).fold(0, |best, i| if score(i) > score(best) { i } else { best })
}

fn case(
    answer: &Answer,
    given: &str,
    logits: &[f32],
    noise: &[f32],
    temperature: f32,
) -> Result<()> {
    let stream = &answer.stream;
    let expected = winner(logits, noise, temperature) as u32;
    let logits = stream.clone_htod(logits)?;
    let noise = stream.clone_htod(noise)?;
    let token = stream.alloc::<u32>(1)?;
    let given = format!("{given}, at a temperature of {temperature}");
    let case = Case::new(given, LaunchConfig::new(1, 1024));
    let arguments =
        [Arg::slice(&logits), Arg::slice(&noise), Arg::value(temperature), Arg::pointer(&token)];
    let right = |(), _: &Seen| {
        let actual = stream.clone_dtoh(&token)?[0];
        ensure!(actual == expected, "the token should be {expected}, but is {actual}");
        Ok(())
    };
    answer.trial.case(&case.to_string(), || answer.launch(&case, &arguments), right, any)
}
