#[path = "common/attending.rs"]
mod attending;

use anyhow::Result;
use attending::{MARGIN, attend, keys, queries, values};
use gpu::{Arg, LaunchConfig};
use judge::technique::any;
use judge::{Answer, Case};

pub fn check(answer: &Answer) -> Result<()> {
    let stream = &answer.stream;
    // The heads of queries, the group, the size, and the positions.
    let small = [
        (1, 1, 4, 2),
        (3, 1, 8, 1),
        (6, 2, 20, 31),
        (32, 4, 64, 33),
        (9, 3, 64, 129),
        (3, 1, 128, 128),
        (8, 8, 128, 5),
        (4, 2, 100, 67),
        (3, 3, 48, 1009),
        (1, 1, 4, 4099),
    ];
    for (heads, group, size, positions) in answer.trial.sizes(small, (32, 4, 128, 4096)) {
        let key_heads = heads / group;
        let q = queries(heads, size);
        let [k, v] = [keys, values].map(|make| make(positions * key_heads, size));
        let output_of = |(head, query): (usize, &[f32])| {
            attend(query, &k, &v, (0..positions).map(|at| at * key_heads + head / group))
        };
        let expected: Vec<f32> = q.chunks(size).enumerate().flat_map(output_of).collect();

        let [q, k, v] = [stream.clone_htod(&q)?, stream.clone_htod(&k)?, stream.clone_htod(&v)?];
        // It is filled, so an answer may leave it alone, but cannot count on zeros.
        let scores = stream.clone_htod(&vec![f32::NAN; heads * positions])?;
        let output = stream.alloc(heads * size)?;
        let given =
            format!("{heads} head(s) of {size} in groups of {group}, and {positions} position(s)");
        let config = LaunchConfig::new(heads as u32, 128);
        let case = Case { margin: MARGIN, columns: Some(size), ..Case::new(given, config) };
        let [q, k, v] = [&q, &k, &v].map(Arg::slice);
        let [size, group] = [size as u32, group as u32].map(Arg::value);
        let arguments = [q, k, v, size, group, Arg::pointer(&scores), Arg::pointer(&output)];
        answer.run(&case, &arguments, &output, &expected, any)?;
    }
    Ok(())
}
