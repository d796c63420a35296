//! Machine learning in the manner of scikit-learn and cuML, on [`arrays`] and
//! [`dataframes`]. The examples stay on the device from the split to the score.

#![warn(missing_docs)]

mod dataset;
pub mod kmeans;
mod neighbours;
mod network;
mod scaler;
mod score;
mod spread;
mod units;

pub use dataset::{Dataset, MOST_CLASSES};
pub use kmeans::KMeans;
pub use neighbours::{Index, Knn, MOST_NEIGHBOURS};
pub use network::{Layer, Network, Training};
pub use scaler::Scaler;
pub use score::{Classifier, Confusion};

use anyhow::Result;
use csv_file::{Csv, Options};
use gpu::Device;
use ops::each;

/// 1,797 handwritten digits of 8×8 pixels; `data/README.md` has the credit.
pub fn digits(device: &Device) -> Result<Dataset> {
    let csv = Csv::parse(include_bytes!("../../../data/digits/digits.csv.gz"), Options::default())?;
    Dataset::from_csv(device, &csv, "digit", &[])
}
