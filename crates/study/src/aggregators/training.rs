//! Fitting the classic aggregators to the base models' out-of-fold probabilities of one target.

use std::sync::OnceLock;

use regretless_kernels::Seed;
use regretless_learn::{Features, FitContext};
use regretless_metrics::Metric;

use super::catalogue::{Aggregator, Method};
use super::combiner::{Combiner, Rule};
use super::members::{Attempt, OutOfFold};
use crate::settings::ClassWeight;

/// Inner scores that agree to this many decimals are tied, and the model listed first wins.
const TIE_SCALE: f64 = 1e12;
/// A loss is taken to be at least this, so that a perfect model has a finite weight.
const LEAST_LOSS: f64 = 1e-12;

/// Fits aggregators of one set of base models, sharing their inner scores and their scaling.
pub struct Trainer<'a> {
    data: &'a OutOfFold,
    metric: Metric,
    class_weight: ClassWeight,
    seed: Seed,
    features: OnceLock<Attempt<Features>>,
    scores: OnceLock<Attempt<Vec<f64>>>,
}

impl<'a> Trainer<'a> {
    /// Selection-based aggregators will rank by `metric`; stackers use `class_weight` and `seed`.
    pub fn new(data: &'a OutOfFold, metric: Metric, class_weight: ClassWeight, seed: Seed) -> Self {
        Self {
            data,
            metric,
            class_weight,
            seed,
            features: OnceLock::new(),
            scores: OnceLock::new(),
        }
    }

    /// The fitted aggregator of `members`, which are the same at every call, or why there is none.
    pub fn fit(&self, aggregator: Aggregator, members: &[usize]) -> Attempt<Combiner> {
        let rule = match aggregator.method {
            Method::Trim(_) | Method::Median => return aggregator.fixed(members),
            Method::Best => return Ok(Combiner::member(members[self.ranking(members)?[0].0])),
            Method::Top { count, weighted } => {
                let mut chosen = self.ranking(members)?;
                chosen.truncate(count.unwrap_or(members.len()));
                let weighted = weighted && chosen.iter().any(|&(_, merit)| merit > 0.0);
                let mut weights = vec![0.0; members.len()];
                for (at, merit) in chosen {
                    weights[at] = if weighted { merit } else { 1.0 };
                }
                return Ok(Combiner::weighted(members, &weights));
            }
            Method::Stack(learner) => {
                let features = self
                    .features
                    .get_or_init(|| self.data.members.stacked(members).map(Features::new));
                let (outcome, seed) = (&self.data.outcome, self.seed.named(aggregator.name));
                let class_weights = self.class_weight.of(outcome);
                let context = FitContext {
                    seed,
                    class_weights: class_weights.as_deref(),
                    ..FitContext::default()
                };
                let fit = learner().train(features.as_ref()?, outcome, &context);
                Rule::Stacked(fit.map_err(|error| error.to_string())?.model.into())
            }
            Method::Blend => return Err("it is fitted to all the targets at once".into()),
        };
        Ok(Combiner { members: members.to_vec(), rule })
    }

    /// The members' places from best to worst, each with its inner score, or the reciprocal of its inner loss.
    fn ranking(&self, members: &[usize]) -> Attempt<Vec<(usize, f64)>> {
        let scores =
            self.scores.get_or_init(|| members.iter().map(|&at| self.inner_score(at)).collect());
        let (scores, is_loss) = (scores.as_ref()?, self.metric.is_loss());
        let mut order: Vec<usize> = (0..scores.len()).collect();
        order.sort_by_key(|&at| {
            (scores[at] * TIE_SCALE).round() as i64 * if is_loss { 1 } else { -1 }
        });
        let merit = |score: f64| if is_loss { score.max(LEAST_LOSS).recip() } else { score };
        Ok(order.into_iter().map(|at| (at, merit(scores[at]))).collect())
    }

    fn inner_score(&self, member: usize) -> Attempt<f64> {
        let values = self.data.members.predictions[member].as_ref()?.as_slice();
        let score = |labels| {
            self.metric.score_at(labels, values, self.metric.choose_threshold(labels, values))
        };
        let score = self.data.outcome.binary().and_then(score);
        score.ok_or_else(|| {
            "the out-of-fold rows lack a class, so the base models cannot be ranked".into()
        })
    }
}
