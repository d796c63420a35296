use anyhow::Result;
use gpu::Arg;
use judge::technique::any;
use judge::{Answer, Case, random};

pub fn check(answer: &Answer) -> Result<()> {
    // The heads to turn, the angles, and the heads that follow.
    let small = [
        (2, 2, 0),
        (1, 1, 0),
        (5, 3, 2),
        (12, 32, 3),
        (7, 40, 0),
        (33, 48, 1),
        (72, 64, 8),
        (0, 4, 1),
    ];
    for (count, angles, others) in answer.trial.sizes(small, (1 << 17, 64, 8)) {
        let before = random(1, (count + others) * 2 * angles, -4.0..4.0);
        let (sines, cosines): (Vec<f32>, Vec<f32>) =
            random(2, angles, -3.0..3.0).into_iter().map(f32::sin_cos).unzip();
        let mut expected = before.clone();
        for (i, pair) in expected.chunks_mut(2).take(count * angles).enumerate() {
            let (x, y) = (pair[0], pair[1]);
            let (sine, cosine) = (sines[i % angles], cosines[i % angles]);
            pair.copy_from_slice(&[x * cosine - y * sine, x * sine + y * cosine]);
        }

        let heads = answer.stream.clone_htod(&before)?;
        let cosines = answer.stream.clone_htod(&cosines)?;
        let sines = answer.stream.clone_htod(&sines)?;
        let mut given = format!("{count} head(s) of {angles} pair(s)");
        if others > 0 {
            given += &format!(", and then {others} that must not change");
        }
        let columns = Some(2 * angles);
        let case = Case { given, margin: 1e-5, columns, ..Case::list(count * angles, 256) };
        let arguments = [
            Arg::pointer(&heads),
            Arg::value(count as u32),
            Arg::slice(&cosines),
            Arg::slice(&sines),
        ];
        answer.run(&case, &arguments, &heads, &expected, any)?;
    }
    Ok(())
}
