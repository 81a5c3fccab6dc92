use regretless_experiments::{DataSet, Feature, Method, run};
use regretless_kernels::Seed;

use crate::chained;

fn mean_errors(features_seed: u64) -> [f64; 7] {
    let features = chained(300, 20, features_seed).0.into_iter().map(Feature::Discrete).collect();
    let outcomes =
        run(&DataSet { features, labels: chained(300, 20, 0).1 }, 6, Seed::new(0)).unwrap();
    Method::ALL.map(|method| {
        outcomes.iter().filter(|one| one.method == method).map(|one| one.error / 6.0).sum()
    })
}

#[test]
fn every_method_finds_a_signal_and_none_finds_one_in_noise() {
    let ([signal @ .., majority], noise) = (mean_errors(0), mean_errors(1));
    assert!(signal.iter().all(|&error| error < majority - 0.05), "{signal:?} against {majority}");
    assert!(noise.iter().all(|&error| error > majority - 0.04), "{noise:?} against {majority}");
}

#[test]
fn bins_come_from_the_training_rows_alone() {
    let mut values: Vec<f64> = (0..10).map(f64::from).collect();
    values.extend([-5.0, 4.5, 1e9, f64::NAN]);
    let [train, test] =
        Feature::Numeric(values).binned([&Vec::from_iter(0..10), &[10, 11, 12, 13]]);
    assert_eq!(train.codes, [0, 0, 0, 1, 1, 2, 2, 3, 3, 4]);
    assert_eq!(test.codes, [0, 2, 4, 5]);
}
