//! The log loss of several classes.

use regretless_data::Classes;
use regretless_kernels::math::exp_f32;
use regretless_kernels::panels::Line;
use regretless_kernels::simd::*;
use regretless_kernels::vector::dot;
use regretless_kernels::vectorize;

use super::scores::Objective;
use crate::link::Link;

pub(super) struct Softmax {
    /// For each class and row, 1 if the row is of that class.
    indicators: Vec<Line>,
    classes: usize,
}

impl Softmax {
    pub fn new(Classes { codes, count, .. }: &Classes) -> Self {
        let of_class = |class: usize| {
            Line::pack(codes.iter().map(|&code| f32::from(code as usize == class)), 0.0)
        };
        Self { indicators: (0..*count).flat_map(of_class).collect(), classes: *count }
    }

    /// Writes each class's probability for the rows of one line.
    #[inline(always)]
    fn probabilities<S: Simd>(&self, simd: S, scores: &[Line], line: usize, out: &mut [Line]) {
        let places = (line..scores.len()).step_by(scores.len() / self.classes);
        for part in 0..Line::parts::<S>() {
            let (mut top, mut total) = (scores[line].load(simd, part), S::f32s::splat(simd, 0.0));
            for at in places.clone() {
                top = top.max(scores[at].load(simd, part));
            }
            for at in places.clone() {
                let power = exp_f32(simd, scores[at].load(simd, part) - top);
                out[at].store::<S>(part, power);
                total += power;
            }
            for at in places.clone() {
                let share = out[at].load(simd, part) / total;
                out[at].store::<S>(part, share);
            }
        }
    }
}

impl Objective for Softmax {
    fn width(&self) -> usize {
        self.classes
    }

    fn start(&self, weights: &[Line]) -> Vec<f32> {
        let log_mass = |class: &[Line]| (dot(Line::flat(class), Line::flat(weights)) + 1e-3).ln();
        self.indicators.chunks(weights.len()).map(log_mass).collect()
    }

    fn derivatives(
        &self,
        scores: &[Line],
        weights: &[Line],
        gradient: &mut [Line],
        hessian: &mut [Line],
    ) {
        vectorize!(simd => for (line, weights) in weights.iter().enumerate() {
            self.probabilities(simd, scores, line, gradient);
            for at in (line..scores.len()).step_by(scores.len() / self.classes) {
                for (lane, weight) in weights.iter().enumerate() {
                    let p = gradient[at][lane];
                    gradient[at][lane] = weight * (p - self.indicators[at][lane]);
                    // Twice the diagonal bounds the whole Hessian.
                    hessian[at][lane] = 2.0 * weight * p * (1.0 - p);
                }
            }
        });
    }

    fn loss(&self, scores: &[Line], weights: &[Line]) -> f64 {
        let mut shares = vec![Line::default(); scores.len()];
        vectorize!(simd => for line in 0..weights.len() {
            self.probabilities(simd, scores, line, &mut shares);
        });
        let cells = Line::flat(&shares).iter().zip(Line::flat(&self.indicators));
        let own = cells.zip(Line::flat(weights).iter().cycle()).filter(|((_, is), _)| **is > 0.0);
        own.map(|((p, _), weight)| f64::from(-weight * p.ln())).sum()
    }

    fn link(&self, _: &[Line]) -> Link {
        Link::Softmax(self.classes)
    }
}
