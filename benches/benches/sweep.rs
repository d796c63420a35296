//! The sweep on a GPU, beside PyTorch, CuPy and pyarrow.
//!
//! With `COURSE_RECORD=data/sweep.json`, the figures are written to that file. `COURSE_ONLY=scan,axis-sum`
//! measures only those operations, and `COURSE_SEED=2` draws other shapes.

use anyhow::{Context, Result, bail, ensure};
use benches::sweep::operations;
use course::sweep::{Case, Sweep};
use gpu::{Choice, Device, DeviceId};
use std::env::{var, var_os};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

fn main() -> ExitCode {
    course::exit_code(run())
}

fn run() -> Result<()> {
    let seed = var("COURSE_SEED")
        .map_or(Ok(1), |text| text.parse())
        .context("COURSE_SEED must be a whole number")?;
    let known: Vec<String> =
        operations().map(|operation| operation.name.replace(' ', "-")).collect();
    let chosen = var("COURSE_ONLY")
        .map_or(known.clone(), |names| names.split(',').map(Into::into).collect());
    if let Some(name) = chosen.iter().find(|name| !known.contains(name)) {
        bail!("COURSE_ONLY names `{name}`, which is none of {}", known.join(", "));
    }
    let (device, reason) = Device::choose(Choice::from_env()?)?;
    ensure!(!device.is_simulator(), "the sweep needs a GPU: {reason}");
    ensure!(
        device.id() == DeviceId::Gpu(0),
        "choose the GPU with CUDA_VISIBLE_DEVICES, so that the peers use it too"
    );

    let (stream, folder) = (device.default_stream(), tempfile::tempdir()?);
    let mut cases = Vec::new();
    for (operation, _) in operations().zip(&known).filter(|(_, name)| chosen.contains(name)) {
        let start = std::time::Instant::now();
        for case in operation.cases(seed) {
            cases.push(Case { seconds: operation.measure(&stream, &case, folder.path())?, ..case });
        }
        eprintln!("{} is checked and timed, in {:.1?}", operation.name, start.elapsed());
    }
    add_peers(&mut cases, folder.path())?;

    let about = benches::empty_record(&device, "")?;
    let sweep = Sweep::new(about.about("card")?.into(), about.about("cpu")?.into(), seed, cases);
    println!("{}", sweep.table());
    if let Some(path) = var_os("COURSE_RECORD") {
        let path = lab::root().join(path);
        std::fs::write(&path, sweep.to_json()?)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

/// `sweep.py` reads the cases from the folder, and prints a line of times for each.
fn add_peers(cases: &mut [Case], folder: &Path) -> Result<()> {
    std::fs::write(folder.join("cases.json"), serde_json::to_string(cases)?)?;
    let mut python = Command::new(var_os("PYTHON").unwrap_or_else(|| "python3".into()));
    python.args(["-c", include_str!("../sweep.py")]).arg(folder).stderr(Stdio::inherit());
    let Ok(output) = python.output() else {
        eprintln!("There is no Python, so there are no peers.");
        return Ok(());
    };
    ensure!(output.status.success(), "sweep.py failed; it needs PyTorch, CuPy and pyarrow");
    for (case, line) in cases.iter_mut().zip(String::from_utf8_lossy(&output.stdout).lines()) {
        case.peers = serde_json::from_str(line)?;
    }
    Ok(())
}
