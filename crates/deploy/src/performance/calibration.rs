//! Whether predicted risks are right on average, and rightly spread.

use regretless_kernels::Matrix;
use regretless_linear::{Design, Logistic};

use super::{Interval, Sample};

/// Keeps the log odds of a probability of 0 or 1 finite.
const MARGIN: f64 = 1e-6;

/// Observed positives over expected ones.
pub(super) fn observed_to_expected(sample: &Sample, probabilities: &[f64]) -> Option<Interval> {
    let expected: f64 = probabilities.iter().sum();
    let ratio = sample.labels.iter().filter(|&&label| label).count() as f64 / expected;
    let term = |(&label, p): (&bool, &f64)| (f64::from(label) - ratio * p) / expected;
    let noise = sample.noise(sample.labels.iter().zip(probabilities).map(term).enumerate());
    ratio.is_finite().then(|| sample.positive(ratio, noise))
}

/// The slope of a logistic regression of the labels on the predicted log odds (Cox, 1958).
pub(super) fn slope(sample: &Sample, probabilities: &[f64]) -> Option<Interval> {
    let scores: Vec<f64> =
        probabilities.iter().map(|&p| ((p + MARGIN) / (1.0 - p + MARGIN)).ln()).collect();
    if !classes_overlap(&sample.labels, &scores) {
        return None;
    }
    // Standardised, the slight penalty that the solver needs is negligible at any spread.
    let column = Matrix::from_vec(scores.len(), 1, scores);
    let scaler = regretless_kernels::Scaler::fit(&column);
    let column = scaler.transform(&column);
    let regression = Logistic { c: 1e6, tolerance: 1e-10, ..Logistic::default() };
    let fit = regression.fit(&Design::new(&column), &sample.labels, None).ok()?;

    // A row's influence on the slope is (x − centre)(y − p) / Σ w (x − centre)², with w = p(1 − p).
    let rows: Vec<[f64; 2]> =
        column.iter_rows().map(|row| [row[0], fit.probability(row)]).collect();
    let weighted =
        |of: &dyn Fn(f64) -> f64| rows.iter().map(|&[x, p]| p * (1.0 - p) * of(x)).sum::<f64>();
    let centre = weighted(&|x| x) / weighted(&|_| 1.0);
    let information = weighted(&|x| (x - centre).powi(2)) * scaler.deviation(0);
    let term =
        |(&[x, p], &label): (&[f64; 2], &bool)| (x - centre) * (f64::from(label) - p) / information;
    let noise = sample.noise(rows.iter().zip(&sample.labels).map(term).enumerate());
    Some(sample.symmetric(fit.coefficients[0] / scaler.deviation(0), noise))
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
