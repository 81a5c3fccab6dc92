//! A perceptron with one hidden layer, in single precision.

mod adam;
mod blocks;
mod network;
mod training;

use std::sync::Arc;

use network::Network;
use regretless_kernels::math::sigmoid;
use regretless_kernels::{Scaler, Seed, vectorize};
use serde::{Deserialize, Serialize};

use crate::arrays::{Reader, Stored, Writer};
use crate::error::{FitError, LoadError, SettingError, within};
use crate::features::Features;
use crate::fit::{Classifier, Predict};
use crate::labels::Labels;
use crate::query::Query;

/// ReLU units trained by Adam on the log loss, with scikit-learn's initialisation, batches of 200
/// and stopping rule: more than ten epochs in a row that improve the loss by less than 1e-4.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mlp {
    /// The number of hidden units.
    #[serde(rename = "hidden_units")]
    pub hidden: usize,
    /// Adam's step size.
    #[serde(rename = "learning_rate_init")]
    pub learning_rate: f64,
    /// The strength of the ridge penalty on the weights.
    pub alpha: f64,
    /// The most passes over the rows.
    #[serde(rename = "max_iter")]
    pub epochs: usize,
}

impl Default for Mlp {
    fn default() -> Self {
        Self { hidden: 32, learning_rate: 1e-3, alpha: 1e-4, epochs: 200 }
    }
}

/// A fitted [`Mlp`].
#[derive(Clone, Debug)]
pub struct MlpModel {
    scaler: Arc<Scaler>,
    network: Network,
    /// The passes that training took, which are not stored.
    pub epochs: Option<usize>,
}

impl Classifier for Mlp {
    type Fitted = MlpModel;
    const DESCRIPTION: &str = "a small neural network";

    fn presets() -> Vec<(&'static str, Self)> {
        vec![("MLP_small", Self::default())]
    }

    fn check(&self) -> Result<(), SettingError> {
        within("hidden_units", self.hidden, 1..=4096)?;
        within("learning_rate_init", self.learning_rate, 1e-9..=10.0)?;
        within("alpha", self.alpha, 0.0..=1e6)?;
        within("max_iter", self.epochs, 1..=1_000_000)
    }

    fn prepare(&self, features: &Features) {
        features.single();
    }

    fn fit(&self, features: &Features, labels: &Labels, seed: Seed) -> Result<MlpModel, FitError> {
        let (network, epochs) = training::train(self, features.single(), labels, &mut seed.rng())?;
        Ok(MlpModel { scaler: features.scaler().clone(), network, epochs: Some(epochs) })
    }
}

impl Predict for MlpModel {
    fn predict(&self, query: &Query) -> Vec<f64> {
        let rows = query.single(&self.scaler);
        let scores = vectorize!(simd => self.network.scores(simd, &rows));
        scores.into_iter().map(|score| sigmoid(score.into())).collect()
    }
}

impl Stored for MlpModel {
    fn save(&self, writer: &mut Writer) {
        writer.shared("scaler", &self.scaler);
        self.network.save(writer);
    }

    fn load(reader: &mut Reader) -> Result<Self, LoadError> {
        Ok(Self { scaler: reader.shared("scaler")?, network: Network::load(reader)?, epochs: None })
    }
}
