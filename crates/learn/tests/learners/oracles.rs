//! Learners against answers worked out the slow way. `tests/` compares them with scikit-learn.

use proptest::prelude::*;
use regretless_kernels::{Matrix, Scaler};
use regretless_learn::{GradientBoosting, Knn, Labels, Learner, RandomForest, Sigmoid, Svm};

use crate::data::{fit, mean_distance, predict, shifted};

fn config() -> ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(0);
    ProptestConfig { cases: 40, rng_seed, failure_persistence: None, ..Default::default() }
}

proptest! {
    #![proptest_config(config())]

    /// The distant row leaves the others so close that single precision cannot order them.
    #[test]
    fn neighbours_are_exact(rows in 40..200_usize, cols in prop_oneof![1..40_usize, 250..600_usize], k in 1..40_usize, seed: u64) {
        let ((mut x, y), (queries, _)) = (shifted(rows, cols, seed), shifted(20, cols, !seed));
        x.row_mut(5).fill(1e6);
        let scaler = Scaler::fit(&x);
        let (scaled, found) = (scaler.transform(&x), predict(&fit(&Learner::Knn(Knn { neighbours: k }), &x, &y), &queries));
        for (query, found) in scaler.transform(&queries).iter_rows().zip(found) {
            let distance = |row: &usize| query.iter().zip(scaled.row(*row)).map(|(a, b)| (a - b).powi(2)).sum::<f64>();
            let mut order: Vec<usize> = (0..rows).collect();
            order.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
            prop_assert_eq!(found, order[..k].iter().filter(|&&row| y[row]).count() as f64 / k as f64);
        }
    }

    #[test]
    fn a_boosted_stump_takes_the_best_cut_and_a_newton_step(rows in 8..32_usize, cols in 1..40_usize, seed: u64) {
        let (x, y) = shifted(rows, cols, seed);
        let stump = Learner::GradientBoosting(GradientBoosting { trees: 1, max_depth: 1, learning_rate: 1.0 });
        let found = predict(&fit(&stump, &x, &y), &x);
        let rate = |side: &[usize]| side.iter().filter(|&&row| y[row]).count() as f64 / side.len() as f64;
        let sides = |goes_left: &dyn Fn(usize) -> bool| <[Vec<usize>; 2]>::from((0..rows).partition(|&row| goes_left(row)));
        let impurity = |sides: [Vec<usize>; 2]| sides.iter().map(|side| side.len() as f64 * rate(side) * (1.0 - rate(side))).sum::<f64>();
        let cuts = (0..cols).flat_map(|col| (0..rows).map(move |at| (at, col)));
        let least = cuts.map(|(at, col)| impurity(sides(&|row| x[(row, col)] <= x[(at, col)]))).fold(f64::INFINITY, f64::min);
        let taken = sides(&|row| found[row] == found[0]);
        let prior = rate(&Vec::from_iter(0..rows));
        let score = (prior / (1.0 - prior)).ln() + (rate(&taken[0]) - prior) / (prior * (1.0 - prior));
        prop_assert!((found[0] - 1.0 / (1.0 + (-score).exp())).abs() < 1e-5);
        prop_assert!((impurity(taken) - least).abs() < 1e-5);
    }

    #[test]
    fn the_sigmoid_rises_and_matches_the_smoothed_rate(rows in 2..200_usize, inverted: bool, seed: u64) {
        let (x, y) = shifted(rows, 1, seed);
        let scores: Vec<f64> = x.column(0).map(|score| if inverted { -score } else { score }).collect();
        let sigmoid = Sigmoid::fit(&scores, &Labels::new(&y));
        prop_assert!(sigmoid.probability(0.01) > sigmoid.probability(0.0));
        let [negatives, positives] = Labels::new(&y).counts().map(|count| count as f64);
        let expected = positives * (positives + 1.0) / (positives + 2.0) + negatives / (negatives + 2.0);
        prop_assert!((scores.iter().map(|&score| sigmoid.probability(score)).sum::<f64>() - expected).abs() < 1e-4);
    }
}

#[test]
fn a_forest_looks_past_constant_features_until_its_leaves_are_pure() {
    let x = Matrix::from_fn(400, 50, |row, col| if col == 41 { (row % 8) as f64 } else { 1.0 });
    let y: Vec<bool> = (0..400).map(|row| row % 2 == 0).collect();
    let found = predict(&fit(&Learner::RandomForest(RandomForest::default()), &x, &y), &x);
    assert_eq!(found, Vec::from_iter(y.iter().map(|&y| f64::from(y))));
}

/// Bins of equal size would hide the 26 extreme rows among 200.
#[test]
fn boosting_finds_an_outcome_in_either_far_tail() {
    let x = shifted(13_000, 20, 6).0;
    for sign in [1.0, -1.0] {
        let mut sorted = Vec::from_iter(x.column(9).map(|value| sign * value));
        sorted.sort_by(|a, b| b.total_cmp(a));
        let y = Vec::from_iter(x.column(9).map(|value| sign * value > sorted[26]));
        let probes =
            Matrix::from_fn(
                2,
                20,
                |row, col| if col == 9 { sign * sorted[[5, 80][row]] } else { 0.0 },
            );
        let found =
            predict(&fit(&Learner::GradientBoosting(GradientBoosting::default()), &x, &y), &probes);
        assert!(found[0] > 0.9 && found[1] < 0.01, "{found:?}");
    }
}

/// Copies of every row change no split and no step, but need several shards, some of one class.
#[test]
fn boosting_in_shards_gives_the_model_of_one_piece() {
    let ((x, y), (rows, _)) = (shifted(400, 20, 4), shifted(200, 20, 5));
    let x = x.map(|value| (3.0 * value).round());
    let mut copies = Vec::from_iter((0..400).cycle().take(400 * 50));
    copies.sort_by_key(|&row| y[row]);
    let copied_y = Vec::from_iter(copies.iter().map(|&row| y[row]));
    let boosting =
        Learner::GradientBoosting(GradientBoosting { trees: 10, max_depth: 2, learning_rate: 0.3 });
    let whole = predict(&fit(&boosting, &x, &y), &rows);
    let sharded = predict(&fit(&boosting, &x.select_rows(copies), &copied_y), &rows);
    assert!(mean_distance(&whole, &sharded) < 1e-6);
}

/// Every row three times at a third of the cost is the same problem, but too large for one piece.
#[test]
fn a_decomposed_svm_ranks_as_a_whole_one_does() {
    let ((x, y), (rows, _)) = (shifted(1400, 6, 0), shifted(200, 6, 1));
    let tripled = (
        x.select_rows((0..4200).map(|row| row / 3)),
        Vec::from_iter((0..4200).map(|row| y[row / 3])),
    );
    let svm = |c| Learner::Svm(Svm { c, ..Svm::default() });
    let [whole, decomposed] =
        [fit(&svm(3.0), &x, &y), fit(&svm(1.0), &tripled.0, &tripled.1)].map(|model| {
            let log_odds = predict(&model, &rows).iter().map(|p| (p / (1.0 - p)).ln()).collect();
            let log_odds = Matrix::from_vec(200, 1, log_odds);
            Scaler::fit(&log_odds).transform(&log_odds).into_vec()
        });
    assert!(mean_distance(&whole, &decomposed) < 2e-4);
}

#[test]
fn a_subsampled_svm_is_close_to_the_exact_one() {
    let ((x, y), (rows, _)) = (shifted(1500, 4, 2), shifted(200, 4, 3));
    let [exact, sampled] = [None, Some(600)].map(|subsample| {
        predict(&fit(&Learner::Svm(Svm { subsample, ..Svm::default() }), &x, &y), &rows)
    });
    assert!((1e-4..0.05).contains(&mean_distance(&exact, &sampled)));
}
