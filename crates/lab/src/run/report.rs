//! What a run prints, for people and as JSON.

use super::{Array, Ran};
use crate::Built;
use course::{Table, grouped};
use gpu::{Counters, Device};
use serde_json::{Map, Value, json};
use simulator::arguments::Style;
use std::io::Write;

/// Longer buffers are shown by their two ends.
const SHOWN_ELEMENTS: usize = 64;

/// A reader who pipes this into `head` has seen enough, and is not told off.
pub(super) fn print(text: &str) {
    let _ = writeln!(anstream::stdout(), "{text}");
}

const FOR_PEOPLE: Style = Style { quote: "", number: |text| text.unwrap_or("_".into()) };

/// Written out here because JSON libraries round 128-bit integers and widen an f32's digits.
const AS_JSON: Style = Style {
    quote: "\"",
    number: |text| match text {
        None => "null".to_owned(),
        Some(text) if text == "NaN" || text.ends_with("inf") => format!("\"{text}\""),
        Some(text) => text,
    },
};

pub(super) fn json(device: &Device, ran: &Ran) -> String {
    let buffer = |(name, array): &(String, Array)| {
        format!(
            "{}:[{}]",
            json!(name),
            ran.elements(name, array, AS_JSON).collect::<Vec<_>>().join(",")
        )
    };
    let buffers: Vec<String> = ran.buffers.iter().map(buffer).collect();
    let findings: Value = (ran.findings.iter())
        .map(|finding| {
            json!({
                "kind": finding.kind.name(),
                "severity": finding.severity.name(),
                "file": finding.location.file,
                "line": finding.location.line,
                "message": finding.summary(),
                "help": finding.help,
                "related": finding.related.iter().map(|(at, label)| json!({ "file": at.file, "line": at.line, "message": label })).collect::<Value>(),
            })
        })
        .collect();
    let named = |counters: &Counters| {
        counters
            .named()
            .into_iter()
            .map(|(name, count)| (name.to_owned(), json!(count)))
            .collect::<Map<_, _>>()
    };
    let lines = ran.lines.iter().map(
        |(at, counters)| json!({ "file": at.file, "line": at.line, "counters": named(counters) }),
    );
    format!(
        r#"{{"device":"{}","buffers":{{{}}},"findings":{findings},"counters":{},"lines":{}}}"#,
        device.id(),
        buffers.join(","),
        json!(ran.counters.as_ref().map(named)),
        json!(ran.counters.map(|_| lines.collect::<Value>())),
    )
}

pub(super) fn text(device: &Device, reason: &str, built: &Built, ran: &Ran) -> String {
    let mut parts =
        vec![format!("Ran on {device}, because {reason}."), ran.output.trim_end().to_owned()];
    parts.push(
        ran.buffers
            .iter()
            .map(|(name, array)| {
                format!("{} = {}", simulator::parameter_name(name), preview(ran, name, array))
            })
            .collect::<Vec<_>>()
            .join("\n"),
    );
    parts.extend(ran.findings.iter().map(|finding| finding.render(&built.sources, true)));
    match ran.counters {
        // The cost of a kernel that went wrong is of no interest yet.
        Some(total) if !ran.findings.iter().any(gpu::Finding::is_error) => {
            parts.extend(ran.findings.is_empty().then(|| "No mistakes found.".to_owned()));
            parts.extend([totals(&total), by_line(ran)]);
        }
        Some(_) => {}
        None => parts.push(
            "A GPU hides most mistakes and counts no costs. For those, add `--device sim`.".into(),
        ),
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

/// A buffer as the terminal shows it.
pub fn preview(ran: &Ran, name: &str, array: &Array) -> String {
    let elements = || ran.elements(name, array, FOR_PEOPLE);
    let len = elements().len();
    let join = |skip, take| elements().skip(skip).take(take).collect::<Vec<_>>().join(", ");
    match len {
        0..=SHOWN_ELEMENTS => format!("[{}]", join(0, len)),
        _ => format!("[{}, … {}] ({} elements)", join(0, 8), join(len - 4, 4), grouped(len as u64)),
    }
}

fn totals(total: &Counters) -> String {
    let mut table = Table::new(&["counter", "total"]);
    for (name, count) in total.named().into_iter().filter(|(_, count)| *count > 0) {
        table.row(&[&name.replace('_', " "), &grouped(count)]);
    }
    table.to_string()
}

/// The lines that touch memory or split a warp.
fn by_line(ran: &Ran) -> String {
    let (mut table, mut is_empty) = (
        Table::new(&[
            "line",
            "global requests",
            "sectors",
            "shared requests",
            "wavefronts",
            "divergent",
        ]),
        true,
    );
    for (location, c) in &ran.lines {
        let counts = [
            c.global_load_requests + c.global_store_requests,
            c.global_load_sectors + c.global_store_sectors,
            c.shared_load_requests + c.shared_store_requests,
            c.shared_load_wavefronts + c.shared_store_wavefronts,
            c.divergent_branches,
        ];
        if counts != [0; 5] {
            let [a, b, c, d, e] = counts.map(grouped);
            let file = location.file.rsplit(['/', '\\']).next().unwrap_or_default();
            table.row(&[&format!("{file}:{}", location.line), &a, &b, &c, &d, &e]);
            is_empty = false;
        }
    }
    if is_empty { String::new() } else { table.to_string() }
}
