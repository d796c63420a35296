mod bad_models;

use anyhow::{Context, Result, ensure};
use ch18_language_model::{perplexity::perplexity, talk};
use gpu::Device;
use hub::Source;
use serde_json::Value;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use testing::expect_text;
use transformer::{Bits, Config, Files, NAME, STEPS, Sequence, Text, Way};

const PROGRAM: &str = env!("CARGO_BIN_EXE_ch18-language-model");
const EXPECTED: &[&str] = &[
    "[1000,    0,    0,    0]",
    "Plain, with one layer: 15 launches; 8 B to the device, 4 B back",
    "Fused, with one layer: 8 launches",
    "== Where the time goes ==",
];
/// What transformers made of the published model.
const ANSWERS: &str = include_str!("../../../data/language/answers.json");

fn main() -> std::process::ExitCode {
    let mut suite = testing::chapter_suite(PROGRAM, EXPECTED);
    suite.experiments(&ch18_language_model::EXPERIMENTS);
    // The simulator would take minutes over the longer answers.
    suite.test("sim::the_answers_are_transformers", || as_transformers("sim", 2));
    suite.on_gpu("the_answers_are_transformers", |device| {
        as_transformers(&device.id().to_string(), usize::MAX)
    });
    suite.on_gpu("the_perplexity_is_transformers", same_perplexity);
    suite.test("yours_are_swapped_in_once_they_pass", yours);
    suite.test("a_conversation_remembers_until_it_is_full", conversation);
    suite.test("any_prompt_gets_an_answer", any_prompt);
    suite.test("a_seed_fixes_the_answer", seeds);
    suite.test("an_answer_stops_quietly_when_unread", || {
        let (status, said) = testing::run_unread(&mut program(&tiny(), &["--prompt", "Hi"]))?;
        ensure!(status == Some(0) && !said.contains("error"), "it ended with {status:?}: {said}");
        Ok(())
    });
    suite.test("with_no_network_it_says_so", offline);
    suite.test("bad_models_are_named", bad_models::all);
    suite.run()
}

fn tiny() -> PathBuf {
    lab::root().join("data/language/tiny")
}

fn program(model: &Path, arguments: &[&str]) -> Command {
    let mut command = testing::program(PROGRAM);
    command.arg("--model").arg(model).args(arguments);
    if !arguments.contains(&"--device") {
        command.args(["--device", "sim"]);
    }
    command
}

/// Each line of its output as JSON, and what else it said.
fn answers(mut command: Command, input: &str) -> Result<(Vec<Value>, String)> {
    command.arg("--json").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn()?;
    child.stdin.take().context("no input")?.write_all(input.as_bytes())?;
    let output = child.wait_with_output()?;
    let said = String::from_utf8(output.stderr)?;
    ensure!(output.status.success(), "{said}");
    let lines = String::from_utf8(output.stdout)?
        .lines()
        .map(serde_json::from_str)
        .collect::<Result<_, _>>()?;
    Ok((lines, said))
}

fn answer(model: &Path, arguments: &[&str]) -> Result<Value> {
    let (lines, _) = answers(program(model, arguments), "")?;
    ensure!(lines.len() == 1, "there should be one line, not {lines:?}");
    Ok(lines[0].clone())
}

fn needs_the_model() -> Result<Source> {
    let source = Source::Name(NAME.into());
    testing::needs_model(NAME, Files::are_here(&source)).map(|()| source)
}

/// Compares what `run` gives, with those options, with a recorded answer.
fn expect_recorded(recorded: &Value, run: impl FnOnce(&[&str]) -> Result<Value>) -> Result<()> {
    let tokens = recorded["ids"].as_array().context("no ids")?.len().to_string();
    let mut arguments =
        vec!["--prompt", recorded["prompt"].as_str().context("no prompt")?, "--tokens", &tokens];
    arguments.extend((recorded["raw"] == true).then_some("--raw"));
    let found = run(&arguments)?;
    for field in ["prompt_ids", "ids", "text"] {
        ensure!(found[field] == recorded[field], "{found} should be as {recorded}");
    }
    Ok(())
}

fn as_transformers(device: &str, count: usize) -> Result<()> {
    needs_the_model()?;
    let recorded: Value = serde_json::from_str(ANSWERS)?;
    for recorded in recorded["answers"].as_array().context("no answers")?.iter().take(count) {
        expect_recorded(recorded, |arguments| {
            answer(Path::new(NAME), &[arguments, &["--device", device]].concat())
        })?;
    }
    Ok(())
}

fn same_perplexity(device: &Device) -> Result<()> {
    let source = &needs_the_model()?;
    let sample = plain_text::normalise(include_str!("../../../data/language/sample.txt"));
    let tokens = Text::open(source)?.encode(&sample)?;
    let model = talk::load(device, source, &Config::open(source)?, Bits::Sixteen)?;
    let found = perplexity(&mut Sequence::new(&model, Way::Graph)?, &tokens)?;
    let expected =
        serde_json::from_str::<Value>(ANSWERS)?["perplexity"].as_f64().context("no perplexity")?;
    ensure!((found - expected).abs() < 0.005, "it should be {expected}, but is {found}");
    Ok(())
}

fn yours() -> Result<()> {
    kernel_tests::need_tools()?;
    let work = tempfile::tempdir()?;
    let run = |model: &Path, arguments: &[&str]| {
        let mut command = program(model, arguments);
        command.arg("--yours").env("COURSE_WORK", work.path());
        answers(command, "").map(|(lines, said)| (lines[0].clone(), said))
    };
    let asked = ["--prompt", "Hi", "--tokens", "12", "--bits", "4", "--temperature", "0.7"];
    let ours = answer(&tiny(), &asked)?;
    let (found, said) = run(&tiny(), &asked)?;
    ensure!(found == ours && !said.contains("yours"), "{said}");

    // Each answer is saved, with the hash of its text, as a pass leaves it.
    let pass = |edit: fn(String) -> String| -> Result<()> {
        let mut labs = serde_json::Map::new();
        for name in STEPS {
            let lab = lab::find(name)?;
            let (file, text) = (work.path().join(lab.exercise_path()), edit(lab.solution()?));
            std::fs::create_dir_all(file.parent().context("no folder")?)?;
            std::fs::write(file, &text)?;
            labs.insert(name.into(), serde_json::json!({ "passed": lab::fingerprint(&text) }));
        }
        let progress = serde_json::json!({ "format": 1, "labs": labs });
        Ok(std::fs::write(work.path().join(".lab/progress.json"), progress.to_string())?)
    };
    // A kernel that panics shows that it is the reader's that runs.
    pass(|text| {
        if text.contains("fn sample(") {
            text.replace("token: *mut u32) {", "token: *mut u32) { assert!(logits.is_empty());")
        } else {
            text
        }
    })?;
    expect_text(&format!("{:?}", run(&tiny(), &asked)), &["logits.is_empty()"])?;

    pass(|text| text)?;
    let (found, said) = run(&tiny(), &asked)?;
    ensure!(
        found == ours && said.matches(" yours").count() == STEPS.len(),
        "{found} should be {ours}: {said}"
    );
    if needs_the_model().is_ok() {
        let recorded = &serde_json::from_str::<Value>(ANSWERS)?["answers"][2];
        expect_recorded(recorded, |arguments| Ok(run(Path::new(NAME), arguments)?.0))?;
    }

    std::fs::write(work.path().join(lab::find("rotate")?.exercise_path()), "edited")?;
    expect_text(&run(&tiny(), &asked)?.1, &["until `cargo lab check rotate` passes"])
}

fn conversation() -> Result<()> {
    let long = "z".repeat(118);
    let (turns, said) =
        answers(program(&tiny(), &["--tokens", "3"]), &format!("one\r\n\ntwo\n{long}"))?;
    let prompts: Vec<&Vec<Value>> =
        turns.iter().filter_map(|turn| turn["prompt_ids"].as_array()).collect();
    ensure!(prompts.len() == 3 && prompts[1].starts_with(prompts[0]), "{prompts:?}");
    ensure!(said.matches("has forgotten the start").count() == 1, "{said}");
    // With the others forgotten, the last answer owes nothing to what the cache held.
    ensure!(turns[2] == answer(&tiny(), &["--tokens", "3", "--prompt", &long])?);
    ensure!(turns[0] == answer(&tiny(), &["--tokens", "3", "--prompt", "one"])?);
    Ok(())
}

fn any_prompt() -> Result<()> {
    let count = |answer: &Value, field: &str| answer[field].as_array().map(Vec::len);
    for (arguments, prompt_tokens, tokens) in [
        (&["--prompt", "", "--raw", "--tokens", "2"][..], 1, 2),
        (&["--prompt", "", "--tokens", "2"], 6, 2),
        (&["--prompt", "-Я🦀", "--raw", "--tokens", "0"], 7, 0),
        (&["--prompt", &"z".repeat(126), "--raw"], 126, 2),
    ] {
        let found = answer(&tiny(), arguments)?;
        ensure!(
            [count(&found, "prompt_ids"), count(&found, "ids")]
                == [Some(prompt_tokens), Some(tokens)],
            "{found}"
        );
    }
    let too_long = answer(&tiny(), &["--prompt", &"z".repeat(128), "--raw"]);
    expect_text(
        &format!("{too_long:?}"),
        &["the prompt has 128 tokens, and the model's context holds 128"],
    )?;
    expect_text(
        &format!("{:?}", answer(&tiny(), &["--prompt", "!"])),
        &["no shouting", "--raw leaves it out"],
    )?;
    expect_text(
        &format!("{:?}", answer(&tiny(), &["--temperature", "nan"])),
        &["a temperature is a number"],
    )
}

fn seeds() -> Result<()> {
    let with = |seed: &str| {
        answer(&tiny(), &["--prompt", "a", "--tokens", "8", "--temperature", "1", "--seed", seed])
    };
    let first = with("1")?;
    ensure!(first == with("1")? && first != with("2")?);
    Ok(())
}

fn offline() -> Result<()> {
    let folder = tempfile::tempdir()?;
    for (arguments, status) in [(["--size", "9"], 0), (["--prompt", "Hi"], 1)] {
        let mut command = testing::program(PROGRAM);
        let output = command
            .args(arguments)
            .env("HF_HOME", folder.path())
            .env("HF_HUB_OFFLINE", "1")
            .output()?;
        let text = String::from_utf8([output.stdout, output.stderr].concat())?;
        ensure!(output.status.code() == Some(status), "{text}");
        expect_text(&text, &[NAME, "it has not been downloaded"])?;
    }
    Ok(())
}
