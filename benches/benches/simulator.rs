//! The simulator's own speed and memory, on one core. None of this is a GPU's time.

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

/// A kernel whose parameters are two input slices and an output, all of `len` elements.
struct Case {
    name: String,
    kernel: &'static str,
    config: LaunchConfig,
    len: usize,
    element: Vec<u8>,
    expected: Vec<u8>,
    side: Option<usize>,
}

fn add(kernel: &'static str, len: usize, element: &[u8], expected: &[u8]) -> Case {
    let config = LaunchConfig::new(len.div_ceil(256) as u32, 256);
    Case {
        name: format!("{kernel}-{len}"),
        kernel,
        config,
        len,
        element: element.into(),
        expected: expected.into(),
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
    let (mut memory, bytes) = (Memory::default(), case.element.repeat(case.len));
    let module = Module::load(ptx, &mut memory)?;
    let mut buffer = || memory.alloc(bytes.len() as u64, case.element.len() as u64);
    let (a, b, out, len) = (buffer()?, buffer()?, buffer()?, case.len as u64);
    [a, b].into_iter().for_each(|input| memory.write(input, &bytes));
    let words = [a, len, b, len, out].into_iter().chain(case.side.map(|side| side as u64));
    let arguments: Vec<Vec<u8>> = words.map(|word| word.to_le_bytes().into()).collect();
    let launch =
        |memory: &mut Memory| module.launch(memory, case.kernel, case.config, &arguments, options);

    let before = HEAP.0.load(Relaxed);
    HEAP.1.store(before, Relaxed);
    ensure!(launch(&mut memory)?.findings.is_empty(), "{} has findings", case.name);
    let overhead = (HEAP.1.load(Relaxed) - before) as f64 / (3 * bytes.len()) as f64;
    ensure!(
        memory.read(out, bytes.len()) == case.expected.repeat(case.len),
        "{} is wrong",
        case.name
    );
    println!("{}/{mode} allocates {overhead:.2} bytes for each byte of device memory", case.name);

    let mut group = criterion.benchmark_group(&case.name);
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(case.config.threads()));
    group.bench_function(mode, |bencher| bencher.iter(|| launch(&mut memory)));
    group.finish();
    Ok(())
}
