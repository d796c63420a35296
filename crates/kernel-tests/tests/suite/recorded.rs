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
                if recorded_digest(&case.name) != Some(&digest(&case.run(device)?)) {
                    differing.push(case.name);
                }
            }
            ensure!(differing.is_empty(), "these differ from the record: {differing:#?}");
            Ok(())
        });
    }
}
