//! The sweep on a page: one of its figures, or a chart with a dot for each case.

use crate::charts::{escape, svg};
use crate::directives::read;
use anyhow::Result;
use course::sweep::{GOAL, Sweep};
use std::path::Path;

/// The chart's ends, as shares of a peer's speed. A case beyond one is drawn at it.
const LEAST: f64 = 0.25;
const MOST: f64 = 8.0;
const LEFT: f64 = 160.0;
const RIGHT: f64 = 505.0;
const TOP: usize = 8;
const ROW: usize = 20;

/// `arguments` are such as `mean axis-sum`; with none, it is the chart.
pub fn of_directive(root: &Path, arguments: &str) -> Result<String> {
    let sweep = Sweep::parse(&read(root, "data/sweep.json")?)?;
    match arguments.split_once(' ').unwrap_or((arguments, "all")) {
        ("", _) => chart(&sweep),
        (which, operation) => Ok(escape(&sweep.figure(which, operation)?)),
    }
}

fn x(share: f64) -> f64 {
    LEFT + (RIGHT - LEFT) * (share.clamp(LEAST, MOST) / LEAST).log2() / (MOST / LEAST).log2()
}

fn chart(sweep: &Sweep) -> Result<String> {
    let operations = sweep.operations();
    let foot = TOP + ROW * operations.len();
    let text = |x: f64, y: usize, anchor: &str, words: &str| {
        format!(
            "<text x=\"{x:.0}\" y=\"{y}\" text-anchor=\"{anchor}\" font-size=\"14\">{}</text>",
            escape(words)
        )
    };
    let mut body = String::new();
    for (share, label) in [(0.25, "¼"), (0.5, "½"), (1.0, "1"), (2.0, "2"), (4.0, "4"), (8.0, "8+")]
    {
        let opacity = if share == 1.0 { 0.8 } else { 0.2 };
        body += &format!(
            "<path d=\"M{:.0} {TOP}V{foot}\" stroke=\"currentColor\" opacity=\"{opacity}\"/>",
            x(share)
        );
        body += &text(x(share), foot + 16, "middle", label);
    }
    body += &text(
        (LEFT + RIGHT) / 2.0,
        foot + 36,
        "middle",
        "our speed, over that of the fastest peer",
    );

    let mut said = Vec::new();
    for (row, name) in operations.iter().enumerate() {
        let (summary, y) = (sweep.summary(name)?, TOP + ROW * row + ROW / 2);
        body += &text(LEFT - 10.0, y + 5, "end", name);
        for (case, share) in &summary.shares {
            let hue = if *share < GOAL { 'b' } else { 'a' };
            body += &format!(
                "<circle cx=\"{:.1}\" cy=\"{y}\" r=\"3.5\" fill=\"var(--hue-{hue})\" opacity=\"0.6\"><title>{}: {share:.2}</title></circle>",
                x(*share),
                escape(&case.describe())
            );
        }
        let (mean, (_, worst)) = (summary.mean(), summary.worst());
        body += &format!(
            "<path d=\"M{:.1} {}v16\" stroke=\"currentColor\" stroke-width=\"2.5\"/>",
            x(mean),
            y - 8
        );
        said.push(format!("{name}: mean {mean:.2}, worst {worst:.2}"));
    }
    let svg = svg(foot + 42, &format!("A dot chart. {}.", said.join("; ")), &body);
    Ok(format!(
        "<figure>{svg}<figcaption>Further right is faster. Each dot is one shape, in a second colour if it is \
         below {GOAL}, and each bar a geometric mean. Recorded on an {}.</figcaption></figure>",
        escape(&sweep.card)
    ))
}
