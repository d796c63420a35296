//! Charts of the recorded figures, as SVG that follows the book's theme.

use crate::directives::read;
use anyhow::{Result, bail};
use course::recorded::Recorded;
use course::timing::show;
use serde::Serialize;
use std::path::Path;

/// Contenders that are not the course's own. Their bars have another colour.
const PEERS: [&str; 9] =
    ["copy", "cuBLAS", "cuDNN", "cuSPARSE", "CuPy", "FA2", "PyTorch", "pyarrow", "transformers"];

#[derive(Serialize)]
pub struct Chart {
    pub svg: String,
    /// Plain text.
    pub caption: String,
}

/// `directive` is such as `chart sum`. The reader's `own` figures are drawn beside ours, in green.
pub fn of_directive(root: &Path, directive: &str, own: Option<&Recorded>) -> Result<Chart> {
    let recorded = Recorded::parse(&read(root, "data/recorded.json")?)?;
    let (kind, group) = directive.split_once(' ').unwrap_or_default();
    let has_a_figure =
        |own: &&Recorded| recorded.group(group).iter().any(|it| own.time(it).is_ok());
    let measured = own.filter(has_a_figure);
    let mut chart = match kind {
        "chart" => bars(&recorded, group, measured)?,
        "roofline" => roofline(&recorded, group, measured)?,
        _ => bail!("`{directive}` is not a chart"),
    };
    if let Some(own) = own {
        let card = own.about("card")?;
        chart.caption += &match measured {
            Some(own) => format!(" Green is your {card}, with {}.", own.setting(group)?),
            None => format!(" It could not be measured on your {card}."),
        };
    }
    Ok(chart)
}

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

pub fn svg(height: usize, description: &str, body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 520 {height}\" role=\"img\" \
         aria-label=\"{}\" fill=\"currentColor\" font-size=\"15\">{body}</svg>",
        escape(description)
    )
}

/// Rate against arithmetic intensity, both on scales of powers of ten, under the two roofs.
fn roofline(recorded: &Recorded, group: &str, own: Option<&Recorded>) -> Result<Chart> {
    let (memory, arithmetic) = ("roofs/copy", "roofs/multiply-adds");
    let (bandwidth, peak) = (recorded.rate(memory)?.0, recorded.rate(arithmetic)?.0);
    let x = |intensity: f64| 70.0 + 110.0 * (intensity.log10() + 2.0);
    let y = |rate: f64| 290.0 - 90.0 * (rate.log10() - 11.0);
    let text = |x: f64, y: f64, anchor: &str, words: &str| {
        format!(
            "<text x=\"{x:.0}\" y=\"{y:.0}\" text-anchor=\"{anchor}\" font-size=\"13\">{words}</text>"
        )
    };
    let mut body = String::new();
    let mut rule = |path: String| {
        body += &format!("<path d=\"{path}\" stroke=\"currentColor\" opacity=\"0.2\"/>")
    };
    let (across, up) = ([0.01, 0.1, 1.0, 10.0, 100.0], [0.1, 1.0, 10.0, 100.0]);
    across.iter().for_each(|at| rule(format!("M{:.0} 20V290", x(*at))));
    up.iter().for_each(|at| rule(format!("M70 {:.0}H510", y(at * 1e12))));
    body.extend(across.map(|at| text(x(at), 308.0, "middle", &at.to_string())));
    body.extend(up.map(|at| text(62.0, y(at * 1e12) + 4.0, "end", &at.to_string())));
    body += &text(290.0, 328.0, "middle", "flops for each byte asked of global memory");
    body += &text(4.0, 11.0, "start", "TFLOP/s");

    let (foot, ridge, top) = (x(1e11 / bandwidth), x(peak / bandwidth), y(peak));
    body += &format!(
        "<path d=\"M{foot:.0} 290L{ridge:.0} {top:.0}H510\" fill=\"none\" stroke=\"var(--hue-b)\" stroke-width=\"3\"/>"
    );
    body += &text(
        ridge - 12.0,
        top - 2.0,
        "end",
        &format!("arithmetic: {}", recorded.show_rate(arithmetic)?),
    );
    body += &text(
        x(0.25) + 12.0,
        y(0.25 * bandwidth) + 12.0,
        "start",
        &format!("memory: {}", recorded.show_rate(memory)?),
    );

    let (mut said, mut label_y) = (Vec::new(), f64::INFINITY);
    for name in recorded.group(group) {
        let Some(intensity) = recorded.intensity(name) else { continue };
        let (x, y, label) = (x(intensity), y(recorded.rate(name)?.0), Recorded::label(name));
        body += &format!("<circle cx=\"{x:.0}\" cy=\"{y:.0}\" r=\"4\" fill=\"var(--hue-a)\"/>");
        if x > 400.0 {
            // The last rungs lie almost on one spot, so their labels stand aside, one above another.
            label_y = (y + 32.0).min(label_y - 15.0);
            body += &format!(
                "<path d=\"M{x:.0} {y:.0}L460 {:.0}\" stroke=\"currentColor\" opacity=\"0.5\"/>",
                label_y - 4.0
            );
            body += &text(462.0, label_y, "start", &label);
        } else if x > 300.0 {
            body += &text(x + 8.0, y + 14.0, "start", &label);
        } else {
            body += &text(x - 8.0, y - 4.0, "end", &label);
        }
        said.push(format!("{label}: {} at {intensity:.2} flops a byte", recorded.show_rate(name)?));
    }
    if let Some(own) = own {
        // A slower card's figures may fall below the chart, and then they stand at its foot.
        let y = |rate: f64| y(rate).clamp(20.0, 290.0);
        if let (Ok((bandwidth, _)), Ok((peak, _))) = (own.rate(memory), own.rate(arithmetic)) {
            let (foot, ridge, top) = (x(1e11 / bandwidth), x(peak / bandwidth).min(510.0), y(peak));
            body += &format!(
                "<path d=\"M{foot:.0} 290L{ridge:.0} {top:.0}H510\" fill=\"none\" stroke=\"var(--hue-c)\" \
                 stroke-width=\"2\" stroke-dasharray=\"6 4\"/>"
            );
        }
        for name in own.group(group) {
            let Some(intensity) = recorded.intensity(name) else { continue };
            let (x, y) = (x(intensity), y(own.rate(name)?.0));
            body += &format!(
                "<circle cx=\"{x:.0}\" cy=\"{y:.0}\" r=\"6\" fill=\"none\" stroke=\"var(--hue-c)\" stroke-width=\"2\"/>"
            );
            said.push(format!("yours, {}: {}", Recorded::label(name), own.show_rate(name)?));
        }
    }
    let svg = svg(334, &format!("A roofline chart. {}.", said.join("; ")), &body);
    Ok(Chart { svg, caption: format!("Recorded on an {}.", recorded.about("card")?) })
}

struct Bar {
    label: String,
    value: f64,
    text: String,
    is_own: bool,
}

/// A bar for each figure of `group`: its rate if they all have one, and otherwise its time.
fn bars(recorded: &Recorded, group: &str, own: Option<&Recorded>) -> Result<Chart> {
    let (setting, names) = (recorded.setting(group)?, recorded.group(group));
    let by_rate = names.iter().all(|name| recorded.rate(name).is_ok());
    let bar = |figures: &Recorded, name: &str, is_own| -> Result<Bar> {
        let time = figures.time(name)?;
        let (value, text) = match by_rate {
            true => (figures.rate(name)?.0, figures.show_rate(name)?),
            false => (time.as_secs_f64(), show(time)),
        };
        Ok(Bar { label: Recorded::label(name), value, text, is_own })
    };
    let mut bars = Vec::new();
    for name in names {
        bars.push(bar(recorded, name, false)?);
        bars.extend(own.and_then(|own| bar(own, name, true).ok()));
    }
    let longest = bars.iter().map(|bar| bar.value).fold(0.0, f64::max);
    let left = 12 + 8 * bars.iter().map(|bar| bar.label.chars().count()).max().unwrap_or(0);

    let (mut body, mut said, mut y) = (String::new(), Vec::new(), 4);
    for Bar { label, value, text, is_own } in &bars {
        let width = (value / longest * (415 - left) as f64).max(1.0);
        let is_a_peer = PEERS.iter().any(|peer| label.starts_with(peer));
        let (hue, shown) = match (is_own, is_a_peer) {
            (true, _) => ('c', "yours".into()),
            (_, true) => ('b', escape(label)),
            _ => ('a', escape(label)),
        };
        y -= if *is_own { 7 } else { 0 };
        body += &format!(
            "<text x=\"{}\" y=\"{baseline}\" text-anchor=\"end\"{}>{shown}</text>\
             <rect x=\"{left}\" y=\"{y}\" width=\"{width:.1}\" height=\"20\" fill=\"var(--hue-{hue})\"/>\
             <text x=\"{:.1}\" y=\"{baseline}\">{text}</text>",
            left - 8,
            if *is_own { " fill=\"var(--hue-c)\"" } else { "" },
            left as f64 + width + 6.0,
            baseline = y + 15,
        );
        y += 28;
        said.push(format!("{}{label}: {text}", if *is_own { "yours, " } else { "" }));
    }
    let svg = svg(y - 2, &format!("A bar chart. {}.", said.join("; ")), &body);
    let (better, card) = (if by_rate { "Longer" } else { "Shorter" }, recorded.card_of(group)?);
    Ok(Chart {
        svg,
        caption: format!("{better} is faster. Recorded on an {card}, with {setting}."),
    })
}
