//! The Brier score.

use regretless_select::metric_names;

use crate::row_sums::{RowSums, total_weight};
use crate::scorer::Definition;

pub(super) const DEFINITION: Definition = Definition {
    key: "brier",
    name: metric_names::BRIER,
    any_kind: false,
    weight: total_weight,
    scorer: |fold| Box::new(RowSums::mean_loss(fold, |p| (1.0 - p) * (1.0 - p))),
};
