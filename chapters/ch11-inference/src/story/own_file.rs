//! `--model`: running the reader's own file, or a published one.

use anyhow::{Context, Result, anyhow, bail, ensure};
use gpu::{Choice, Device};
use hub::{Source, Unreachable};
use onnx::{MOST_BYTES, Model, Session, Unsupported, Value, npy, proto};
use onnx_runtime::{INSTALL, Provider, Runtime};
use std::path::{Path, PathBuf};

/// Where a published model keeps its graph.
const FILES: [&str; 2] = ["onnx/model.onnx", "model.onnx"];

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Run this model, and do nothing else: an ONNX file of up to 1 GiB, or a folder or a name on
    /// huggingface.co that has a model.onnx. With no --input, only describe it
    #[arg(long, value_name = "FILE|FOLDER|NAME")]
    pub model: Option<PathBuf>,
    /// A .npy file for each of its inputs, in their order
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "model")]
    input: Vec<PathBuf>,
    /// A .npy file to write for each of its outputs
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "model")]
    output: Vec<PathBuf>,
    /// Where the model takes float32, round numbers of another type
    #[arg(long, requires = "input")]
    as_f32: bool,
    /// Run it on ONNX Runtime with this provider, and not on the course's kernels
    #[arg(long, requires = "model", conflicts_with = "device")]
    provider: Option<Provider>,
}

pub fn run(given: &Path, args: &Args, choice: Choice) -> Result<()> {
    let path = &find(given)?;
    let model = Model::open(path)?;
    let ports = model.outputs();
    let (wanted, named) = (ports.len(), args.output.len());
    ensure!(
        named == 0 || named == wanted,
        "the model has {wanted} output(s), and --output names {named}"
    );
    check_outputs(path, &model, args)?;
    let outputs = match args.provider {
        Some(provider) => on_onnx_runtime(&model, args, provider),
        None => on_our_kernels(&model, args, choice).map_err(with_advice),
    };
    let outputs = outputs.with_context(|| format!("cannot run {}", given.display()))?;
    for (port, tensor) in ports.iter().zip(&outputs) {
        let first = npy::first_numbers(tensor, 5)?.join(", ");
        println!("`{}` has the shape {:?}, and starts [{first}]", port.name, tensor.dims);
        if npy::has_nan(tensor)? {
            println!("note: it holds NaN; see that each input is the one that the model expects");
        }
    }
    for (path, tensor) in args.output.iter().zip(&outputs) {
        npy::save(path, tensor)?;
        println!("saved {}", path.display());
    }
    Ok(())
}

/// The model's file. A mistyped path is not taken for a name, and sent to the hub.
fn find(given: &Path) -> Result<PathBuf> {
    let is_in_a_folder = given.parent().is_some_and(Path::is_dir);
    let is_onnx = given.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("onnx"));
    match Source::new(given) {
        Ok(source) if given.is_dir() || !(is_in_a_folder || is_onnx) => {
            source.file(&FILES, MOST_BYTES).map_err(|error| {
                if !error.is::<Unreachable>() {
                    return error;
                }
                anyhow!(
                    "{error:#}.\nRun this again with a network. Or save its model.onnx from \
                 https://huggingface.co/{source}, and give that file to --model."
                )
            })
        }
        _ => Ok(given.into()),
    }
}

fn with_advice(error: anyhow::Error) -> anyhow::Error {
    if !error.is::<Unsupported>() {
        return error;
    }
    anyhow!("{error:#}.\nTo run it on ONNX Runtime, add `--provider cpu`, with no `--device`.")
}

fn check_outputs(path: &Path, model: &Model, args: &Args) -> Result<()> {
    let mut taken = args.input.clone();
    taken.push(path.into());
    taken.extend(model.weight_files());
    for output in &args.output {
        if let Some(other) = taken.iter().find(|other| course::is_same_file(other, output)) {
            bail!(
                "this run already uses {}, and writing {} would lose what it holds",
                other.display(),
                output.display()
            );
        }
        taken.push(output.clone());
    }
    Ok(())
}

fn load_inputs(model: &Model, args: &Args) -> Result<Vec<proto::Tensor>> {
    let ports = model.inputs();
    onnx::check_input_count(&ports, args.input.len())?;
    if ports.len() > 1 {
        for (path, port) in args.input.iter().zip(&ports) {
            println!("`{}` is given {}", port.name, path.display());
        }
    }
    args.input.iter().zip(&ports).map(|(path, port)| npy::load(path, port, args.as_f32)).collect()
}

fn only_describes(model: &Model, args: &Args) -> bool {
    let has_nothing_to_do =
        args.input.is_empty() && args.output.is_empty() && !model.inputs().is_empty();
    if has_nothing_to_do {
        super::describe(model);
    }
    has_nothing_to_do
}

fn on_our_kernels(model: &Model, args: &Args, choice: Choice) -> Result<Vec<proto::Tensor>> {
    let (device, reason) = Device::choose(choice)?;
    println!("Running on {device}, because {reason}.");
    let (is_done, session) = (only_describes(model, args), Session::new(&device, model)?);
    if is_done {
        return Ok(Vec::new());
    }
    let inputs = load_inputs(model, args)?;
    let inputs =
        inputs.iter().map(|input| Value::from_stored(&device, input)).collect::<Result<_>>()?;
    session.run_values(inputs)?.iter().map(Value::to_stored).collect()
}

fn on_onnx_runtime(model: &Model, args: &Args, provider: Provider) -> Result<Vec<proto::Tensor>> {
    let runtime = Runtime::load()?
        .with_context(|| format!("ONNX Runtime is not installed. To install it, run this at the top of the course: {INSTALL}"))?;
    let (is_done, mut session) = (only_describes(model, args), runtime.session(model, provider)?);
    if is_done {
        return Ok(Vec::new());
    }
    let outputs = session.run_stored(&load_inputs(model, args)?)?;
    println!("ONNX Runtime's profile says that it ran on {:?}.", session.providers_that_ran()?);
    Ok(outputs)
}
