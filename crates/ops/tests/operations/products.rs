//! The matrix products, on small whole numbers: there is no rounding, so every element must be equal.

use anyhow::{Context, Result, bail, ensure};
use course::first_mismatch;
use gpu::{Buffer, Device, Error, Properties, Stream, Swizzle};
use kernels::tensor_tiling::TILINGS;
use ops::{Cublas, Kernel, Plan, Shape, TensorKernel, TensorPlan, bf16};
use testing::{Ignored, Suite, expect_text};

const SHAPES: [(usize, usize, usize); 12] = [
    (1, 1, 1),
    (2, 3, 2),
    (0, 8, 4),
    (4, 0, 4),
    (5, 8, 4),
    (31, 33, 7),
    (129, 20, 132),
    (130, 17, 257),
    (128, 8, 256),
    (67, 168, 259),
    // On the simulator, these two have enough tiles to be given the large ones.
    (250, 12, 252),
    (251, 9, 253),
];
/// Too slow to simulate, and enough to make a GPU's blocks go on to a second tile.
const LARGE_SHAPES: [(usize, usize, usize); 3] =
    [(2500, 328, 2308), (1409, 72, 1411), (1409, 19, 1412)];

/// Thin either way, with whole pieces and without, and with more steps along k than a ring has stages.
const PLANNED_SHAPES: [(usize, usize, usize); 8] = [
    (1, 1, 1),
    (1, 1096, 40),
    (3, 77, 301),
    (4, 136, 264),
    (70, 264, 1),
    (37, 40, 3),
    (19, 840, 16),
    (131, 67, 73),
];

const SANITIZED_SHAPES: [(usize, usize, usize); 2] = [(3, 200, 136), (67, 131, 77)];

pub fn add(suite: &mut Suite) {
    suite.on_both("matmul", |device| each_case(device, in_f32));
    add_planned_cases(suite, "every_plan", by_every_plan);
    add_planned_cases(suite, "every_tensor_plan", by_every_tensor_plan);
    suite.on_both("no_room_for_a_workspace", without_a_workspace);
    suite.on_both("split_sums_repeat", repeatable);
    suite.on_sim("a_middling_k_is_split_as_far_as_it_goes", |device| {
        let card = Properties { multiprocessors: 132, ..device.properties().clone() };
        assert!(Plan::choose(&card, Shape::new(16, 7000, 16)).parts > 50);
        Ok(())
    });
    suite.on_both("gram", gram);
    suite.on_both("matmul_bf16", |device| each_case(device, in_bf16));
    suite.on_gpu("small_tensor_plans", small_tensor_plans);
    suite.on_gpu("cublas_agrees", |gpu| each_case(gpu, by_cublas));
    suite.on_sim("shapes_that_do_not_fit_are_named", refusals);
}

/// A few launches of each kind, for compute-sanitizer.
pub fn small_cases(gpu: &Device) -> Result<()> {
    let (stream, case) =
        (gpu.default_stream(), Case::new(Shape::new(131, 328, 260).with_b_transposed(), 0));
    in_f32(&stream, &case).and(in_bf16(&stream, &case))?;
    for (m, k, n) in [(31, 33, 7), (1409, 12, 1412), (1409, 9, 1411)] {
        in_f32(&stream, &Case::new(Shape::new(m, k, n), 0))?;
    }
    cases(gpu, SANITIZED_SHAPES.into_iter().map(|sides| (sides, 0)), by_every_plan)?;
    gram(gpu)
}

/// The same for the `bf16` plans. They stand apart since `initcheck` does not see bulk stores.
fn small_tensor_plans(gpu: &Device) -> Result<()> {
    cases(gpu, SANITIZED_SHAPES.into_iter().map(|sides| (sides, 0)), by_every_tensor_plan)
}

fn whole(seed: u64, len: usize) -> Vec<f32> {
    (0..len as u64).map(|i| (15.0 * ops::uniform(seed, i)).floor() - 7.0).collect()
}

struct Case {
    shape: Shape,
    /// A starts this far into its buffer. At 1 it is not aligned for the wide kernels.
    skip: usize,
    a: Vec<f32>,
    b: Vec<f32>,
    expected: Vec<f32>,
}

fn product(a: &[f32], b: &[f32], Shape { m, k, n, b_transposed }: Shape) -> Vec<f32> {
    let of_b = |i: usize| if b_transposed { b[i] } else { b[i % k * n + i / k] };
    let columns: Vec<f32> = (0..n * k).map(of_b).collect();
    let element = |at: usize| {
        a[at / n * k..][..k].iter().zip(&columns[at % n * k..]).map(|(a, b)| a * b).sum()
    };
    (0..m * n).map(element).collect()
}

impl Case {
    fn new(shape: Shape, skip: usize) -> Self {
        let (a, b) = (whole(1, skip + shape.m * shape.k), whole(2, shape.k * shape.n));
        Self { shape, skip, expected: product(&a[skip..], &b, shape), a, b }
    }

    fn expect(
        &self,
        stream: &Stream,
        run: impl FnOnce(&mut Buffer<f32>) -> gpu::Result<()>,
    ) -> Result<()> {
        let mut c = stream.clone_htod(&vec![f32::NAN; self.expected.len()])?;
        run(&mut c)?;
        match first_mismatch(&self.expected, &stream.clone_dtoh(&c)?, 0.0) {
            Some(mismatch) => bail!("{:?}, skipping {}: {mismatch}", self.shape, self.skip),
            None => Ok(()),
        }
    }

    fn in_bf16(&self, stream: &Stream) -> gpu::Result<(Buffer<bf16>, Buffer<bf16>)> {
        let upload = |all: &[f32]| {
            stream.clone_htod(&all.iter().map(|x| bf16::from_f32(*x)).collect::<Vec<_>>())
        };
        Ok((upload(&self.a)?, upload(&self.b)?))
    }
}

fn each_case(device: &Device, test: fn(&Stream, &Case) -> Result<()>) -> Result<()> {
    let small = SHAPES.into_iter().flat_map(|sides| [(sides, 0), (sides, 1)]);
    let large = LARGE_SHAPES.into_iter().filter(|_| !device.is_simulator()).map(|sides| (sides, 0));
    cases(device, small.chain(large), test)
}

/// Each of these sides and skips, with B either way round.
fn cases(
    device: &Device,
    all: impl Iterator<Item = ((usize, usize, usize), usize)>,
    test: fn(&Stream, &Case) -> Result<()>,
) -> Result<()> {
    for ((m, k, n), skip) in all {
        for shape in [Shape::new(m, k, n), Shape::new(m, k, n).with_b_transposed()] {
            test(&device.default_stream(), &Case::new(shape, skip))?;
        }
    }
    Ok(())
}

fn in_f32(stream: &Stream, case: &Case) -> Result<()> {
    let (a, b) = (stream.clone_htod(&case.a)?, stream.clone_htod(&case.b)?);
    case.expect(stream, |c| {
        ops::matmul_into(stream, &a.slice(case.skip..a.len())?, &b, c, case.shape)
    })
}

fn has_ampere(device: &Device) -> bool {
    device.is_simulator() || device.properties().compute_capability >= (8, 0)
}

fn needs_ampere(device: &Device) -> Result<()> {
    ensure!(has_ampere(device), Ignored("needs compute capability 8.0".into()));
    Ok(())
}

fn in_bf16(stream: &Stream, case: &Case) -> Result<()> {
    needs_ampere(stream.device())?;
    let ((whole_a, b), shape) = (case.in_bf16(stream)?, case.shape);
    let a = whole_a.slice(case.skip..whole_a.len())?;
    case.expect(stream, |c| ops::matmul_bf16_into(stream, &a, &b, c, shape))?;
    // A Hopper card would never choose this one.
    if shape.b_transposed && shape.k > 0 && shape.k.is_multiple_of(8) && case.skip == 0 {
        case.expect(stream, |c| TensorKernel::Pipelined.matmul_into(stream, &a, &b, c, shape))?;
        // And the simulator, which calls itself 7.0, would never choose this one.
        if stream.device().is_simulator() {
            case.expect(stream, |c| TensorKernel::Hopper.matmul_into(stream, &a, &b, c, shape))?;
        }
    }
    Ok(())
}

/// A test for each shape, so that the cores can share them.
fn add_planned_cases(suite: &mut Suite, name: &str, test: fn(&Stream, &Case) -> Result<()>) {
    let small = PLANNED_SHAPES.into_iter().map(|sides| (sides, 0)).chain([((2, 72, 24), 1)]);
    for case @ ((m, k, n), _) in small {
        let name = format!("{name}_{m}x{k}x{n}");
        suite.on_both(&name, move |device| cases(device, [case].into_iter(), test));
    }
    // Enough tiles that a GPU's blocks go on to a second.
    let large = [((2500, 24, 2312), 0)];
    suite.on_gpu(&format!("{name}_large"), move |gpu| cases(gpu, large.into_iter(), test));
}

fn is_thin(Shape { m, n, b_transposed, .. }: Shape) -> bool {
    m <= 4 || n == 1 || (b_transposed && n <= 4)
}

fn by_every_plan(stream: &Stream, case: &Case) -> Result<()> {
    let (whole_a, b) = (stream.clone_htod(&case.a)?, stream.clone_htod(&case.b)?);
    let a = whole_a.slice(case.skip..whole_a.len())?;
    let tiled = [Kernel::Flat, Kernel::Small, Kernel::Tall, Kernel::Large];
    let packed = has_ampere(stream.device()).then_some(Kernel::Packed);
    for kernel in
        tiled.into_iter().chain(packed).chain(is_thin(case.shape).then_some(Kernel::MatrixVector))
    {
        for plan in [1, 3].map(|parts| Plan { kernel, parts }) {
            case.expect(stream, |c| plan.matmul_into(stream, &a, &b, c, case.shape))
                .with_context(|| format!("{plan:?}"))?;
        }
    }
    Ok(())
}

fn by_every_tensor_plan(stream: &Stream, case: &Case) -> Result<()> {
    needs_ampere(stream.device())?;
    let ((whole_a, b), shape) = (case.in_bf16(stream)?, case.shape);
    let a = whole_a.slice(case.skip..whole_a.len())?;
    let device = stream.device();
    let has_wgmma = device.is_simulator() || device.properties().compute_capability == (9, 0);
    let mut plans = vec![TensorPlan::Direct, TensorPlan::Pipelined];
    for parts in [1, 3] {
        plans.extend(is_thin(shape).then_some(TensorPlan::MatrixVector { parts }));
        let tilings = (0..TILINGS.len()).filter(|_| has_wgmma);
        plans.extend(tilings.map(|tiling| TensorPlan::Hopper { tiling, parts }));
    }
    let rounded: Vec<bf16> = case.expected.iter().map(|sum| bf16::from_f32(*sum)).collect();
    for plan in plans {
        case.expect(stream, |c| plan.matmul_into(stream, &a, &b, c, shape))
            .with_context(|| format!("{plan:?}"))?;
        let mut c = stream.clone_htod(&vec![bf16::NAN; rounded.len()])?;
        plan.matmul_to_bf16_into(stream, &a, &b, &mut c, shape)?;
        if let Some(mismatch) = first_mismatch(&rounded, &stream.clone_dtoh(&c)?, 0.0) {
            bail!("{plan:?} to bf16, {shape:?}: {mismatch}");
        }
    }
    Ok(())
}

/// A product that would split k, or copy an input, is still right in a graph and on a full device.
fn without_a_workspace(device: &Device) -> Result<()> {
    // A device of its own, since the budget would hold for other tests too.
    let device = &Device::open(device.id())?;
    let (stream, case) = (&device.default_stream(), Case::new(Shape::new(9, 8001, 10), 0));
    assert!(Plan::choose(device.properties(), case.shape).parts > 1);
    let (a, b) = (stream.clone_htod(&case.a)?, stream.clone_htod(&case.b)?);
    let (short_a, short_b) = case.in_bf16(stream)?;
    let has_tensor_cores = has_ampere(device);
    for is_bf16 in [false, true].into_iter().filter(|is_bf16| !is_bf16 || has_tensor_cores) {
        let multiply = |stream: &Stream, c: &mut Buffer<f32>| match is_bf16 {
            true => ops::matmul_bf16_into(stream, &short_a, &short_b, c, case.shape),
            false => ops::matmul_into(stream, &a, &b, c, case.shape),
        };
        // SAFETY: the buffers outlive the graph's work.
        case.expect(stream, |c| unsafe {
            let graph = stream.capture(|stream| multiply(stream, c))?;
            graph.launch().and_then(|()| stream.synchronize())
        })?;
        case.expect(stream, |c| {
            device.set_budget(Some(device.allocated()));
            multiply(stream, c).map(|()| device.set_budget(None))
        })?;
    }
    Ok(())
}

/// With rounding, the order of the additions shows. It must not depend on which block is first.
fn repeatable(device: &Device) -> Result<()> {
    let (stream, k) = (&device.default_stream(), if device.is_simulator() { 700 } else { 300_000 });
    let (shape, numbers) = (Shape::new(9, k, 9), ops::random_uniform(stream, 1, 9 * k)?);
    assert!(Plan::choose(device.properties(), shape).parts > 1);
    let product = || stream.clone_dtoh(&ops::matmul(stream, &numbers, &numbers, shape)?);
    let first = product()?;
    for _ in 0..3 {
        assert_eq!(product()?, first);
    }
    Ok(())
}

fn by_cublas(stream: &Stream, case: &Case) -> Result<()> {
    let cublas = Cublas::new(stream).map_err(Ignored)?;
    let (a, b) = (stream.clone_htod(&case.a[case.skip..])?, stream.clone_htod(&case.b)?);
    case.expect(stream, |c| cublas.matmul_into(&a, &b, c, case.shape))
}

fn gram(device: &Device) -> Result<()> {
    let stream = &device.default_stream();
    for (n, k) in [(0, 3), (3, 0), (1, 1), (33, 7), (132, 12), (257, 9), (388, 4)] {
        let (shape, r) = (Shape::new(n, k, n).with_b_transposed(), whole(1, n * k));
        let case = Case { expected: product(&r, &r, shape), ..Case::new(shape, 0) };
        let r = stream.clone_htod(&r)?;
        case.expect(stream, |c| ops::gram_into(stream, &r, c, (n, k)))?;
        case.expect(stream, |c| ops::symmetric_into(stream, &r, c, (n, k)))?;
        if has_ampere(device) {
            let packed = Plan { kernel: Kernel::Packed, parts: 1 };
            case.expect(stream, |c| packed.matmul_into(stream, &r, &r, c, shape))?;
        }
    }
    Ok(())
}

fn refusals(device: &Device) -> Result<()> {
    let stream = &device.default_stream();
    let (six, mut four) = (stream.alloc_zeros(6)?, stream.alloc(4)?);
    let (short, eights) = (stream.alloc_zeros::<bf16>(6)?, stream.alloc_zeros::<bf16>(16)?);
    let fast = Shape::new(2, 8, 2).with_b_transposed();
    let cases: [(gpu::Result<()>, &str); 7] = [
        (
            ops::matmul(stream, &six, &six, Shape::new(2, 3, 4)).map(drop),
            "B should be 3×4, which is 12 numbers, but its buffer has 6",
        ),
        (
            ops::matmul(stream, &six, &six, Shape::new(usize::MAX, 3, 2)).map(drop),
            "longer than the limit",
        ),
        (ops::gram_into(stream, &six, &mut four, (3, 2)), "the result should be 3×3"),
        (ops::matmul_bf16_into(stream, &short, &eights, &mut four, fast), "A should be 2×8"),
        (
            TensorKernel::Pipelined.matmul_into(
                stream,
                &short,
                &short,
                &mut four,
                Shape::new(2, 3, 2),
            ),
            "k a multiple of 8",
        ),
        (
            stream.tensor_map(&eights, [4, 4], [2, 8], Swizzle::None).map(drop),
            "a row of the array has 8 bytes, and must have a multiple of 16",
        ),
        (Cublas::new(stream).map(drop).map_err(Error::Shape), "needs a real GPU"),
    ];
    for (result, words) in cases {
        expect_text(&result.err().map(|error| error.to_string()).unwrap_or_default(), &[words])?;
    }
    Ok(())
}
