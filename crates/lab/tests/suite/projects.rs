//! What comes with projects: grades, pictures, `cargo lab bench`, and whole programs.

use crate::tutor::Reader;
use crate::{expect_text, need_tools};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::fs;
use std::io::Write;
use std::process::Stdio;
use testing::Suite;

pub fn add(suite: &mut Suite) -> Result<()> {
    type Test = fn(&Reader) -> Result<()>;
    let tests: [(&str, Test); 5] = [
        ("the_list_gives_each_kind", kinds),
        ("bench_counts_on_the_simulator", bench),
        ("watching_stays_for_a_higher_grade", stays),
        ("a_wrong_picture_is_saved_too", wrong_picture),
        ("a_whole_program_runs", whole_program),
    ];
    for (name, test) in tests {
        suite.test(&format!("projects::{name}"), move || test(&Reader::new()?));
    }
    for lab in lab::all()?.into_iter().filter(|lab| lab.picture.is_some()) {
        suite.test(&format!("projects::{}_draws_the_books_picture", lab.name), move || {
            need_tools()?;
            let reader = Reader::new()?;
            reader.solve(&lab.name)?;
            let picture = format!(".lab/pictures/{}.png", lab.name);
            reader.expect(&format!("check {}", lab.name), 0, &["Your picture is in"])?;
            let in_the_book = fs::read(lab::root().join(lab.picture_path()))?;
            ensure!(
                fs::read(reader.path(&picture))? == in_the_book,
                "{} is stale",
                lab.picture_path()
            );
            Ok(())
        });
    }
    Ok(())
}

fn kinds(reader: &Reader) -> Result<()> {
    let all: Vec<Value> = serde_json::from_str(&reader.expect("list --json", 0, &[])?)?;
    for (name, kind) in [("query", "host"), ("map", "kernel"), ("life", "project")] {
        ensure!(all.iter().any(|lab| lab["name"] == name && lab["kind"] == kind), "{name}");
    }
    Ok(())
}

fn bench(reader: &Reader) -> Result<()> {
    need_tools()?;
    let on_the_simulator = |name: &str, status, parts: &[&str]| {
        let output =
            reader.command(&format!("bench {name}")).env("COURSE_DEVICE", "sim").output()?;
        assert_eq!(output.status.code(), Some(status), "{output:?}");
        expect_text(&String::from_utf8(output.stdout)?, parts)
    };
    reader.solve("transpose")?;
    on_the_simulator(
        "transpose",
        0,
        &["yours  solution  ops::transpose_into", "sectors stored", "There is no time"],
    )?;
    on_the_simulator(
        "matrix_product",
        1,
        &["it is not started", "bronze", "silver", "grade is gold"],
    )?;
    reader.write(
        "exercises/ch03-kernels/map.rs",
        lab::find("map")?.solution()?.replace("32.0", "23.0"),
    )?;
    on_the_simulator(
        "map",
        1,
        &["element 0 should be", "left out until it passes", "No function"],
    )?;
    on_the_simulator("cover", 1, &["no work of yours"])
}

fn stays(reader: &Reader) -> Result<()> {
    need_tools()?;
    let lab = lab::find("whole_program")?;
    reader.write(&lab.exercise_path(), lab.right[0].source(&lab)?)?;
    let mut command = reader.command("go whole_program");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    writeln!(child.stdin.take().context("no pipe")?, "n")?;
    let screens = String::from_utf8(child.wait_with_output()?.stdout)?;
    expect_text(&screens, &["The next is gold", "press n to go on", "cover: not started"])?;
    assert_eq!(reader.status("whole_program")?, "passed");
    Ok(())
}

fn wrong_picture(reader: &Reader) -> Result<()> {
    need_tools()?;
    let lab = lab::find("spheres")?;
    reader.write(&lab.exercise_path(), lab.wrong[0].source(&lab)?)?;
    reader.expect("check spheres", 1, &["Your picture is in", "should be"])?;
    ensure!(fs::read(reader.path(".lab/pictures/spheres.png"))?.starts_with(b"\x89PNG"));
    Ok(())
}

fn whole_program(reader: &Reader) -> Result<()> {
    need_tools()?;
    let program = fs::read_to_string(lab::root().join("exercises/examples/whole.rs"))?;
    let run = |text: &str, more: &str, status, parts: &[&str]| {
        reader.write("my program.rs", text)?;
        let mut command = reader.command("run");
        let output = command
            .arg("my program.rs")
            .args(more.split_whitespace())
            .current_dir(&reader.0)
            .output()?;
        assert_eq!(output.status.code(), Some(status), "{output:?}");
        expect_text(&String::from_utf8([output.stdout, output.stderr].concat())?, parts)
    };
    run(&program, "--device sim:1", 0, &["sim:1", "ok: all 1000"])?;
    run(&program.replace("output", "areas"), "--device sim", 0, &["ok: all 1000"])?;
    let printing =
        program.replace("if i <", "if i == 7 { cuda_std::println!(\"I am {i}\") } if i <");
    run(&printing, "--device sim", 0, &["I am 7"])?;
    let imported =
        printing.replace("cuda_std::println", "println").replace("l, thread", "l, println, thread");
    run(&imported, "--device sim", 0, &["I am 7"])?;
    let as_windows_saves_it = format!("\u{feff}{}", program.replace('\n', "\r\n"));
    run(&as_windows_saves_it, "--device sim", 0, &["ok: all 1000"])?;
    run(
        &program,
        "areas --grid 1 --block 2 f32[2,3] f32[4,5] f32[_;2] --device sim",
        0,
        &["[8.0, 15.0]"],
    )?;
    run(
        &program.replace("i < widths.len()", "true"),
        "--device sim",
        1,
        &["index out of bounds", "my program.rs:"],
    )?;
    run(&program.replace("fn main", "fn start"), "", 2, &["`main` function not found"])?;
    run(&program, "--grid 1", 2, &["<KERNEL>"])?;
    run(&lab::find("map")?.solution()?, "", 2, &["name the kernel to run"])
}
