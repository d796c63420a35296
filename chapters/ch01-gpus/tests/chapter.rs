use anyhow::{Result, ensure};
use std::process::{Command, ExitCode};
use testing::{Ignored, chapter_suite, expect_text, program};

const PROGRAM: &str = env!("CARGO_BIN_EXE_ch01-gpus");

fn main() -> ExitCode {
    let mut suite =
        chapter_suite(PROGRAM, &["the device's was still 0.5", "values match the CPU's"]);
    suite.test("an_old_driver_gets_a_sentence", an_old_driver_gets_a_sentence);
    suite.run()
}

/// Stands in a driver that can only tell its version, so that any other call would panic.
fn an_old_driver_gets_a_sentence() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let source = folder.path().join("cuda.rs");
    std::fs::write(
        &source,
        "#[no_mangle] pub extern \"C\" fn cuDriverGetVersion(version: &mut i32) -> i32 { *version = 11020; 0 }",
    )?;
    let rustc = Command::new("rustc")
        .arg("--crate-type=cdylib")
        .arg(&source)
        .arg("--out-dir")
        .arg(folder.path())
        .status();
    ensure!(cfg!(target_os = "linux") && rustc.is_ok(), Ignored("needs Linux and rustc".into()));
    for (device, succeeds, words) in
        [("auto", true, "Running on sim:0"), ("gpu", false, "cannot use gpu:0")]
    {
        let output = program(PROGRAM)
            .args(["--device", device])
            .env("LD_LIBRARY_PATH", folder.path())
            .output()?;
        assert_eq!(output.status.success(), succeeds);
        expect_text(
            &String::from_utf8_lossy(&[output.stdout, output.stderr].concat()),
            &[words, "supports CUDA 11.2", "update it to release 525"],
        )?;
    }
    Ok(())
}
