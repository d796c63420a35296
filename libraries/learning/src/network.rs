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
    /// The learning rate: how far each step goes.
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
    /// The loss's gradient for each weight and bias, given its gradient for each output.
    fn gradient(inputs: &ArrayView, grad_outputs: &Array) -> Result<Self> {
        let weights = inputs.t().dot(grad_outputs)?;
        let bias = grad_outputs.sum_axis(0)?;
        Ok(Self { weights, bias })
    }
    // ANCHOR_END: layer_gradient

    // ANCHOR: descend
    /// Moves each weight and bias against its gradient.
    fn descend(&mut self, gradient: &Self, rate: f32) -> Result<()> {
        let weights_step = (&gradient.weights * rate)?;
        self.weights.sub_in_place(&weights_step)?;
        let bias_step = (&gradient.bias * rate)?;
        self.bias.sub_in_place(&bias_step)
    }
    // ANCHOR_END: descend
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
    /// The hidden layer's results, and each class's probability.
    pub fn forward(&self, features: &ArrayView) -> Result<(Array, Array)> {
        let mut hidden = self.hidden.apply(features)?;
        // SAFETY: the kernel only calls `map`.
        unsafe { hidden.map_in_place(activations::relu, 0.0)? };
        let logits = self.output.apply(&hidden.view())?;
        let probabilities = softmax(&logits.view())?;
        Ok((hidden, probabilities))
    }
    // ANCHOR_END: forward

    // ANCHOR: backward
    /// Each example's loss, and the gradient of their mean for every weight and bias.
    pub fn gradient(
        &self,
        features: &ArrayView,
        labels: &impl DeviceSlice<u32>,
    ) -> Result<(Array, Self)> {
        let (hidden, probabilities) = self.forward(features)?;
        // 1. From the loss to the logits.
        let (losses, grad_logits) = cross_entropy(&probabilities, labels)?;
        // 2. Back through the output layer, to its weights and to its inputs.
        let for_output_layer = Layer::gradient(&hidden.view(), &grad_logits)?;
        let grad_hidden = grad_logits.dot(&self.output.weights.t())?;
        // 3. Back through ReLU.
        // SAFETY: the kernel only calls `map`.
        let grad_sums = unsafe { grad_hidden.zip(&hidden, activations::back_through_relu)? };
        // 4. Back through the hidden layer, to its weights.
        let for_hidden_layer = Layer::gradient(features, &grad_sums)?;
        Ok((losses, Self { hidden: for_hidden_layer, output: for_output_layer }))
    }
    // ANCHOR_END: backward

    /// Trains a new network, and tells `report` the mean loss of each epoch. It takes the examples in
    /// their order, which [`Dataset::split`] has made random.
    pub fn fit(train: &Dataset, how: Training, mut report: impl FnMut(f64)) -> Result<Self> {
        let features = &train.features;
        let (rows, inputs) = features.dim2()?;
        ensure!(rows > 0 && how.batch > 0, "training needs rows, and batches of at least one");
        let mut network =
            Self::new(features.device(), [inputs, how.hidden, train.classes.len()], how.seed)?;
        let labels = features.stream().clone_htod(&train.labels)?;
        // ANCHOR: epochs
        for _ in 0..how.epochs {
            let mut total = Array::zeros(features.device(), &[])?;
            for first in (0..rows).step_by(how.batch) {
                let end = rows.min(first + how.batch);
                let batch_features = features.slice_axis(0, first..end, 1)?;
                let batch_labels = labels.slice(first..end)?;
                let (losses, gradient) = network.gradient(&batch_features, &batch_labels)?;
                // A last batch of a few examples gets a step to match.
                let full_batch = how.batch.min(rows);
                let rate = how.rate * losses.len() as f32 / full_batch as f32;
                network.hidden.descend(&gradient.hidden, rate)?;
                network.output.descend(&gradient.output, rate)?;
                total.add_in_place(&losses.sum_axis(0)?)?;
            }
            // This is the only time that the host waits.
            let total = total.to_vec()?[0];
            report(f64::from(total) / rows as f64);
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
    // ANCHOR: predict
    fn predict(&self, features: &Array) -> Result<Vec<u32>> {
        let stream = features.stream();
        let (_, probabilities) = self.forward(&features.view())?;
        let (rows, classes) = probabilities.dim2()?;
        let probabilities = probabilities.buffer();
        let mut best = stream.alloc(rows)?;
        // SAFETY: there is a thread for each row.
        unsafe {
            learning::greatest(stream, each(rows), probabilities, &mut best, classes as u32)?
        };
        Ok(stream.clone_dtoh(&best)?)
    }
    // ANCHOR_END: predict
}

// ANCHOR: cross_entropy
/// Each example's loss, and the gradient of their mean for each logit.
fn cross_entropy(probabilities: &Array, labels: &impl DeviceSlice<u32>) -> Result<(Array, Array)> {
    let stream = probabilities.stream();
    let (rows, classes) = probabilities.dim2()?;
    let labelled = labels.as_view().len();
    ensure!(labelled == rows, "there are {rows} examples and {labelled} labels");
    let config = each(rows * classes);
    // The one launch below fills both arrays.
    let mut grad_logits = Array::written(stream, &[rows, classes], |_| Ok(()))?;
    let losses = Array::written(stream, &[rows], |losses| {
        let probabilities = probabilities.buffer();
        let gradients = &mut grad_logits.buffer_mut()?;
        let classes = classes as u32;
        // SAFETY: there is a thread for each probability.
        unsafe {
            learning::blame(stream, config, probabilities, labels, losses, gradients, classes)?
        };
        Ok(())
    })?;
    Ok((losses, grad_logits))
}
// ANCHOR_END: cross_entropy
