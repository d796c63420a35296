//! Programs written against the release. They use only the names that it had.

mod names;
mod programs;

use anyhow::ensure;
use course::recorded::Recorded;
use course::testing::{Ignored, Suite};
use std::process::ExitCode;

fn main() -> ExitCode {
    let mut suite = Suite::default();
    programs::add(&mut suite);
    suite.test("released::recorded_figures_open_whole", || {
        let text = include_str!("../stored/recorded.json");
        let recorded = Recorded::parse(text)?;
        assert_eq!(recorded.share("sum/tuned", "sum/copy")?, "1.03");
        let saved_again: serde_json::Value = serde_json::from_str(&recorded.to_json())?;
        assert_eq!(saved_again, serde_json::from_str::<serde_json::Value>(text)?);
        Ok(())
    });
    suite.test("released::kernel_files_stay", || {
        let root = kernel_builder::course_root();
        ensure!(root.join("Cargo.toml").is_file(), Ignored("needs a checkout".into()));
        for path in include_str!("../kernel-files.txt").lines() {
            ensure!(root.join(path).is_file(), "{path} has gone");
        }
        Ok(())
    });
    suite.run()
}
