use rand::RngExt;
use regretless_experiments::{DataSet, Feature, Method, Moments, Mpm, Split};
use regretless_kernels::vector::{axpy, dot};
use regretless_kernels::{Matrix, Seed};
use regretless_linear::SparseMatrix;

use crate::chained;

#[test]
fn mpm_matches_a_search_over_directions() {
    let (mut rng, ridge) = (Seed::new(0).rng(), 0.01);
    let labels: Vec<bool> = (0..80).map(|row| row % 3 == 0).collect();
    let x = Matrix::from_fn(80, 2, |row, col| {
        rng.random::<f64>() * if labels[row] { 2.0 + 3.0 * col as f64 } else { 1.0 }
    });
    // The mean and the deviation of each class along a unit vector.
    let along = |angle: f64| {
        [false, true].map(|class| {
            let rows = x.iter_rows().zip(&labels).filter(|row| *row.1 == class);
            let values: Vec<f64> =
                rows.map(|row| dot(row.0, &[angle.cos(), angle.sin()])).collect();
            let mean = values.iter().sum::<f64>() / values.len() as f64;
            (mean, (dot(&values, &values) / values.len() as f64 - mean * mean + ridge).sqrt())
        })
    };
    let kappa = |angle: f64| {
        let [negative, positive] = along(angle);
        (positive.0 - negative.0) / (positive.1 + negative.1)
    };
    let angles = (0..6284).map(|step| f64::from(step) / 1000.0);
    let best = angles.max_by(|&a, &b| kappa(a).total_cmp(&kappa(b))).unwrap();

    let mpm = Mpm::fit(&Moments::of_classes(&SparseMatrix::from_dense(&x), &labels), ridge);
    assert!((mpm.weights[1].atan2(mpm.weights[0]) - best).abs() < 2e-3);
    assert!((mpm.worst_case_error - 1.0 / (1.0 + kappa(best).powi(2))).abs() < 1e-6);
    let (mean, deviation) = along(best)[0];
    let threshold = mpm.threshold / mpm.weights[0].hypot(mpm.weights[1]);
    assert!((threshold - (mean + kappa(best) * deviation)).abs() < 2e-3);
}

/// The scores of a method on its own training rows, with their indicators and labels as ±1.
fn fitted(method: Method, lambda: f64) -> (Vec<f64>, Matrix, Vec<f64>) {
    let (features, labels) = chained(90, 3, 1);
    let x = Matrix::from_fn(90, 9, |row, col| f64::from(features[col / 3].codes[row] == col % 3));
    let signs = labels.iter().map(|&label| if label { 1.0 } else { -1.0 }).collect();
    let data = DataSet { features: features.into_iter().map(Feature::Discrete).collect(), labels };
    let rows = Vec::from_iter(0..90);
    (method.scores(&Split::of(&data, [&rows, &rows]), &[lambda]).unwrap().remove(0).0, x, signs)
}

/// A loss's derivative in the score, given the score and the label's sign.
type Slope = fn(f64, f64) -> f64;

/// The training scores after gradient descent on `mean loss(score, sign) + λ‖w‖²`, in falling steps.
fn descend(x: &Matrix, signs: &[f64], lambda: f64, slope: Slope) -> Vec<f64> {
    let (mut weights, mut intercept) = (vec![0.0; x.cols()], 0.0);
    for step in 0..20_000 {
        let rate = 0.3 / (1.0 + f64::from(step) / 100.0);
        let slopes = x
            .iter_rows()
            .zip(signs)
            .map(|(row, &sign)| slope(dot(row, &weights) + intercept, sign));
        let moves: Vec<f64> = slopes.map(|slope| -rate * slope / x.rows() as f64).collect();
        weights.iter_mut().for_each(|weight| *weight *= 1.0 - 2.0 * rate * lambda);
        x.iter_rows().zip(&moves).for_each(|(row, &by)| axpy(&mut weights, by, row));
        intercept += moves.iter().sum::<f64>();
    }
    x.iter_rows().map(|row| dot(row, &weights) + intercept).collect()
}

#[test]
fn the_ridge_methods_match_gradient_descent_on_their_losses() {
    let slopes: [(Method, Slope); 3] = [
        (Method::Drc, |score, sign| 2.0 * (score - sign / 2.0)),
        (Method::Svm, |score, sign| -sign * f64::from(sign * score < 1.0)),
        (Method::Mem, |score, sign| {
            -sign * (f64::from(sign * score < 1.0) + f64::from(sign * score < -1.0)) / 2.0
        }),
    ];
    for (method, slope) in slopes {
        let (scores, x, signs) = fitted(method, 0.04);
        let expected = descend(&x, &signs, 0.04, slope);
        let farthest = scores.iter().zip(expected).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
        assert!(farthest < 0.02, "{method:?}: {farthest}");
    }
}
