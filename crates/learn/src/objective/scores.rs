//! A loss, and the scores of one fit under it.

use std::ops::Range;

use regretless_kernels::panels::Line;

use crate::link::Link;

/// A convex loss of the rows' scores.
///
/// Weights have a value for each row, padded with zeros to whole lines. Scores and their derivatives
/// hold [`width`](Self::width) such runs, one after another.
pub(crate) trait Objective: Sync {
    /// The number of scores that a row has.
    fn width(&self) -> usize;

    /// The best scores that are the same for every row.
    fn start(&self, weights: &[Line]) -> Vec<f32>;

    /// The gradient of the weighted loss, and the diagonal of its Hessian or a bound on it.
    fn derivatives(
        &self,
        scores: &[Line],
        weights: &[Line],
        gradient: &mut [Line],
        hessian: &mut [Line],
    );

    /// The weighted loss.
    fn loss(&self, scores: &[Line], weights: &[Line]) -> f64;

    /// What turns scores into predictions, given scores from fits that did not see the rows.
    fn link(&self, out_of_fold: &[Line]) -> Link;
}

/// One fit's scores for all the rows. A held-out row has no weight.
pub(crate) struct Scores<'a> {
    objective: &'a dyn Objective,
    pub weights: Vec<Line>,
    pub values: Vec<Line>,
    /// As of the last [`differentiate`](Self::differentiate).
    pub gradient: Vec<Line>,
    pub hessian: Vec<Line>,
}

impl<'a> Scores<'a> {
    /// Gives every row the scores `start`.
    pub fn new(objective: &'a dyn Objective, weights: Vec<Line>, start: &[f32]) -> Self {
        let run = |&score: &f32| std::iter::repeat_n(Line([score; _]), weights.len());
        let values: Vec<Line> = start.iter().flat_map(run).collect();
        let zeros = vec![Line::default(); values.len()];
        Self { objective, weights, values, gradient: zeros.clone(), hessian: zeros }
    }

    pub fn width(&self) -> usize {
        self.objective.width()
    }

    /// Where the rows' `index`-th scores are.
    pub fn lines(&self, index: usize) -> Range<usize> {
        index * self.weights.len()..(index + 1) * self.weights.len()
    }

    pub fn differentiate(&mut self) {
        self.objective.derivatives(
            &self.values,
            &self.weights,
            &mut self.gradient,
            &mut self.hessian,
        );
    }
}
