//! What the solvers ask of a loss, and the rows that it is averaged over.
//!
//! The learner pays `mean[F(z) − T·z]` for scores `z` and encoded labels `T`. The adversary picks
//! label means `M` and earns their mean entropy. It is held as its *shift* `M − T`, which is the
//! gradient of the loss when it answers the scores as well as it can.

use std::fmt::Debug;
use std::sync::Arc;

use regretless_kernels::vector::dot;
use regretless_kernels::vectorize;

/// A convex loss and its conjugate. Scores and shifts are stored one score after another.
pub(crate) trait LossFunction: Debug + Send + Sync {
    fn shape(&self) -> Shape;

    /// The mean loss of `scores`.
    fn value(&self, risk: &Risk, scores: &[f64]) -> f64;

    /// The mean entropy of an adversary, or `−∞` if it is not allowed.
    fn entropy(&self, risk: &Risk, shift: &[f64]) -> f64;

    /// Writes the derivatives at `scores`. Smooth losses ignore `smoothing`.
    fn respond(&self, risk: &Risk, scores: &[f64], smoothing: Smoothing, response: &mut Response);

    /// The best intercept when every coefficient is 0, and a shift that it cannot improve on.
    fn without_features(&self, risk: &Risk) -> (Vec<f64>, Vec<f64>);

    /// Makes an adversary keep the label means, as an intercept demands, by a small valid change.
    fn keep_means(&self, risk: &Risk, shift: &mut [f64]) {
        match risk.scores() {
            1 => risk.flip_fewer(shift),
            _ => risk.blend(shift, |excess, mean| excess.max(0.0) / (excess.max(0.0) + mean)),
        }
    }

    /// Appends vectors `c` such that `Σ c cᵀ` is `weight` times the Hessian of a row with this
    /// [`Response::curvature`]. The default serves one score.
    fn bends(&self, curvature: &[f64], weight: f64, _reach: f64, directions: &mut Vec<f64>) {
        directions.extend((curvature[0] > 0.0).then(|| (weight * curvature[0]).sqrt()));
    }

    /// A constant that the value and the entropy leave out, because it would swamp them.
    fn offset(&self, _risk: &Risk) -> f64 {
        0.0
    }
}

/// What decides the solver for a loss.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    /// Twice differentiable.
    Smooth,
    /// Its second derivative is constant, or 0.
    Quadratic,
    /// Piecewise linear in one margin. The entropy is greatest where labels flip with chance `peak`.
    Margin { peak: f64 },
    /// Piecewise linear in a score for each class.
    TopClass,
}

/// Rounds off a piecewise linear loss, by charging the adversary `‖shift − anchor‖²/(2·reach)`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Smoothing<'a> {
    pub anchor: &'a [f64],
    pub reach: f64,
}

/// The derivatives of each row's loss.
#[derive(Clone)]
pub(crate) struct Response {
    pub shift: Vec<f64>,
    /// The second derivative for one score; for more, the adversary's chances, which determine it.
    pub curvature: Vec<f64>,
}

/// The Hessian of the mean loss in the scores, as terms `c cᵀ` that each belong to one row.
#[derive(Default)]
pub(crate) struct Bends {
    pub rows: Vec<usize>,
    /// The vectors `c`, one after another.
    pub directions: Vec<f64>,
}

/// The empirical risk: a loss with the labels and weights of the rows.
#[derive(Clone, Debug)]
pub(crate) struct Risk {
    pub loss: Arc<dyn LossFunction>,
    /// `T`: 0 or 1 for two classes, an indicator per class for more, or the values themselves.
    pub targets: Vec<f64>,
    /// These sum to 1.
    pub weights: Vec<f64>,
    /// The mean of each column of `T`.
    pub means: Vec<f64>,
    pub has_intercept: bool,
}

impl Risk {
    pub fn new(
        loss: Arc<dyn LossFunction>,
        targets: Vec<f64>,
        mut weights: Vec<f64>,
        has_intercept: bool,
    ) -> Self {
        let total: f64 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        let means = targets.chunks(weights.len()).map(|column| dot(column, &weights)).collect();
        Self { loss, targets, weights, means, has_intercept }
    }

    pub fn height(&self) -> usize {
        self.weights.len()
    }

    /// The number of scores in a row.
    pub fn scores(&self) -> usize {
        self.means.len()
    }

    pub fn is_smooth(&self) -> bool {
        matches!(self.loss.shape(), Shape::Smooth | Shape::Quadratic)
    }

    /// The weighted mean of each column of `values`.
    pub fn column_means(&self, values: &[f64]) -> Vec<f64> {
        values.chunks(self.height()).map(|column| dot(column, &self.weights)).collect()
    }

    /// Each value times its row's weight.
    pub fn weighted(&self, values: &[f64]) -> Vec<f64> {
        let mut weighted = Vec::with_capacity(values.len());
        for column in values.chunks(self.height()) {
            weighted.extend(column.iter().zip(&self.weights).map(|(value, weight)| value * weight));
        }
        weighted
    }

    /// The Hessian where `response` was found, with a smoothing of this `reach`.
    pub fn bends(&self, response: &Response, reach: f64) -> Bends {
        let (mut bends, mut curvature) = (Bends::default(), self.means.clone());
        for (row, &weight) in self.weights.iter().enumerate() {
            self.read_row(&response.curvature, row, &mut curvature);
            self.loss.bends(&curvature, weight, reach, &mut bends.directions);
            bends.rows.resize(bends.directions.len() / self.scores(), row);
        }
        bends
    }

    /// The chance of each scored class that an adversary offers to a rule without features.
    pub(super) fn class_shares(&self) -> Vec<f64> {
        let even = || vec![1.0 / self.scores().max(2) as f64; self.scores()];
        if self.has_intercept { self.means.clone() } else { even() }
    }

    /// The shift that gives every row these label `means`.
    pub(super) fn shift_to(&self, means: &[f64]) -> Vec<f64> {
        let columns = self.targets.chunks(self.height()).zip(means);
        columns.flat_map(|(targets, mean)| targets.iter().map(move |y| mean - y)).collect()
    }

    /// Of two classes, flips fewer labels of the one that loses more than it gains.
    fn flip_fewer(&self, shift: &mut [f64]) {
        let excess = dot(shift, &self.weights);
        let side = excess.signum();
        let heavier = self.mean_of(shift, |shift, _| (side * shift).max(0.0));
        let kept = if heavier > 0.0 { (1.0 - excess.abs() / heavier).max(0.0) } else { 1.0 };
        shift.iter_mut().for_each(|shift| *shift *= if side * *shift > 0.0 { kept } else { 1.0 });
    }

    /// Cancels the excess in each mean by blending in a constant distribution, of which a score
    /// needs the share `needed(excess, mean)`.
    pub(super) fn blend(&self, shift: &mut [f64], needed: impl Fn(f64, f64) -> f64) {
        let excesses = self.column_means(shift);
        let scores = excesses.iter().zip(&self.means);
        let share = scores.clone().map(|(&excess, &mean)| needed(excess, mean)).fold(0.0, f64::max);
        let columns = shift.chunks_mut(self.height()).zip(self.targets.chunks(self.height()));
        for ((shift, targets), (excess, mean)) in columns.zip(scores) {
            for (shift, target) in shift.iter_mut().zip(targets) {
                *shift = (1.0 - share) * (*shift - excess) + share * (mean - target);
            }
        }
    }

    /// The mean of `term(value, target)`, for one score.
    pub(super) fn mean_of(&self, values: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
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

    /// The mean of `F(z) − T·z` over many classes, given `F` as `potential`.
    pub(super) fn mean_potential(&self, scores: &[f64], potential: impl Fn(&[f64]) -> f64) -> f64 {
        self.mean_of_rows(scores, |scores, targets| {
            let own: f64 = scores.iter().zip(targets).map(|(score, hit)| score * hit).sum();
            scores.iter_mut().for_each(|score| *score -= own);
            potential(scores)
        })
    }

    /// The mean `entropy` of the adversary's chances over many classes.
    pub(super) fn mean_entropy(&self, shift: &[f64], entropy: impl Fn(&[f64]) -> f64) -> f64 {
        self.mean_of_rows(shift, |chances, targets| {
            chances.iter_mut().zip(targets).for_each(|(chance, hit)| *chance += hit);
            entropy(chances)
        })
    }

    /// Fills `response` from the adversary's chances, which `answer(row, chances)` writes.
    pub(super) fn respond_by_row(
        &self,
        response: &mut Response,
        mut answer: impl FnMut(usize, &mut [f64]),
    ) {
        let mut chances = self.means.clone();
        for row in 0..self.height() {
            answer(row, &mut chances);
            for (&chance, place) in chances.iter().zip((row..).step_by(self.height())) {
                response.shift[place] = chance - self.targets[place];
                response.curvature[place] = chance;
            }
        }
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
    pub(super) fn read_row(&self, values: &[f64], row: usize, copy: &mut [f64]) {
        for (score, slot) in copy.iter_mut().enumerate() {
            *slot = values[score * self.height() + row];
        }
    }
}
