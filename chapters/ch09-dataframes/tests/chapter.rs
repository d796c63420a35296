mod files;
mod parquet;

const EXPECTED: &[&str] = &[
    "all 336,776 rows take",
    "Gießen  GIESSEN",
    "there is no column `delay`; the columns are `month`",
    "ok: all 48 cells match pandas'",
];
const PROGRAM: &str = env!("CARGO_BIN_EXE_ch09-dataframes");

fn main() -> std::process::ExitCode {
    let mut suite = testing::chapter_suite(PROGRAM, EXPECTED);
    suite.experiments(&ch09_dataframes::experiments::ALL);
    // With `--csv`, the first thing that it prints goes to standard error.
    suite.test("stops_quietly_when_errors_share_the_closed_pipe", || {
        let pipe = testing::closed_pipe()?;
        let mut command = testing::program(PROGRAM);
        command.args("--device sim --csv absent.csv --by a --value b".split(' '));
        assert_eq!(command.stdout(pipe.try_clone()?).stderr(pipe).status()?.code(), Some(0));
        Ok(())
    });
    files::add(&mut suite);
    parquet::add(&mut suite);
    suite.run()
}
