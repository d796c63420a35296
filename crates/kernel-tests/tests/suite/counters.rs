//! The simulator's counters against Nsight Compute's, as recorded in `nsight.tsv`.

use crate::{built, kernel_file, run};
use anyhow::{Context, Result, ensure};
use gpu::Counters;
use testing::Suite;

pub fn add(suite: &mut Suite) -> Result<()> {
    for line in std::fs::read_to_string(kernel_file("nsight.tsv"))?
        .lines()
        .filter(|line| !line.starts_with('#'))
    {
        let [name, launch, recorded]: [String; 3] = line
            .split('\t')
            .map(String::from)
            .collect::<Vec<_>>()
            .try_into()
            .ok()
            .context("a row has three columns")?;
        suite.on_sim(
            &format!("nsight::{}", name.replace(':', "").replace([' ', ',', '-'], "_")),
            move |device| {
                let optimised = lab::Built { checking: None, ..built("patterns.rs")? };
                let c = run(device, &optimised, &launch)?.counters.context("no counters")?;
                let counted = format!(
                    "{} {} {} {}",
                    c.global_load_requests,
                    c.global_load_sectors,
                    c.global_store_sectors,
                    c.shared_load_wavefronts
                );
                ensure!(
                    counted == recorded,
                    "the simulator counts {counted}, and Nsight Compute {recorded}"
                );
                Ok(())
            },
        );
    }
    suite.on_sim("counters::are_kept_by_line", |device| {
        let built = built("patterns.rs")?;
        let ran = run(device, &built, "add 2 32 f32[1;40] f32[1;40] f32[_;40]")?;
        let of_line = |code: &str| -> Result<Counters> {
            let line = built.sources[0]
                .1
                .lines()
                .position(|line| line.contains(code))
                .context("no such code")? as u32
                + 1;
            Ok(ran
                .lines
                .iter()
                .find(|(at, _)| at.line == line)
                .context("the line has no counters")?
                .1)
        };
        let (guard, body) = (of_line("if i < a.len()")?, of_line("a[i] + b[i]")?);
        assert_eq!((guard.divergent_branches, guard.global_load_requests), (1, 0));
        assert_eq!(
            (
                body.flops,
                body.global_load_bytes,
                body.global_store_bytes,
                body.global_store_requests
            ),
            (40, 320, 160, 2)
        );
        Ok(())
    });
    suite.on_sim("counters::count_conflicts_and_atomics", |device| {
        let transpose = |pitch| {
            run(
                device,
                &built("patterns.rs")?,
                &format!("transpose 1 32,8 f32[1;1024] f32[_;1024] 32 {pitch}"),
            )
        };
        assert_eq!(transpose(32)?.counters.map(|c| c.shared_bank_conflicts), Some(32 * 31));
        assert_eq!(transpose(33)?.counters.map(|c| c.shared_bank_conflicts), Some(0));
        assert_eq!(
            run(device, &built("correct.rs")?, "atomic_counter 3 50 u32[0]")?
                .counters
                .map(|c| c.atomics),
            Some(150)
        );
        Ok(())
    });
    Ok(())
}
