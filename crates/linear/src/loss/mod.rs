//! The losses, seen from both sides.
//!
//! The learner pays `mean[F(z) − T·z]` for scores `z` and encoded labels `T`. The adversary picks
//! label means `M` and earns their mean entropy. It is held as its *shift* `M − T`, which is the
//! gradient of the loss when it answers the scores as well as it can.

pub(crate) mod binary;
pub(crate) mod classes;
mod response;

use regretless_kernels::vector::dot;
use regretless_kernels::{log_loss, vectorize};
use serde::{Deserialize, Serialize};

pub(crate) use response::{Bends, Response, Smoothing};

/// What a prediction costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Loss {
    /// A wrong class costs 1. The minimax rule is the maximum entropy machine.
    #[default]
    #[serde(alias = "zero_one")]
    ZeroOne,
    /// The minimax rule is logistic regression.
    Log,
    /// The minimax rule is least squares, clipped.
    Squared,
    /// The support vector machine's loss, for two classes, as a baseline for the 0-1 loss. It is
    /// for experiments: it has no name to parse, and its models cannot be stored.
    #[serde(skip)]
    Hinge,
}

impl Loss {
    pub(crate) fn is_smooth(self) -> bool {
        matches!(self, Self::Log | Self::Squared)
    }
}

/// A loss with the labels and weights of the rows.
///
/// The squared loss and its entropy leave out [`offset`](Self::offset), which would swamp them when
/// `ρ` is large. What is left of the loss is the squared error, wherever nothing is clipped.
#[derive(Clone, Debug)]
pub(crate) struct Risk {
    pub loss: Loss,
    /// `T`: 0 or 1 for two classes, an indicator per class for more, or the values themselves.
    pub targets: Vec<f64>,
    /// These sum to 1.
    pub weights: Vec<f64>,
    /// The mean of each column of `T`.
    pub means: Vec<f64>,
    /// The limit on the root mean square of a real target.
    pub rho: f64,
    pub has_intercept: bool,
}

impl Risk {
    pub fn new(loss: Loss, targets: Vec<f64>, mut weights: Vec<f64>, has_intercept: bool) -> Self {
        let total: f64 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        let mut risk = Self { loss, targets, weights, means: Vec::new(), rho: 0.0, has_intercept };
        risk.means = risk.column_means(&risk.targets);
        risk
    }

    pub fn height(&self) -> usize {
        self.weights.len()
    }

    /// The number of scores in a row.
    pub fn scores(&self) -> usize {
        self.means.len()
    }

    /// The weighted mean of each column of `values`.
    pub fn column_means(&self, values: &[f64]) -> Vec<f64> {
        let mean = |column| dot(column, &self.weights);
        values.chunks(self.height()).map(mean).collect()
    }

    /// Each value times its row's weight.
    pub fn weighted(&self, values: &[f64]) -> Vec<f64> {
        let mut weighted = Vec::with_capacity(values.len());
        for column in values.chunks(self.height()) {
            weighted.extend(column.iter().zip(&self.weights).map(|(value, weight)| value * weight));
        }
        weighted
    }

    /// The constant that [`value`](Self::value) and [`entropy`](Self::entropy) leave out.
    pub fn offset(&self) -> f64 {
        match self.loss {
            Loss::Squared => self.mean_of(&self.targets, |y, _| (self.rho - y) * (self.rho + y)),
            _ => 0.0,
        }
    }

    /// The mean loss of `scores`.
    pub fn value(&self, scores: &[f64]) -> f64 {
        match self.loss {
            Loss::Squared => self.mean_of(scores, |score, y| {
                let mean = (score / 2.0).clamp(-self.rho, self.rho);
                (mean - y) * (mean - y + (score - 2.0 * mean))
            }),
            Loss::Log if self.scores() == 1 => {
                log_loss::total(scores, &self.targets, &self.weights)
            }
            _ if self.scores() == 1 => {
                self.mean_of(scores, |score, y| binary::loss(self.loss, (2.0 * y - 1.0) * score))
            }
            _ => self.mean_of_rows(scores, |scores, targets| {
                let own: f64 = scores.iter().zip(targets).map(|(score, hit)| score * hit).sum();
                scores.iter_mut().for_each(|score| *score -= own);
                classes::potential(self.loss, scores)
            }),
        }
    }

    /// The mean entropy of an adversary, or `−∞` if its means exceed `ρ` by more than rounding.
    pub fn entropy(&self, shift: &[f64]) -> f64 {
        match self.loss {
            Loss::Squared => self.mean_of(shift, |shift, y| match (y + shift).abs() {
                mean if mean > self.rho * (1.0 + 1e-8) => f64::NEG_INFINITY,
                _ => -shift * (2.0 * y + shift),
            }),
            Loss::Log if self.scores() == 1 => log_loss::entropy(shift, &self.weights),
            _ if self.scores() == 1 => {
                self.mean_of(shift, |shift, _| binary::entropy(self.loss, shift.abs()))
            }
            _ => self.mean_of_rows(shift, |chances, targets| {
                chances.iter_mut().zip(targets).for_each(|(chance, hit)| *chance += hit);
                classes::entropy(self.loss, chances)
            }),
        }
    }

    /// Makes an adversary keep the label means, as an intercept demands, by a small valid change.
    pub fn keep_means(&self, shift: &mut [f64]) {
        if !self.has_intercept {
            return;
        }
        let excess = self.column_means(shift);
        if self.scores() == 1 && self.loss != Loss::Squared {
            // Flip fewer labels of the class that loses more than it gains.
            let side = excess[0].signum();
            let heavier = self.mean_of(shift, |shift, _| (side * shift).max(0.0));
            let kept = if heavier > 0.0 { (1.0 - excess[0].abs() / heavier).max(0.0) } else { 1.0 };
            shift
                .iter_mut()
                .for_each(|shift| *shift *= if side * *shift > 0.0 { kept } else { 1.0 });
            return;
        }
        // Blend with the least share of a constant distribution that can cancel the excess.
        let share = |(&excess, &mean): (&f64, &f64)| match self.loss {
            Loss::Squared => excess.abs() / (excess.abs() + self.rho),
            _ => excess.max(0.0) / (excess.max(0.0) + mean),
        };
        let share = excess.iter().zip(&self.means).map(share).fold(0.0, f64::max);
        let columns = shift.chunks_mut(self.height()).zip(self.targets.chunks(self.height()));
        for ((shift, targets), (excess, mean)) in columns.zip(excess.iter().zip(&self.means)) {
            for (shift, target) in shift.iter_mut().zip(targets) {
                *shift = (1.0 - share) * (*shift - excess) + share * (mean - target);
            }
        }
    }

    /// The best intercept when every coefficient is 0, and an adversary that it cannot improve on.
    pub fn without_features(&self) -> (Vec<f64>, Vec<f64>) {
        let count = self.scores();
        let means = match self.loss {
            _ if self.has_intercept => self.means.clone(),
            Loss::Squared => vec![0.0],
            _ => vec![1.0 / count.max(2) as f64; count],
        };
        let top = means.iter().copied().fold(0.0, f64::max);
        let log_mean = means.iter().map(|mean| mean.ln()).sum::<f64>() / count as f64;
        let intercept = |&mean: &f64| match self.loss {
            _ if !self.has_intercept => 0.0,
            Loss::Squared => 2.0 * mean,
            Loss::Log if count == 1 => (mean / (1.0 - mean)).ln(),
            Loss::Log => mean.ln() - log_mean,
            _ if count == 1 => f64::from(mean > 0.5 + 1e-12) - f64::from(mean < 0.5 - 1e-12),
            _ => f64::from(mean > top - 1e-12),
        };
        let stretch = if self.loss == Loss::Hinge { 1.0 / top.max(1.0 - top) } else { 1.0 };
        let mut shift = self.targets.clone();
        for (column, mean) in shift.chunks_mut(self.height()).zip(&means) {
            column.iter_mut().for_each(|y| *y = stretch * (mean - *y));
        }
        (means.iter().map(intercept).collect(), shift)
    }

    /// The mean of `term(value, target)`, for one score.
    fn mean_of(&self, values: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
        const BAND: usize = 256;
        let mut terms = [0.0; BAND];
        let bands =
            values.chunks(BAND).zip(self.targets.chunks(BAND)).zip(self.weights.chunks(BAND));
        let of_band = |((values, targets), weights): ((&[f64], &[f64]), &[f64])| {
            vectorize!(_ => for ((slot, &value), &target) in terms.iter_mut().zip(values).zip(targets) {
                *slot = term(value, target);
            });
            dot(&terms[..weights.len()], weights)
        };
        bands.map(of_band).sum()
    }

    /// The mean of `term(values, targets)` over the rows; it may overwrite its copy of the values.
    fn mean_of_rows(&self, values: &[f64], term: impl Fn(&mut [f64], &[f64]) -> f64) -> f64 {
        let (mut own, mut targets) = (self.means.clone(), self.means.clone());
        let weighted = |(row, weight)| {
            self.read_row(values, row, &mut own);
            self.read_row(&self.targets, row, &mut targets);
            weight * term(&mut own, &targets)
        };
        self.weights.iter().enumerate().map(weighted).sum()
    }

    /// Copies one row out of a matrix with a column per score.
    #[inline]
    pub fn read_row(&self, values: &[f64], row: usize, copy: &mut [f64]) {
        for (score, slot) in copy.iter_mut().enumerate() {
            *slot = values[score * self.height() + row];
        }
    }
}
