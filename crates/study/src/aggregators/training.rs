//! Fitting aggregators to the base models' out-of-fold probabilities.

use std::sync::OnceLock;

use regretless_kernels::{Matrix, Seed};
use regretless_learn::Features;
use regretless_metrics::Metric;

use super::{Aggregator, Combiner, Rule};
use crate::ClassWeight;

/// Inner scores that agree to this many decimals are tied, and the model listed first wins.
const TIE_SCALE: f64 = 1e12;
/// A loss is taken to be at least this, so that a perfect model has a finite weight.
const LEAST_LOSS: f64 = 1e-12;

/// The base models' predictions for training rows, each made by a fit that did not see the row.
#[derive(Clone, Debug, Default)]
pub struct OutOfFold {
    /// The rows' labels.
    pub labels: Vec<bool>,
    /// A row for each label, and a column for each base model. A model that failed has NaN.
    pub probabilities: Matrix,
}

impl OutOfFold {
    /// No rows, which is all that a simple aggregator of this many base models needs.
    pub fn empty(members: usize) -> Self {
        Self { probabilities: Matrix::zeros(0, members), ..Self::default() }
    }

    /// The rows at the places that pass `keep`.
    pub(crate) fn subset(&self, keep: impl Fn(usize) -> bool) -> Self {
        let places: Vec<usize> = (0..self.labels.len()).filter(|&place| keep(place)).collect();
        Self {
            labels: places.iter().map(|&place| self.labels[place]).collect(),
            probabilities: self.probabilities.select_rows(places),
        }
    }
}

/// Fits aggregators to one set of out-of-fold predictions, sharing the inner scores and the scaling.
pub struct Trainer<'a> {
    data: &'a OutOfFold,
    metric: Metric,
    class_weight: ClassWeight,
    seed: Seed,
    features: Features,
    scores: OnceLock<Option<Vec<f64>>>,
}

impl<'a> Trainer<'a> {
    /// Selection-based aggregators will rank by `metric`; stackers use `class_weight` and `seed`.
    pub fn new(data: &'a OutOfFold, metric: Metric, class_weight: ClassWeight, seed: Seed) -> Self {
        let features = Features::new(data.probabilities.clone());
        Self { data, metric, class_weight, seed, features, scores: OnceLock::new() }
    }

    /// The fitted aggregator, or why there is none.
    pub fn fit(&self, aggregator: Aggregator) -> Result<Combiner, String> {
        let members = self.data.probabilities.cols();
        match aggregator.rule {
            Rule::Trim(each_end) => Ok(Combiner::Trimmed { each_end }),
            Rule::Median => Ok(Combiner::Trimmed { each_end: (members - 1) / 2 }),
            Rule::Best => Ok(Combiner::Member(self.ranking()?[0].0)),
            Rule::Top { count, weighted } => {
                let mut chosen = self.ranking()?;
                chosen.truncate(count.unwrap_or(members));
                let weighted = weighted && chosen.iter().any(|&(_, merit)| merit > 0.0);
                let mut weights = vec![0.0; members];
                chosen.into_iter().for_each(|(member, merit)| {
                    weights[member] = if weighted { merit } else { 1.0 }
                });
                Ok(Combiner::Weighted(weights))
            }
            Rule::Stack(learner) => {
                let labels = self.class_weight.labels(&self.data.labels);
                let model =
                    learner().fit(&self.features, &labels, self.seed.named(aggregator.name));
                model
                    .map(|model| Combiner::Stacked(model.into()))
                    .map_err(|error| error.to_string())
            }
        }
    }

    /// The base models from best to worst, each with its inner score, or the reciprocal of its inner loss.
    fn ranking(&self) -> Result<Vec<(usize, f64)>, String> {
        let scores = self.scores.get_or_init(|| self.inner_scores());
        let scores = scores
            .as_ref()
            .ok_or("the out-of-fold rows lack a class, so the base models cannot be ranked")?;
        let is_loss = self.metric.is_loss();
        let mut order: Vec<usize> = (0..scores.len()).collect();
        order.sort_by_key(|&member| {
            (scores[member] * TIE_SCALE).round() as i64 * if is_loss { 1 } else { -1 }
        });
        let merit = |score: f64| if is_loss { score.max(LEAST_LOSS).recip() } else { score };
        Ok(order.into_iter().map(|member| (member, merit(scores[member]))).collect())
    }

    fn inner_scores(&self) -> Option<Vec<f64>> {
        let OutOfFold { labels, probabilities } = self.data;
        let score = |member| {
            let column: Vec<f64> = probabilities.column(member).collect();
            self.metric.score_at(labels, &column, self.metric.choose_threshold(labels, &column))
        };
        (0..probabilities.cols()).map(score).collect()
    }
}
