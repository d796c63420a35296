//! Shapes that have been checked, so that kernels can trust them.

use anyhow::{Result, ensure};
use kernels::layer::{Axis, Layer};

/// The most numbers in an input with its padding, in the weights, and in an output. Kernels count in 32 bits.
pub const MOST_NUMBERS: usize = 2_000_000_000;

/// How a window moves along one axis.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Slide {
    /// How far it moves from one output to the next.
    pub stride: usize,
    /// How far apart its taps are.
    pub dilation: usize,
    /// The zeros before the input, and after it.
    pub pads: (usize, usize),
}

impl Slide {
    /// With no dilation, and the same padding at both ends.
    pub fn new(stride: usize, pad: usize) -> Self {
        Self { stride, dilation: 1, pads: (pad, pad) }
    }

    // ANCHOR: over
    /// A window of so many `taps` over an `input`. If it `rounds_up`, the last may hang over the end.
    fn over(self, input: usize, taps: usize, rounds_up: bool) -> Result<Axis> {
        let Self { stride, dilation, pads: (pad_before, pad_after) } = self;
        let sizes = [input, taps, stride, dilation, pad_before, pad_after];
        ensure!(
            sizes.iter().all(|size| *size <= MOST_NUMBERS),
            "a size is past the limit of {MOST_NUMBERS}"
        );
        ensure!(
            taps.min(stride).min(dilation) > 0,
            "a window's size, stride and dilation start at 1"
        );
        let padded = pad_before + input + pad_after;
        let span = (taps - 1) * dilation + 1;
        ensure!(
            span <= padded,
            "the window spans {span}, and the input with its padding only {padded}"
        );
        let mut output = (padded - span) / stride + 1;
        // One more window must still start before the input ends.
        if rounds_up
            && !(padded - span).is_multiple_of(stride)
            && output * stride < pad_before + input
        {
            output += 1;
        }
        let [input, taps, stride, dilation, pad_before, pad_after] = sizes.map(|size| size as u32);
        Ok(Axis { input, output: output as u32, taps, stride, dilation, pad_before, pad_after })
    }
    // ANCHOR_END: over
}

/// The shape of a convolutional layer, or of a pool.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape(Layer);

impl Shape {
    /// `input` is images, channels, rows and columns. `weights` is output channels, input channels in a
    /// group, rows and columns. `slides` is down and then across.
    pub fn convolution(
        input: [usize; 4],
        weights: [usize; 4],
        groups: usize,
        slides: [Slide; 2],
    ) -> Result<Self> {
        let [outputs, inputs, taps_down, taps_across] = weights;
        ensure!(
            groups > 0 && outputs.is_multiple_of(groups),
            "{outputs} output channels do not make {groups} equal groups"
        );
        ensure!(
            inputs.checked_mul(groups) == Some(input[1]),
            "the weights take {groups} group(s) of {inputs} channel(s), and the input has {}",
            input[1]
        );
        check_count("the weights", weights)?;
        let down = slides[0].over(input[2], taps_down, false)?;
        let across = slides[1].over(input[3], taps_across, false)?;
        Self::checked(input[0], [groups, inputs, outputs / groups], down, across)
    }

    /// As [`convolution`](Self::convolution), for a window of `taps` on each channel by itself. If it
    /// `rounds_up`, a last window may hang over the end.
    pub fn pool(
        input: [usize; 4],
        taps: [usize; 2],
        slides: [Slide; 2],
        rounds_up: bool,
    ) -> Result<Self> {
        let down = slides[0].over(input[2], taps[0], rounds_up)?;
        let across = slides[1].over(input[3], taps[1], rounds_up)?;
        Self::checked(input[0], [input[1], 1, 1], down, across)
    }

    fn checked(
        batch: usize,
        [groups, inputs, outputs]: [usize; 3],
        down: Axis,
        across: Axis,
    ) -> Result<Self> {
        let padded =
            |axis: Axis| axis.pad_before as usize + axis.input as usize + axis.pad_after as usize;
        check_count(
            "the input with its padding",
            [batch, groups * inputs, padded(down), padded(across)],
        )?;
        check_count(
            "the output",
            [batch, groups * outputs, down.output as usize, across.output as usize],
        )?;
        let [batch, groups, inputs, outputs] =
            [batch, groups, inputs, outputs].map(|count| count as u32);
        Ok(Self(Layer { batch, groups, inputs, outputs, down, across }))
    }

    /// As a kernel takes it.
    pub fn layer(&self) -> Layer {
        self.0
    }

    /// The input's images, channels, rows and columns.
    pub fn input(&self) -> [usize; 4] {
        let Layer { batch, groups, inputs, down, across, .. } = self.0;
        [batch, groups * inputs, down.input, across.input].map(|side| side as usize)
    }

    /// The weights' output channels, input channels in a group, rows and columns.
    pub fn weights(&self) -> [usize; 4] {
        let Layer { groups, inputs, outputs, down, across, .. } = self.0;
        [groups * outputs, inputs, down.taps, across.taps].map(|side| side as usize)
    }

    /// The output's images, channels, rows and columns.
    pub fn output(&self) -> [usize; 4] {
        let Layer { batch, groups, outputs, down, across, .. } = self.0;
        [batch, groups * outputs, down.output, across.output].map(|side| side as usize)
    }

    /// The multiplications and additions in a convolution.
    pub fn flops(&self) -> f64 {
        2.0 * f64::from(self.0.output_len()) * f64::from(self.0.patch_len())
    }
}

fn check_count(name: &str, sides: [usize; 4]) -> Result<()> {
    let count = sides.iter().fold(1usize, |all, side| all.saturating_mul((*side).max(1)));
    ensure!(
        count <= MOST_NUMBERS,
        "{name}, {sides:?}, is past the limit of {MOST_NUMBERS} numbers"
    );
    Ok(())
}
