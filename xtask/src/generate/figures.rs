//! The numbers in the README and the docs. Each stands between two comments, which a page does not
//! show: `<!--= time sum/tuned -->174 µs<!--/-->`. CONTRIBUTING.md lists what the first may say.

use super::{Files, list};
use anyhow::{Context, Result, bail, ensure};
use course::recorded::Recorded;
use course::sweep::Sweep;
use course::timing::show;

const OPENING: &str = "<!--= ";
const MIDDLE: &str = " -->";
const CLOSING: &str = "<!--/-->";

pub fn generate(files: &mut Files) -> Result<()> {
    let recorded = Recorded::parse(&files.get("data/recorded.json")?)?;
    let sweep = Sweep::parse(&files.get("data/sweep.json")?)?;
    for path in list("docs", ".md")?.iter().map(String::as_str).chain(["README.md"]) {
        let text =
            rewrite(&files.get(path)?, &recorded, &sweep).with_context(|| format!("in {path}"))?;
        files.put(path, text);
    }
    Ok(())
}

fn rewrite(mut text: &str, recorded: &Recorded, sweep: &Sweep) -> Result<String> {
    let mut out = String::new();
    while let Some((before, rest)) = text.split_once(OPENING) {
        let (request, rest) = rest.split_once(MIDDLE).context("a figure's comment never ends")?;
        let (_, after) = (rest.split_once(CLOSING).filter(|(old, _)| !old.contains(OPENING)))
            .with_context(|| format!("`{request}` has no {CLOSING} after it"))?;
        out += &format!(
            "{before}{OPENING}{request}{MIDDLE}{}{CLOSING}",
            value(request, recorded, sweep)?
        );
        text = after;
    }
    Ok(out + text)
}

fn value(request: &str, recorded: &Recorded, sweep: &Sweep) -> Result<String> {
    Ok(match request.split(' ').collect::<Vec<_>>()[..] {
        ["labs"] => lab::all()?.len().to_string(),
        ["chapters"] => lab::chapters::all()?.len().to_string(),
        ["card", group] => recorded.card_of(group)?.into(),
        [fact @ ("card" | "cpu")] => recorded.about(fact)?.into(),
        ["sweep", "table"] => format!("\n{}\n", sweep.table()),
        ["sweep", which, operation] => sweep.figure(which, operation)?,
        ["time", name] => show(recorded.time(name)?),
        ["speed", name, other] => format!("{:.2}", speed(recorded, name, other)?),
        ["times", name, other] => format!("{:.0}", speed(recorded, name, other)?),
        [end @ ("least" | "most"), ref pairs @ ..] => {
            ensure!(!pairs.is_empty() && pairs.len() % 2 == 0, "`{request}` needs pairs");
            let speeds = pairs.chunks(2).map(|pair| speed(recorded, pair[0], pair[1]));
            let mut speeds = speeds.collect::<Result<Vec<f64>>>()?;
            speeds.sort_by(f64::total_cmp);
            format!("{:.2}", speeds[if end == "least" { 0 } else { speeds.len() - 1 }])
        }
        _ => bail!("`{request}` is no kind of figure"),
    })
}

/// How many times as fast `name` is as `other`: by their rates if both have one, and else by time.
fn speed(recorded: &Recorded, name: &str, other: &str) -> Result<f64> {
    Ok(match (recorded.rate(name), recorded.rate(other)) {
        (Ok((rate, _)), Ok((other_rate, _))) => rate / other_rate,
        _ => recorded.time(other)?.div_duration_f64(recorded.time(name)?),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stale_figure_is_replaced_and_an_unknown_one_refused() {
        let text = r#"{"format": 1, "seconds": {"a/x": 0.002, "a/y": 0.003, "a/copy": 0.001},
                       "bytes": {"a/x": 3, "a/copy": 2}}"#;
        let recorded = Recorded::parse(text).unwrap();
        let sweep = Sweep::new("card".into(), "cpu".into(), 1, Vec::new());
        let page = |request, value| format!("It is <!--= {request} -->{value}<!--/--> now.");
        for (request, expected) in [
            ("time a/x", "2.00 ms"),
            ("speed a/x a/y", "1.50"),
            ("speed a/x a/copy", "0.75"),
            ("times a/copy a/y", "3"),
            ("least a/x a/y a/x a/copy", "0.75"),
            ("most a/x a/y a/x a/copy", "1.50"),
        ] {
            assert_eq!(
                rewrite(&page(request, "9"), &recorded, &sweep).unwrap(),
                page(request, expected)
            );
        }
        assert!(rewrite(&page("time a/gone", "9"), &recorded, &sweep).is_err());
    }
}
