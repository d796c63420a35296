//! What a reader is told after a pass: their counters beside the solution's, and their grade.

use crate::catalog::{Grade, Lab, LabKind};
use crate::checker::Pass;
use anyhow::{Context, Result};
use course::{Table, grouped};
use judge::cost::{self, Cost};
use judge::{Measure, Report};

/// The counters that are always shown, unless nobody has any.
const OF_KERNELS: [&Cost; 7] = [
    &cost::CHAIN,
    &cost::INSTRUCTIONS,
    &cost::LOAD_SECTORS,
    &cost::STORE_SECTORS,
    &cost::WAVEFRONTS,
    &cost::BANK_CONFLICTS,
    &cost::ATOMICS,
];
const OF_THE_HOST: [&Cost; 2] = [&cost::LAUNCHES, &cost::BYTES_COPIED];
/// A counter that is within so many times the solution's is not worth a remark.
const LEVEL: f64 = 1.25;

/// The position of the case that par and grades are counted on; `None` if the check measures none.
pub fn shown_case(lab: &Lab, par: &[Measure]) -> Result<Option<usize>> {
    let Some(given) = &lab.graded_on else { return Ok(Measure::widest(par)) };
    let found = par.iter().position(|case| case.given == *given);
    found.map(Some).with_context(|| format!("{} has no case with {given}", lab.check_path()))
}

pub fn compare(lab: &Lab, report: &Report, par: &[Measure]) -> Result<Pass> {
    let mut paragraphs = Vec::new();
    let mut grades = 0;
    let both = shown_case(lab, par)?.and_then(|case| report.cases.get(case).zip(par.get(case)));
    match both {
        None => {
            paragraphs.push("This lab has no par: it gives the device no work to count.".into())
        }
        Some((yours, ours)) => {
            let table = table(lab, &[("yours", yours), ("par", ours)]);
            paragraphs.push(format!("With {}:\n{table}", yours.given));
            paragraphs.extend(remarks(lab, yours, ours));
            grades = lab.grades.iter().take_while(|grade| missed(grade, yours).is_empty()).count();
            paragraphs.extend(standing(lab, grades, yours));
        }
    }
    paragraphs.extend(report.notes.iter().cloned());
    Ok(Pass { grades, summary: paragraphs.join("\n\n") })
}

fn shown_costs(lab: &Lab, measures: &[&Measure]) -> Vec<&'static Cost> {
    let mut wanted = OF_KERNELS.to_vec();
    if lab.kind != LabKind::Kernel {
        wanted.extend(OF_THE_HOST);
    }
    if measures.iter().any(|measure| measure.free_pieces > 0) {
        wanted.push(&cost::IN_LINE);
    }
    wanted.extend(lab.grades.iter().flat_map(Grade::bounds).map(|(cost, _)| cost));
    let is_shown = |cost: &&Cost| {
        wanted.iter().any(|other| other.key == cost.key)
            && measures.iter().any(|measure| measure.total(cost) > 0)
    };
    cost::ALL.into_iter().filter(is_shown).collect()
}

/// A row for each counter, and a column for each of `columns`.
pub fn table(lab: &Lab, columns: &[(&str, &Measure)]) -> Table {
    let (names, measures): (Vec<&str>, Vec<&Measure>) = columns.iter().copied().unzip();
    let mut table = Table::new(&[&["counter"], &names[..]].concat());
    for cost in shown_costs(lab, &measures) {
        let totals = measures.iter().map(|measure| grouped(measure.total(cost)));
        table.text_row([cost.words.to_owned()].into_iter().chain(totals).collect());
    }
    table
}

/// The largest gap; and bank conflicts, which the solution's zero would keep from being a ratio.
fn remarks(lab: &Lab, yours: &Measure, ours: &Measure) -> Vec<String> {
    let where_and_how = |cost: &Cost| match yours.costliest_line(cost) {
        Some(line) => format!(", most of all here:\n{line}\nhelp: {}", cost.advice),
        None => format!(".\nhelp: {}", cost.advice),
    };
    let ratio = |cost: &Cost| yours.total(cost) as f64 / ours.total(cost) as f64;
    let costs =
        shown_costs(lab, &[ours]).into_iter().filter(|cost| cost.key != cost::BANK_CONFLICTS.key);
    let largest = costs.max_by(|a, b| ratio(a).total_cmp(&ratio(b)));
    let mut remarks = vec![match largest.filter(|cost| ratio(cost) > LEVEL) {
        Some(cost) => format!(
            "The largest gap is in {}, at {:.1} times par{}",
            cost.words,
            ratio(cost),
            where_and_how(cost)
        ),
        None => {
            "You are within a quarter of par, or ahead, on all that the solution spends.".into()
        }
    }];
    let conflicts = &cost::BANK_CONFLICTS;
    if yours.total(conflicts) > ours.total(conflicts) {
        remarks.push(format!(
            "A remark: you have more bank conflicts than par{}",
            where_and_how(conflicts)
        ));
    }
    remarks
}

/// The bounds of a grade that an answer is not within.
fn missed(grade: &Grade, yours: &Measure) -> Vec<(&'static Cost, u64)> {
    grade.bounds().filter(|(cost, most)| yours.total(cost) > *most).collect()
}

/// The grade that is earned, and what the next one needs.
fn standing(lab: &Lab, earned: usize, yours: &Measure) -> Option<String> {
    let top = lab.grades.last()?;
    let Some(next) = lab.grades.get(earned) else {
        return Some(format!("Grade: {}, which is the highest.", top.name));
    };
    let now = lab.grades[..earned].last().map_or("passed", |grade| &grade.name);
    let mut text = format!("Grade: {now}. The next is {}. {}", next.name, next.how);
    for (cost, most) in missed(next, yours) {
        let spent = grouped(yours.total(cost));
        text +=
            &format!("\nIts limit on {} is {}, and you have {spent}.", cost.words, grouped(most));
        if let Some(line) = yours.costliest_line(cost) {
            text += &format!("\n{line}");
        }
    }
    Some(text)
}
