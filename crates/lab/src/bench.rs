//! `cargo lab bench`: the attempt beside the solution and the library.

use crate::catalog::Lab;
use crate::checker::{self, TIME_LIMIT, from_the_top, run_judge};
use crate::{Verdict, par};
use anstream::{eprintln, println};
use anyhow::{Result, anyhow};
use course::Table;
use course::timing::{show, verdict};
use gpu::{Choice, Device};
use judge::{Aim, Measure, Order};
use std::fs;
use std::path::PathBuf;

const SOLUTION: &str = "solution";
/// A large case is checked on the CPU before it is timed, which takes longer than any lab's check.
const PATIENCE: u32 = 5;

/// Returns whether the attempt took part. Only one that passes does.
pub fn bench(lab: &Lab) -> Result<bool> {
    let (device, why) = match Choice::from_env()? {
        Choice::Cpu => (Device::simulator(), "COURSE_DEVICE is not a GPU".into()),
        choice => Device::choose(choice)?,
    };
    eprintln!("Checking {}, and building what it is to be set beside.", lab.name);
    let par = checker::par_of(lab)?;
    let Some(case) = par::shown_case(lab, &par)? else {
        println!("{} gives the device no work of yours to count or to time.", lab.name);
        return Ok(false);
    };

    let mut entrants = Vec::new();
    let attempt = checker::check(lab)?;
    match &attempt {
        Verdict::Passed(_) => entrants.push(("yours".into(), from_the_top(&lab.exercise_file()))),
        Verdict::NotStarted => println!("Yours is left out, since it is not started.\n"),
        Verdict::Failed(reason) => println!("{reason}\n\nYours is left out until it passes.\n"),
    }
    entrants.extend(examples_of_grades(lab)?);
    entrants.push((SOLUTION.into(), lab.solution_path().into()));

    let aim = if device.is_simulator() { Aim::Count } else { Aim::Time };
    let (rows, notes) = measure(lab, &entrants, aim, case)?;
    let rows: Vec<(&str, &Measure)> = rows.iter().map(|(name, row)| (name.as_str(), row)).collect();
    println!("On {device}, with {}:", rows[0].1.given);
    if device.is_simulator() {
        println!("{}\n", par::table(lab, &rows));
        println!("There is no time, because this is the simulator ({why}).");
        println!(
            "Its speed says nothing about a GPU's, but its counters are in a GPU's own units."
        );
    } else {
        println!("{}\n", times(&rows));
        println!(
            "Each answer was checked first. A time is the median of warm runs, by the GPU's clock."
        );
    }
    if let Some(top) = lab.grades.last() {
        println!("The solution's grade is {}.", top.name);
    }
    notes.iter().for_each(|note| println!("{note}"));
    Ok(attempt.is_pass())
}

/// For each grade that has an example, its name and a file that holds it.
fn examples_of_grades(lab: &Lab) -> Result<Vec<(String, PathBuf)>> {
    let folder = kernel_builder::work_dir().join("examples");
    fs::create_dir_all(&folder)?;
    let mut examples = Vec::new();
    for answer in &lab.right {
        if let Some(grade) = &answer.grade {
            let file = folder.join(format!("{}_{grade}.rs", lab.name));
            fs::write(&file, answer.source(lab)?)?;
            examples.push((grade.clone(), from_the_top(&file)));
        }
    }
    Ok(examples)
}

type Rows = Vec<(String, Measure)>;

/// A row for each entrant and each library, and notes on what is missing.
fn measure(
    lab: &Lab,
    entrants: &[(String, PathBuf)],
    aim: Aim,
    case: usize,
) -> Result<(Rows, Vec<String>)> {
    let mut rows = Rows::new();
    let mut notes = Vec::new();
    for (name, file) in entrants {
        let with_libraries = name == SOLUTION;
        let order = Order { aim, with_libraries, ..Order::default() };
        let mut report = run_judge(lab, file, order, PATIENCE * TIME_LIMIT)?
            .map_err(|reason| anyhow!("`{name}` cannot be measured:\n{reason}"))?;
        let row = report.cases.swap_remove(if aim == Aim::Time { 0 } else { case });
        report.libraries.retain(|(_, library)| library.given == row.given);
        if with_libraries && report.libraries.is_empty() && report.notes.is_empty() {
            notes.push("No function of the course's libraries does just this job.".into());
        }
        rows.push((name.clone(), row));
        rows.extend(report.libraries);
        notes.extend(report.notes);
    }
    Ok((rows, notes))
}

fn times(rows: &[(&str, &Measure)]) -> Table {
    let time = |row: &Measure| row.time.unwrap_or_default();
    let solution = rows.iter().find(|(name, _)| *name == SOLUTION).map(|(_, row)| time(row));
    let mut table = Table::new(&["answer", "time", "beside the solution"]);
    for (name, row) in rows {
        let beside = solution.filter(|_| *name != SOLUTION).map(|ours| verdict(time(row), ours));
        table.row(&[name, &show(time(row)), &beside.unwrap_or_default()]);
    }
    table
}
