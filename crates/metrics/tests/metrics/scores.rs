use proptest::prelude::*;
use regretless_metrics::{Confusion, LOG_LOSS_CLIP, Metric};

use crate::{METRICS, rows, seeded};

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.collect();
    values.iter().sum::<f64>() / values.len() as f64
}

/// Each metric straight from its definition.
fn by_definition(metric: Metric, labels: &[bool], p: &[f64]) -> f64 {
    let class = |class: bool| {
        labels.iter().zip(p).filter(move |&(&label, _)| label == class).map(|(_, &p)| p)
    };
    let of_truth = || class(true).chain(class(false).map(|p| 1.0 - p));
    let at = |threshold: f64| Confusion::at(labels, p, threshold);
    match metric {
        Metric::Auroc => {
            mean(class(true).flat_map(|a| {
                class(false).map(move |b| f64::from(a > b) + f64::from(a == b) / 2.0)
            }))
        }
        Metric::AveragePrecision => {
            mean(class(true).map(|p| at(p).positive_predictive_value().unwrap()))
        }
        Metric::LogLoss => mean(of_truth().map(|p| -p.max(LOG_LOSS_CLIP).ln())),
        Metric::Brier => mean(of_truth().map(|p| (1.0 - p).powi(2))),
        Metric::Skill => {
            let prevalence = class(true).count() as f64 / p.len() as f64;
            1.0 - by_definition(Metric::Brier, labels, p) / (prevalence * (1.0 - prevalence))
        }
        Metric::BalancedAccuracy => {
            (at(0.55).sensitivity().unwrap() + at(0.55).specificity().unwrap()) / 2.0
        }
        Metric::Sensitivity { specificity } => {
            let allowed =
                p.iter().map(|&p| at(p)).filter(|counts| counts.specificity() >= Some(specificity));
            allowed.filter_map(Confusion::sensitivity).fold(0.0, f64::max)
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn each_metric_matches_its_definition((labels, p) in rows()) {
        for metric in METRICS {
            let error = metric.score(&labels, &p).unwrap() - by_definition(metric, &labels, &p);
            prop_assert!(error.abs() < 1e-12, "{metric} is off by {error}");
        }
    }

    #[test]
    fn a_given_threshold_is_used((labels, p) in rows()) {
        let counts = Confusion::at(&labels, &p, 0.3);
        let score = |metric: Metric| metric.score_at(&labels, &p, Some(0.3)).unwrap();
        let (sensitivity, specificity) = (counts.sensitivity().unwrap(), counts.specificity().unwrap());
        prop_assert_eq!(score(METRICS[5]), sensitivity);
        prop_assert!((2.0 * score(Metric::BalancedAccuracy) - sensitivity - specificity).abs() < 1e-12);
    }
}

#[test]
fn undefined_scores_are_none() {
    for metric in METRICS {
        assert_eq!(
            metric.score(&[true, true], &[0.2, 0.7]).is_some(),
            metric.is_loss(),
            "{metric}"
        );
        assert_eq!(metric.score(&[true, false], &[0.2, f64::NAN]), None);
        assert_eq!(metric.score(&[], &[]), None);
    }
}

#[test]
fn signed_zeros_tie_and_negative_scores_rank() {
    assert_eq!(Metric::Auroc.score(&[true, false], &[0.0, -0.0]), Some(0.5));
    assert_eq!(Metric::Auroc.score(&[true, false, false], &[-1.0, -2.0, 3.0]), Some(0.5));
}

#[test]
fn names_read_back() {
    for metric in METRICS {
        assert_eq!(serde_json::from_value::<Metric>(metric.to_string().into()).unwrap(), metric);
    }
    assert_eq!("ROC-AUC".parse(), Ok(Metric::Auroc));
    assert!(
        ["accuracy", "sensitivity@90", "auroc@0.5"]
            .iter()
            .all(|name| name.parse::<Metric>().is_err())
    );
}
