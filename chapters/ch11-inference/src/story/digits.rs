//! Chapter 10's network, as a file that any runtime can use.

use super::{describe, left_out};
use anyhow::{Result, bail, ensure};
use arrays::Array;
use ch11_inference::writer;
use course::{section, traffic};
use gpu::Device;
use learning::{Classifier, Dataset, Network, Scaler, Training};
use ndarray::ArrayD;
use onnx::{Model, Session};
use onnx_runtime::{Provider, Runtime};
use std::path::Path;

const FILE: &str = "digits.onnx";

/// Gives the test set, and the network's own guesses for it.
pub fn export(device: &Device) -> Result<(Dataset, Vec<u32>)> {
    section("Exporting the network");
    let (train, test) = learning::digits(device)?.split(1)?;
    let scaler = Scaler::fit(&train.features)?;
    let network = Network::fit(&scaler.transform(&train)?, Training::default(), drop)?;
    writer::network(&scaler, &network)?.save(Path::new(FILE))?;
    println!("trained it again, and saved it as {FILE}:\n");
    describe(&Model::open(Path::new(FILE))?);
    let guesses = network.predict(&scaler.transform(&test)?.features)?;
    Ok((test, guesses))
}

fn check(probabilities: &ArrayD<f32>, guesses: &[u32]) -> Result<()> {
    let best = probabilities.rows().into_iter().map(|row| {
        (1..row.len()).fold(0, |best, at| if row[at] > row[best] { at } else { best }) as u32
    });
    ensure!(best.eq(guesses.iter().copied()), "the file's guesses differ from the network's");
    println!("ok: all {} guesses are the same as the network's own", guesses.len());
    Ok(())
}

pub fn on_our_kernels(test: &Dataset, guesses: &[u32]) -> Result<()> {
    section("The network on our kernels");
    let device = test.features.device();
    let session = Session::new(device, &Model::open(Path::new(FILE))?)?;
    for batch in [1, test.rows()] {
        let features = test.features.slice_axis(0, 0..batch, 1)?.to_owned()?;
        let (probabilities, log) = device.logged(|| session.run(vec![features])?[0].to_ndarray());
        let probabilities = probabilities?;
        println!("a batch of {batch:>3} gives {:?}: {}", probabilities.shape(), traffic(&log));
        if batch == 1 {
            let kernels: Vec<_> = log.launches().iter().map(|launch| launch.0).collect();
            println!("  kernels: {}", kernels.join(", "));
            println!(
                "  probabilities: {:.2?}\n  label: {}",
                probabilities.iter().collect::<Vec<_>>(),
                test.labels[0]
            );
        } else {
            check(&probabilities, guesses)?;
        }
    }
    Ok(())
}

pub fn on_onnx_runtime(runtime: Option<&Runtime>, test: &Dataset, guesses: &[u32]) -> Result<()> {
    section("The network on ONNX Runtime");
    let Some(runtime) = runtime else {
        left_out("comparing its guesses with ours");
        return Ok(());
    };
    let mut session = runtime.session(&Model::open(Path::new(FILE))?, Provider::Cpu)?;
    let probabilities = session.run(&[test.features.to_ndarray()?])?;
    println!("it ran on {}", session.providers_that_ran()?.join(" and "));
    check(&probabilities[0], guesses)
}

pub fn refusals(device: &Device) -> Result<()> {
    section("What it refuses");
    let (bytes, images) = (
        std::fs::read(FILE)?,
        Model::default().input("images", "batch 3 8 8").output("y", "batch 192"),
    );
    for (what, model, shape) in [
        ("half a file", Model::from_bytes(&bytes[..bytes.len() / 2]), &[1, 64][..]),
        (
            "operators that it lacks",
            Ok(images.clone().node("Sin", &["images"], "z").node("Floor", &["z"], "y")),
            &[1, 3, 8, 8],
        ),
        (
            "a cycle",
            Ok(images.clone().node("Add", &["images", "z"], "y").node("Relu", &["y"], "z")),
            &[1, 3, 8, 8],
        ),
        ("the channels last", Ok(images.node("Flatten", &["images"], "y")), &[1, 8, 8, 3]),
    ] {
        match model
            .and_then(|model| Session::new(device, &model)?.run(vec![Array::zeros(device, shape)?]))
        {
            Err(error) => println!("{what}:\n  {}\n", format!("{error:#}").replace("; ", ";\n  ")),
            Ok(_) => bail!("{what} was not refused"),
        }
    }
    Ok(())
}
