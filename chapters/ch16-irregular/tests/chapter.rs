use anyhow::{Result, ensure};
use testing::{expect_text, run_program};

const PROGRAM: &str = env!("CARGO_BIN_EXE_ch16-irregular");
/// The ranks and the levels are also what NetworkX gives.
const EXPECTED: &[&str] = &[
    "offsets   0  2  2  7  8",
    "with x all ones, y is [3.0, 0.0, 25.0, 8.0]",
    "2,215 rows, 2,215 columns and 14,794 entries",
    "11.07",
    "enum std::option::Option",
    "1,209",
    "The greatest distance is 5.",
];

fn main() -> std::process::ExitCode {
    let mut suite = testing::chapter_suite(PROGRAM, EXPECTED);
    suite.experiments(&ch16_irregular::EXPERIMENTS);
    suite.test("a_readers_files_are_run", own_files);
    suite.test("a_readers_mistakes_are_named", mistakes);
    suite.run()
}

fn run(kind: &str, rest: &str, options: &[&str], status: i32) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("my matrix.mtx");
    std::fs::write(&path, format!("%%MatrixMarket matrix coordinate {kind}\n{rest}\n"))?;
    let path = path.to_string_lossy();
    let (found, text) =
        run_program(PROGRAM, &[&["--device", "sim", "--mtx", &path], options].concat())?;
    ensure!(found == Some(status), "it ended with {found:?}:\n{text}");
    Ok(text)
}

fn own_files() -> Result<()> {
    let path = run("pattern symmetric", "5 5 2\n2 1\n3 2", &["--from", "3"], 0)?;
    expect_text(
        &path,
        &["[1.0, 2.0, 1.0, 0.0, 0.0]", "distance is 2. Vertices that no path leads to: 2."],
    )?;
    let wide = run("real general", "2 3 3\n1 3 1.5\n1 3 1\n2 1 -4", &[], 0)?;
    expect_text(&wide, &["[2.5, -4.0]", "left 1 fewer", "nothing to rank"])?;
    expect_text(&run("real general", "0 0 0", &[], 0)?, &["nothing to rank"])?;
    expect_text(&run("real general", "2 2 0", &[], 0)?, &["50.0000%"])?;
    let spokes: String = (2..=9000).map(|vertex| format!("{vertex} 1\n")).collect();
    let star = run("pattern symmetric", &format!("9000 9000 8999\n{spokes}"), &["--from", "7"], 0)?;
    expect_text(&star, &["8,999 in the longest row", "8,998"])
}

fn mistakes() -> Result<()> {
    for (rest, options, words) in [
        ("2 2 1\n3 1 1", &[][..], "my matrix.mtx: line 3: there is no row `3`"),
        ("2 2 0", &["--from", "3"], "numbered from 1 to 2"),
        ("2 2 0", &["--from", "0"], "numbered from 1 to 2"),
        ("2 3 0", &["--from", "1"], "this is 2×3"),
        ("30000000 30000000 0", &[], "the limit on the simulator is 20,000,000"),
        ("1 2 2\n1 1 3e38\n1 2 3e38", &[], "row 1 add up to more than an f32 can hold"),
    ] {
        expect_text(&run("real general", rest, options, 1)?, &[words])?;
    }
    Ok(())
}
