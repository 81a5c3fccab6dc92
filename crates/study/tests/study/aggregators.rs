//! The aggregators on given inputs, against plain arithmetic and against scikit-learn.

use regretless_data::{Kind, Outcome, Prediction};
use regretless_kernels::{Matrix, Seed};
use regretless_metrics::Metric;
use regretless_study::{AGGREGATORS, Aggregator, ClassWeight, Members, OutOfFold, Trainer};
use serde_json::Value;

use crate::cohorts::assert_near;

/// Six base models on two negatives and two positives. Their AUROCs are .5, 1, .75, .25, .75 and .875.
fn inner() -> OutOfFold {
    let columns = [
        [0.5, 0.5, 0.5, 0.5],
        [0.4, 0.4, 0.6, 0.6],
        [0.1, 0.4, 0.3, 0.9],
        [0.3, 0.9, 0.1, 0.4],
        [0.2, 0.6, 0.5, 0.7],
        [0.0, 0.5, 0.5, 1.0],
    ];
    let probabilities = Matrix::from_fn(4, 6, |row, member| columns[member][row]);
    OutOfFold {
        outcome: Outcome::Binary(vec![false, false, true, true]),
        members: members(&probabilities),
    }
}

/// A base model for each column.
fn members(probabilities: &Matrix) -> Members {
    let column = |member| Ok(Prediction::new(probabilities.column(member).collect(), 1));
    Members::new(Kind::Binary, (0..probabilities.cols()).map(column).collect())
}

#[track_caller]
fn check(metric: Metric, name: &str, expected: f64) {
    let inner = inner();
    let combiner = Trainer::new(&inner, metric, ClassWeight::None, Seed::new(0))
        .fit(Aggregator::named(name).unwrap(), &[0, 1, 2, 3, 4, 5]);
    let row = Matrix::from_vec(1, 6, vec![0.0, 0.9, 0.1, 1.0, 0.5, 0.2]);
    assert_near(combiner.unwrap().predict(&members(&row)).unwrap()[(0, 0)], expected, 1e-12);
}

#[test]
fn simple_aggregators_trim_and_average() {
    check(Metric::Auroc, "SimpleAverage", 2.7 / 6.0);
    check(Metric::Auroc, "TrimmedMean", 1.7 / 4.0);
    check(Metric::Auroc, "TrimmedMean_2", 0.35);
    check(Metric::Auroc, "MedianAggregation", 0.35);
}

#[test]
fn selection_follows_the_inner_score_and_ties_go_to_the_first_listed() {
    check(Metric::Auroc, "AdaptiveSelect", 0.9);
    check(Metric::Auroc, "TopK_K3", (0.9 + 0.2 + 0.1) / 3.0);
    check(Metric::Auroc, "TopK_K5", 1.7 / 5.0);
    check(Metric::Auroc, "TopK_Weighted_K3", (0.9 + 0.875 * 0.2 + 0.75 * 0.1) / 2.625);
    check(Metric::Auroc, "TopK_Weighted_K5", (0.9 + 0.875 * 0.2 + 0.75 * 0.6) / 3.875);
    check(Metric::Auroc, "WeightedAverage", (0.9 + 0.875 * 0.2 + 0.75 * 0.6 + 0.25) / 4.125);
}

#[test]
fn a_loss_ranks_upward_and_weighs_by_its_reciprocal() {
    // The three least Brier scores are .125, .16 and .1675, of the sixth, second and third models.
    check(Metric::Brier, "AdaptiveSelect", 0.2);
    let total = 1.0 / 0.125 + 1.0 / 0.16 + 1.0 / 0.1675;
    check(Metric::Brier, "TopK_Weighted_K3", (0.2 / 0.125 + 0.9 / 0.16 + 0.1 / 0.1675) / total);
}

/// `tests/test_evaluate.py` checks that scikit-learn still gives the values in this file.
#[test]
fn all_fifteen_match_the_scikit_learn_protocol() {
    let case: Value = serde_json::from_str(include_str!("../data/aggregators.json")).unwrap();
    let numbers = |value: &Value| serde_json::from_value::<Vec<f64>>(value.clone()).unwrap();
    let matrix =
        |name: &str| Matrix::from_vec(numbers(&case[name]).len() / 9, 9, numbers(&case[name]));
    let labels = numbers(&case["labels"]).iter().map(|&label| label == 1.0).collect();
    let inner = OutOfFold { outcome: Outcome::Binary(labels), members: members(&matrix("inner")) };
    let predict = |aggregator, seed| {
        let trainer = Trainer::new(&inner, Metric::Auroc, ClassWeight::None, Seed::new(seed));
        let combiner = trainer.fit(aggregator, &Vec::from_iter(0..9)).unwrap();
        combiner.predict(&members(&matrix("test"))).unwrap().0.into_vec()
    };
    for &aggregator in &AGGREGATORS[..15] {
        // The network's output varies by up to .11 between seeds, so means over seeds are compared.
        let (seeds, tolerance) = match aggregator.name {
            "NeuralMeta_MLP" => (100, 0.05),
            name if name.starts_with("MetaStack") || name.starts_with("ElasticNet") => (1, 1e-3),
            _ => (1, 1e-12),
        };
        let runs: Vec<_> = (0..seeds).map(|seed| predict(aggregator, seed)).collect();
        for (row, expected) in numbers(&case["expected"][aggregator.name]).into_iter().enumerate() {
            assert_near(
                runs.iter().map(|run| run[row]).sum::<f64>() / seeds as f64,
                expected,
                tolerance,
            );
        }
    }
}
