//! A convolutional layer: choosing a kernel, and launching it.

use crate::{Layer, Shape, check_len};
use anyhow::{Result, ensure};
use gpu::{Buffer, DeviceSlice, LaunchConfig, Properties, Stream, View};
use kernels::tiling::{Large, Small, Tiling};
use kernels::{layer_tuned, layers};

/// A grid has no more rows of blocks than this, and no more layers of them.
const MOST_ALONG_Y: usize = 65_535;

// ANCHOR: ending
/// What follows a convolution, in this order. The kernel that makes the sums does these too.
#[derive(Clone, Copy, Default)]
pub struct Ending<'a> {
    /// A number to add for each output channel.
    pub bias: Option<&'a Buffer<f32>>,
    /// A number to add for each output.
    pub residual: Option<&'a Buffer<f32>>,
    /// Whether ReLU comes last.
    pub rectifies: bool,
}
// ANCHOR_END: ending

/// How to work out one layer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Plan {
    /// A thread for each output.
    Direct,
    /// An implicit product in tiles of 32×64, with k cut into at most so many parts.
    Small(usize),
    /// The same, in tiles of 64×128.
    Large(usize),
}

/// Convolves `x` with `weights` into `y`, by the [`Plan`] that suits the shape.
///
/// It takes a workspace from the stream's pool, so it cannot be part of a graph.
pub fn convolve_into(
    stream: &Stream,
    shape: &Shape,
    (x, weights): (&Buffer<f32>, &Buffer<f32>),
    y: &mut Buffer<f32>,
    ending: Ending,
) -> Result<()> {
    let plan = Plan::choose(stream.device().properties(), shape);
    plan.convolve_into(stream, shape, (x, weights), y, ending)
}

/// Whether the implicit product can do it. A tap's row and its column each need one of 31 bits.
fn suits_product(layer: &Layer) -> bool {
    let has_bits = !layer.is_padded() || layer.down.taps + layer.across.taps <= 31;
    has_bits && layer.inputs > 0 && layer.groups as usize <= MOST_ALONG_Y
}

impl Plan {
    // ANCHOR: choose
    /// The plan that should be quickest. It depends on nothing but the shape and the card.
    pub fn choose(device: &Properties, shape: &Shape) -> Self {
        /// With fewer output channels in a group, nearly all of a tile would be wasted.
        const FEWEST_OUTPUTS: u32 = 4;
        let layer = shape.layer();
        if layer.outputs < FEWEST_OUTPUTS || layer.output_len() == 0 || !suits_product(&layer) {
            return Self::Direct;
        }
        // Ask what suits a matrix product with as many tiles.
        let columns = (layer.groups * layer.batch * layer.output_pixels()) as usize;
        let product = ops::Shape::new(layer.outputs as usize, layer.patch_len() as usize, columns);
        let ops::Plan { kernel, parts } = ops::Plan::choose(device, product);
        match kernel {
            ops::Kernel::Large | ops::Kernel::Packed => Self::Large(parts),
            _ => Self::Small(parts),
        }
    }
    // ANCHOR_END: choose

    /// As [`convolve_into`], by this plan and no other.
    pub fn convolve_into(
        self,
        stream: &Stream,
        shape: &Shape,
        (x, weights): (&Buffer<f32>, &Buffer<f32>),
        y: &mut Buffer<f32>,
        ending: Ending,
    ) -> Result<()> {
        check_len("the input", x, &shape.input())?;
        check_len("the weights", weights, &shape.weights())?;
        check_len("the output", y, &shape.output())?;
        if let Some(bias) = ending.bias {
            check_len("the bias", bias, &shape.output()[1..2])?;
        }
        if let Some(residual) = ending.residual {
            check_len("the residual", residual, &shape.output())?;
        }
        if y.is_empty() {
            return Ok(());
        }
        ensure!(
            !stream.is_capturing(),
            "a convolution takes a workspace, so it cannot be in a graph"
        );
        let job = Job { stream: &stream.pooled()?, layer: shape.layer(), x, weights };
        match self {
            Self::Direct => job.directly(y, ending),
            Self::Small(parts) => job.as_product::<Small>(parts, y, ending),
            Self::Large(parts) => job.as_product::<Large>(parts, y, ending),
        }
    }
}

/// A layer with some outputs, whose buffers have been checked.
struct Job<'a> {
    stream: &'a Stream,
    layer: Layer,
    x: &'a Buffer<f32>,
    weights: &'a Buffer<f32>,
}

impl Job<'_> {
    fn directly(&self, y: &mut Buffer<f32>, ending: Ending) -> Result<()> {
        let Self { stream, layer, x, weights } = *self;
        let mut sums = stream.alloc(y.len())?;
        // SAFETY: there is a thread for each output.
        unsafe { layers::direct(stream, ops::each(y.len()), x, weights, &mut sums, layer)? };
        self.finish(&sums, y, ending)
    }

    // ANCHOR: launch
    fn as_product<T: Tiling>(
        &self,
        most_parts: usize,
        y: &mut Buffer<f32>,
        ending: Ending,
    ) -> Result<()> {
        ensure!(suits_product(&self.layer), "this layer can only be worked out directly");
        let steps = (self.layer.patch_len() as usize).div_ceil(T::DEPTH);
        let steps_in_a_part = steps.div_ceil(most_parts.clamp(1, MOST_ALONG_Y));
        let parts = steps.div_ceil(steps_in_a_part);
        if parts == 1 {
            return self.launch_parts::<T>(steps_in_a_part, y, ending);
        }
        let mut sums = self.stream.alloc(parts * y.len())?;
        self.launch_parts::<T>(steps_in_a_part, &mut sums, Ending::default())?;
        self.finish(&sums, y, ending)
    }

    /// `sums` has a whole output for each part.
    fn launch_parts<T: Tiling>(
        &self,
        steps_in_a_part: usize,
        sums: &mut Buffer<f32>,
        ending: Ending,
    ) -> Result<()> {
        let Self { stream, layer, x, weights } = *self;
        let depths = (layer.patch_len() as usize).next_multiple_of(T::DEPTH);
        let mut table = stream.alloc(2 * depths)?;
        // SAFETY: there is a thread for each depth, and the layer suits the product.
        unsafe { layer_tuned::make_table(stream, ops::each(depths), &mut table, layer)? };

        let launch = match (T::ROWS == Large::ROWS, layer.patch_len().is_multiple_of(4)) {
            (false, false) => layer_tuned::narrow_small,
            (false, true) => layer_tuned::wide_small,
            (true, false) => layer_tuned::narrow_large,
            (true, true) => layer_tuned::wide_large,
        };
        let tiles_down = layer.outputs.div_ceil(T::ROWS as u32);
        let tiles_across = (layer.batch * layer.output_pixels()).div_ceil(T::COLUMNS as u32);
        let parts = (sums.len() / layer.output_len() as usize) as u32;
        let config =
            LaunchConfig::new((tiles_down * tiles_across, parts, layer.groups), T::THREADS as u32);
        let bias = self.or_nothing(ending.bias)?;
        let residual = self.or_nothing(ending.residual)?;
        let rectifies = u32::from(ending.rectifies);
        // SAFETY: there is a block for each tile, part and group, and whole buffers are aligned.
        unsafe {
            launch(
                stream,
                config,
                x,
                weights,
                &table,
                &bias,
                &residual,
                sums,
                layer,
                rectifies,
                steps_in_a_part as u32,
            )?
        };
        Ok(())
    }
    // ANCHOR_END: launch

    /// Adds up the parts in `sums`, each as long as `y`.
    fn finish(&self, sums: &Buffer<f32>, y: &mut Buffer<f32>, ending: Ending) -> Result<()> {
        let bias = self.or_nothing(ending.bias)?;
        let residual = self.or_nothing(ending.residual)?;
        let rectifies = u32::from(ending.rectifies);
        let parts = (sums.len() / y.len()) as u32;
        let config = ops::each(y.len());
        // SAFETY: there is a thread for each output.
        unsafe {
            layer_tuned::finish(
                self.stream,
                config,
                sums,
                &bias,
                &residual,
                y,
                self.layer,
                rectifies,
                parts,
            )?
        };
        Ok(())
    }

    /// A kernel takes an empty slice for what is left out.
    fn or_nothing<'b>(&'b self, buffer: Option<&'b Buffer<f32>>) -> gpu::Result<View<'b, f32>> {
        buffer.map_or_else(|| self.weights.slice(0..0), |buffer| Ok(buffer.as_view()))
    }
}
