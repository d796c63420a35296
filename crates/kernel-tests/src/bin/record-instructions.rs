//! Runs the recorded cases on the device that `COURSE_DEVICE` chooses, and prints `digests.tsv`.
//! With a folder, it also saves each case's output there, to compare two devices'.

use anyhow::{Context, Result};
use gpu::{Choice, Device};
use kernel_tests::recorded::{FAMILIES, digest};
use std::path::PathBuf;

fn main() -> Result<()> {
    let (device, _) = Device::choose(Choice::from_env()?)?;
    let folder = std::env::args_os().nth(1).map(PathBuf::from);
    println!("# Recorded on: {}", device.properties().name);
    let cases = FAMILIES.iter().flat_map(|(_, cases)| cases());
    for (case, line) in cases.zip(2..) {
        let output = case.run(&device).with_context(|| format!("cannot run `{}`", case.name))?;
        println!("{}\t{}", digest(&output), case.name);
        if let Some(folder) = &folder {
            let path = folder.join(format!("line-{line}.bin"));
            std::fs::write(&path, output)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
    }
    Ok(())
}
