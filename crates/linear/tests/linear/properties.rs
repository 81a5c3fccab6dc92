//! What must hold for every loss and penalty.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use regretless_kernels::Matrix;
use regretless_linear::minimax::{self, Data, Options, Penalty, Prepared};
use regretless_linear::{Loss, SparseMatrix, Status};

use crate::support::{LOSSES, PENALTIES, Sample, assert_near, every_kind, fixed};

fn problems() -> impl Strategy<Value = (Sample, Options)> {
    let samples = (8..50usize, select(&[3, 8, 110][..]), 2..5usize, any::<u64>());
    let kinds = (select(&LOSSES[..]), select(&PENALTIES[..]), -3.0..0.0f64, any::<bool>());
    (samples, kinds).prop_map(|((rows, cols, classes, seed), (loss, penalty, power, intercept))| {
        let options =
            Options { intercept, tolerance: 1e-6, ..fixed(loss, penalty, 10f64.powf(power)) };
        (Sample::new(rows, cols, classes, seed), options)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_loose_fit_brackets_a_tight_one((sample, options) in problems()) {
        let tight = sample.fit(&options);
        let loose = sample.fit(&Options { tolerance: 0.05, ..options });
        prop_assert_eq!(tight.status, Status::Converged);
        prop_assert!(loose.objective - loose.duality_gap <= tight.objective + 1e-9);
        prop_assert!(tight.objective - tight.duality_gap <= loose.objective + 1e-9);
        prop_assert!(tight.objective - tight.duality_gap <= tight.entropy + 1e-9);
    }

    #[test]
    fn relabelling_the_classes_changes_nothing((sample, options) in problems()) {
        prop_assume!(options.loss != Loss::Squared);
        let rename = |labels: &[usize]| labels.iter().map(|label| 90 - 7 * label).collect::<Vec<_>>();
        let renamed = Sample { labels: rename(&sample.labels), ..sample.clone() };
        let (first, second, x) = (sample.fit(&options), renamed.fit(&options), &sample.features);
        prop_assert_eq!((first.objective, first.duality_gap), (second.objective, second.duality_gap));
        prop_assert_eq!(rename(&first.model.predict_classes(x)?), second.model.predict_classes(x)?);
        prop_assert_eq!(rename(&first.model.draw_classes(x, 1, 0)?), second.model.draw_classes(x, 1, 0)?);
        prop_assert!(first.adversary.row(0).iter().eq(second.adversary.row(0).iter().rev()));
    }
}

#[test]
fn sparse_and_dense_input_give_the_same_fit() {
    for threshold in [0.0, 1.2] {
        let sample =
            Sample::new(80, 12, 3, 1).with_features(|_, x| if x > threshold { x } else { 0.0 });
        let sparse = SparseMatrix::from_dense(&sample.features);
        for options in every_kind(0.05) {
            let data = Data { features: (&sparse).into(), ..sample.data(options.loss) };
            let fit = minimax::fit(data, &options).unwrap();
            assert_eq!(fit, sample.fit(&options));
            let scores =
                (fit.model.scores(&sparse).unwrap(), fit.model.scores(&sample.features).unwrap());
            scores.0.column(0).zip(scores.1.column(0)).for_each(|(a, b)| assert_near(a, b, 1e-12));
        }
    }
}

#[test]
fn standardising_is_fitting_standardised_features_and_reporting_in_their_own_units() {
    let sample =
        Sample::new(60, 4, 2, 2).with_features(|col, x| x * [1.0, 30.0, 0.01, 5.0][col] + 7.0);
    let mean = |col| sample.features.column(col).sum::<f64>() / 60.0;
    let spread = |col| {
        (sample.features.column(col).map(|x| (x - mean(col)).powi(2)).sum::<f64>() / 60.0).sqrt()
    };
    let standard = sample.with_features(|col, x| (x - mean(col)) / spread(col));
    for options in every_kind(0.05) {
        let (own, plain) =
            (sample.fit(&options), standard.fit(&Options { standardize: false, ..options }));
        assert_near(own.objective, plain.objective, 1e-7);
        let scores = (
            own.model.scores(&sample.features).unwrap(),
            plain.model.scores(&standard.features).unwrap(),
        );
        scores.0.column(0).zip(scores.1.column(0)).for_each(|(a, b)| assert_near(a, b, 1e-3));
    }
}

#[test]
fn flagged_columns_keep_their_scale() {
    let sample = Sample::new(60, 3, 2, 2).with_features(|_, x| 9.0 * x);
    let options = fixed(Loss::Log, Penalty::L1, 0.05);
    let flagged =
        minimax::fit(Data { unscaled: Some(&[true; 3]), ..sample.data(Loss::Log) }, &options)
            .unwrap();
    assert_eq!(flagged, sample.fit(&Options { standardize: false, ..options }));
}

#[test]
fn a_weight_counts_as_that_many_copies() {
    let sample = Sample::new(40, 5, 3, 3);
    let weights: Vec<f64> = (0..40).map(|row| f64::from(1 + row % 3)).collect();
    let copies: Vec<usize> = (0..40).flat_map(|row| vec![row; 1 + row % 3]).collect();
    let repeated = Sample {
        features: sample.features.select_rows(copies.iter().copied()),
        labels: copies.iter().map(|&row| sample.labels[row]).collect(),
        values: copies.iter().map(|&row| sample.values[row]).collect(),
    };
    for options in every_kind(0.05).map(|options| Options { standardize: false, ..options }) {
        let weighted =
            minimax::fit(Data { weights: Some(&weights), ..sample.data(options.loss) }, &options)
                .unwrap();
        assert_near(weighted.objective, repeated.fit(&options).objective, 1e-7);
    }
}

#[test]
fn a_warm_path_matches_cold_fits() {
    for (sample, options) in [Sample::new(50, 6, 3, 4), Sample::new(20, 120, 2, 4)]
        .iter()
        .flat_map(|sample| every_kind(1.0).map(move |options| (sample, options)))
    {
        let options = Options { tolerance: 1e-5, ..options };
        let prepared = Prepared::new(sample.data(options.loss), &options).unwrap();
        let strengths = prepared.default_strengths().unwrap().into_iter().step_by(3);
        for warm in prepared.path(strengths).map(Result::unwrap) {
            assert_eq!(warm.status, Status::Converged);
            assert_near(warm.objective, prepared.fit(warm.strength).unwrap().objective, 2e-5);
        }
    }
}

#[test]
fn a_problem_too_large_to_factor_is_solved_by_iteration() {
    let (rows, cols) = (1800, 1800);
    let features = Matrix::from_fn(rows, cols, |row, col| {
        f64::from([row, row * 7 % cols, row % 40].contains(&col))
    });
    let sample = Sample {
        features,
        labels: (0..rows).map(|row| row % 40 % 3).collect(),
        values: Vec::new(),
    };
    let fit = sample.fit(&Options { standardize: false, ..fixed(Loss::Log, Penalty::Ridge, 1e-4) });
    assert_eq!(fit.status, Status::Converged);
    assert_eq!(fit.model.predict_classes(&sample.features).unwrap(), sample.labels);
}
