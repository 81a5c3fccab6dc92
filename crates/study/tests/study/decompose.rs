//! Structural and estimation regret.

use serde_json::json;

use crate::cohorts::*;

#[test]
fn the_parts_add_up_and_only_fitted_aggregators_pay_for_estimation() {
    let methods = [
        "LogReg",
        "KNN_5",
        "NaiveBayes",
        "GBM_50",
        "TrimmedMean",
        "AdaptiveSelect",
        "MetaStack_Ridge",
    ];
    for metric in ["auroc", "brier"] {
        let changes =
            json!({"methods": methods, "decompose": true, "repeats": 4, "metric": metric});
        let evaluation = Sheet::signal(150, 1).run(changes).evaluation;
        let (parts, selection) = (&evaluation.decomposition, &evaluation.selection);
        assert_eq!(parts.iter().map(|parts| &parts.method).collect::<Vec<_>>(), methods[4..]);
        for (method, parts) in (4..).zip(parts) {
            let gap = (selection.by_task[0].best_score - selection.scores.row(method)[0]).abs();
            assert_near(parts.tasks[0].regret(), gap, 1e-12);
        }
        let estimation = |aggregator: usize| parts[aggregator].tasks[0].estimation;
        assert_eq!((estimation(0).value, estimation(0).standard_error), (0.0, Some(0.0)));
        assert!(
            estimation(2).value > 0.0 && estimation(2).standard_error > Some(0.0),
            "{:?}",
            estimation(2)
        );
    }
}
