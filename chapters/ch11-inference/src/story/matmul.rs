//! The smallest useful model: one matrix product.

use super::{describe, left_out};
use anyhow::{Result, bail};
use arrays::Array;
use course::timing::{show, stopwatch, typical};
use course::{Chapter, first_mismatch, section, traffic, varies};
use gpu::{Device, format_bytes};
use ndarray::{ArrayD, Ix2};
use onnx::{Model, Session, writer};
use onnx_runtime::{Provider, Runtime};
use std::path::Path;

const FILE: &str = "matmul.onnx";

/// An input for the model, and the CPU's answer.
pub struct Job {
    x: ArrayD<f32>,
    expected: Vec<f32>,
}

impl Job {
    fn check(&self, y: &ArrayD<f32>) -> Result<()> {
        let found: Vec<f32> = y.iter().copied().collect();
        println!(
            "Y has the shape {:?}, and starts {:.2?}",
            y.shape(),
            &found[..found.len().min(4)]
        );
        if let Some(mismatch) = first_mismatch(&self.expected, &found, 1e-4) {
            bail!("Y does not agree with the CPU: {mismatch}");
        }
        println!("ok: it matches ndarray's product");
        Ok(())
    }
}

pub fn write(chapter: &Chapter) -> Result<Job> {
    section("Writing a model");
    let (device, n) = (&chapter.device, chapter.size(128, 1024, |n| 16 * n * n)?);
    device.check_room((n as u128).pow(2).saturating_mul(16))?;
    let (x, w) = (Array::random(device, &[n, n], 1)?, Array::random(device, &[n, n], 2)?);
    writer::matmul(&w)?.save(Path::new(FILE))?;
    if device.is_simulator() {
        println!("The simulator gets sides of {n}; a GPU gets 1,024.");
    }
    println!(
        "saved {FILE}: {}, of which the weights are {}",
        format_bytes(Path::new(FILE).metadata()?.len()),
        format_bytes(w.num_bytes() as u64)
    );
    let (x, w) = (
        x.to_ndarray()?.into_dimensionality::<Ix2>()?,
        w.to_ndarray()?.into_dimensionality::<Ix2>()?,
    );
    Ok(Job {
        expected: x.dot(&w).into_iter().collect(),
        x: x.into_shape_with_order(vec![1, n, n])?,
    })
}

pub fn read() -> Result<()> {
    section("Reading it back");
    describe(&Model::open(Path::new(FILE))?);
    Ok(())
}

pub fn on_our_kernels(device: &Device, job: &Job) -> Result<()> {
    section("On our kernels");
    // ANCHOR: ours
    let model = Model::open(Path::new(FILE))?;
    let (session, loading) = device.logged(|| Session::new(device, &model));
    let session = session?;
    let infer = || {
        let x = Array::from_ndarray(device, &job.x)?;
        let outputs = session.run(vec![x])?;
        outputs[0].to_ndarray()
    };
    // ANCHOR_END: ours
    let (first, running) = device.logged(|| stopwatch(infer));
    let (y, cold) = first?;
    println!("loading:  {}\neach run: {}", traffic(&loading), traffic(&running));
    if !device.is_simulator() {
        println!(
            "the first run took {}, and a later one takes {}",
            show(cold),
            show(typical(11, infer)?)
        );
    }
    job.check(&y)
}

pub fn on_onnx_runtime(runtime: Option<&Runtime>, job: &Job) -> Result<()> {
    section("On ONNX Runtime");
    let Some(runtime) = runtime else {
        left_out("running the same file there");
        return Ok(());
    };
    let model = Model::open(Path::new(FILE))?;
    let inputs = [job.x.clone()];
    for provider in [Provider::Cpu, Provider::Cuda] {
        let mut session = match runtime.session(&model, provider) {
            Ok(session) => session,
            Err(error) if provider == Provider::Cuda => {
                println!("\nasked for Cuda, it refuses:\n{error}");
                continue;
            }
            Err(error) => return Err(error),
        };
        // ANCHOR: theirs
        let (outputs, cold) = stopwatch(|| session.run(&inputs))?;
        let ran = session.providers_that_ran()?;
        let warm = typical(11, || session.run(&inputs))?;
        // ANCHOR_END: theirs
        println!("asked for {provider:?}, its profile says that it ran on {}", ran.join(" and "));
        println!(
            "the first run took {}, and a later one takes {}",
            varies(show(cold)),
            varies(show(warm))
        );
        job.check(&outputs[0])?;
    }
    Ok(())
}
