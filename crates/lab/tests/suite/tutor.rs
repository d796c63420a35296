//! `cargo lab` as a reader uses it, on a copy of the exercises.

use crate::{expect_text, need_tools};
use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use testing::{Suite, program};

/// A progress file as format 1 wrote it. It must open whole in every later release.
const FORMAT_1: &str = r#"{"format": 1, "current": "launch", "route": "workshop", "labs": {
    "map": {"passed": "af63dc4c8601ec8c", "hints": 0, "skipped": false},
    "launch": {"passed": null, "hints": 1, "skipped": false},
    "round_trip": {"passed": null, "hints": 0, "skipped": true},
    "from_another_release": {"passed": null, "hints": 2, "skipped": false}}}"#;

pub struct Reader(pub tempfile::TempDir);

impl Reader {
    pub fn new() -> Result<Self> {
        let reader = Self(tempfile::tempdir()?);
        for lab in lab::all()? {
            reader.write(&lab.exercise_path(), lab.skeleton()?)?;
        }
        Ok(reader)
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        fs::create_dir_all(self.path(path).parent().context("no folder")?)?;
        Ok(fs::write(self.path(path), bytes)?)
    }

    pub fn solve(&self, name: &str) -> Result<()> {
        let lab = lab::find(name)?;
        self.write(&lab.exercise_path(), lab.solution()?)
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = program(env!("CARGO_BIN_EXE_lab"));
        command.args(arguments.split_whitespace()).env("COURSE_WORK", self.0.path());
        command
    }

    /// Checks the exit status and some of the text, and returns all the text.
    pub fn expect(&self, arguments: &str, status: i32, parts: &[&str]) -> Result<String> {
        let output = self.command(arguments).stdin(Stdio::null()).output()?;
        let text = String::from_utf8([output.stdout, output.stderr].concat())?;
        ensure!(output.status.code() == Some(status), "{arguments}: {}\n{text}", output.status);
        expect_text(&text, parts).map(|()| text)
    }

    pub fn status(&self, name: &str) -> Result<String> {
        let all: Vec<Value> =
            serde_json::from_slice(&self.command("list --json").output()?.stdout)?;
        let lab = all.iter().find(|lab| lab["name"] == name).context("it is not listed")?;
        ensure!(lab["exercise"] == lab::find(name)?.exercise_path() && lab["solution"].is_string());
        Ok(lab["status"].as_str().unwrap_or_default().to_owned())
    }
}

pub fn add(suite: &mut Suite) {
    type Test = fn(&Reader) -> Result<()>;
    let tests: [(&str, Test); 11] = [
        ("hints_come_one_at_a_time", hints),
        ("reset_keeps_every_attempt", reset),
        ("skipping_and_routes", routes),
        ("bad_names_and_files_are_explained", bad_input),
        ("colour_only_where_it_is_wanted", colour),
        ("format_1_opens_whole", format_1),
        ("a_pass_holds_only_for_its_text", passes),
        ("a_damaged_progress_file_is_rebuilt", damaged),
        ("a_damaged_progress_file_keeps_what_can_be_read", salvaged),
        ("an_unread_command_is_quiet_and_keeps_its_status", unread),
        ("watching_checks_each_save_and_moves_on", watching),
    ];
    for (name, test) in tests {
        suite.test(&format!("tutor::{name}"), move || test(&Reader::new()?));
    }
}

fn hints(reader: &Reader) -> Result<()> {
    ensure!(!reader.expect("hint map", 0, &["Hint 1 of 2"])?.contains("Hint 2"));
    for _ in 0..2 {
        reader.expect("hint map", 0, &["Hint 1 of 2", "Hint 2 of 2", "cargo lab solution map"])?;
    }
    reader.expect("hint", 0, &["(query)", "Hint 1 of 3"])?;
    reader.expect("solution map", 0, &["* 1.8 + 32.0", "Why it works"]).map(drop)
}

fn reset(reader: &Reader) -> Result<()> {
    let (path, skeleton) = ("exercises/ch03-kernels/map.rs", lab::find("map")?.skeleton()?);
    let attempts: [&[u8]; 2] = [b"first\r\n", b"\xff\xfe second"];
    for (attempt, copy) in attempts.iter().zip([".lab/kept/map-1.rs", ".lab/kept/map-2.rs"]) {
        reader.write(path, attempt)?;
        reader.expect("reset map", 0, &[copy])?;
        assert_eq!(fs::read(reader.path(copy))?, *attempt);
        assert_eq!(fs::read_to_string(reader.path(path))?, skeleton);
    }
    reader.expect("reset map", 0, &["already"])?;
    // If the copy cannot be kept, the attempt stays where it is.
    fs::remove_dir_all(reader.path(".lab/kept"))?;
    reader.write(".lab/kept", "in the way")?;
    reader.write(path, "third")?;
    reader.expect("reset map", 2, &["cannot keep a copy"])?;
    assert_eq!(fs::read_to_string(reader.path(path))?, "third");
    Ok(())
}

fn routes(reader: &Reader) -> Result<()> {
    reader.expect("skip", 0, &["Left query. You are on round_trip."])?;
    assert_eq!(reader.status("query")?, "skipped");
    ensure!(!reader.expect("list --route workshop", 0, &["0 of 8 passed"])?.contains("fizzbuzz"));
    reader.expect("skip", 0, &["You are on honest_timing."])?;
    reader.expect("check", 1, &["honest_timing: not started"])?;
    let catalog = lab::Catalog::load()?;
    for route in &catalog.routes {
        reader.expect("list --help", 0, &[&route.name])?;
        ensure!(!catalog.route(&route.name)?.is_empty());
    }
    Ok(())
}

fn bad_input(reader: &Reader) -> Result<()> {
    for command in ["check", "hint", "reset", "solution", "skip", "go"] {
        reader.expect(&format!("{command} grayscale"), 2, &["the nearest is `greyscale`"])?;
    }
    reader.expect("--route workshp", 2, &["the routes are whole, workshop"])?;
    reader.expect("check exercises/ch03-kernels/zip.rs", 1, &["zip: not started"])?;
    reader.write("exercises/ch03-kernels/zip.rs", b"\xff\xfeu\0s\0e\0")?;
    reader.expect("check zip", 1, &["is not UTF-8"])?;
    fs::remove_file(reader.path("exercises/ch03-kernels/zip.rs"))?;
    reader.expect("check zip", 1, &["`cargo lab reset zip` puts it back"])?;
    reader.expect("reset zip", 0, &[])?;
    reader.expect("check zip", 1, &["zip: not started"])?;
    reader.expect("devices", 0, &["sim:3", "`auto` means"]).map(drop)
}

fn colour(reader: &Reader) -> Result<()> {
    let has_colour = |command: &mut Command| anyhow::Ok(command.output()?.stdout.contains(&0x1b));
    ensure!(has_colour(reader.command("list").env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"))?);
    ensure!(!has_colour(reader.command("list").env("CLICOLOR_FORCE", "1"))?);
    ensure!(!has_colour(
        reader.command("list").env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE")
    )?);
    Ok(())
}

fn format_1(reader: &Reader) -> Result<()> {
    reader.write(".lab/progress.json", FORMAT_1)?;
    reader.write("exercises/ch03-kernels/map.rs", "a")?;
    reader.expect("hint", 0, &["(launch)", "Hint 2 of 3"])?;
    assert_eq!([reader.status("map")?, reader.status("round_trip")?], ["passed", "skipped"]);
    let saved = fs::read_to_string(reader.path(".lab/progress.json"))?;
    expect_text(&saved, &["from_another_release", "workshop"])?;

    let newer = FORMAT_1.replace("\"format\": 1", "\"format\": 99");
    reader.write(".lab/progress.json", &newer)?;
    reader.expect("hint", 2, &["format 99, from a newer course"])?;
    assert_eq!(fs::read_to_string(reader.path(".lab/progress.json"))?, newer);
    Ok(())
}

fn passes(reader: &Reader) -> Result<()> {
    need_tools()?;
    reader.write("exercises/ch03-kernels/zip.rs", "this does not compile")?;
    reader.solve("map")?;
    assert_eq!(reader.status("map")?, "started");
    reader.expect("check zip", 1, &["error", "zip: not passed yet"])?;
    reader.expect("check map", 0, &["map: passed"])?;
    assert_eq!(reader.status("map")?, "passed");
    reader.write("exercises/ch03-kernels/map.rs", "changed")?;
    assert_eq!(reader.status("map")?, "started");
    Ok(())
}

fn damaged(reader: &Reader) -> Result<()> {
    need_tools()?;
    reader.solve("query")?;
    let damage = ["", &FORMAT_1[..60], "[]", r#"{"format": 1, "labs": 7}"#];
    for (text, number) in damage.into_iter().zip(1..) {
        reader.write(".lab/progress.json", text)?;
        let copy = format!(".lab/kept/progress-{number}.json");
        reader.expect("list --route whole", 0, &["damaged", &copy, "] 1 of"])?;
        assert_eq!(fs::read_to_string(reader.path(&copy))?, text);
    }
    ensure!(!reader.expect("list", 0, &["] 1 of"])?.contains("damaged"));
    Ok(())
}

fn salvaged(reader: &Reader) -> Result<()> {
    let rebuilt = |damaged: &[u8], words: &[&str]| -> Result<Value> {
        reader.write(".lab/progress.json", damaged)?;
        reader.expect("solution map", 0, words)?;
        Ok(serde_json::from_slice(&fs::read(reader.path(".lab/progress.json"))?)?)
    };
    let whole: Value = serde_json::from_str(FORMAT_1)?;
    let kept = ["Kept: your route, workshop", "are on, launch", "skips of 4 lab(s)"];
    let utf16: Vec<u8> = FORMAT_1.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(rebuilt(&utf16, &kept)?, whole);
    assert_eq!(rebuilt(FORMAT_1.trim_end_matches('}').as_bytes(), &kept)?, whole);

    let mut expected = whole.clone();
    expected["labs"]["launch"]["hints"] = 0.into();
    let wrong_type = FORMAT_1.replace("\"hints\": 1", "\"hints\": -1");
    assert_eq!(rebuilt(wrong_type.as_bytes(), &["Lost: part of the record of launch"])?, expected);

    let (cut_short, _) = FORMAT_1.split_once("shop").context("it has no route")?;
    let left = rebuilt(cut_short.as_bytes(), &["Lost: your route", "cargo lab --route NAME"])?;
    assert_eq!((&left["route"], &left["current"]), (&Value::Null, &whole["current"]));
    Ok(())
}

fn unread(reader: &Reader) -> Result<()> {
    for (arguments, expected) in [("list", 0), ("devices", 0), ("check zip", 1)] {
        let (status, said) = testing::run_unread(&mut reader.command(arguments))?;
        assert_eq!((status, said.as_str()), (Some(expected), ""), "{arguments}");
    }
    let mut failing = reader.command("run gone.ptx k --grid 1 --block 1 --device sim --json");
    assert_eq!(testing::run_unread(&mut failing)?.0, Some(2));
    Ok(())
}

fn watching(reader: &Reader) -> Result<()> {
    need_tools()?;
    reader.expect("", 0, &["Query a device", "query: not started"])?;
    let (status, said) = testing::run_unread(&mut reader.command(""))?;
    ensure!(status == Some(0) && !said.contains("error"), "unread, it says: {said}");
    let mut child = reader
        .command("go map")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let (mut keys, screen) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(screen)
            .lines()
            .map_while(std::io::Result::ok)
            .try_for_each(|l| sender.send(l))
    });
    let see = |words: &str| loop {
        match lines.recv_timeout(Duration::from_secs(600)) {
            Ok(line) if line.contains(words) => return Ok(()),
            Ok(_) => {}
            Err(_) => bail!("`{words}` never appeared"),
        }
    };
    see("map: not started")?;
    let wrong = lab::find("map")?.solution()?.replace("+ 32.0", "+ 23.0");
    reader.write("exercises/ch03-kernels/map.rs", wrong)?;
    see("element 0 should be")?;
    writeln!(keys, "h")?;
    see("Hint 1 of 2")?;
    reader.solve("map")?;
    see("How map did")?;
    see("zip: not started")?;
    see("map passed. Press s")?;
    writeln!(keys, "s\nn\ng colatz\ng collatz\nr\ny\nq")?;
    [
        "Why it works",
        "guard: not started",
        "nearest is `collatz`",
        "collatz: not started",
        "already as it was",
    ]
    .into_iter()
    .try_for_each(see)?;
    ensure!(child.wait()?.success());
    assert_eq!([reader.status("map")?, reader.status("zip")?], ["passed", "skipped"]);
    assert_eq!(
        fs::read_to_string(reader.path("exercises/ch03-kernels/map.rs"))?,
        lab::find("map")?.solution()?
    );
    Ok(())
}
