//! The log loss of a yes-or-no outcome, or of each cut between ordered levels.

use regretless_data::Classes;
use regretless_kernels::math::{exp_f32, ln_1p_unit, sigmoid_f32};
use regretless_kernels::panels::Line;
use regretless_kernels::simd::*;
use regretless_kernels::vectorize;

use super::scores::Objective;
use crate::link::Link;

pub(crate) struct LogLoss {
    /// For each score and row, 1 for a yes and −1 for a no.
    signs: Vec<Line>,
    link: Link,
}

fn signs(labels: impl ExactSizeIterator<Item = bool>) -> Vec<Line> {
    Line::pack(labels.map(|label| if label { 1.0 } else { -1.0 }), 0.0)
}

impl LogLoss {
    pub fn binary(labels: &[bool]) -> Self {
        Self { signs: signs(labels.iter().copied()), link: Link::Logit }
    }

    pub fn cuts(levels: &Classes) -> Self {
        let cut = |cut: usize| signs(levels.codes.iter().map(|&code| code as usize >= cut));
        Self { signs: (1..levels.count).flat_map(cut).collect(), link: Link::Cuts(levels.count) }
    }
}

impl Objective for LogLoss {
    fn width(&self) -> usize {
        self.link.scores()
    }

    fn start(&self, weights: &[Line]) -> Vec<f32> {
        let log_odds = |signs: &[Line]| {
            // A trace of each class keeps the odds finite where a cut has no row on one side.
            let mut masses = [1e-3; 2];
            for (&sign, &weight) in Line::flat(signs).iter().zip(Line::flat(weights)) {
                masses[usize::from(sign > 0.0)] += f64::from(weight);
            }
            (masses[1] / masses[0]).ln() as f32
        };
        self.signs.chunks(weights.len()).map(log_odds).collect()
    }

    fn derivatives(
        &self,
        scores: &[Line],
        weights: &[Line],
        gradient: &mut [Line],
        hessian: &mut [Line],
    ) {
        vectorize!(simd => for (line, weights) in (0..scores.len()).zip(weights.iter().cycle()) {
            self.differentiate(simd, line, [&scores[line], weights], [&mut gradient[line], &mut hessian[line]]);
        });
    }

    fn loss(&self, scores: &[Line], weights: &[Line]) -> f64 {
        let mut total = 0.0;
        vectorize!(simd => for (line, weights) in (0..scores.len()).zip(weights.iter().cycle()) {
            total += self.loss_of_line(simd, line, &scores[line], weights);
        });
        total
    }

    fn link(&self, _: &[Line]) -> Link {
        self.link.clone()
    }
}

impl LogLoss {
    #[inline(always)]
    fn differentiate<S: Simd>(
        &self,
        simd: S,
        line: usize,
        [scores, weights]: [&Line; 2],
        [gradient, hessian]: [&mut Line; 2],
    ) {
        for part in 0..Line::parts::<S>() {
            let (away, weight) = (-self.signs[line].load(simd, part), weights.load(simd, part));
            let (miss, tail) = sigmoid_f32(simd, away * scores.load(simd, part));
            gradient.store::<S>(part, weight * away * miss);
            hessian.store::<S>(part, weight * tail / ((tail + 1.0) * (tail + 1.0)));
        }
    }

    #[inline(always)]
    fn loss_of_line<S: Simd>(&self, simd: S, line: usize, scores: &Line, weights: &Line) -> f64 {
        let mut sum = S::f32s::splat(simd, 0.0);
        for part in 0..Line::parts::<S>() {
            let wrongness = -self.signs[line].load(simd, part) * scores.load(simd, part);
            let tail = ln_1p_unit::<_, _, 7>(simd, exp_f32(simd, -wrongness.abs()));
            sum += weights.load(simd, part) * (wrongness.max(0.0) + tail);
        }
        sum.reduce_sum().into()
    }
}
