//! The simulator's own speed and memory. None of this is a GPU's time.

use anyhow::{Result, ensure};
use criterion::{Criterion, SamplingMode, Throughput};
use kernel_builder::KernelBuilder;
use simulator::{LaunchConfig, Memory, Module, Options};
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

/// Counts the bytes that are allocated, and the most that have been.
struct Counting(AtomicUsize, AtomicUsize);

#[global_allocator]
static HEAP: Counting = Counting(AtomicUsize::new(0), AtomicUsize::new(0));

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.1.fetch_max(self.0.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        self.0.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// So many copies of one element.
#[derive(Clone)]
struct Filled {
    element: Vec<u8>,
    len: usize,
}

impl Filled {
    fn new(element: &[u8], len: usize) -> Self {
        Self { element: element.into(), len }
    }

    fn bytes(&self) -> Vec<u8> {
        self.element.repeat(self.len)
    }
}

/// A kernel whose parameters are two input slices and an output.
struct Case {
    name: String,
    kernel: &'static str,
    config: LaunchConfig,
    inputs: [Filled; 2],
    expected: Filled,
    side: Option<usize>,
}

fn add(kernel: &'static str, len: usize, element: &[u8], expected: &[u8]) -> Case {
    Case {
        name: format!("{kernel}-{len}"),
        kernel,
        config: LaunchConfig::new(len.div_ceil(256) as u32, 256),
        inputs: [Filled::new(element, len), Filled::new(element, len)],
        expected: Filled::new(expected, len),
        side: None,
    }
}

fn product(n: usize) -> Case {
    let config = LaunchConfig::new((n as u32 / 16, n as u32 / 16), (16, 16));
    Case {
        name: format!("product-{n}"),
        config,
        side: Some(n),
        ..add("tiled_product", n * n, &1f32.to_le_bytes(), &(n as f32).to_le_bytes())
    }
}

/// A `bf16` matrix times an `f32` vector, with a warp for each row.
fn matrix_vector(rows: usize, columns: usize) -> Case {
    let matrix = Filled::new(&gpu::bf16::ONE.to_le_bytes(), rows * columns);
    Case {
        name: format!("matrix-vector-{rows}x{columns}"),
        kernel: "matrix_vector",
        config: LaunchConfig::new(rows as u32 / 8, 256),
        inputs: [matrix, Filled::new(&1f32.to_le_bytes(), columns)],
        expected: Filled::new(&(columns as f32).to_le_bytes(), rows),
        side: None,
    }
}

fn main() -> Result<()> {
    let built = lab::Built::from(KernelBuilder::new(
        lab::root().join("crates/kernel-tests/kernels/patterns.rs"),
    ))?;
    let criterion = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(100));
    let mut criterion = criterion.measurement_time(Duration::from_secs(1)).configure_from_args();
    let floats = |len| add("add", len, &1f32.to_le_bytes(), &2f32.to_le_bytes());
    // The larger product is ten times the work of the smaller.
    for case in [
        floats(1_000_000),
        floats(10_000_000),
        add("add_bytes", 1_000_000, &[1], &[2]),
        product(128),
        product(272),
        matrix_vector(8192, 1024),
    ] {
        measure(&mut criterion, &case, "unchecked", &built.optimised, Options::default())?;
        measure(
            &mut criterion,
            &case,
            "checked",
            built.checking.as_deref().unwrap_or_default(),
            Options::checked(),
        )?;
    }
    Ok(())
}

fn measure(
    criterion: &mut Criterion,
    case: &Case,
    mode: &str,
    ptx: &str,
    options: Options,
) -> Result<()> {
    let mut memory = Memory::default();
    let module = Module::load(ptx, &mut memory)?;
    let mut words = Vec::new();
    for input in &case.inputs {
        let bytes = input.bytes();
        let address = memory.alloc(bytes.len() as u64, input.element.len() as u64)?;
        memory.write(address, &bytes);
        words.extend([address, input.len as u64]);
    }
    let expected = case.expected.bytes();
    let out = memory.alloc(expected.len() as u64, case.expected.element.len() as u64)?;
    let words = words.into_iter().chain([out]).chain(case.side.map(|side| side as u64));
    let arguments: Vec<Vec<u8>> = words.map(|word| word.to_le_bytes().into()).collect();
    let launch =
        |memory: &mut Memory| module.launch(memory, case.kernel, case.config, &arguments, options);

    let before = HEAP.0.load(Relaxed);
    HEAP.1.store(before, Relaxed);
    ensure!(launch(&mut memory)?.findings.is_empty(), "{} has findings", case.name);
    let overhead =
        (HEAP.1.load(Relaxed) - before) as f64 / (memory.total() - memory.available()) as f64;
    ensure!(memory.read(out, expected.len()) == expected, "{} is wrong", case.name);
    println!("{}/{mode} allocates {overhead:.2} bytes for each byte of device memory", case.name);

    let mut group = criterion.benchmark_group(&case.name);
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(case.config.threads()));
    group.bench_function(mode, |bencher| bencher.iter(|| launch(&mut memory)));
    group.finish();
    Ok(())
}
