mod files;

const EXPECTED: &[&str] = &[
    "making the views: 0 launches",
    "the shapes [3, 4] and [3] do not broadcast: 4 meets 3",
    "in place   needed 0 B more",
    "sorted = [-1, 0, 2.5, 7, NaN]",
    "and the other on ",
];
const PROGRAM: &str = env!("CARGO_BIN_EXE_ch08-arrays");

fn main() -> std::process::ExitCode {
    let mut suite = testing::chapter_suite(PROGRAM, EXPECTED);
    suite.experiments(&ch08_arrays::experiments::ALL);
    files::add(&mut suite);
    suite.run()
}
