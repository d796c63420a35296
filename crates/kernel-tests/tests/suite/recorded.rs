//! Each recorded case writes what it wrote on a GPU.

use crate::need_a_card_for;
use anyhow::ensure;
use kernel_tests::recorded::{FAMILIES, digest, recorded_digest};
use testing::Suite;

pub fn add(suite: &mut Suite) {
    for (family, cases) in FAMILIES {
        suite.on_both(&format!("recorded::{family}"), move |device| {
            need_a_card_for(device, "sm_90a")?;
            let mut differing = Vec::new();
            for case in cases() {
                // Many make a NaN on purpose, and a log keeps those warnings from being printed.
                let (output, _) = device.logged(|| case.run(device));
                if recorded_digest(&case.name) != Some(&digest(&output?)) {
                    differing.push(case.name);
                }
            }
            ensure!(differing.is_empty(), "these differ from the record: {differing:#?}");
            Ok(())
        });
    }
}
