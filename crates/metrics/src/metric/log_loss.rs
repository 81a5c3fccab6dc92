//! Log loss.

use regretless_select::metric_names;

use crate::row_sums::{RowSums, total_weight};
use crate::scorer::Definition;

/// Log loss keeps probabilities this far from 0 and 1, which kNN and forests can reach.
pub const LOG_LOSS_CLIP: f64 = 1e-15;

pub(super) const DEFINITION: Definition = Definition {
    key: "log_loss",
    name: metric_names::LOG_LOSS,
    any_kind: false,
    weight: total_weight,
    scorer: |fold| {
        Box::new(RowSums::mean_loss(fold, |p| -p.clamp(LOG_LOSS_CLIP, 1.0 - LOG_LOSS_CLIP).ln()))
    },
};
