//! A lab builds the libraries that it names, and no others.

use crate::answers::expect_passed;
use anyhow::{Result, ensure};
use lab::checker::libraries::Needs;
use std::fs;
use testing::{Ignored, Suite};

pub fn add(suite: &mut Suite) {
    suite.test("libraries::are_those_that_the_code_names", || {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("helper.rs"), "#[path = \"lab.rs\"] mod lab; use onnx;")?;
        for (source, expected) in [
            ("use std::ops::Range; // ops::sum\nconst S: &str = \"arrays::Array\";", &[][..]),
            ("fn f(arrays: u8) { ::ops::each(1); }", &["ops"]),
            ("use ch10_ml as ml; use csv_file::Csv;", &["csv-file", "ch10-ml"]),
            ("mod helper;", &["onnx"]),
        ] {
            fs::write(folder.path().join("lab.rs"), source)?;
            assert_eq!(packages(&[folder.path().join("lab.rs")])?, expected, "{source}");
        }
        Ok(())
    });
    suite.test("libraries::the_first_labs_need_none", || {
        for lab in ["query", "round_trip", "map"].map(lab::find) {
            let lab = lab?;
            let files = [lab.check_path(), lab.solution_path()].map(|path| lab::root().join(path));
            assert_eq!(packages(&files)?, [""; 0], "{}", lab.name);
        }
        Ok(())
    });
    suite.test("libraries::an_answer_may_name_more_than_the_solution", || {
        let lab = lab::find("query")?;
        expect_passed(&lab, &(lab.solution()? + "type More = (ch13_scaling::Part, ops::Shape);"))
            .map(drop)
    });
}

fn packages(files: &[std::path::PathBuf]) -> Result<Vec<String>> {
    ensure!(lab::root().join("libraries").is_dir(), Ignored("needs a checkout".into()));
    Needs::of(files.to_vec()).packages()
}
