//! The bare logistic regression, against its own conditions of optimality.

use regretless_kernels::Matrix;
use regretless_linear::{Design, Error, Logistic, LogisticFit, Status};

use crate::support::{Sample, assert_near, on_threads};

fn problem(rows: usize, cols: usize) -> (Matrix, Vec<bool>) {
    let sample = Sample::new(rows, cols, 4, 7);
    let correlated = |row, col| sample.features[(row, col)] + sample.features[(row, cols - 1)];
    (
        Matrix::from_fn(rows, cols, correlated),
        sample.labels.iter().map(|&label| label == 0).collect(),
    )
}

fn fit(
    settings: Logistic,
    features: &Matrix,
    labels: &[bool],
    weights: Option<&[f64]>,
) -> LogisticFit {
    let fit = settings.fit(&Design::new(features), labels, weights).unwrap();
    assert_eq!(fit.status, Status::Converged);
    fit
}

#[test]
fn every_shape_meets_the_conditions_of_optimality() {
    for (rows, cols) in [(30, 1), (437, 9), (350, 128), (100, 150), (40, 900), (6000, 5)] {
        let (features, labels) = problem(rows, cols);
        for l1_ratio in [0.0, 0.5, 1.0] {
            let settings = Logistic { c: 2.0, l1_ratio, ..Logistic::default() };
            let tight = fit(Logistic { tolerance: 1e-12, ..settings }, &features, &labels, None);
            let error = |(row, &label): (&[f64], &bool)| tight.probability(row) - f64::from(label);
            let errors: Vec<f64> = features.iter_rows().zip(&labels).map(error).collect();
            assert_near(errors.iter().sum(), 0.0, 1e-3);
            for (col, &weight) in tight.coefficients.iter().enumerate() {
                let slope: f64 =
                    features.column(col).zip(&errors).map(|(x, error)| x * error).sum();
                let pull = -(settings.c * slope + (1.0 - l1_ratio) * weight);
                let allowed = if weight == 0.0 {
                    pull.clamp(-l1_ratio, l1_ratio)
                } else {
                    l1_ratio.copysign(weight)
                };
                assert_near(pull, allowed, 1e-3);
            }
            let quick = fit(settings, &features, &labels, None);
            features
                .iter_rows()
                .for_each(|row| assert_near(quick.probability(row), tight.probability(row), 5e-4));
        }
    }
}

#[test]
fn a_weight_counts_as_that_many_copies() {
    let (features, labels) = problem(60, 8);
    let weights: Vec<f64> = (0..60).map(|row| f64::from(row % 3)).collect();
    let copies: Vec<usize> = (0..60).flat_map(|row| vec![row; row % 3]).collect();
    let copied: Vec<bool> = copies.iter().map(|&row| labels[row]).collect();
    let settings = Logistic { l1_ratio: 0.5, tolerance: 1e-12, ..Logistic::default() };
    let weighted = fit(settings, &features, &labels, Some(&weights));
    let repeated = fit(settings, &features.select_rows(copies), &copied, None);
    features
        .iter_rows()
        .for_each(|row| assert_near(weighted.probability(row), repeated.probability(row), 1e-5));
}

#[test]
fn a_large_fit_is_the_same_on_any_number_of_threads() {
    for (features, labels) in [problem(12_000, 30), problem(100, 4000)] {
        let run =
            |threads| on_threads(threads, || fit(Logistic::default(), &features, &labels, None));
        assert_eq!(run(1), run(3));
    }
}

#[test]
fn without_columns_it_gives_the_prevalence() {
    for l1_ratio in [0.0, 1.0] {
        let settings = Logistic { l1_ratio, ..Logistic::default() };
        let found = fit(settings, &Matrix::zeros(4, 0), &[true, false, false, false], None);
        assert_near(found.probability(&[]), 0.25, 1e-12);
    }
}

#[test]
fn bad_input_is_refused() {
    let design = |value| Design::new(&Matrix::from_vec(2, 1, vec![0.0, value]));
    let (settings, labels) = (Logistic::default(), [true, false]);
    assert_eq!(settings.fit(&design(1.0), &[true, true], None), Err(Error::OneClass));
    assert_eq!(settings.fit(&design(1.0), &labels, Some(&[1.0, 0.0])), Err(Error::OneClass));
    assert!(matches!(settings.fit(&design(1.0), &[true], None), Err(Error::Data(_))));
    assert!(matches!(
        settings.fit(&design(f64::NAN), &labels, None),
        Err(Error::Column { column: 0, .. })
    ));
    assert!(matches!(
        Logistic { c: 0.0, ..settings }.fit(&design(1.0), &labels, None),
        Err(Error::Option(_))
    ));
}
