//! One launch, from text arguments to buffers and findings.

use crate::Built;
use anyhow::Result;
use gpu::{Arg, Buffer, Counters, Device, Finding, Kind, LaunchConfig, Module, SimOptions, Stream};
use simulator::arguments::{self, Array, Bound, Maps, Number, Style, Value};
use simulator::{Layout, Location, limits};
use std::time::{Duration, Instant};

/// How long a GPU gets for the default number of steps.
const GPU_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug, Default)]
pub struct Ran {
    /// By parameter name. There are none after a GPU has crashed or hung.
    pub buffers: Vec<(String, Array)>,
    /// The layout of each parameter that has one, by its name.
    pub layouts: Vec<(String, Layout)>,
    pub findings: Vec<Finding>,
    /// `None` on a GPU.
    pub counters: Option<Counters>,
    pub lines: Vec<(Location, Counters)>,
    /// What the kernel printed on the simulator. A GPU's driver prints for itself.
    pub output: String,
}

impl Ran {
    /// Each element of one of its buffers, as text. One that was given as structs is shown as structs.
    pub fn elements<'r>(
        &'r self,
        name: &str,
        array: &'r Array,
        style: Style,
    ) -> Box<dyn ExactSizeIterator<Item = String> + 'r> {
        match self.layouts.iter().find(|(found, _)| found == name && array.number == Number::RAW) {
            Some((_, layout)) => Box::new(array.structs(layout, style)),
            None => Box::new(array.elements().map(style.number)),
        }
    }
}

/// `keeps_stdout_clear` sends what the kernel prints to standard error.
pub fn execute(
    device: &Device,
    built: &Built,
    kernel: &str,
    config: LaunchConfig,
    texts: &[String],
    max_steps: u64,
    keeps_stdout_clear: bool,
) -> Result<Ran> {
    let module = built.with_code(|code| device.load_module(code))?;
    let is_bare = built.checking.is_none();
    let Bound { values, maps, statics, warnings } =
        arguments::bind_all(module.interface(), kernel, texts, is_bare, super::npy::load)?;
    for (name, bytes) in &statics {
        device.default_stream().set_static(&module, name, Arg::bytes(bytes))?;
    }
    let parameters = module.interface().kernel(kernel)?.signature.iter().flatten();
    let layouts = parameters.filter_map(|p| Some((p.name.clone(), p.layout.clone()?))).collect();
    device.set_sim_options(SimOptions { max_steps, ..SimOptions::checked() });
    let launch =
        Launch { stream: device.default_stream(), module, kernel, config, values, maps, max_steps };
    let _redirect = keeps_stdout_clear.then(StdoutToStderr::new);
    let mut ran = launch.run(0xff)?;

    // A GPU does not know what was written. An element that still holds the filler may have been
    // given that very value, so a second run with another filler decides.
    let is_in_doubt = ran.buffers.iter().any(|(_, array)| array.written.contains(&false));
    if !device.is_simulator() && is_in_doubt && !built.optimised.contains("vprintf") {
        for ((_, first), (_, second)) in ran.buffers.iter_mut().zip(launch.run(0xa5)?.buffers) {
            let size = first.number.bytes;
            for (i, written) in first.written.iter_mut().enumerate() {
                *written |= second.bytes[i * size..][..size] == first.bytes[i * size..][..size];
            }
        }
    }
    if keeps_stdout_clear {
        anstream::eprint!("{}", ran.output);
    }
    ran.findings.extend(warnings);
    Ok(Ran { layouts, ..ran })
}

struct Launch<'k> {
    stream: Stream,
    module: Module,
    kernel: &'k str,
    config: LaunchConfig,
    values: Vec<(String, Value)>,
    maps: Maps,
    max_steps: u64,
}

impl Launch<'_> {
    fn run(&self, filler: u8) -> Result<Ran> {
        let arrays = || {
            self.values.iter().filter_map(|(name, value)| {
                if let Value::Buffer(array, _) = value { Some((name, array)) } else { None }
            })
        };
        let buffers =
            arrays().map(|(_, array)| self.upload(array, filler)).collect::<Result<Vec<_>>>()?;
        let (mut next, mut arguments) = (buffers.iter(), Vec::new());
        for (name, value) in &self.values {
            arguments.extend(match value {
                _ if let Some(tiling) = self.maps.get(name) => {
                    let map = |buffer| self.stream.tensor_map_untyped(buffer, tiling);
                    next.next().map(map).transpose()?.map(Arg::value)
                }
                Value::Scalar(bytes) => Some(Arg::bytes(bytes)),
                Value::Buffer(_, None) => next.next().map(Arg::pointer),
                Value::Buffer(_, Some(len)) => {
                    next.next().map(|buffer| Arg::pointer(buffer).with_len(*len))
                }
            });
        }
        let (ending, log) = self.stream.device().logged(|| {
            // SAFETY: this is the reader's own kernel, run to find out whether it is sound.
            unsafe { self.stream.launch(&self.module, self.kernel, self.config, &arguments)? };
            self.wait()
        });
        let mut ran = Ran {
            counters: self.stream.device().is_simulator().then(|| log.counters()),
            ..Ran::default()
        };
        match (log.outcomes.into_iter().next(), ending) {
            (Some(outcome), _) => {
                (ran.findings, ran.lines, ran.output) =
                    (outcome.findings, outcome.lines, outcome.output)
            }
            (None, Err(gpu::Error::Kernel(failure))) => ran.findings = failure.findings,
            (None, Err(other)) => return Err(other.into()),
            (None, Ok(None)) => {}
            (None, Ok(Some(hang))) => {
                // Freeing or unloading anything would wait for the kernel. Only exiting ends it.
                drop(arguments);
                std::mem::forget((buffers, self.stream.clone(), self.module.clone()));
                return Ok(Ran { findings: vec![hang], ..ran });
            }
        }
        for ((name, array), buffer) in arrays().zip(&buffers) {
            match self.download(array, buffer, filler) {
                Ok(array) => ran.buffers.push((name.clone(), array)),
                Err(_) if !ran.findings.is_empty() => break,
                Err(error) => return Err(error.into()),
            }
        }
        Ok(ran)
    }

    fn upload(&self, array: &Array, filler: u8) -> Result<Buffer<u8>> {
        let mut buffer = self
            .stream
            .alloc_untyped(array.num_bytes() / array.number.bytes, array.number.bytes)?;
        if !array.bytes.is_empty() {
            self.stream.memcpy_htod(&array.bytes, &mut buffer)?;
        } else if !self.stream.device().is_simulator() {
            self.stream.memcpy_htod(&vec![filler; array.num_bytes()], &mut buffer)?;
        }
        Ok(buffer)
    }

    fn download(&self, given: &Array, buffer: &Buffer<u8>, filler: u8) -> gpu::Result<Array> {
        let (bytes, size) = (self.stream.clone_dtoh(buffer)?, given.number.bytes);
        let is_written = |(i, element): (usize, &[u8])| {
            let known = self.stream.is_written(buffer, i * size..(i + 1) * size)?;
            Ok(known.unwrap_or_else(|| element.iter().any(|byte| *byte != filler)))
        };
        let written = if given.bytes.is_empty() {
            bytes.chunks_exact(size).enumerate().map(is_written).collect::<gpu::Result<_>>()?
        } else {
            Vec::new()
        };
        Ok(Array { number: given.number, shape: given.shape.clone(), bytes, written })
    }

    /// Waits for the kernel, and returns a finding if a GPU is still at it after the time allowed.
    fn wait(&self) -> gpu::Result<Option<Finding>> {
        let allowed = GPU_PATIENCE
            .mul_f64((self.max_steps as f64 / limits::DEFAULT_MAX_STEPS as f64).max(0.1));
        let start = Instant::now();
        while !self.stream.device().is_simulator() && !self.stream.is_idle()? {
            if start.elapsed() > allowed {
                let location = self.module.interface().kernel(self.kernel)?.location.clone();
                let finding = Finding::new(
                    Kind::NoProgress,
                    format!("the kernel is still running after {allowed:?}"),
                    location,
                );
                return Ok(Some(finding.help("run it with `--device sim`, which names the line; if it is only long, raise `--max-steps`")));
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        self.stream.synchronize().map(|()| None)
    }
}

/// While this lives, what is written to standard output goes to standard error. A GPU's driver
/// prints through C's library, so it has to be done with the descriptors.
struct StdoutToStderr(libc::c_int);

impl StdoutToStderr {
    fn new() -> Self {
        // SAFETY: these calls only renumber open files.
        unsafe {
            let saved = libc::dup(1);
            libc::dup2(2, 1);
            Self(saved)
        }
    }
}

impl Drop for StdoutToStderr {
    fn drop(&mut self) {
        // SAFETY: as above.
        unsafe {
            libc::dup2(self.0, 1);
            libc::close(self.0);
        }
    }
}
