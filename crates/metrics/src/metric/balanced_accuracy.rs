//! Balanced accuracy, which is the AUROC of the calls.

use regretless_select::metric_names;

use super::auroc::OrderedPairs;
use crate::concordance;
use crate::ranking::Ranking;
use crate::scorer::Definition;

pub(super) const DEFINITION: Definition = Definition {
    key: "balanced_accuracy",
    name: metric_names::BALANCED_ACCURACY,
    any_kind: false,
    weight: concordance::pairs,
    scorer: |fold| {
        let threshold = fold.threshold.unwrap_or(0.5_f64.next_up());
        Box::new(OrderedPairs(Ranking::by_call(fold, threshold)))
    },
};
