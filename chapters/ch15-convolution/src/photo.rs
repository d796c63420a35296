//! The published network, on a real picture.

use anyhow::{Result, anyhow, ensure};
use arrays::Array;
use course::{Table, section};
use gpu::Device;
use hub::{Source, Unreachable};
use onnx::Session;
use pictures::Picture;
use resnet::{FILE, NAME, SIDE};

/// Names what is in the course's photo; or, if the weights cannot be fetched, says how to get them.
pub fn the_cat(device: &Device, source: &Source) -> Result<()> {
    section("What is in the photo?");
    match name(device, source, &Picture::the_cat()?) {
        Err(error) if error.is::<Unreachable>() => println!("This section is left out: {error:#}"),
        outcome => outcome?,
    }
    Ok(())
}

/// Prints the five likeliest things.
pub fn name(device: &Device, source: &Source, picture: &Picture) -> Result<()> {
    let probabilities = probabilities(device, source, picture)?;
    let mut table = Table::new(&["class", "name", "probability"]);
    table.mark_as_text(1);
    for class in resnet::top_five(&probabilities) {
        let name = resnet::class_name(class).unwrap_or_default();
        table.row(&[&class, &name, &format!("{:.1}%", 100.0 * probabilities[class])]);
    }
    println!("In {picture}, {source} sees:\n{table}");
    Ok(())
}

// ANCHOR: probabilities
/// The probability of each of the 1,000 classes.
pub fn probabilities(device: &Device, source: &Source, picture: &Picture) -> Result<Vec<f32>> {
    let model = resnet::published(source).map_err(with_advice)?;
    let session = Session::new(device, &model)?;
    let image = Array::from_slice(device, &[1, 3, SIDE, SIDE], &resnet::prepare(picture)?)?;
    let logits = session.run(vec![image])?.remove(0);
    let probabilities = arrays::softmax(&logits.view())?.to_vec()?;
    ensure!(
        probabilities.iter().all(|p| p.is_finite()),
        "the weights give scores that are not finite"
    );
    Ok(probabilities)
}
// ANCHOR_END: probabilities

fn with_advice(error: anyhow::Error) -> anyhow::Error {
    if !error.is::<Unreachable>() {
        return error;
    }
    anyhow!(Unreachable(format!(
        "{error:#}.\nRun this again with a network. Or save this file of 47 MB in a folder, and add `--model FOLDER`:\n  \
         https://huggingface.co/{NAME}/resolve/main/{FILE}"
    )))
}
