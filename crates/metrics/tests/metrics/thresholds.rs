use proptest::prelude::*;
use regretless_metrics::{Confusion, Curves, Goal, Metric};

use crate::{rows, seeded};

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_threshold_meets_its_goal_and_none_does_better((labels, p) in rows()) {
        let at = |threshold: f64| Confusion::at(&labels, &p, threshold);
        let chosen = |goal: Goal| at(goal.threshold(&labels, &p).unwrap());
        let (sensitive, specific) = (chosen(Goal::Sensitivity(0.8)), chosen(Goal::Specificity(0.8)));
        prop_assert!(sensitive.sensitivity() >= Some(0.8) && specific.specificity() >= Some(0.8));
        let balanced = |threshold| Metric::BalancedAccuracy.score_at(&labels, &p, threshold).unwrap();
        let best = balanced(Metric::BalancedAccuracy.choose_threshold(&labels, &p));
        for &other in &p {
            prop_assert!(at(other).sensitivity() < Some(0.8) || at(other).specificity() <= sensitive.specificity());
            prop_assert!(at(other).specificity() < Some(0.8) || at(other).sensitivity() <= specific.sensitivity());
            prop_assert!(balanced(Some(other)) <= best + 1e-12);
        }
    }

    #[test]
    fn curves_span_all_rows_and_show_no_single_one((labels, p) in rows()) {
        let curves = Curves::new(&labels, &p);
        prop_assert_eq!((curves.roc[0], curves.roc[curves.roc.len() - 1]), ([0.0, 0.0], [1.0, 1.0]));
        let positives = labels.iter().filter(|&&label| label).count() as f64;
        let least = labels.len().min(5);
        for step in curves.roc.windows(2) {
            let rows = (step[1][0] - step[0][0]) * (labels.len() as f64 - positives) + (step[1][1] - step[0][1]) * positives;
            prop_assert!(rows.round() as usize >= least);
        }
        let bins = &curves.calibration;
        prop_assert!(bins.iter().all(|bin| bin.rows >= least) && bins.is_sorted_by(|a, b| a.predicted < b.predicted));
        prop_assert!((bins.iter().map(|bin| bin.observed * bin.rows as f64).sum::<f64>() - positives).abs() < 1e-9);
    }
}

#[test]
fn one_class_has_no_threshold_and_no_curves() {
    assert_eq!(Goal::BalancedAccuracy.threshold(&[true, true], &[0.1, 0.9]), None);
    assert_eq!(Curves::new(&[false], &[0.5]), Curves::default());
}
