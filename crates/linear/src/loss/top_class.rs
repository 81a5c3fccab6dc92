//! The 0-1 loss of three or more classes: `F(z) = max_p 1 − max p + p·z`.

use super::risk::{LossFunction, Response, Risk, Shape, Smoothing};
use super::simplex::{largest, level, project_on_simplex};

#[derive(Debug)]
pub(super) struct TopClass;

impl LossFunction for TopClass {
    fn shape(&self) -> Shape {
        Shape::TopClass
    }

    fn value(&self, risk: &Risk, scores: &[f64]) -> f64 {
        risk.mean_potential(scores, |scores| 1.0 + level(scores, 1.0))
    }

    fn entropy(&self, risk: &Risk, shift: &[f64]) -> f64 {
        risk.mean_entropy(shift, |chances| 1.0 - largest(chances))
    }

    fn respond(&self, risk: &Risk, scores: &[f64], smoothing: Smoothing, response: &mut Response) {
        let mut own = vec![0.0; risk.scores()];
        risk.respond_by_row(response, |row, chances| {
            risk.read_row(scores, row, &mut own);
            for (chance, place) in chances.iter_mut().zip((row..).step_by(risk.height())) {
                *chance = risk.targets[place] + smoothing.anchor[place];
            }
            step(chances, &own, smoothing.reach);
        })
    }

    fn without_features(&self, risk: &Risk) -> (Vec<f64>, Vec<f64>) {
        let shares = risk.class_shares();
        let top = largest(&shares);
        let intercept = shares.iter().map(|&share| f64::from(share > top - 1e-12));
        (intercept.collect(), risk.shift_to(&shares))
    }

    /// The step moves on a face: the top classes stay tied and the empty ones stay empty.
    /// Helmert's contrasts of each class between with those before it span that face.
    fn bends(&self, chances: &[f64], weight: f64, reach: f64, directions: &mut Vec<f64>) {
        let top = largest(chances);
        let mut before = chances.iter().filter(|&&chance| chance == top).count() as f64;
        let is_between = |&class: &usize| 0.0 < chances[class] && chances[class] < top;
        for class in (0..chances.len()).filter(is_between) {
            let unit = (weight * reach / (before * (before + 1.0))).sqrt();
            directions.extend(chances.iter().enumerate().map(|(other, &chance)| match other {
                _ if other == class => -before * unit,
                _ if chance == top || (other < class && chance > 0.0) => unit,
                _ => 0.0,
            }));
            before += 1.0;
        }
    }
}

/// Moves `chances` to the `p` that maximises `1 − max p + p·z − ‖p − chances‖²/(2·reach)`.
pub(crate) fn step(chances: &mut [f64], scores: &[f64], reach: f64) {
    let top = largest(scores);
    chances.iter_mut().zip(scores).for_each(|(chance, score)| *chance += (score - top) * reach);
    let cap = level(chances, reach);
    chances.iter_mut().for_each(|chance| *chance = chance.min(cap));
    project_on_simplex(chances);
}
