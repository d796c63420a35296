//! Each operator against ONNX Runtime, and the models that must be refused.

mod case;
mod graphs;
mod seeded;

use anyhow::{Context, Result, ensure};
use arrays::Array;
use gpu::Device;
use onnx::proto::{self, Attribute};
use onnx::writer::{float, int, ints};
use onnx::{Model, Session};
use onnx_runtime::Provider;
use testing::{Suite, expect_text};

type Shapes = &'static [&'static [usize]];

fn main() -> std::process::ExitCode {
    let mut suite = Suite::default();
    add(&mut suite);
    seeded::add(&mut suite);
    graphs::add(&mut suite);
    suite.run()
}

fn add(suite: &mut Suite) {
    suite.on_both("operators_agree_with_onnx_runtime", agree);
    suite.on_sim("bad_models_are_refused_by_name", refused);
    suite.on_sim("every_cut_of_a_file_is_refused", |device| {
        let bytes = onnx::writer::matmul(&Array::ones(device, &[3, 3])?)?.to_bytes();
        Model::from_bytes(&bytes)?;
        for len in 0..bytes.len() {
            let outcome =
                Model::from_bytes(&bytes[..len]).and_then(|model| Session::new(device, &model));
            expect_text(&format!("{:#}", outcome.err().context("it was taken")?), &["cut short"])?;
        }
        Ok(())
    });
}

/// One node, whose inputs `a`, `b` and `c` have these shapes, and whose output may have any.
fn single(operator: &str, shapes: Shapes, attributes: Vec<Attribute>) -> Model {
    let names = &["a", "b", "c"][..shapes.len()];
    let mut model = Model::default().output("y", "").node_with(operator, names, "y", attributes);
    for (name, shape) in names.iter().zip(shapes) {
        model = model.input(name, &shape.iter().map(|side| format!("{side} ")).collect::<String>());
    }
    tensor_type(&mut model.graph.output[0]).shape = None;
    model
}

fn tensor_type(port: &mut proto::ValueInfo) -> &mut proto::TensorType {
    port.kind.as_mut().unwrap().tensor_type.as_mut().unwrap()
}

/// Gives the model's first node one more input, from a `Constant` that comes after it in the file.
fn with_constant(mut model: Model, value: Attribute) -> Model {
    model.graph.node[0].input.push("k".into());
    model.node_with("Constant", &[], "k", vec![value])
}

fn inputs(device: &Device, shapes: Shapes) -> Result<Vec<Array>> {
    let make =
        |(shape, seed): (&&[usize], u64)| &(&Array::random(device, shape, seed)? * 6.0)? - 3.0;
    shapes.iter().zip(1..).map(make).collect()
}

fn cases() -> Vec<(Model, Shapes)> {
    let mut all = Vec::new();
    let mut add =
        |operator, shapes, attributes| all.push((single(operator, shapes, attributes), shapes));
    let products: [Shapes; 10] = [
        &[&[5, 7], &[7, 3]],
        &[&[7], &[7]],
        &[&[7], &[2, 7, 3]],
        &[&[2, 5, 7], &[7]],
        &[&[3, 2, 33, 8], &[8, 65]],
        &[&[5, 7], &[3, 7, 2]],
        &[&[2, 1, 5, 7], &[3, 7, 3]],
        &[&[1, 4, 4], &[2, 3, 4, 4]],
        &[&[0, 7], &[7, 3]],
        &[&[0, 2, 3], &[0, 3, 2]],
    ];
    products.into_iter().for_each(|shapes| add("MatMul", shapes, vec![]));
    add("Gemm", &[&[5, 7], &[7, 3]], vec![]);
    add("Gemm", &[&[5, 7], &[3, 7], &[3]], vec![int("transB", 1)]);
    add(
        "Gemm",
        &[&[7, 5], &[7, 3], &[5, 1]],
        vec![int("transA", 1), float("alpha", 0.5), float("beta", -2.0)],
    );
    add(
        "Gemm",
        &[&[7, 5], &[3, 7], &[]],
        vec![int("transA", 1), int("transB", 1), float("beta", 0.0)],
    );
    for operator in ["Add", "Sub", "Mul", "Div"] {
        add(operator, &[&[2, 1, 5], &[3, 1]], vec![]);
        add(operator, &[&[], &[1031]], vec![]);
    }
    for operator in ["Relu", "Sigmoid", "Tanh", "Identity", "Transpose", "Flatten", "Softmax"] {
        add(operator, &[&[3, 5, 37]], vec![]);
        add(operator, &[&[0, 4]], vec![]);
    }
    for axis in -3..3 {
        add("Softmax", &[&[3, 5, 4]], vec![int("axis", axis)]);
        add("Flatten", &[&[3, 5, 4]], vec![int("axis", axis + 1)]);
    }
    add("Transpose", &[&[2, 3, 4, 5]], vec![ints("perm", &[0, 3, 1, 2])]);
    let block: Shapes = &[&[2, 3, 4]];
    for shape in [&[0, -1][..], &[24], &[-1, 2, 0], &[4, 3, 2, 1]] {
        all.push((
            with_constant(single("Reshape", block, vec![]), ints("value_ints", shape)),
            block,
        ));
    }
    all.push((with_constant(single("Mul", block, vec![]), float("value_float", 2.5)), block));
    let mut old = single("Softmax", block, vec![]);
    old.opset = 11;
    all.push((old, block));
    all
}

fn agree(device: &Device) -> Result<()> {
    let runtime = testing::needs_ort(onnx_runtime::Runtime::load()?)?;
    for (model, shapes) in cases() {
        let compare = || {
            let inputs = inputs(device, shapes)?;
            let on_host = inputs.iter().map(Array::to_ndarray).collect::<Result<Vec<_>>>()?;
            let theirs = runtime.session(&model, Provider::Cpu)?.run(&on_host)?.remove(0);
            let ours = Session::new(device, &Model::from_bytes(&model.to_bytes())?)?.run(inputs)?
                [0]
            .to_ndarray()?;
            let is_near =
                ours.iter().zip(&theirs).all(|(a, b)| (a - b).abs() <= 1e-5 * b.abs().max(1.0));
            ensure!(ours.shape() == theirs.shape() && is_near, "{ours} should be {theirs}");
            Ok(())
        };
        compare().with_context(|| format!("{:?} on {shapes:?}", model.graph.node))?;
    }
    Ok(())
}

fn refused(device: &Device) -> Result<()> {
    let (one, two): (Shapes, Shapes) = (&[&[2, 3]], &[&[2, 3], &[2, 3]]);
    let edited = |edit: fn(&mut Model)| {
        let mut model =
            single("Relu", one, vec![]).weights("w", &Array::ones(device, &[2]).unwrap()).unwrap();
        edit(&mut model);
        model
    };
    let reshape = |shape| with_constant(single("Reshape", one, vec![]), ints("value_ints", shape));
    let batches = Model::default()
        .input("a", "batch 3")
        .input("b", "batch 3")
        .output("y", "")
        .node("Add", &["a", "b"], "y");
    for (model, shapes, words) in [
        (single("Einsum", two, vec![]), two, "the operator Einsum is not supported"),
        (
            single("Relu", one, vec![float("alpha", 0.1)]),
            one,
            "the Relu node `y`: its attribute `alpha` is not supported",
        ),
        (single("Softmax", one, vec![float("axis", 1.0)]), one, "`axis` must be a whole number"),
        (single("Softmax", one, vec![int("axis", 2)]), one, "a tensor of 2 axes has no axis 2"),
        (single("Flatten", one, vec![int("axis", i64::MIN)]), one, "has no axis"),
        (single("Transpose", one, vec![ints("perm", &[0, 0])]), one, "does not name each axis"),
        (single("Add", one, vec![]), one, "it has 1 input(s), and needs from 2 to 2"),
        (single("MatMul", two, vec![]), two, "[2, 3] times [2, 3] has no product: 3 meets 2"),
        (single("Reshape", two, vec![]), two, "it needs int64, and was given float32"),
        (single("Relu", one, vec![]), two, "takes 1 input(s)"),
        (
            single("Relu", &[&[1, 3, 8, 8]], vec![]),
            &[&[1, 8, 8, 3]],
            "the channels must come second",
        ),
        (batches, &[&[2, 3], &[1, 3]], "`batch` is 1 in the input `b`, and was 2"),
        (reshape(&[-1, -1]), one, "cannot become [-1, -1]"),
        (reshape(&[-1, 4]), one, "cannot become [-1, 4]"),
        (reshape(&[i64::MAX, 4]), one, "past the limit"),
        (reshape(&[1, 1, 1, 2, 3]), one, "has 5 axes, and the limit is 4"),
        (edited(|m| m.opset = 99), one, "opset 99, and 7 to 28 are supported"),
        (edited(|m| m.graph.node[0].domain = "com.example".into()), one, "from `com.example`"),
        (edited(|m| m.graph.node[0].input[0] = "y".into()), one, "a cycle: the Relu node `y`"),
        (
            edited(|m| m.graph.node[0].input[0] = "q".into()),
            one,
            "needs `q`, and nothing makes that",
        ),
        (edited(|m| m.graph.node[0].output[0] = "w".into()), one, "`w` is made twice"),
        (edited(|m| m.graph.node.clear()), one, "nothing makes the output `y`"),
        (edited(|m| tensor_type(&mut m.graph.input[0]).elem_type = 11), one, "`a` is of float64"),
        (
            edited(|m| m.graph.initializer[0].data_type = 10),
            one,
            "cannot load `w`: it is of float16",
        ),
        (edited(|m| m.graph.initializer[0].dims = vec![3]), one, "needs 12 bytes, and it has 8"),
        (edited(|m| m.graph.initializer[0].dims = vec![-2]), one, "a negative size"),
        (
            edited(|m| m.graph.initializer[0].dims = vec![1 << 40; 2]),
            one,
            "past the limit of 1 GiB",
        ),
        (
            edited(|m| {
                m.graph.initializer[0]
                    .external_data
                    .push(proto::Entry { key: "location".into(), value: "../x".into() })
            }),
            one,
            "outside the model's folder",
        ),
    ] {
        let outcome =
            Session::new(device, &model).and_then(|session| session.run(inputs(device, shapes)?));
        expect_text(&format!("{:#}", outcome.err().context(words)?), &[words])?;
    }
    Ok(())
}
