//! `--model`, on what PyTorch really exported; and the chapter with and without ONNX Runtime.

use crate::PROGRAM;
use anyhow::{Result, ensure};
use arrays::Array;
use gpu::Device;
use tempfile::TempDir;
use testing::{Suite, expect_text, program, run_program};

macro_rules! files {
    ($($name:literal),*) => { [$(($name, &include_bytes!(concat!("../../../data/models/", $name))[..])),*] };
}

fn exported() -> Result<TempDir> {
    let folder = tempfile::tempdir()?;
    for (name, bytes) in
        files!("dynamo.onnx", "dynamo.onnx.data", "script.onnx", "images.npy", "chances.npy")
    {
        std::fs::write(folder.path().join(name), bytes)?;
    }
    Ok(folder)
}

/// Checks the exit status, and gives all that was printed.
pub fn run(
    folder: &TempDir,
    arguments: &str,
    library: Option<&str>,
    status: i32,
) -> Result<String> {
    let mut command = program(PROGRAM);
    command
        .args(arguments.split_whitespace())
        .current_dir(folder)
        .envs(library.map(|path| ("ORT_DYLIB_PATH", path)));
    let output = command.output()?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    ensure!(output.status.code() == Some(status), "it ended with {}:\n{text}", output.status);
    Ok(text)
}

fn gives_pytorchs_answers(how: &str) -> Result<String> {
    let (folder, device, mut text) = (exported()?, Device::simulator(), String::new());
    let load = |name| Array::load(&device, &folder.path().join(name))?.to_ndarray();
    for model in ["dynamo", "script"] {
        text += &run(
            &folder,
            &format!("--model {model}.onnx --input images.npy --output y.npy {how}"),
            None,
            0,
        )?;
        let (found, expected) = (load("y.npy")?, load("chances.npy")?);
        ensure!(
            found.shape() == expected.shape()
                && (&found - &expected).iter().all(|gap| gap.abs() < 1e-6),
            "{found} should be {expected}"
        );
        std::fs::remove_file(folder.path().join("y.npy"))?;
    }
    Ok(text)
}

pub fn add(suite: &mut Suite) {
    suite.on_both("pytorchs_exports_run", |device| {
        gives_pytorchs_answers(&format!("--device {}", device.id())).map(drop)
    });
    suite.test("pytorchs_exports_run_on_onnx_runtime", || {
        testing::needs_ort(onnx_runtime::Runtime::load()?)?;
        expect_text(&gives_pytorchs_answers("--provider cpu")?, &["CPUExecutionProvider"])
    });
    suite.test("the_exported_network_guesses_the_same_in_onnx_runtime", || {
        testing::needs_ort(onnx_runtime::Runtime::load()?)?;
        let (status, text) = run_program(PROGRAM, &[])?;
        ensure!(status == Some(0), "{text}");
        expect_text(&text, &["it ran on CPUExecutionProvider\nok: all 362 guesses are the same"])
    });
    suite.test("asking_for_cuda_never_runs_on_the_cpu", || {
        testing::needs_ort(onnx_runtime::Runtime::load()?)?;
        let (folder, arguments) =
            (exported()?, "--model script.onnx --input images.npy --output y.npy --provider cuda");
        if let Ok(text) = run(&folder, arguments, None, 0) {
            return expect_text(&text, &["ran on [\"CUDAExecutionProvider\"]"]);
        }
        ensure!(!folder.path().join("y.npy").exists(), "it wrote an output");
        expect_text(&run(&folder, arguments, None, 1)?, &["has no CUDA provider here"])
    });
    suite.test("without_onnx_runtime_it_says_so", || {
        let folder = exported()?;
        expect_text(
            &run(&folder, "--model script.onnx --provider cpu", Some(""), 1)?,
            &["pip install"],
        )?;
        expect_text(
            &run(&folder, "--model script.onnx --provider cpu", Some("./images.npy"), 1)?,
            &["cannot load ONNX Runtime from"],
        )
    });
    suite.test("an_output_is_never_a_file_in_use", || {
        let folder = exported()?;
        std::fs::hard_link(folder.path().join("images.npy"), folder.path().join("link.npy"))?;
        for output in ["link.npy", "dynamo.onnx.data"] {
            let arguments = format!("--model dynamo.onnx --input images.npy --output {output}");
            expect_text(&run(&folder, &arguments, None, 1)?, &["would lose what it holds"])?;
        }
        Ok(())
    });
    suite.test("a_model_stops_quietly_when_unread", || {
        let folder = exported()?;
        let model = folder.path().join("script.onnx");
        testing::expect_a_quiet_stop(PROGRAM, &["--model", &model.to_string_lossy()])
    });
    suite.test("mistakes_with_files_lose_nothing", || {
        let folder = exported()?;
        std::fs::remove_file(folder.path().join("dynamo.onnx.data"))?;
        std::fs::File::create(folder.path().join("huge.onnx"))?.set_len((1 << 30) + 1)?;
        for (arguments, words) in [
            (
                "--model script.onnx --input images.npy --output ./images.npy",
                "would lose what it holds",
            ),
            (
                "--model script.onnx --input images.npy --output a.npy b.npy",
                "1 output(s), and --output names 2",
            ),
            (
                "--model script.onnx --input chances.npy",
                "takes `images`: float32 [batch, 3, 8, 8], and was given the shape [5, 4]",
            ),
            (
                "--model dynamo.onnx --input images.npy",
                "cannot read its numbers from dynamo.onnx.data",
            ),
            ("--model images.npy", "not an ONNX file"),
            ("--model huge.onnx", "the limit is 1 GiB"),
        ] {
            expect_text(&run(&folder, arguments, None, 1)?, &[words])?;
        }
        Ok(())
    });
}
