//! Fusing, launches, stored types, and what the newer operators must refuse.

use crate::case::{Case, floats, list, same, whole};
use anyhow::{Context, Result, ensure};
use gpu::Device;
use onnx::proto::{BOOL, FLOAT, INT32, INT64, Tensor};
use onnx::writer::{int, ints, text};
use onnx::{Unsupported, npy};
use rand::SeedableRng;
use rand::rngs::SmallRng;
use testing::{Suite, expect_text};

pub fn add(suite: &mut Suite) {
    suite.on_both("fusing_changes_no_answer", fusing);
    suite.on_sim("a_residual_block_and_a_stack_take_few_launches", launches);
    suite.on_sim("narrow_whole_numbers_may_be_listed", listed);
    suite.on_sim("bad_nodes_are_refused", refused);
    suite.test("files_of_any_number_type_are_inputs", files);
}

fn ones(shape: &[usize]) -> Tensor {
    Tensor::from_floats(shape, vec![1.0; shape.iter().product()])
}

/// A graph from lines such as `y = Conv x w`. `x` and `given` are its inputs.
fn graph(lines: &str) -> Case {
    let random = &mut SmallRng::seed_from_u64(1);
    let mut case = Case::empty(17).giving(FLOAT);
    case = case.input("x", floats(random, &[2, 5, 3, 4], -1.0..1.0));
    case = case.input("given", floats(random, &[5], 0.5..1.0));
    for (name, shape) in [("w", &[5, 5, 1, 1][..]), ("b", &[5]), ("m", &[5]), ("row", &[4])] {
        case.model = case.model.stored(name, floats(random, shape, -1.0..1.0));
    }
    case.model = case.model.stored("v", floats(random, &[5], 0.5..1.0));
    for line in lines.split(';') {
        let words: Vec<&str> = line.split_whitespace().collect();
        case.model = case.model.node(words[2], &words[3..], words[0]);
    }
    case
}

const BLOCK: &str = "c = Conv x w b; n = BatchNormalization c b m m v; s = Add x n; y = Relu s";

fn fusing(device: &Device) -> Result<()> {
    let runtime = testing::needs_ort(onnx_runtime::Runtime::load()?)?;
    for lines in [
        BLOCK,
        "c = Conv x w; y = BatchNormalization c b m m v",
        "c = Conv x w; n = BatchNormalization c b m m v; y = BatchNormalization n m b b v",
        "c = Conv x w; n = BatchNormalization c b m m given; y = Relu n",
        "c = Conv x w given; y = BatchNormalization c b m m v",
        "c = Conv x w; r = Relu c; y = BatchNormalization r b m m v",
        "c = Conv x w; r = Relu c; y = Add r x",
        "c = Conv x w; s = Add c x; y = BatchNormalization s b m m v",
        "c = Conv x w; s = Add c x; y = Add s x",
        "c = Conv x w; s = Add c row; y = Relu s",
        "c = Conv x w; y = Add c c",
        "c = Conv x w; r = Relu c; y = Add c r",
        "c = Conv x w; d = Conv x w b; t = Tanh d; s = Add c t; y = Relu s",
        "c = Conv x w; d = Conv x w b; s = Add c d; y = Relu s",
    ] {
        graph(lines).agrees(device, runtime)?;
    }
    graph(BLOCK).also_giving("n").agrees(device, runtime)
}

fn launches(device: &Device) -> Result<()> {
    let count = |case: Case| {
        let session = onnx::Session::new(device, &case.model)?;
        let inputs = case.inputs.iter().map(|input| onnx::Value::from_stored(device, input));
        let inputs = inputs.collect::<Result<_>>()?;
        let (outputs, log) = device.logged(|| session.run_values(inputs));
        outputs.map(|_| log.launches().len())
    };
    ensure!(count(graph(BLOCK))? == count(graph("y = Conv x w"))?);
    let stack = vec![ones(&[3, 1, 5, 4]), ones(&[7, 4, 2])];
    ensure!(count(Case::single("MatMul", 17, stack, vec![]))? == 1);
    Ok(())
}

/// These bytes are ONNX's own for a tensor of `int32`, whose `int32_data` is 7 and −1.
fn listed(device: &Device) -> Result<()> {
    let bytes = b"\x08\x02\x10\x06\x2a\x0b\x07\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01";
    let stored = <Tensor as prost::Message>::decode(&bytes[..])?;
    ensure!(prost::Message::encode_to_vec(&stored).ends_with(&bytes[2..]));
    same(&onnx::Value::from_stored(device, &stored)?.to_stored()?, &whole(INT32, &[2], [7, -1]))
}

fn refused(device: &Device) -> Result<()> {
    let image = || ones(&[1, 2, 4, 4]);
    let node = |operator, inputs, attributes| Case::single(operator, 17, inputs, attributes);
    let conv = |attribute| node("Conv", vec![image(), ones(&[2, 2, 3, 3])], vec![attribute]);
    let norm = |len, attributes| {
        node("BatchNormalization", [vec![image()], vec![ones(&[len]); 4]].concat(), attributes)
    };
    let mut foreign = graph("a = Sin x; b2 = Sin a; c = Floor b2; y = Relu c");
    foreign.model.graph.node[3].domain = "com.example".into();
    let mut two_outputs = node("MaxPool", vec![image()], vec![ints("kernel_shape", &[1, 1])]);
    two_outputs.model.graph.node[0].output.push("indices".into());
    let mut wrong_type = node("Identity", vec![list(&[1])], vec![]);
    wrong_type.inputs[0] = ones(&[1]);
    // Each case, what its error says, and whether another runner might take the model.
    for (case, words, is_unsupported) in [
        (
            foreign,
            "3 operators are not supported: Floor, Relu from `com.example`, Sin (2 nodes)",
            true,
        ),
        (two_outputs, "it has 2 outputs", true),
        (norm(2, vec![int("training_mode", 1)]), "training is not supported", true),
        (node("Conv", vec![ones(&[2, 2]), ones(&[2, 2])], vec![]), "it takes 3 or 4 axes", true),
        (node("Cast", vec![image()], vec![int("to", 10)]), "its result is of float16", true),
        (node("Unsqueeze", vec![image(), list(&[0])], vec![]), "has 5 axes", true),
        (
            node("Equal", vec![image(), image()], vec![]).giving(BOOL),
            "only for whole numbers",
            true,
        ),
        (node("Relu", vec![ones(&[1; 5])], vec![]), "has 5 axes", true),
        (node("Expand", vec![image(), list(&[1; 5])], vec![]), "has 5 axes", true),
        (wrong_type, "takes `x0`: int64, and was given float32", false),
        (norm(3, vec![]), "[3] do not suit an input of [1, 2, 4, 4]", false),
        (conv(ints("strides", &[0, 1])), "start at 1", false),
        (conv(ints("strides", &[1])), "`strides` is [1], and must be 2 size(s)", false),
        (conv(ints("pads", &[-1, 0, 0, 0])), "`pads` is [-1, 0, 0, 0]", false),
        (conv(ints("pads", &[1 << 30; 4])), "past the limit", false),
        (conv(ints("dilations", &[2, 2])), "the window spans 5", false),
        (conv(ints("kernel_shape", &[2, 2])), "is not the weights' [3, 3]", false),
        (conv(int("group", -1)), "equal groups", false),
        (conv(text("auto_pad", "SAME")), "`auto_pad` is \"SAME\"", false),
        (
            node("Conv", vec![image(), ones(&[2, 2, 1, 1]), ones(&[3])], vec![]),
            "the bias should",
            false,
        ),
        (node("MaxPool", vec![image()], vec![]), "it needs `kernel_shape`", false),
        (
            node("Gather", vec![ones(&[3]), list(&[0, 3])], vec![]),
            "an axis of 3 has no index 3",
            false,
        ),
        (node("Gather", vec![ones(&[3]), list(&[i64::MIN])], vec![]), "has no index", false),
        (node("Squeeze", vec![image(), list(&[1])], vec![]), "are not all 1", false),
        (
            node("Squeeze", vec![image()], vec![ints("axes", &[0])]),
            "from opset 13 on, `axes` is an input",
            false,
        ),
        (
            node("ReduceMean", vec![image(), list(&[0])], vec![]),
            "before opset 18, `axes` is an attribute",
            false,
        ),
        (
            node("ReduceMean", vec![image()], vec![ints("axes", &[1, -3])]),
            "names an axis twice",
            false,
        ),
        (
            node("Slice", [vec![image()], vec![list(&[0]); 4]].concat(), vec![]),
            "a step may not be 0",
            false,
        ),
        (
            node("Concat", vec![image(), ones(&[1, 2, 4, 3])], vec![int("axis", 0)]),
            "cannot be joined",
            false,
        ),
        (node("Expand", vec![list(&[1]), list(&[1 << 40])], vec![]), "past the limit", false),
        (node("Div", vec![list(&[1]), list(&[0])], vec![]), "it divides by 0", false),
        (
            node("Gelu", vec![image()], vec![text("approximate", "erf")]),
            "must be \"none\" or",
            false,
        ),
    ] {
        let error = case.run(device).err().context(words)?;
        expect_text(&format!("{error:#}"), &[words])?;
        ensure!(error.is::<Unsupported>() == is_unsupported, "{error:#}");
    }
    Ok(())
}

fn files() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = &folder.path().join("x.npy");
    let load = |saved: Tensor, element: i32, may_round: bool| {
        npy::save(path, &saved)?;
        let model =
            Case::empty(17).input("x", Tensor { data_type: element, ..Tensor::default() }).model;
        npy::load(path, &model.inputs()[0], may_round)
    };
    let small = |element| whole(element, &[2, 1, 1, 1, 2], [1, 0, 0, 1]);
    for element in [2, 3, 4, 5, INT32, BOOL, 10, 11, 12, 13] {
        let converted = load(small(INT64), element, false)?;
        ensure!(converted.raw_data.len() == 4 * npy::element_bytes(element)?);
        ensure!(load(converted, INT64, false)? == small(INT64), "by way of type {element}");
    }
    ensure!(load(list(&[3]), FLOAT, true)? == Tensor::from_floats(&[1], [3.0]));
    for (saved, element, words) in [
        (list(&[3]), FLOAT, "use --as-f32"),
        (list(&[1 << 31]), INT32, "it holds 2147483648"),
        (list(&[2]), BOOL, "it holds 2"),
        (list(&[(1 << 53) + 1]), 11, "cannot hold that exactly"),
        (Tensor::from_floats(&[], [1.5]), INT64, "it holds 1.5"),
        (list(&[1]), 8, "cannot hold string"),
    ] {
        expect_text(&format!("{:#}", load(saved, element, false).err().context(words)?), &[words])?;
    }
    ensure!(
        npy::has_nan(&Tensor::from_floats(&[2], [0.0, f32::NAN]))? && !npy::has_nan(&small(INT64))?
    );
    // The same file, but stored column after column.
    npy::save(path, &whole(INT64, &[2, 3], 0..6))?;
    let mut bytes = std::fs::read(path)?;
    let at = bytes.windows(5).position(|word| word == b"False").context("its order")?;
    bytes[at..at + 5].copy_from_slice(b"True ");
    std::fs::write(path, bytes)?;
    let model = Case::empty(17).input("x", list(&[])).model;
    ensure!(
        npy::load(path, &model.inputs()[0], false)? == whole(INT64, &[2, 3], [0, 2, 4, 1, 3, 5])
    );
    Ok(())
}
