//! `--model`, on a published encoder, and on models that only ONNX Runtime can run.

use crate::files::run;
use anyhow::{Result, ensure};
use arrays::Array;
use gpu::Device;
use hub::Source;
use onnx::Model;
use onnx::proto::{Tensor, ValueInfo};
use testing::{Suite, expect_text};

const MINI_LM: &str = "Xenova/all-MiniLM-L6-v2";

pub fn add(suite: &mut Suite) {
    suite.on_both("minilm_equals_onnx_runtime", mini_lm);
    suite.test("what_is_refused_runs_on_onnx_runtime_as_advised", advice);
    suite.test("a_long_model_is_described_briefly", || {
        let folder = tempfile::tempdir()?;
        let mut model = Model::default().input("v0", "2").output("v900", "2");
        for node in 0..900 {
            let operator = ["Relu", "Sin", "Cos"][node % 3];
            model = model.node(operator, &[&format!("v{node}")], &format!("v{}", node + 1));
        }
        model.save(&folder.path().join("model.onnx"))?;
        let text = run(&folder, "--model .", None, 1)?;
        ensure!(text.lines().count() < 12, "{text}");
        expect_text(
            &text,
            &["300 Relu", "2 operators are not supported: Cos (300 nodes), Sin (300 nodes)"],
        )
    });
    suite.test("a_mistyped_path_is_not_a_name", || {
        let text = run(&tempfile::tempdir()?, "--model models/mine.onnx", None, 1)?;
        expect_text(&text, &["cannot read models/mine.onnx"])
    });
}

fn mini_lm(device: &Device) -> Result<()> {
    testing::needs_ort(onnx_runtime::Runtime::load()?)?;
    testing::needs_model(MINI_LM, Source::Name(MINI_LM.into()).is_here("onnx/model.onnx"))?;
    let folder = tempfile::tempdir()?;
    for (name, bytes) in [
        ("ids.npy", include_bytes!("../../../data/sentences/ids.npy")),
        ("mask.npy", include_bytes!("../../../data/sentences/mask.npy")),
        ("types.npy", include_bytes!("../../../data/sentences/types.npy")),
    ] {
        std::fs::write(folder.path().join(name), bytes)?;
    }
    let answer = |how: &str| {
        let files = "--input ids.npy mask.npy types.npy --output y.npy";
        run(&folder, &format!("--model {MINI_LM} {files} {how}"), None, 0)?;
        Array::load(&Device::simulator(), &folder.path().join("y.npy"))?.to_ndarray()
    };
    let ours = answer(&format!("--device {}", device.id()))?;
    let theirs = answer("--provider cpu")?;
    ensure!(ours.shape() == [3, 11, 384] && theirs.shape() == ours.shape(), "{:?}", ours.shape());
    ensure!((&ours - &theirs).iter().all(|gap| gap.abs() < 1e-4), "{ours} should be {theirs}");
    Ok(())
}

/// A model of `float64`, with five axes and an operator that the runner lacks.
fn advice() -> Result<()> {
    const FLOAT64: i32 = 11;
    testing::needs_ort(onnx_runtime::Runtime::load()?)?;
    let folder = tempfile::tempdir()?;
    let mut model =
        Model::default().input("x", "1 1 1 1 2").output("y", "1 1 1 1 2").node("Neg", &["x"], "y");
    for ValueInfo { kind, .. } in model.graph.input.iter_mut().chain(&mut model.graph.output) {
        kind.iter_mut()
            .flat_map(|kind| &mut kind.tensor_type)
            .for_each(|tensor| tensor.elem_type = FLOAT64);
    }
    model.save(&folder.path().join("negate.onnx"))?;
    let x = Tensor::from_raw(
        FLOAT64,
        &[1, 1, 1, 1, 2],
        [0.1f64, -1e300].map(f64::to_le_bytes).concat(),
    );
    onnx::npy::save(&folder.path().join("x.npy"), &x)?;

    let arguments = "--model negate.onnx --input x.npy --output y.npy";
    expect_text(&run(&folder, arguments, None, 1)?, &["Neg is not supported", "`--provider cpu`"])?;
    expect_text(
        &run(&folder, &format!("{arguments} --provider cpu"), None, 0)?,
        &["starts [-0.1, 1e300]"],
    )?;
    let saved = onnx::npy::load(&folder.path().join("y.npy"), &model.outputs()[0], false)?;
    ensure!(saved.raw_data == [-0.1f64, 1e300].map(f64::to_le_bytes).concat());
    Ok(())
}
