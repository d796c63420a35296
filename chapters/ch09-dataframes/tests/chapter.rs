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
    files::add(&mut suite);
    parquet::add(&mut suite);
    suite.run()
}
