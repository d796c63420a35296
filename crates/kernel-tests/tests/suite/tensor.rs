//! The simulator's tensor instructions: against the hardware, and the mistakes that it finds in them.

use crate::{built, expect_result, run};
use anyhow::{Result, ensure};
use gpu::{Device, Kind};
use rand::{Rng, SeedableRng, rngs::SmallRng};
use testing::{Ignored, Suite, checked_simulator};

pub fn add(suite: &mut Suite) {
    suite.on_sim("tensor::a_right_pipeline_has_no_finding", |device| {
        expect_result(device, "tensor.rs", "pipeline 1 2 u32[0..8] u32[_;2] 0", "out = 4 0")
    });
    for (name, launch, kind) in [
        ("waiting_for_too_little", "pipeline 1 2 u32[0..8] u32[_;2] 1", Kind::Uninitialised),
        ("no_barrier_after_the_wait", "pipeline 1 2 u32[0..8] u32[_;2] 2", Kind::Race),
        ("refilling_too_early", "pipeline 1 2 u32[0..8] u32[_;2] 3", Kind::Race),
        ("half_a_warp", "half_a_warp 1 32 f32[_;16]", Kind::WarpMask),
    ] {
        suite.on_sim(&format!("tensor::{name}"), move |device| {
            let findings = run(device, &built("tensor.rs")?, launch)?.findings;
            ensure!(findings.iter().map(|finding| finding.kind).eq([kind]), "{findings:#?}");
            let says_to_wait = findings[0].help.contains("`wait_for_copies`");
            ensure!(says_to_wait == launch.starts_with("pipeline"), "{findings:#?}");
            Ok(())
        });
    }
    suite.on_gpu("tensor::loads_match_the_hardware", |gpu| {
        let launch =
            format!("loads 1 32 {} u32[_;352]", list("u32", 128, |rng| rng.random::<u32>()));
        let [real, simulated] = on_both(gpu, &launch)?;
        ensure!(real == simulated, "the GPU gave {real:?}\nand the simulator {simulated:?}");
        Ok(())
    });
    suite.on_gpu("tensor::products_match_the_hardware", |gpu| {
        // Each half is a modest number as an `f16` and as a `bf16`, and so is the whole as a `tf32`.
        let words = list("u32", 192, |rng| rng.random::<u32>() & 0x81ff_81ff | 0x3e00_3e00);
        let sums = list("f32", 128, |rng| rng.random_range(-4.0..4.0f32));
        let [real, simulated] = on_both(gpu, &format!("products 1 32 {words} {sums} f32[_;640]"))?;
        let worst = real.iter().zip(&simulated).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
        let equal = real.iter().zip(&simulated).filter(|(a, b)| a == b).count();
        println!("{equal} of 640 are equal, and the largest difference is {worst:e}");
        // Two units in the last place of a sum below 64.
        ensure!(worst <= 8e-6 && real.iter().all(|x| x.is_finite()), "they differ by {worst:e}");
        Ok(())
    });
}

fn list<T: std::fmt::Debug>(ty: &str, len: usize, next: impl Fn(&mut SmallRng) -> T) -> String {
    let mut rng = SmallRng::seed_from_u64(len as u64);
    format!("{ty}{:?}", (0..len).map(|_| next(&mut rng)).collect::<Vec<_>>()).replace(' ', "")
}

/// The last buffer, from the GPU and from the simulator.
fn on_both(gpu: &Device, launch: &str) -> Result<[Vec<f64>; 2]> {
    if gpu.properties().compute_capability < (8, 0) {
        return Err(Ignored("needs compute capability 8.0".into()).into());
    }
    let output = |device: &Device| {
        let ran = run(device, &built("tensor.rs")?, launch)?;
        ensure!(ran.findings.is_empty(), "{:#?}", ran.findings);
        let texts = ran.buffers.last().into_iter().flat_map(|(_, array)| array.elements());
        Ok(texts.map(|text| text.unwrap_or_default().parse()).collect::<Result<Vec<f64>, _>>()?)
    };
    Ok([output(gpu)?, output(&checked_simulator())?])
}
