//! Tuning, the cross-validated error, and feature selection.

use std::collections::BTreeSet;
use std::sync::Mutex;

use regretless_kernels::Matrix;
use regretless_linear::minimax::{self, Data, Fit, Options, Penalty};
use regretless_linear::{Loss, Status};

use crate::support::{LOSSES, Sample, assert_near, fixed, noise, on_threads};

fn keeping(loss: Loss, count: usize) -> Options {
    Options { loss, keep: Some(count), cv: false, ..Options::default() }
}

fn entrants(fit: &Fit) -> Vec<usize> {
    fit.entries.iter().map(|entry| entry.feature).collect()
}

#[test]
fn tuning_finds_the_signal_and_is_the_same_on_any_number_of_threads() {
    let sample = Sample::new(120, 8, 2, 0);
    for (loss, penalty, most) in [
        (Loss::ZeroOne, Penalty::Ridge, 0.2),
        (Loss::Log, Penalty::L1, 0.35),
        (Loss::Squared, Penalty::L2, 1.6),
    ] {
        let options = Options { loss, penalty: Some(penalty), ..Options::default() };
        let fit = on_threads(1, || sample.fit(&options));
        assert_eq!(fit, on_threads(3, || sample.fit(&options)));
        let least = fit.tuning.iter().map(|trial| trial.loss).fold(f64::MAX, f64::min);
        assert_eq!(
            fit.tuning.iter().find(|trial| trial.loss == least).unwrap().strength,
            fit.strength
        );
        assert!(fit.cross_validation.unwrap().loss < most, "{:?}", fit.cross_validation);
    }
}

#[test]
fn on_pure_noise_the_worst_case_risk_flatters_and_the_cross_validated_error_does_not() {
    let sample = Sample { features: noise(100, 300, 5), ..Sample::new(100, 3, 2, 0) };
    for options in [fixed(Loss::ZeroOne, Penalty::Ridge, 0.01), keeping(Loss::Log, 10)] {
        let fit = sample.fit(&Options { cv: true, ..options });
        let found = fit.cross_validation.unwrap();
        assert!(fit.information() > 0.0);
        assert_near(found.error_rate.unwrap(), 0.5, 0.13);
        assert!(found.standard_error > 0.01);
    }
}

#[test]
fn clusters_stay_in_one_fold() {
    // Each row has a twin, so a split that parts them can recall every label.
    let features = noise(50, 200, 1).select_rows((0..100).map(|row| row / 2));
    let sample =
        Sample { features, labels: (0..100).map(|row| row / 2 % 2).collect(), values: Vec::new() };
    let twins: Vec<u32> = (0..100).map(|row| row / 2).collect();
    let options = Options { cv: true, ..fixed(Loss::ZeroOne, Penalty::Ridge, 0.01) };
    let error = |clusters| {
        let fit = minimax::fit(Data { clusters, ..sample.data(options.loss) }, &options);
        fit.unwrap().cross_validation.unwrap().loss
    };
    assert!(error(None) < 0.2 && error(Some(&twins)) > 0.35);
}

#[test]
fn preparation_is_redone_inside_every_fold_and_progress_adds_up() {
    let sample = Sample::new(50, 3, 2, 0);
    let (calls, ticks) = (Mutex::new(BTreeSet::new()), Mutex::new(BTreeSet::new()));
    let prepare = |training: &[usize], rows: &[usize]| {
        assert!(training == rows || rows.iter().all(|row| !training.contains(row)));
        calls.lock().unwrap().insert((training.len(), rows.len()));
        sample.features.select_rows(rows.iter().copied())
    };
    let (options, data) = (Options::default(), sample.data(Loss::ZeroOne));
    let tick = |done, total| _ = ticks.lock().unwrap().insert((done, total));
    let fit = minimax::fit_with(Data { preparation: Some(&prepare), ..data }, &options, &tick);
    assert_eq!(fit.unwrap(), sample.fit(&options));
    assert_eq!(*calls.lock().unwrap(), BTreeSet::from([(32, 8), (32, 32), (40, 10), (40, 40)]));
    assert_eq!(*ticks.lock().unwrap(), (1..=36).map(|done| (done, 36)).collect());
}

#[test]
fn a_class_of_one_row_does_not_stop_cross_validation() {
    let mut sample = Sample::new(40, 3, 2, 0);
    sample.labels[0] = 9;
    let fit = sample.fit(&Options { loss: Loss::Log, ..Options::default() });
    assert_eq!(fit.model.classes(), [0, 1, 9]);
    assert!(fit.cross_validation.unwrap().loss.is_finite());
}

#[test]
fn features_enter_in_order_of_strength() {
    for classes in [2, 3] {
        let sample = Sample::new(300, 12, classes, 1);
        for loss in LOSSES {
            let fits = [1, 2, 3].map(|count| sample.fit(&keeping(loss, count)));
            for (count, fit) in (1..).zip(&fits) {
                assert_eq!(entrants(fit), [0, 1, 2][..count], "{loss}, {classes} classes");
                assert_eq!(fit.model.selected(), [0, 1, 2][..count]);
                assert!(
                    fit.status == Status::Converged
                        && fit.entries.is_sorted_by(|a, b| a.epsilon >= b.epsilon)
                );
            }
            assert!(
                fits[0].information() > 0.0
                    && fits.is_sorted_by(|a, b| a.information() < b.information())
            );
        }
    }
}

#[test]
fn a_jump_past_the_count_still_keeps_that_many() {
    // No single feature can overturn the commoner class as early as several can.
    let mut sample = Sample::new(300, 3, 4, 0);
    sample.labels.iter_mut().for_each(|label| *label /= 3);
    let [one, all] = [1, 3].map(|count| sample.fit(&keeping(Loss::ZeroOne, count)));
    assert_eq!((one.model.selected(), entrants(&all)), (vec![0], vec![0, 1, 2]));
    assert_eq!(all.entries[0].epsilon, all.entries[1].epsilon);
    assert_near(one.entries[0].epsilon / all.entries[0].epsilon, 1.0, 1e-3);
}

#[test]
fn a_source_or_a_group_counts_as_one() {
    let sample = Sample::new(300, 6, 2, 1);
    let data = Data { sources: Some(&[4, 4, 9, 1, 2, 3]), ..sample.data(Loss::Log) };
    let by_source = minimax::fit(data, &keeping(Loss::Log, 2)).unwrap();
    assert_eq!((entrants(&by_source), by_source.model.selected()), (vec![4, 9], vec![0, 1, 2]));

    let by_group =
        sample.fit(&Options { groups: vec![vec![4, 5], vec![0, 1]], ..keeping(Loss::Log, 2) });
    assert_eq!((entrants(&by_group), by_group.model.selected()), (vec![1, 2], vec![0, 1, 2]));
}

/// Columns 1 to 7 of a Hadamard matrix of 8 rows: centred, of variance 1, and uncorrelated.
fn orthogonal() -> Matrix {
    Matrix::from_fn(8, 7, |row, col| 1.0 - 2.0 * f64::from((row & (col + 1)).count_ones() % 2))
}

#[test]
fn a_feature_of_an_orthogonal_lasso_enters_at_its_slope() {
    let (features, slopes) = (orthogonal(), [0.7, -3.1, 0.1, 1.9, -1.899, 0.3, 0.0]);
    let value = |row: &[f64]| row.iter().zip(slopes).map(|(x, slope)| x * slope).sum();
    let sample =
        Sample { values: features.iter_rows().map(value).collect(), features, labels: vec![] };
    for count in [2, 4] {
        let fit = sample.fit(&Options { path: true, ..keeping(Loss::Squared, count) });
        assert_eq!(entrants(&fit), [1, 3, 4, 0][..count]);
        for entry in &fit.entries {
            assert_near(entry.epsilon / slopes[entry.feature].abs(), 1.0, 1e-4);
        }
    }
}

#[test]
fn every_loss_has_its_features_just_below_their_entries_and_the_path_shows_it() {
    let sample = Sample::new(150, 6, 2, 4);
    for loss in LOSSES {
        let fit = sample.fit(&Options { path: true, ..keeping(loss, 3) });
        for entry in &fit.entries {
            let is_in = |share: f64| {
                let options = fixed(loss, Penalty::L1, share * entry.epsilon);
                sample.fit(&options).model.selected().contains(&entry.feature)
            };
            assert!(is_in(0.999) && !is_in(1.001), "{loss}: {entry:?}");
            let points = &fit.path.as_ref().unwrap().points;
            let last_out = points.iter().rfind(|point| point.coefficients[entry.feature] == [0.0]);
            assert_near(last_out.unwrap().epsilon / entry.epsilon, 1.0, 1e-4);
        }
    }
}

#[test]
fn the_refit_undoes_the_shrinkage_of_a_selection_but_not_on_noise() {
    let held_out = |sample: &Sample, refit| {
        let fit = sample.fit(&Options { refit, cv: true, ..keeping(Loss::Log, 1) });
        assert_eq!(fit.model.selected().len(), 1);
        fit.cross_validation.unwrap().loss
    };
    let signal = Sample::new(200, 4, 2, 2);
    assert!(held_out(&signal, true) < held_out(&signal, false) - 0.05);
    let none = Sample { features: noise(60, 100, 5), ..Sample::new(60, 3, 2, 0) };
    assert!(held_out(&none, true) < held_out(&none, false) + 0.05);
}

#[test]
fn a_gain_is_judged_by_each_rows_difference_from_the_baseline() {
    // A few wild values swamp both losses alike, and hide the gain unless the losses are paired.
    let mut sample = Sample::new(400, 3, 2, 0);
    sample.values[..4].copy_from_slice(&[60.0, -60.0, 60.0, -60.0]);
    let fit = sample.fit(&Options { cv: true, ..fixed(Loss::Squared, Penalty::Ridge, 0.01) });
    let found = fit.cross_validation.unwrap();
    let mean = sample.values.iter().sum::<f64>() / 400.0;
    let variance = sample.values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / 400.0;
    assert_near(found.gain, variance - found.loss, 1e-9);
    assert!(
        found.gain < found.standard_error && found.gain > 3.0 * found.gain_standard_error,
        "{found:?}"
    );
}
