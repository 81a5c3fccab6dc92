use rand::RngExt;
use rand_distr::StandardNormal;
use regretless_deploy::Conformal;
use regretless_kernels::Seed;

/// Predictions in rising order, and synthetic outcomes whose spread grows with them.
fn skewed(rows: usize, seed: u64) -> (Vec<f64>, Vec<f64>) {
    let mut rng = Seed::new(seed).rng();
    let mut factor = |spread: f64| (spread * rng.sample::<f64, _>(StandardNormal)).exp();
    let mut predicted: Vec<f64> = (0..rows).map(|_| factor(0.8)).collect();
    predicted.sort_by(f64::total_cmp);
    let outcomes = predicted.iter().map(|p| p * factor(0.6) / 1.2).collect();
    (predicted, outcomes)
}

/// One pair of ranks for all the rows would cover far too little of the top fifth.
#[test]
fn coverage_holds_in_each_fifth_of_the_predictions() {
    for (rows, coverage) in [(150, 0.9), (600, 0.9), (600, 0.8)] {
        let mut fifths = [0.0; 5];
        for seed in 0..30 {
            let (predicted, outcomes) = skewed(rows, seed);
            let intervals = Conformal::fit(&outcomes, &predicted, coverage).unwrap();
            let (predicted, outcomes) = skewed(1000, 100 + seed);
            for (row, (p, y)) in predicted.into_iter().zip(outcomes).enumerate() {
                let [lower, upper] = intervals.interval(p);
                assert!(0.0 <= lower && lower <= p && p <= upper);
                fifths[row / 200] += f64::from((lower..=upper).contains(&y)) / 6000.0;
            }
        }
        assert!(fifths.iter().all(|share| (share - coverage).abs() < 0.045), "{rows}: {fifths:?}");
    }
}

#[test]
fn equal_predictions_take_the_conformal_ranks_of_the_residuals() {
    let interval = |rows: i32| {
        let outcomes: Vec<f64> = (1..=rows).map(|rank| f64::from(rank - 10)).collect();
        Some(
            Conformal::fit(&outcomes, &vec![0.1; outcomes.len()], 0.9)?
                .interval(0.1)
                .map(f64::round),
        )
    };
    // The ranks ⌊0.05 (n + 1)⌋ and ⌈0.95 (n + 1)⌉.
    assert_eq!(interval(18), None);
    assert_eq!(interval(19), Some([-9.0, 9.0]));
    assert_eq!(interval(100), Some([-5.0, 86.0]));
}
