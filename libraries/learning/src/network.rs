//! A network with one hidden layer, trained by back-propagation.

use crate::{Classifier, Dataset, each};
use anyhow::{Result, ensure};
use arrays::{Array, ArrayView, softmax};
use gpu::{Device, DeviceSlice};
use kernels::{activations, learning};

// ANCHOR: layer
/// A matrix product, and then a shift.
pub struct Layer {
    /// A row for each input, and a column for each output.
    pub weights: Array,
    /// A number for each output.
    pub bias: Array,
}

/// A classifier of two layers.
pub struct Network {
    /// Followed by ReLU.
    pub hidden: Layer,
    /// Followed by softmax.
    pub output: Layer,
}
// ANCHOR_END: layer

/// How to train a [`Network`].
#[derive(Debug, Clone, Copy)]
pub struct Training {
    /// How many outputs the hidden layer has.
    pub hidden: usize,
    /// How many times it sees every example.
    pub epochs: usize,
    /// How many examples each step learns from.
    pub batch: usize,
    /// How far each step goes.
    pub rate: f32,
    /// Chooses the first weights.
    pub seed: u64,
}

impl Default for Training {
    fn default() -> Self {
        Self { hidden: 32, epochs: 20, batch: 64, rate: 0.2, seed: 1 }
    }
}

impl Layer {
    /// Weights of about the size that keeps the outputs as large as the inputs.
    fn random(device: &Device, (inputs, outputs): (usize, usize), seed: u64) -> Result<Self> {
        let mut weights = Array::random(device, &[inputs, outputs], seed)?;
        weights.sub_number_in_place(0.5)?;
        weights.mul_number_in_place((24.0 / (inputs + outputs) as f32).sqrt())?;
        Ok(Self { weights, bias: Array::zeros(device, &[outputs])? })
    }

    // ANCHOR: apply
    fn apply(&self, inputs: &ArrayView) -> Result<Array> {
        let mut outputs = inputs.dot(&self.weights)?;
        outputs.add_in_place(&self.bias)?;
        Ok(outputs)
    }
    // ANCHOR_END: apply

    // ANCHOR: layer_gradient
    /// How the loss changes with each weight, given how it changes with each output.
    fn gradient(inputs: &ArrayView, slopes: &Array) -> Result<Self> {
        Ok(Self { weights: inputs.t().dot(slopes)?, bias: slopes.sum_axis(0)? })
    }

    fn descend(&mut self, gradient: &Self, rate: f32) -> Result<()> {
        self.weights.sub_in_place(&(&gradient.weights * rate)?)?;
        self.bias.sub_in_place(&(&gradient.bias * rate)?)
    }
    // ANCHOR_END: layer_gradient
}

impl Network {
    /// One that has learnt nothing yet.
    pub fn new(device: &Device, [inputs, hidden, classes]: [usize; 3], seed: u64) -> Result<Self> {
        Ok(Self {
            hidden: Layer::random(device, (inputs, hidden), 2 * seed)?,
            output: Layer::random(device, (hidden, classes), 2 * seed + 1)?,
        })
    }

    // ANCHOR: forward
    /// The hidden layer's results, and each class's chance.
    pub fn forward(&self, features: &ArrayView) -> Result<(Array, Array)> {
        let mut hidden = self.hidden.apply(features)?;
        // SAFETY: the kernel only calls `map`.
        unsafe { hidden.map_in_place(activations::relu, 0.0)? };
        let chances = softmax(&self.output.apply(&hidden.view())?.view())?;
        Ok((hidden, chances))
    }
    // ANCHOR_END: forward

    // ANCHOR: backward
    /// Each example's loss, and how their mean changes with every weight and bias.
    pub fn gradient(
        &self,
        features: &ArrayView,
        labels: &impl DeviceSlice<u32>,
    ) -> Result<(Array, Self)> {
        let (hidden, chances) = self.forward(features)?;
        let (losses, slopes) = blame(&chances, labels)?;
        let output = Layer::gradient(&hidden.view(), &slopes)?;
        let slopes = slopes.dot(&self.output.weights.t())?;
        // SAFETY: the kernel only calls `map`.
        let slopes = unsafe { slopes.zip(&hidden, activations::back_through_relu)? };
        Ok((losses, Self { hidden: Layer::gradient(features, &slopes)?, output }))
    }
    // ANCHOR_END: backward

    /// Trains a new network, and tells `report` the mean loss of each epoch. It takes the examples in
    /// their order, which [`Dataset::split`] has made random.
    pub fn fit(train: &Dataset, how: Training, mut report: impl FnMut(f64)) -> Result<Self> {
        let (features, (rows, inputs)) = (&train.features, train.features.dim2()?);
        ensure!(rows > 0 && how.batch > 0, "training needs rows, and batches of at least one");
        let mut network =
            Self::new(features.device(), [inputs, how.hidden, train.classes.len()], how.seed)?;
        let labels = features.stream().clone_htod(&train.labels)?;
        // ANCHOR: epochs
        for _ in 0..how.epochs {
            let mut total = Array::zeros(features.device(), &[])?;
            for batch in
                (0..rows).step_by(how.batch).map(|first| first..rows.min(first + how.batch))
            {
                let examples = features.slice_axis(0, batch.clone(), 1)?;
                let (losses, gradient) = network.gradient(&examples, &labels.slice(batch)?)?;
                // A last batch of a few examples gets a step to match.
                let rate = how.rate * losses.len() as f32 / how.batch.min(rows) as f32;
                network.hidden.descend(&gradient.hidden, rate)?;
                network.output.descend(&gradient.output, rate)?;
                total.add_in_place(&losses.sum_axis(0)?)?;
            }
            // This is the only time that the host waits.
            report(f64::from(total.to_vec()?[0]) / rows as f64);
        }
        // ANCHOR_END: epochs
        ensure!(
            network.output.weights.sum()?.is_finite(),
            "training ran away to infinity; scale the features, or lower the rate"
        );
        Ok(network)
    }
}

impl Classifier for Network {
    fn predict(&self, features: &Array) -> Result<Vec<u32>> {
        let (stream, (_, chances)) = (features.stream(), self.forward(&features.view())?);
        let (rows, classes) = chances.dim2()?;
        let mut best = stream.alloc(rows)?;
        // SAFETY: there is a thread for each row.
        unsafe {
            learning::greatest(stream, each(rows), chances.buffer(), &mut best, classes as u32)?
        };
        Ok(stream.clone_dtoh(&best)?)
    }
}

/// The losses, and their mean's slope for each score.
fn blame(chances: &Array, labels: &impl DeviceSlice<u32>) -> Result<(Array, Array)> {
    let (stream, (rows, classes)) = (chances.stream(), chances.dim2()?);
    ensure!(
        labels.as_view().len() == rows,
        "there are {rows} examples and {} labels",
        labels.as_view().len()
    );
    let mut slopes = Array::written(stream, chances.shape(), |_| Ok(()))?;
    // SAFETY: there is a thread for each chance.
    let losses = Array::written(stream, &[rows], |losses| unsafe {
        Ok(learning::blame(
            stream,
            each(chances.len()),
            chances.buffer(),
            labels,
            losses,
            &mut slopes.buffer_mut()?,
            classes as u32,
        )?)
    })?;
    Ok((losses, slopes))
}
