//! Running the reader's kernel.

use crate::technique::by_whole_warps;
use crate::{Seen, Trial, cost};
use anyhow::{Result, bail, ensure};
use bytemuck::Pod;
use course::{Mismatch, first_mismatch};
use gpu::{Arg, Buffer, Code, Device, LaunchConfig, Module, Stream};
use std::fmt::{self, Debug};

/// The line with which the compiler sees to it that an answer is safe.
const FORBID: &str = "#![forbid(unsafe_code)]";

/// An answer to a kernel lab, loaded on a device and known to have the right signature.
pub struct Answer<'a> {
    pub trial: &'a Trial<'a>,
    pub stream: Stream,
    /// The optimised build.
    pub ptx: &'a str,
    module: Module,
    name: &'a str,
}

/// One launch of an answer, and how to speak of it.
pub struct Case {
    /// What it is given, such as `33 element(s)`.
    pub given: String,
    pub config: LaunchConfig,
    /// Relative.
    pub tolerance: f64,
    /// Absolute, for sums that may come out near zero. An element may be within either.
    pub margin: f64,
    /// The length of a row, if the output has rows.
    pub columns: Option<usize>,
    /// Whether an element is a pixel, and best shown as four bytes.
    pub is_pixels: bool,
}

impl Case {
    pub fn new(given: String, config: LaunchConfig) -> Self {
        Self { given, config, tolerance: 0.0, margin: 0.0, columns: None, is_pixels: false }
    }

    /// A thread for each of `len` elements, in blocks of `block`.
    pub fn list(len: usize, block: u32) -> Self {
        let blocks = len.div_ceil(block as usize).max(1) as u32;
        Self::new(format!("{len} element(s)"), LaunchConfig::new(blocks, block))
    }

    /// Blocks of more than one size, so that no answer can count on 256.
    pub fn any_blocks(len: usize) -> Self {
        Self::list(len, if len == 1009 { 96 } else { 256 })
    }

    /// A thread for each cell, with x along a row.
    pub fn table((rows, columns): (usize, usize), block: (u32, u32)) -> Self {
        let grid = ((columns as u32).div_ceil(block.0), (rows as u32).div_ceil(block.1));
        let given = format!("{rows} row(s) and {columns} column(s)");
        Self { columns: Some(columns), ..Self::new(given, LaunchConfig::new(grid, block)) }
    }

    fn describe<T: Pod + Debug>(&self, mismatch: &Mismatch<T>) -> String {
        let Mismatch::Element { index, expected, actual } = mismatch else {
            return mismatch.to_string();
        };
        let place = (self.columns.filter(|columns| *columns > 0))
            .map(|columns| format!(" (row {}, column {})", index / columns, index % columns));
        let [expected, actual] = [expected, actual].map(|value| match self.is_pixels {
            true => format!("{:?}", bytemuck::bytes_of(value)),
            false => format!("{value:?}"),
        });
        format!(
            "element {index}{} should be {expected}, but is {actual}",
            place.unwrap_or_default()
        )
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let LaunchConfig { grid_dim, block_dim, .. } = self.config;
        write!(f, "{}, in {grid_dim} block(s) of {block_dim} threads", self.given)
    }
}

impl<'a> Answer<'a> {
    pub fn load(trial: &'a Trial, name: &'a str, code: &'a Code, reference: &Code) -> Result<Self> {
        let module = trial.load_module(code)?;
        let solution = Device::simulator().load_module(reference)?;
        let (kernel, solution) =
            (module.interface().kernel(name)?, solution.interface().kernel(name)?);
        let (found, wanted) = (kernel.declared_types(), solution.declared_types());
        if solution.contract.is_some() {
            let lacks_the_line =
                |(_, text): &(&str, &str)| !text.lines().any(|line| line.trim() == FORBID);
            ensure!(
                kernel.contract.is_some(),
                "`{name}` is still an `unsafe fn`. Make it a safe one, which takes ({}), and any shared memory that it needs",
                wanted.join(", ")
            );
            ensure!(
                !code.sources.first().is_some_and(lacks_the_line),
                "the file must have the line `{FORBID}`"
            );
        }
        if found != wanted {
            bail!(
                "`{name}` must keep its parameters: it should take ({}), but takes ({})",
                wanted.join(", "),
                found.join(", ")
            );
        }
        Ok(Self { trial, stream: trial.default_stream(), ptx: code.ptx, module, name })
    }

    /// The lengths of the lists to try.
    pub fn lengths(&self) -> Vec<usize> {
        self.trial.lengths()
    }

    /// The rows and columns of the tables to try.
    pub fn shapes(&self) -> Vec<(usize, usize)> {
        self.trial.shapes()
    }

    /// Fills one of the answer's statics, such as a table in constant memory.
    pub fn set_static(&self, name: &str, value: Arg) -> Result<()> {
        Ok(self.stream.set_static(&self.module, name, value)?)
    }

    /// Only launches. It is for [`Trial::case`], where more than one result is right.
    pub fn launch(&self, case: &Case, arguments: &[Arg]) -> gpu::Result<()> {
        // SAFETY: the signature is the solution's, and the simulator tries the kernel first.
        unsafe { self.stream.launch(&self.module, self.name, case.config, arguments) }
    }

    /// Launches a thread for each of `len` elements, which must write its own one of `output`.
    pub fn expect<T>(
        &self,
        len: usize,
        arguments: &[Arg],
        output: &Buffer<T>,
        expected: &[T],
        tolerance: f64,
    ) -> Result<()>
    where
        T: Pod + Into<f64> + Debug,
    {
        let case = Case { tolerance, ..Case::any_blocks(len) };
        self.run(&case, arguments, output, expected, |seen| {
            by_whole_warps(seen, &cost::STORES, len)
        })
    }

    /// Launches, compares `output`, and then on the simulator lets `technique` judge the counters.
    pub fn run<T: Pod + Into<f64> + Debug>(
        &self,
        case: &Case,
        arguments: &[Arg],
        output: &Buffer<T>,
        expected: &[T],
        technique: impl FnOnce(&Seen) -> Result<()>,
    ) -> Result<()> {
        let launch = || self.launch(case, arguments);
        let right = |(), seen: &Seen| {
            let mut actual = self.stream.clone_dtoh(output)?;
            for (actual, expected) in actual.iter_mut().zip(expected) {
                if ((*actual).into() - (*expected).into()).abs() <= case.margin {
                    *actual = *expected;
                }
            }
            let Some(mismatch) = first_mismatch(expected, &actual, case.tolerance) else {
                return Ok(());
            };
            let mut writer = None;
            if let Mismatch::Element { index, expected, .. } = &mismatch {
                let address = output.device_ptr() + (index * size_of::<T>()) as u64;
                writer = seen.outcomes.last().and_then(|outcome| outcome.writers.of(address));
                self.trial.clues().wrong = Some((address, format!("{expected:?}")));
            }
            let mismatch = case.describe(&mismatch);
            match writer {
                Some((thread, location)) => bail!("{mismatch}\n{thread} wrote it, at {location}"),
                None => bail!("{mismatch}"),
            }
        };
        self.trial.clues().columns = case.columns.filter(|columns| *columns > 0);
        self.trial.case(&case.to_string(), launch, right, technique)
    }
}
