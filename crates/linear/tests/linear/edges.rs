//! Awkward input ends in a right answer or a clear error.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use regretless_kernels::{Matrix, stop};
use regretless_linear::minimax::{self, Data, Options, Penalty, Target};
use regretless_linear::{Error, Loss, SparseMatrix, Status};

use crate::support::{Sample, assert_near, every_kind, fixed, on_threads};

fn line(points: &[f64], labels: &[usize]) -> Sample {
    let features = Matrix::from_vec(points.len(), 1, points.to_vec());
    Sample { features, labels: labels.to_vec(), values: points.to_vec() }
}

#[test]
fn one_separating_feature_has_the_risk_that_arithmetic_gives() {
    // The cheapest rule with no loss is `z = x`, which pays `ε`; no features risk a half.
    let sample = line(&[-1.0, -1.0, 1.0, 1.0], &[0, 0, 1, 1]);
    for epsilon in [0.0, 1e-6, 0.2, 0.49, 0.51, 1e300] {
        let fit = sample.fit(&fixed(Loss::ZeroOne, Penalty::L1, epsilon));
        assert_eq!(fit.status, Status::Converged);
        assert_near(fit.worst_case_risk, epsilon.min(0.5), 1e-8);
    }
    // With the log loss the adversary flips each label with chance `ε`.
    let fit = sample.fit(&fixed(Loss::Log, Penalty::L1, 1e-3));
    assert_near(fit.model.coefficients()[0][0], 999f64.ln(), 1e-4);
    assert_eq!(sample.try_fit(&fixed(Loss::Log, Penalty::L1, 0.0)), Err(Error::Separable));
    assert_eq!(sample.try_fit(&fixed(Loss::Log, Penalty::Ridge, 0.0)), Err(Error::Separable));
}

#[test]
fn separable_wide_data_converges_at_a_tiny_strength() {
    for classes in [2, 3] {
        let sample = Sample::new(15, 40, classes, 0);
        for options in every_kind(1e-5) {
            assert_eq!(
                sample.fit(&Options { tolerance: 1e-4, ..options }).status,
                Status::Converged
            );
        }
    }
}

#[test]
fn a_huge_strength_leaves_the_rule_without_features() {
    let sample = Sample::new(31, 4, 3, 0);
    for options in every_kind(1e300) {
        let fit = sample.fit(&options);
        assert_eq!(fit.status, Status::Converged);
        assert_near(fit.worst_case_risk, fit.entropy, 1e-7);
        assert!(fit.model.coefficients().iter().flatten().all(|weight| weight.abs() < 1e-100));
    }
    assert_near(sample.fit(&fixed(Loss::ZeroOne, Penalty::L1, 9.0)).entropy, 20.0 / 31.0, 1e-12);
}

#[test]
fn duplicated_and_constant_columns_add_nothing() {
    let sample = Sample::new(50, 3, 3, 1);
    let entry = |row: usize, col: usize| match col {
        0..6 => sample.features[(row, col % 3)],
        6 => 0.0,
        _ => [0.3, 0.1 + 0.2][row % 2],
    };
    let padded = Sample { features: Matrix::from_fn(50, 8, entry), ..sample.clone() };
    for loss in [Loss::ZeroOne, Loss::Log, Loss::Squared] {
        for epsilon in [0.0, 0.03] {
            let options = fixed(loss, Penalty::L1, epsilon);
            let fit = padded.fit(&options);
            assert_near(fit.objective, sample.fit(&options).objective, 1e-6);
            assert!(fit.model.selected().iter().all(|&column| column < 6));
        }
    }
    for options in every_kind(0.1) {
        let fit = sample.with_features(|_, _| 4.0).fit(&Options {
            epsilon: None,
            lambda: None,
            ..options
        });
        assert_eq!((fit.status, fit.model.selected()), (Status::Converged, vec![]));
    }
}

#[test]
fn a_signal_in_the_last_digits_is_refused_and_rounding_is_constant() {
    let labels = Vec::from_iter((0..40).map(|row| row % 2));
    let options = Options { epsilon: Some(0.1), cv: false, ..Options::default() };
    let fit_to = |values: [f64; 2]| {
        let features = Matrix::from_fn(40, 1, |row, _| values[row % 2]);
        minimax::fit(Data::new(&features, Target::Classes(&labels)), &options)
    };
    assert!(fit_to([1e15, 1e15 + 20.0]).unwrap_err().to_string().contains("last digits"));
    assert_eq!(fit_to([0.3, 0.1 + 0.2]).unwrap().model.coefficients()[0], [0.0]);
}

#[test]
fn extreme_units_and_offsets_change_no_score() {
    let sample = Sample::new(40, 3, 2, 2);
    let extreme = sample.with_features(|col, x| [x * 1e300, x * 1e-300, 1e6 + x * 1e-3][col]);
    for options in every_kind(0.05) {
        let (plain, fit) = (sample.fit(&options), extreme.fit(&options));
        assert_near(fit.objective, plain.objective, 1e-6);
        let scores = (
            fit.model.scores(&extreme.features).unwrap(),
            plain.model.scores(&sample.features).unwrap(),
        );
        scores.0.column(0).zip(scores.1.column(0)).for_each(|(a, b)| assert_near(a, b, 1e-3));
        let raw = extreme.try_fit(&Options { standardize: false, ..options });
        assert!(matches!(raw, Err(Error::Column { column: 0, .. })));
    }
}

#[test]
fn the_units_of_a_real_target_only_scale_the_answer() {
    let sample = Sample::new(40, 3, 2, 2);
    let plain = sample.fit(&fixed(Loss::Squared, Penalty::L1, 0.5));
    for unit in [1e-40, 1e40] {
        let scaled = Sample {
            values: sample.values.iter().map(|y| (y + 100.0) * unit).collect(),
            ..sample.clone()
        };
        let fit = scaled.fit(&fixed(Loss::Squared, Penalty::L1, 0.5 * unit));
        assert_near(fit.worst_case_risk / unit / unit, plain.worst_case_risk, 1e-7);
        assert_near(fit.model.intercept()[0] / unit, plain.model.intercept()[0] + 100.0, 1e-6);
    }
}

#[test]
fn unusable_data_is_refused() {
    let options = fixed(Loss::ZeroOne, Penalty::L1, 0.1);
    assert_eq!(line(&[1.0, 2.0], &[4, 4]).try_fit(&options), Err(Error::OneClass));
    assert!(matches!(line(&[], &[]).try_fit(&options), Err(Error::Data(_))));
    assert!(matches!(line(&[1.0, 2.0], &[0]).try_fit(&options), Err(Error::Data(_))));
    assert!(matches!(line(&[1.0, f64::NAN], &[0, 1]).try_fit(&options), Err(Error::Column { .. })));
    assert_eq!(
        line(&[1.0, 2.0, 3.0], &[0, 0, 1]).try_fit(&Options::default()),
        Err(Error::TooFewRows)
    );

    let squared = fixed(Loss::Squared, Penalty::L1, 0.1);
    assert!(matches!(line(&[1.0, 1.0], &[]).try_fit(&squared), Err(Error::Data(_))));
    // The cross-moment is 1, so the set is empty just when `ρ < 1 − ε`.
    let with_rho =
        |rho| line(&[-1.0, 1.0], &[]).try_fit(&Options { rho: Some(rho), ..squared.clone() });
    assert_eq!(with_rho(0.89), Err(Error::EmptySet));
    assert_near(with_rho(0.91).unwrap().worst_case_risk, 0.91 * 0.91 - 0.81, 1e-7);
}

#[test]
fn options_that_clash_are_refused_by_name() {
    let (sample, l1) = (Sample::new(20, 3, 2, 0), || fixed(Loss::Log, Penalty::L1, 0.1));
    for (options, word) in [
        (Options { epsilon: Some(-1.0), ..l1() }, "epsilon"),
        (Options { epsilon: Some(f64::NAN), ..l1() }, "epsilon"),
        (Options { lambda: Some(1.0), ..l1() }, "ridge"),
        (Options { rho: Some(1.0), ..l1() }, "squared"),
        (Options { norm: Some(3.0), ..l1() }, "l2"),
        (Options { keep: Some(1), ..l1() }, "keep"),
        (Options { keep: Some(4), epsilon: None, ..l1() }, "only 3 features"),
        (Options { penalty: Some(Penalty::Group), ..l1() }, "needs groups"),
        (Options { penalty: None, groups: vec![vec![3]], ..l1() }, "column 3"),
    ] {
        let message = sample.try_fit(&options).unwrap_err().to_string();
        assert!(message.contains(word), "{message}");
    }
    assert_eq!(" Zero-One".parse(), Ok(Loss::ZeroOne));
    assert_eq!(Penalty::L1.to_string().parse(), Ok(Penalty::L1));
    assert!("hinge".parse::<Loss>().is_err());
}

#[test]
fn a_malformed_sparse_matrix_is_refused() {
    let build = |offsets: &[usize], indices: &[u32]| {
        SparseMatrix::new(3, offsets.to_vec(), indices.to_vec(), vec![1.0; 2])
    };
    assert_eq!(build(&[0, 0, 2], &[0, 2]).unwrap().to_dense().row(1), [1.0, 0.0, 1.0]);
    for (offsets, indices) in
        [(&[0, 2][..], [1, 1]), (&[0, 2], [0, 3]), (&[0, 3, 2], [0, 1]), (&[], [0, 1])]
    {
        assert!(build(offsets, &indices).is_err());
    }
}

#[test]
fn every_solver_can_be_cancelled() {
    let sample = Sample::new(30, 4, 2, 0);
    on_threads(1, || {
        stop::obey(Arc::new(AtomicBool::new(true)));
        for options in every_kind(0.01) {
            assert!(std::panic::catch_unwind(|| sample.try_fit(&options)).is_err(), "{options:?}");
        }
    });
}
