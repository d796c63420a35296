//! `--model`: running the reader's own file.

use anyhow::{Context, Result, ensure};
use arrays::{Array, save_npy};
use gpu::{Choice, Device};
use ndarray::ArrayD;
use onnx::{Model, Session};
use onnx_runtime::{INSTALL, Provider, Runtime};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Run this ONNX file, of up to 1 GiB, and do nothing else. With no --input, only describe it
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
    /// A .npy file of float32 for each of its inputs, in their order
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "model")]
    input: Vec<PathBuf>,
    /// A .npy file to write for each of its outputs
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "model")]
    output: Vec<PathBuf>,
    /// Round the inputs' numbers to float32, if they are of another type
    #[arg(long, requires = "input")]
    as_f32: bool,
    /// Run it on ONNX Runtime with this provider, and not on the course's kernels
    #[arg(long, requires = "model", conflicts_with = "device")]
    provider: Option<Provider>,
}

pub fn run(path: &Path, args: &Args, choice: Choice) -> Result<()> {
    let model = Model::open(path)?;
    let ports = model.outputs();
    let (wanted, given) = (ports.len(), args.output.len());
    ensure!(
        given == 0 || given == wanted,
        "the model has {wanted} output(s), and --output names {given}"
    );
    check_outputs(path, args)?;
    let outputs = match args.provider {
        Some(provider) => on_onnx_runtime(&model, args, provider),
        None => on_our_kernels(&model, args, choice),
    };
    let outputs = outputs.with_context(|| format!("cannot run {}", path.display()))?;
    for (port, array) in ports.iter().zip(&outputs) {
        println!(
            "`{}` has the shape {:?}, and starts {:?}",
            port.name,
            array.shape(),
            array.iter().take(5).collect::<Vec<_>>()
        );
    }
    for (path, array) in args.output.iter().zip(&outputs) {
        save_npy(path, array.shape(), array.iter().copied())?;
        println!("saved {}", path.display());
    }
    Ok(())
}

fn check_outputs(model: &Path, args: &Args) -> Result<()> {
    for (at, output) in args.output.iter().enumerate() {
        let is_same = |other: &Path| {
            other == output
                || other
                    .canonicalize()
                    .is_ok_and(|other| output.canonicalize().is_ok_and(|own| own == other))
        };
        let mut others =
            args.input.iter().chain(&args.output[..at]).map(PathBuf::as_path).chain([model]);
        ensure!(
            !others.any(is_same),
            "{} is named twice, and writing it would lose what it holds",
            output.display()
        );
    }
    Ok(())
}

fn load_inputs(device: &Device, args: &Args) -> Result<Vec<Array>> {
    let load = if args.as_f32 { Array::load_as_f32 } else { Array::load };
    args.input.iter().map(|path| load(device, path)).collect()
}

fn only_describes(model: &Model, args: &Args) -> bool {
    let has_nothing_to_do =
        args.input.is_empty() && args.output.is_empty() && !model.inputs().is_empty();
    if has_nothing_to_do {
        super::describe(model);
    }
    has_nothing_to_do
}

fn on_our_kernels(model: &Model, args: &Args, choice: Choice) -> Result<Vec<ArrayD<f32>>> {
    let (device, reason) = Device::choose(choice)?;
    println!("Running on {device}, because {reason}.");
    let (is_done, session) = (only_describes(model, args), Session::new(&device, model)?);
    let outputs = if is_done { Vec::new() } else { session.run(load_inputs(&device, args)?)? };
    outputs.iter().map(Array::to_ndarray).collect()
}

fn on_onnx_runtime(model: &Model, args: &Args, provider: Provider) -> Result<Vec<ArrayD<f32>>> {
    let runtime = Runtime::load()?
        .with_context(|| format!("ONNX Runtime is not installed. To install it: {INSTALL}"))?;
    let (is_done, mut session) = (only_describes(model, args), runtime.session(model, provider)?);
    if is_done {
        return Ok(Vec::new());
    }
    let inputs = load_inputs(&Device::simulator(), args)?;
    let outputs =
        session.run(&inputs.iter().map(Array::to_ndarray).collect::<Result<Vec<_>>>()?)?;
    println!("ONNX Runtime's profile says that it ran on {:?}.", session.providers_that_ran()?);
    Ok(outputs)
}
