//! The real ONNX Runtime, which is loaded at run time if it is installed.

#![warn(missing_docs)]

mod tensors;

use anyhow::{Context, Result, anyhow};
use ndarray::ArrayD;
use onnx::{Model, Port, check_inputs, proto};
use ort::environment::Environment;
use ort::value::{TensorRef, ValueRef};
use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

/// The one command that installs it, at the top of the course.
pub const INSTALL: &str = "python3 -m pip install --no-deps --target target/python onnxruntime";

/// What ONNX Runtime calls a way of running a model.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Provider {
    /// Its own kernels for the CPU.
    Cpu,
    /// NVIDIA's libraries, on a GPU.
    Cuda,
}

/// The loaded library.
pub struct Runtime(Environment);

/// A model that ONNX Runtime is ready to run.
pub struct RuntimeSession {
    session: ort::session::Session,
    inputs: Vec<Port>,
    /// Its profile is written here.
    _scratch: tempfile::TempDir,
}

/// `ORT_DYLIB_PATH`, where an empty one means "use none"; or the library in Python's package.
pub fn library() -> Option<PathBuf> {
    if let Some(path) = env::var_os("ORT_DYLIB_PATH") {
        return Some(path).filter(|path| !path.is_empty()).map(PathBuf::from);
    }
    let in_package = |package: PathBuf| {
        let files = package.join("capi").read_dir().ok()?.flatten().map(|entry| entry.path());
        let is_it = |name: &str| name.starts_with("libonnxruntime.") || name == "onnxruntime.dll";
        files
            .filter(|path| path.file_name().and_then(|name| name.to_str()).is_some_and(is_it))
            .max()
    };
    let ask = |python: &str| {
        let script = "import importlib.util as u; print(u.find_spec('onnxruntime').submodule_search_locations[0])";
        let output = Command::new(python).args(["-c", script]).output().ok()?;
        output
            .status
            .success()
            .then(|| in_package(String::from_utf8_lossy(&output.stdout).trim().into()))?
    };
    let here = env::current_dir().unwrap_or_default();
    // Cargo says where the package is, which is two folders below the top of the course.
    let course = env::var_os("CARGO_MANIFEST_DIR").map(|package| Path::new(&package).join("../.."));
    let mut own = course.into_iter().chain([here]).map(|top| top.join("target/python/onnxruntime"));
    own.find_map(in_package).or_else(|| ask("python3")).or_else(|| ask("python"))
}

impl Runtime {
    /// `None` if it is not installed. One that is there and does not load is an error.
    pub fn load() -> Result<Option<&'static Self>> {
        static LOADED: OnceLock<Option<Result<Runtime, String>>> = OnceLock::new();
        let open = |path: PathBuf| {
            let explain = |error: String| {
                format!("cannot load ONNX Runtime from {}: {error}", path.display())
            };
            let builder = ort::init_from(&path).map_err(|error| explain(error.to_string()))?;
            builder
                .with_telemetry(false)
                .build()
                .map(Self)
                .map_err(|error| explain(error.to_string()))
        };
        let loaded = LOADED.get_or_init(|| library().map(open));
        loaded.as_ref().map(|runtime| runtime.as_ref().map_err(|why| anyhow!("{why}"))).transpose()
    }

    /// A session on that provider and no other. It keeps a profile until it is asked what ran.
    pub fn session(&self, model: &Model, provider: Provider) -> Result<RuntimeSession> {
        let scratch = tempfile::tempdir()?;
        let mut builder = ort::session::Session::builder(&self.0)?
            .with_profiling(scratch.path().join("profile"))
            .map_err(plain)?;
        if provider == Provider::Cuda {
            // ANCHOR: strict
            // Without the first of these, a missing provider means a quiet run on the CPU. Without the
            // second, so does any node that the provider lacks.
            let cuda = ort::ep::CUDA::default().build().error_on_failure();
            builder = builder
                .with_execution_providers([cuda])
                .map_err(plain)
                .and_then(|builder| builder.with_disable_cpu_fallback().map_err(plain))
                .context("ONNX Runtime has no CUDA provider here, which takes the package `onnxruntime-gpu` and a GPU")?;
            // ANCHOR_END: strict
        }
        let session = match model.path() {
            Some(path) => builder.commit_from_file(path),
            None => builder.commit_from_memory(&model.to_bytes()),
        };
        Ok(RuntimeSession {
            session: session.context("ONNX Runtime refuses the model")?,
            inputs: model.inputs(),
            _scratch: scratch,
        })
    }
}

/// A builder's error holds the builder, which cannot leave its thread.
fn plain<T>(error: ort::Error<T>) -> anyhow::Error {
    anyhow!("{}", error.message().trim())
}

impl RuntimeSession {
    /// From the host's memory to the host's memory. Inputs and outputs are in the model's order.
    pub fn run(&mut self, inputs: &[ArrayD<f32>]) -> Result<Vec<ArrayD<f32>>> {
        check_inputs(&self.inputs, &inputs.iter().map(ArrayD::shape).collect::<Vec<_>>())?;
        let mut named = Vec::new();
        for (port, array) in self.inputs.iter().zip(inputs) {
            port.check_given(proto::FLOAT)?;
            let numbers = array.as_slice().context("an input must lie row after row")?;
            named.push((&*port.name, TensorRef::from_array_view((array.shape(), numbers))?));
        }
        let outputs = self.session.run(named).context("ONNX Runtime cannot run the model")?;
        let copy = |value: ValueRef| {
            let (shape, numbers) = value.try_extract_tensor::<f32>()?;
            Ok(ArrayD::from_shape_vec(
                shape.iter().map(|side| *side as usize).collect::<Vec<_>>(),
                numbers.to_vec(),
            )?)
        };
        outputs.values().map(copy).collect()
    }

    /// As [`run`](Self::run), for tensors of any type of real number, with their numbers in `raw_data`.
    pub fn run_stored(&mut self, inputs: &[proto::Tensor]) -> Result<Vec<proto::Tensor>> {
        let shapes = inputs.iter().map(proto::Tensor::shape).collect::<Result<Vec<_>>>()?;
        check_inputs(&self.inputs, &shapes.iter().map(Vec::as_slice).collect::<Vec<_>>())?;
        let mut named = Vec::new();
        for (port, input) in self.inputs.iter().zip(inputs) {
            port.check_given(input.data_type)?;
            named.push((&*port.name, tensors::to_runtime(input)?));
        }
        let outputs = self.session.run(named).context("ONNX Runtime cannot run the model")?;
        let copy = |(name, value): (&str, ValueRef)| {
            tensors::from_runtime(&value).with_context(|| format!("cannot give `{name}`"))
        };
        outputs.iter().map(copy).collect()
    }

    // ANCHOR: proof
    /// The providers that its profile says have run a node. This ends the profile.
    pub fn providers_that_ran(&mut self) -> Result<Vec<String>> {
        let profile = std::fs::read(self.session.end_profiling()?)?;
        let events: Vec<serde_json::Value> = serde_json::from_slice(&profile)?;
        let providers: BTreeSet<_> =
            events.iter().filter_map(|event| event["args"]["provider"].as_str()).collect();
        Ok(providers.into_iter().map(String::from).collect())
    }
    // ANCHOR_END: proof
}
