//! The log loss of three or more classes: `F(z) = ln Σ exp z`.

use super::risk::{LossFunction, Response, Risk, Shape, Smoothing};
use super::simplex::{largest, softmax};

#[derive(Debug)]
pub(super) struct Multinomial;

impl LossFunction for Multinomial {
    fn shape(&self) -> Shape {
        Shape::Smooth
    }

    fn value(&self, risk: &Risk, scores: &[f64]) -> f64 {
        risk.mean_potential(scores, |scores| {
            let top = largest(scores);
            top + scores.iter().map(|score| (score - top).exp()).sum::<f64>().ln()
        })
    }

    fn entropy(&self, risk: &Risk, shift: &[f64]) -> f64 {
        risk.mean_entropy(shift, |chances| {
            chances.iter().filter(|&&chance| chance > 0.0).map(|chance| -chance * chance.ln()).sum()
        })
    }

    fn respond(&self, risk: &Risk, scores: &[f64], _: Smoothing, response: &mut Response) {
        risk.respond_by_row(response, |row, chances| {
            risk.read_row(scores, row, chances);
            softmax(chances);
        })
    }

    fn without_features(&self, risk: &Risk) -> (Vec<f64>, Vec<f64>) {
        let shares = risk.class_shares();
        let centre = shares.iter().map(|share| share.ln()).sum::<f64>() / shares.len() as f64;
        (shares.iter().map(|share| share.ln() - centre).collect(), risk.shift_to(&shares))
    }

    fn bends(&self, chances: &[f64], weight: f64, _: f64, directions: &mut Vec<f64>) {
        for (class, chance) in chances.iter().enumerate() {
            let root = (weight * chance).sqrt();
            let entry = |(other, chance)| root * (f64::from(other == class) - chance);
            directions.extend(chances.iter().enumerate().map(entry));
        }
    }
}
