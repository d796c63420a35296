//! The operators of convolutional networks and encoders, on seeded shapes, attributes and opsets.

use crate::case::{Case, floats, list, whole};
use anyhow::Result;
use gpu::Device;
use onnx::proto::{Attribute, BOOL, FLOAT, INT32, INT64, Tensor, kind};
use onnx::writer::{float, int, ints, text};
use rand::rngs::SmallRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use testing::Suite;

type Draw = fn(&mut SmallRng) -> Case;

pub fn add(suite: &mut Suite) {
    let kinds: [(&str, usize, Draw); 16] = [
        ("conv", 60, conv),
        ("pools", 120, pool),
        ("global_pools", 12, global_pool),
        ("batch_norm", 20, batch_norm),
        ("layer_norm", 20, layer_norm),
        ("reduce_mean", 40, reduce_mean),
        ("functions", 30, function),
        ("cast", 40, cast),
        ("squeezes", 60, squeeze),
        ("gather", 40, gather),
        ("slice", 120, slice),
        ("concat", 30, concat),
        ("expand", 30, expand),
        ("where", 30, choose),
        ("whole_numbers", 80, whole_numbers),
        ("stacks", 20, stack),
    ];
    for (name, count, draw) in kinds {
        suite.on_both(&format!("seeded::{name}"), move |device| agree(device, count, draw));
    }
}

fn agree(device: &Device, count: usize, draw: Draw) -> Result<()> {
    let runtime = testing::needs_ort(onnx_runtime::Runtime::load()?)?;
    let random = &mut SmallRng::seed_from_u64(1);
    (0..count).try_for_each(|_| draw(random).agrees(device, runtime))
}

/// The last opset that the tests' ONNX Runtime is sure to have.
const LATEST: i64 = 22;

fn opset_from(random: &mut SmallRng, first: i64) -> i64 {
    random.random_range(first..=LATEST)
}

fn any_shape(random: &mut SmallRng, ranks: std::ops::RangeInclusive<usize>) -> Vec<usize> {
    (0..random.random_range(ranks)).map(|_| *[1, 1, 2, 3, 5, 7].choose(random).unwrap()).collect()
}

/// One that broadcasts to `shape`.
fn part_of(random: &mut SmallRng, shape: &[usize]) -> Vec<usize> {
    let last = &shape[random.random_range(0..=shape.len())..];
    last.iter().map(|side| if random.random_bool(0.3) { 1 } else { *side }).collect()
}

fn plain(random: &mut SmallRng, shape: &[usize]) -> Tensor {
    floats(random, shape, -2.0..2.0)
}

fn of_type(random: &mut SmallRng, element: i32, shape: &[usize]) -> Tensor {
    if element == FLOAT {
        return plain(random, shape);
    }
    whole(element, shape, (0..shape.iter().product()).map(|_| random.random_range(-2..=2)))
}

fn any_type(random: &mut SmallRng) -> i32 {
    *[FLOAT, FLOAT, INT64, INT32].choose(random).unwrap()
}

/// From opset 11 on, an axis may count from the end.
fn either_way(random: &mut SmallRng, opset: i64, axis: usize, rank: usize) -> i64 {
    if opset >= 11 && random.random() { axis as i64 - rank as i64 } else { axis as i64 }
}

fn some_axes(random: &mut SmallRng, rank: usize) -> Vec<usize> {
    let mut axes: Vec<usize> = (0..rank).collect();
    axes.shuffle(random);
    axes.truncate(random.random_range(1..=rank));
    axes
}

/// A node whose `axes` were an attribute, and are an input `since` some opset.
fn with_axes(
    operator: &str,
    (opset, since): (i64, i64),
    x: Tensor,
    axes: Option<Vec<i64>>,
    mut attributes: Vec<Attribute>,
) -> Case {
    let mut inputs = vec![x];
    match axes {
        Some(axes) if opset < since => attributes.push(ints("axes", &axes)),
        Some(axes) => inputs.push(list(&axes)),
        None => {}
    }
    Case::single(operator, opset, inputs, attributes)
}

/// An input's sides, a window's, and the attributes that place it.
fn window(random: &mut SmallRng, may_dilate: bool) -> (Vec<usize>, Vec<usize>, Vec<Attribute>) {
    let axes = random.random_range(1..=2);
    let auto_pad =
        *["NOTSET", "NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"].choose(random).unwrap();
    let is_same = auto_pad.starts_with("SAME");
    let mut draw = |most: &dyn Fn(usize) -> usize, least: usize| -> Vec<usize> {
        (0..axes).map(|axis| random.random_range(least..=most(axis))).collect()
    };
    let taps = draw(&|_| 4, 1);
    // With SAME, ONNX Runtime takes no dilation, and no stride that would need negative padding.
    let dilations = draw(&|_| if may_dilate && !is_same { 2 } else { 1 }, 1);
    let strides = draw(&|axis| if is_same { taps[axis] } else { 3 }, 1);
    let pads = [draw(&|axis| taps[axis] - 1, 0), draw(&|axis| taps[axis] - 1, 0)].concat();
    let sides = draw(&|_| 14, 7);
    let attribute = |name, sizes: &[usize]| {
        ints(name, &sizes.iter().map(|size| *size as i64).collect::<Vec<_>>())
    };
    let mut attributes = vec![attribute("kernel_shape", &taps), attribute("strides", &strides)];
    attributes.push(if auto_pad == "NOTSET" {
        attribute("pads", &pads)
    } else {
        text("auto_pad", auto_pad)
    });
    attributes.extend(may_dilate.then(|| attribute("dilations", &dilations)));
    (sides, taps, attributes)
}

fn conv(random: &mut SmallRng) -> Case {
    let (sides, taps, mut attributes) = window(random, true);
    let groups = random.random_range(1..=3);
    let inputs = random.random_range(1..=3);
    let outputs = groups * random.random_range(1..=7);
    let batch = random.random_range(1..=2);
    attributes.push(int("group", groups as i64));
    let x = plain(random, &[&[batch, groups * inputs], &sides[..]].concat());
    let mut all = vec![x, floats(random, &[&[outputs, inputs], &taps[..]].concat(), -1.0..1.0)];
    all.extend(random.random::<bool>().then(|| plain(random, &[outputs])));
    Case::single("Conv", opset_from(random, 7), all, attributes)
}

fn pool(random: &mut SmallRng) -> Case {
    let opset = opset_from(random, 7);
    let is_max = random.random();
    let (sides, _, mut attributes) = window(random, opset >= if is_max { 10 } else { 19 });
    attributes.extend((opset >= 10).then(|| int("ceil_mode", random.random_range(0..=1))));
    attributes.extend((!is_max).then(|| int("count_include_pad", random.random_range(0..=1))));
    attributes.extend((is_max && opset >= 8).then(|| int("storage_order", 0)));
    let x = plain(random, &[&[2, 3], &sides[..]].concat());
    Case::single(if is_max { "MaxPool" } else { "AveragePool" }, opset, vec![x], attributes)
}

fn global_pool(random: &mut SmallRng) -> Case {
    let shape = any_shape(random, 3..=4);
    let operator = ["GlobalMaxPool", "GlobalAveragePool"].choose(random).unwrap();
    Case::single(operator, opset_from(random, 7), vec![plain(random, &shape)], vec![])
}

fn batch_norm(random: &mut SmallRng) -> Case {
    let opset = *[7, 8, 9, 14, 15, LATEST].choose(random).unwrap();
    let shape = any_shape(random, 2..=4);
    let mut attributes =
        vec![float("epsilon", random.random_range(0.0..0.1)), float("momentum", 0.5)];
    let is_spatial = opset >= 9 || random.random();
    attributes.extend((opset < 9).then(|| int("spatial", is_spatial.into())));
    attributes.extend((opset >= 14).then(|| int("training_mode", 0)));
    let each = if is_spatial { &shape[1..2] } else { &shape[1..] };
    let mut inputs =
        vec![plain(random, &shape), plain(random, each), plain(random, each), plain(random, each)];
    inputs.push(floats(random, each, 0.5..2.0));
    Case::single("BatchNormalization", opset, inputs, attributes)
}

fn layer_norm(random: &mut SmallRng) -> Case {
    let mut shape = any_shape(random, 0..=2);
    shape.push(*[1, 5, 33, 384].choose(random).unwrap());
    let axis = random.random_range(0..shape.len());
    let given = either_way(random, 17, axis, shape.len());
    let attributes = vec![int("axis", given), float("epsilon", 0.01), int("stash_type", 1)];
    let mut inputs = vec![plain(random, &shape), plain(random, &shape[axis..])];
    inputs.extend(random.random::<bool>().then(|| plain(random, &shape[axis..])));
    Case::single("LayerNormalization", opset_from(random, 17), inputs, attributes)
}

fn reduce_mean(random: &mut SmallRng) -> Case {
    let opset = opset_from(random, 7);
    let shape = any_shape(random, 1..=4);
    let axes = some_axes(random, shape.len())
        .into_iter()
        .map(|axis| either_way(random, opset, axis, shape.len()));
    let axes = Some(axes.collect()).filter(|_| random.random_bool(0.7));
    let mut attributes = vec![int("keepdims", random.random_range(0..=1))];
    attributes
        .extend((opset >= 18).then(|| int("noop_with_empty_axes", random.random_range(0..=1))));
    with_axes("ReduceMean", (opset, 18), plain(random, &shape), axes, attributes)
}

fn function(random: &mut SmallRng) -> Case {
    let shape = any_shape(random, 0..=4);
    let x = floats(random, &shape, -5.0..5.0);
    let positive = floats(random, &shape, 0.1..5.0);
    let exponents = part_of(random, &shape);
    let (operator, first, inputs, attributes) = match random.random_range(0..7) {
        0 => ("Sqrt", 7, vec![positive], vec![]),
        1 => ("Erf", 9, vec![x], vec![]),
        2 => ("Gelu", 20, vec![x], vec![]),
        3 => ("Gelu", 20, vec![x], vec![text("approximate", "tanh")]),
        4 => ("Pow", 7, vec![positive, plain(random, &exponents)], vec![]),
        5 => (
            "Pow",
            7,
            vec![x, Tensor::from_floats(&[], [random.random_range(2..=3) as f32])],
            vec![],
        ),
        _ => ("Pow", 12, vec![x, of_type(random, INT64, &exponents)], vec![]),
    };
    Case::single(operator, opset_from(random, first), inputs, attributes)
}

fn cast(random: &mut SmallRng) -> Case {
    let [from, to] = [0; 2].map(|_| *[FLOAT, INT64, INT32, BOOL].choose(random).unwrap());
    let opset = opset_from(random, 7);
    let shape = any_shape(random, 0..=3);
    let mut attributes = vec![int("to", to.into())];
    attributes.extend((opset >= 19).then(|| int("saturate", 1)));
    Case::single("Cast", opset, vec![of_type(random, from, &shape)], attributes).giving(to)
}

fn squeeze(random: &mut SmallRng) -> Case {
    let opset = opset_from(random, 7);
    let element = any_type(random);
    let mut long = any_shape(random, 1..=4);
    let axes = some_axes(random, long.len());
    axes.iter().for_each(|axis| long[*axis] = 1);
    let short: Vec<usize> =
        (0..long.len()).filter(|axis| !axes.contains(axis)).map(|axis| long[axis]).collect();
    let given =
        Some(axes.iter().map(|axis| either_way(random, opset, *axis, long.len())).collect());
    match random.random_range(0..5) {
        0 => with_axes("Squeeze", (opset, 13), of_type(random, element, &long), None, vec![]),
        1 | 2 => with_axes("Squeeze", (opset, 13), of_type(random, element, &long), given, vec![]),
        _ => with_axes("Unsqueeze", (opset, 13), of_type(random, element, &short), given, vec![]),
    }
}

fn gather(random: &mut SmallRng) -> Case {
    let opset = opset_from(random, 7);
    let shape = any_shape(random, 1..=3);
    let axis = random.random_range(0..shape.len());
    let index_shape = any_shape(random, 0..=2);
    let index_type = *[INT64, INT32].choose(random).unwrap();
    let mut index = |_| {
        let place = random.random_range(0..shape[axis]);
        either_way(random, opset, place, shape[axis])
    };
    let indices =
        whole(index_type, &index_shape, (0..index_shape.iter().product::<usize>()).map(&mut index));
    let element = any_type(random);
    let attributes = vec![int("axis", either_way(random, opset, axis, shape.len()))];
    Case::single("Gather", opset, vec![of_type(random, element, &shape), indices], attributes)
}

fn slice(random: &mut SmallRng) -> Case {
    let opset = opset_from(random, 7);
    let shape = any_shape(random, 1..=4);
    let element = any_type(random);
    let x = of_type(random, element, &shape);
    let axes = some_axes(random, shape.len());
    let axes: Vec<i64> =
        axes.into_iter().map(|axis| either_way(random, opset, axis, shape.len())).collect();
    let names_axes = random.random_bool(0.7);
    let mut draw = |choices: &[i64]| -> Vec<i64> {
        axes.iter().map(|_| *choices.choose(random).unwrap()).collect()
    };
    let steps = draw(&[1, 1, 2, 3, -1, -2]);
    let mut starts = draw(&[0, 0, 0, 1, -2, -9, 6]);
    let mut ends = draw(&[i64::MAX, 9, 9, 4, 2, -1, -9]);
    if opset < 10 {
        let mut attributes = vec![ints("starts", &starts), ints("ends", &ends)];
        attributes.extend(names_axes.then(|| ints("axes", &axes)));
        return Case::single("Slice", opset, vec![x], attributes);
    }
    for i in (0..steps.len()).filter(|i| steps[*i] < 0) {
        std::mem::swap(&mut starts[i], &mut ends[i]);
    }
    let axes = if names_axes { list(&axes) } else { Tensor::default() };
    Case::single("Slice", opset, vec![x, list(&starts), list(&ends), axes, list(&steps)], vec![])
}

fn concat(random: &mut SmallRng) -> Case {
    let opset = opset_from(random, 7);
    let mut shape = any_shape(random, 1..=4);
    let axis = random.random_range(0..shape.len());
    let element = any_type(random);
    let mut parts = Vec::new();
    for _ in 0..random.random_range(1..=4) {
        shape[axis] = random.random_range(0..=3);
        parts.push(of_type(random, element, &shape));
    }
    Case::single(
        "Concat",
        opset,
        parts,
        vec![int("axis", either_way(random, opset, axis, shape.len()))],
    )
}

fn expand(random: &mut SmallRng) -> Case {
    let shape = any_shape(random, 1..=4);
    let wanted: Vec<i64> = part_of(random, &shape).into_iter().map(|side| side as i64).collect();
    let element = any_type(random);
    if random.random_bool(0.25) {
        let t = Some(of_type(random, element, &[1]));
        let value = Attribute { name: "value".into(), kind: kind::TENSOR, t, ..Default::default() };
        return Case::single(
            "ConstantOfShape",
            opset_from(random, 9),
            vec![list(&wanted)],
            vec![value],
        )
        .giving(element);
    }
    let own = part_of(random, &shape);
    Case::single(
        "Expand",
        opset_from(random, 8),
        vec![of_type(random, element, &own), list(&wanted)],
        vec![],
    )
}

fn choose(random: &mut SmallRng) -> Case {
    let shape = any_shape(random, 0..=4);
    let element = any_type(random);
    let inputs = [BOOL, element, element].map(|element| {
        let own = part_of(random, &shape);
        of_type(random, element, &own)
    });
    Case::single("Where", opset_from(random, 9), inputs.into(), vec![]).giving(element)
}

/// What a graph does to sizes, indices and masks.
fn whole_numbers(random: &mut SmallRng) -> Case {
    let opset = opset_from(random, 13);
    let element = *[INT64, INT32].choose(random).unwrap();
    let shape = any_shape(random, 1..=3);
    let x = whole(
        element,
        &shape,
        (0..shape.iter().product()).map(|_: usize| random.random_range(-9..=9)),
    );
    let other = part_of(random, &shape);
    let y = whole(
        element,
        &other,
        (0..other.iter().product()).map(|_: usize| *[-2, 1, 3].choose(random).unwrap()),
    );
    let operators = [
        "Add",
        "Sub",
        "Mul",
        "Div",
        "Equal",
        "Shape",
        "Reshape",
        "Transpose",
        "Flatten",
        "Identity",
    ];
    match *operators.choose(random).unwrap() {
        "Equal" => Case::single("Equal", opset, vec![x, y], vec![]).giving(BOOL),
        "Shape" => Case::single("Shape", opset, vec![x], vec![]).giving(INT64),
        "Reshape" => Case::single("Reshape", opset, vec![x, list(&[0, 1, -1])], vec![]),
        one @ ("Transpose" | "Flatten" | "Identity") => Case::single(one, opset, vec![x], vec![]),
        two => Case::single(two, opset, vec![x, y], vec![]),
    }
}

fn stack(random: &mut SmallRng) -> Case {
    let sides = [random.random_range(1..=3), random.random_range(2..=3)];
    let [m, k, n] = [0; 3].map(|_| *[1, 3, 4, 12, 35, 68].choose(random).unwrap());
    let a = [part_of(random, &sides), vec![m, k]].concat();
    let b = [part_of(random, &sides), vec![k, n]].concat();
    Case::single(
        "MatMul",
        17,
        vec![floats(random, &a, -1.0..1.0), floats(random, &b, -1.0..1.0)],
        vec![],
    )
}
