//! How two methods differ, on the same rows or runs.

use serde::Serialize;

use super::Named;

/// One method's scores against those of the pick or the blend, in the metric's own units.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// The other method.
    pub method: String,
    /// Its worst regret.
    pub max_regret: f64,
    /// The mean of the tasks' differences.
    pub mean: Difference,
    /// The difference on each task.
    pub by_task: Named<Difference>,
}

impl Comparison {
    /// The task on which the other method is furthest behind.
    pub fn widest(&self) -> (&str, Difference) {
        let widest = self.by_task.iter().max_by(|a, b| a.1.difference.total_cmp(&b.1.difference));
        widest.map_or(("", self.mean), |(task, difference)| (task, *difference))
    }
}

/// A paired difference with its two-sided `1 − α` interval. It is positive where the other method is worse.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Difference {
    /// The estimate.
    pub difference: f64,
    /// The interval's lower end.
    pub lower: f64,
    /// Its upper end.
    pub upper: f64,
}

/// How `MinimaxBlend` fared, as the method that is picked unless a rival is ahead beyond noise.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BlendStanding {
    /// Whether it is the pick.
    pub kept: bool,
    /// What it gains over the member with the least worst regret.
    pub gain: Option<Comparison>,
}
