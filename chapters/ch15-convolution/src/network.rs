//! A whole network, with seeded weights: what fusing saves, and how long it takes.

use crate::reference;
use anyhow::{Result, ensure};
use arrays::Array;
use course::experiment::{Experiment, Trial};
use course::recorded::Work;
use course::{Table, host_vec, section};
use gpu::{Device, format_bytes};
use onnx::{Model, OPERATORS, Session, Value};
use resnet::{CLASSES, SIDE};

/// The channels of the first layer, for images of less than full size. The real network has 64.
const NARROW: usize = 4;
/// The largest side of an image on the simulator.
const SMALL_SIDE: usize = 32;

// ANCHOR: sessions
/// The model as it is written, and with each convolution doing the work of the nodes that follow it.
fn both_sessions(device: &Device, model: &Model) -> Result<[(&'static str, Session); 2]> {
    let node_by_node = Session::with_operators(device, model, &OPERATORS)?;
    let fused = Session::new(device, model)?;
    Ok([("node-by-node", node_by_node), ("fused", fused)])
}
// ANCHOR_END: sessions

/// Counts the launches and the traffic of a narrow ResNet, with and without fusing.
pub fn folding() -> Result<()> {
    section("Folding and fusing");
    let simulator = Device::simulator();
    let model = resnet::seeded(NARROW)?;
    let image = Value::from(Array::random(&simulator, &[1, 3, 128, 128], 1)?);
    let expected = reference::logits(&model, image.floats()?.to_vec()?, 128)?;
    let mut table = Table::new(&["", "launches", "written"]);
    for (name, session) in both_sessions(&simulator, &model)? {
        let (logits, log) =
            simulator.logged(|| session.run_values(vec![image.clone()])?[0].floats()?.to_vec());
        check_logits(&logits?, &expected)?;
        let written = format_bytes(log.counters().global_store_bytes);
        table.row(&[&name.replace('-', " "), &log.launches().len(), &written]);
    }
    let nodes = model.graph.node.len();
    println!(
        "Counted on the simulator, for a narrow ResNet-18 of {nodes} nodes; both match the CPU's:"
    );
    println!("{table}");
    Ok(())
}

fn check_logits(found: &[f32], expected: &[f32]) -> Result<()> {
    let largest = expected.iter().fold(0.0, |largest, logit| logit.abs().max(largest));
    for (class, (found, expected)) in found.iter().zip(expected).enumerate() {
        ensure!(
            (found - expected).abs() <= 1e-4 * largest,
            "logit {class} should be {expected}, but is {found}"
        );
    }
    Ok(())
}

/// Its size is the pixels in the image.
pub const ONE_IMAGE: Experiment = Experiment {
    name: "resnet-one",
    sizes: (SMALL_SIDE * SMALL_SIDE, SIDE * SIDE),
    bytes: |pixels| 300 * pixels + 250_000_000,
    columns: &[],
    run: whole_network,
};

/// Its size is the pixels in the batch.
pub const BATCH: Experiment = Experiment {
    name: "resnet-batch",
    sizes: (3 * SMALL_SIDE * SMALL_SIDE, 64 * SIDE * SIDE),
    ..ONE_IMAGE
};

fn whole_network(trial: &mut Trial, pixels: usize) -> Result<()> {
    let device = &trial.stream.device().clone();
    let side = pixels.isqrt().min(if trial.is_timed() { SIDE } else { SMALL_SIDE });
    let batch = pixels / (side * side);
    let (width, name) =
        if side == SIDE { (resnet::WIDTH, "ResNet-18") } else { (NARROW, "a narrow ResNet-18") };
    trial.describe(format!("{name} of seeded weights, on {}", crate::images(batch, side)));
    let model = resnet::seeded(width)?;
    let image_len = 3 * side * side;
    let numbers = host_vec(batch * image_len, |i| 4.0 * ops::uniform(1, i as u64) - 2.0)?;
    let images = Value::from(Array::from_slice(device, &[batch, 3, side, side], &numbers)?);

    // The CPU takes far longer, so it does only the first image and the last.
    let mut checked = Vec::new();
    for image in (0..batch).filter(|image| [0, batch - 1].contains(image)) {
        let own_numbers = numbers[image * image_len..][..image_len].to_vec();
        checked.push((image, reference::logits(&model, own_numbers, side)?));
    }
    for (name, session) in both_sessions(device, &model)? {
        let run = |outputs: &mut Vec<Value>| {
            *outputs = session.run_values(vec![images.clone()])?;
            Ok(())
        };
        let check = |outputs: &mut Vec<Value>| {
            let found = outputs[0].floats()?.to_vec()?;
            checked.iter().try_for_each(|(image, expected)| {
                check_logits(&found[image * CLASSES..][..CLASSES], expected)
            })
        };
        trial.contender((name, Work::Unstated), &mut Vec::new(), run, check)?;
    }
    Ok(())
}
