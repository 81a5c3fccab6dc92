//! The share of positives among the nearest training rows.

mod search;

use std::sync::Arc;

use regretless_kernels::Seed;
pub(crate) use search::Reference;
use serde::{Deserialize, Serialize};

use crate::arrays::{Reader, Stored, Writer};
use crate::error::{FitError, LoadError, SettingError, within};
use crate::features::Features;
use crate::fit::{Classifier, Predict};
use crate::labels::Labels;
use crate::query::Query;

/// Nearest neighbours by Euclidean distance between standardised rows. Of equally distant rows,
/// the earlier is nearer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Knn {
    /// How many rows vote.
    #[serde(rename = "n_neighbors")]
    pub neighbours: usize,
}

/// A fitted [`Knn`].
#[derive(Clone, Debug)]
pub struct KnnModel {
    reference: Arc<Reference>,
    labels: Vec<u32>,
    weights: [f64; 2],
    neighbours: usize,
}

impl Classifier for Knn {
    type Fitted = KnnModel;
    const DESCRIPTION: &str = "a vote of the nearest neighbours";

    fn presets() -> Vec<(&'static str, Self)> {
        vec![("KNN_5", Self { neighbours: 5 }), ("KNN_10", Self { neighbours: 10 })]
    }

    fn check(&self) -> Result<(), SettingError> {
        within("n_neighbors", self.neighbours, 1..=10_000)
    }

    fn prepare(&self, features: &Features) {
        features.reference();
    }

    fn fit(&self, features: &Features, labels: &Labels, _: Seed) -> Result<KnnModel, FitError> {
        let (neighbours, rows) = (self.neighbours, features.rows());
        if neighbours > rows {
            let problem = format!("{rows} training rows cannot give {neighbours} neighbours");
            return Err(FitError::Data(problem + "; lower n_neighbors"));
        }
        Ok(KnnModel {
            reference: features.reference().clone(),
            labels: labels.y.iter().map(|&y| y.into()).collect(),
            weights: labels.weights,
            neighbours,
        })
    }
}

impl Predict for KnnModel {
    fn predict(&self, query: &Query) -> Vec<f64> {
        let vote = |nearest: &[u32]| {
            let voters = nearest[..self.neighbours].iter();
            let positives = voters.filter(|&&row| self.labels[row as usize] != 0).count();
            let positive = positives as f64 * self.weights[1];
            positive / (positive + (self.neighbours - positives) as f64 * self.weights[0])
        };
        query.neighbours(&self.reference, self.neighbours).iter_rows().map(vote).collect()
    }
}

impl Stored for KnnModel {
    fn save(&self, writer: &mut Writer) {
        writer.shared("reference", &self.reference);
        writer.array("labels", &self.labels[..]);
        writer.array("weights", self.weights);
        writer.array("neighbours", [self.neighbours as u32]);
    }

    fn load(reader: &mut Reader) -> Result<Self, LoadError> {
        let reference: Arc<Reference> = reader.shared("reference")?;
        let neighbours = reader.scalar::<u32>("neighbours")? as usize;
        reader.require("neighbours", (1..=reference.len()).contains(&neighbours))?;
        let weights = reader.exactly::<f64>("weights", 2)?;
        reader.require("weights", weights.iter().all(|&weight| weight > 0.0))?;
        Ok(Self {
            labels: reader.exactly("labels", reference.len())?.to_vec(),
            weights: [weights[0], weights[1]],
            reference,
            neighbours,
        })
    }
}
