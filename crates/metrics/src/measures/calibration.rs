//! Whether predictions are right on average, and rightly spread.

use regretless_data::{Kind, Truth};
use regretless_kernels::{Matrix, Scaler};
use regretless_linear::{Design, Logistic};

/// Keeps the log odds of a risk of 0 or 1 finite.
const MARGIN: f64 = 1e-6;

/// The observed risk over the mean predicted one. Under censoring, the observed is Aalen and Johansen's.
pub(super) fn observed_to_expected(truth: &Truth, risks: &[f64]) -> f64 {
    truth.baseline()[0] * risks.len() as f64 / risks.iter().sum::<f64>()
}

/// The slope of a regression of the outcome on the prediction; for a risk, of a logistic regression
/// on its log odds (Cox, 1958).
pub(super) fn slope(truth: &Truth, predicted: &[f64]) -> Option<f64> {
    if truth.kind == Kind::Numeric {
        let centre = predicted.iter().sum::<f64>() / predicted.len() as f64;
        let with = |other: &[f64]| -> f64 {
            predicted.iter().zip(other).map(|(p, value)| (p - centre) * (value - other[0])).sum()
        };
        return Some(with(&truth.y) / with(predicted));
    }
    let rows = || (0..predicted.len()).filter(|&row| truth.weight(row) > 0.0);
    let log_odds = |p: f64| ((p + MARGIN) / (1.0 - p + MARGIN)).ln();
    let scores: Vec<f64> = rows().map(|row| log_odds(predicted[row])).collect();
    let labels: Vec<bool> = rows().map(|row| truth.y[row] == 1.0).collect();
    let weights: Vec<f64> = rows().map(|row| truth.weight(row)).collect();
    if !classes_overlap(&labels, &scores) {
        return None;
    }
    // Standardised, the slight penalty that the solver needs is negligible at any spread.
    let column = Matrix::from_vec(scores.len(), 1, scores);
    let scaler = Scaler::fit(&column);
    let regression = Logistic { c: 1e6, tolerance: 1e-10, ..Logistic::default() };
    let fit = regression.fit(&Design::new(&scaler.transform(&column)), &labels, Some(&weights));
    Some(fit.ok()?.coefficients[0] / scaler.deviation(0))
}

/// Where they do not, the slope is infinite or undefined.
fn classes_overlap(labels: &[bool], scores: &[f64]) -> bool {
    let of = |class: bool| {
        scores.iter().zip(labels).filter(move |row| *row.1 == class).map(|row| *row.0)
    };
    let reaches_past =
        |class: bool| of(class).fold(f64::MIN, f64::max) > of(!class).fold(f64::MAX, f64::min);
    reaches_past(true) && reaches_past(false)
}
