//! The results of the single analyses.

use serde::Serialize;

use super::maps::Named;
use crate::Divergence;

/// Where the standard errors come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// Independent runs. The bounds cover only reruns on these same data.
    Runs,
    /// Folds of cross-validation.
    Folds,
    /// Repeated train/test splits.
    Splits,
    /// Resampled rows. The bounds are about the fitted fold models.
    Rows,
    /// A standard error given with each score.
    StandardErrors,
}

/// What the bounds in the ranking rest on, and what resampling says of the pick.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Uncertainty {
    /// Where the standard errors come from.
    pub source: Source,
    /// Whether the bounds come from cross-validation or splits, and must be called approximate.
    pub approximate: bool,
    /// The most scores that any cell has.
    pub repeats: usize,
    /// The number of resamples behind the frequencies and the plausible set.
    pub resamples: usize,
    /// The methods that may be the true minimax pick, in ranking order.
    pub plausible: Vec<String>,
    /// The worst regret, on left-out data, of a pick made on the rest. It has none of the winner's
    /// optimism, and errs high, as the worst of noisy regrets does.
    pub out_of_bag_regret: f64,
}

/// The game in which we mix methods at random and an adversary mixes tasks.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Game {
    /// The worst expected regret of `mix`.
    pub value: f64,
    /// The methods with a positive share, largest first.
    pub mix: Named<f64>,
    /// The least favourable prior, for every task.
    pub prior: Named<f64>,
    /// The certificate: no mix does better than `value − gap`.
    pub gap: f64,
}

/// How unequal the task weights may be before the minimax pick gives way.
///
/// The options are `None` when no weights can unseat it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WeightTolerance {
    /// The largest ratio of two weights under which it stays optimal.
    pub ratio: Option<f64>,
    /// The task whose weight unseats it first.
    pub task: Option<String>,
    /// The method that takes over.
    pub rival: Option<String>,
    /// The minimax pick.
    pub method: String,
}

/// The pick for all task mixes within a radius of the prior.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Robust {
    /// The radius, given or derived from the counts.
    pub radius: f64,
    /// The pick at that radius.
    pub pick: String,
    /// Its worst expected regret.
    pub worst_regret: f64,
    /// The pick at radius 0, then each change of pick.
    pub path: Vec<PathPoint>,
    /// How the radius is measured.
    pub divergence: Divergence,
    /// The number of cases, if the radius comes from counts.
    pub cases: Option<f64>,
}

/// A radius from which on a method is the pick.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PathPoint {
    /// The radius.
    pub radius: f64,
    /// The pick from there on.
    pub pick: String,
    /// Its worst expected regret there.
    pub worst_regret: f64,
}

/// Worst expected regret along the radius, for a chart. Weights play no part.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RadiusCurve {
    /// How the radius is measured.
    pub divergence: Divergence,
    /// The pick at radius 0, then each change of pick.
    pub path: Vec<PathPoint>,
    /// Rising radii from 0 to where nothing changes any more, with every switch point.
    pub radii: Vec<f64>,
    /// The worst expected regret at each of `radii`: of each method on the path, then of the leading
    /// others, up to four in all.
    pub worst_regret: Named<Vec<f64>>,
}

/// A set of methods from which each task may use the best.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Portfolio {
    /// The set.
    pub methods: Vec<String>,
    /// Its worst regret.
    pub max_regret: f64,
    /// Whether it is proven best.
    pub exact: bool,
    /// No set of this size does better. Equal to `max_regret` when `exact`.
    pub lower_bound: f64,
}

/// The selection made without one task.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WithoutTask {
    /// The pick on the other tasks.
    pub pick: String,
    /// Its worst regret on them.
    pub max_regret: f64,
    /// Its regret on the task left out.
    pub held_out_regret: f64,
}

/// Tests on the ranked methods' ranks across tasks.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Friedman {
    /// Friedman's χ², corrected for ties.
    pub statistic: f64,
    /// Its p-value.
    pub p_value: f64,
    /// The least difference of mean ranks that Nemenyi's test finds significant.
    pub critical_difference: f64,
    /// Iman and Davenport's F; `None` (infinite) when all tasks give the same ranking.
    pub iman_davenport: Option<f64>,
    /// Its p-value.
    pub iman_davenport_p_value: f64,
}

/// Two-sided signed-rank tests across tasks, with Holm's correction.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Wilcoxon {
    /// Whether there were so many methods that only pairs with the pick were tested.
    pub against_pick_only: bool,
    /// The pairs, in ranking order.
    pub pairs: Vec<PairTest>,
}

/// One signed-rank test.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PairTest {
    /// The method that stands higher in the ranking.
    pub first: String,
    /// The other.
    pub second: String,
    /// The p-value.
    pub p_value: f64,
    /// The p-value after Holm's correction.
    pub adjusted_p_value: f64,
}

/// The share of tasks on which a method is within a given regret: a rising step function.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Profile {
    /// The method.
    pub method: String,
    /// The corners `[regret, share of tasks]`, without weights; thinned if there are many tasks.
    pub steps: Vec<[f64; 2]>,
}
