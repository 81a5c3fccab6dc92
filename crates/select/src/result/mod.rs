//! The answer: one value that holds everything any output shows.

mod analyses;
mod comparison;
mod maps;
mod notes;

pub use analyses::*;
pub use comparison::{BlendStanding, Comparison, Difference};
pub use maps::{Grid, Named};
pub use notes::Note;
use serde::Serialize;

use crate::{Better, Family, LeftOut, Scale};

/// The whole decision analysis. Serialising it gives the command's JSON.
///
/// With weights, every worst regret and bound is of `w[t] · regret`, unless it says otherwise.
/// Lists by task are in the order of `tasks`.
#[derive(Clone, Debug, Serialize)]
pub struct Selection {
    /// The method to use: the first of `ranking`.
    pub pick: String,
    /// The criterion that chose it.
    pub criterion: Criterion,
    /// The method that leads by that criterion, if the blend is the pick because that lead is within
    /// noise. The pick frequencies, `weight_tolerance`, `without_task` and `without_method` are about
    /// who leads.
    pub observed_winner: Option<String>,
    /// How the blend fared, if it is on the menu and the criterion is the worst regret.
    pub blend: Option<BlendStanding>,
    /// The simplest method that is nearly as good as the pick, if one is simpler.
    pub simpler: Option<Comparison>,
    /// Which way scores are better.
    pub better: Direction,
    /// The regret scale.
    pub scale: Scale,
    /// The metric's name, if all tasks share one.
    pub metric: Option<String>,
    /// The chance that a bound may fail.
    pub alpha: f64,
    /// Every method, in input order.
    pub methods: Vec<String>,
    /// The tasks that were used, in input order.
    pub tasks: Vec<String>,
    /// The tasks that have no say in the pick, and why.
    pub left_out: Named<LeftOut>,
    /// The methods that can be picked: the pick, then the others from the best by `criterion`.
    pub ranking: Vec<Ranked>,
    /// The methods that cannot be picked, each with the tasks that it lacks.
    pub incomplete: Named<Vec<String>>,
    /// How far the runner-up is behind, by `criterion`; negative if it is the `observed_winner`.
    pub margin: Option<f64>,
    /// What the reader should be told, most important first.
    pub notes: Vec<Note>,
    /// What each criterion picks.
    pub criteria: Criteria,
    /// The criteria that pick another method, and why.
    pub disagreements: Vec<Disagreement>,
    /// The task weights, summing to 1, if any were given.
    pub weights: Option<Named<f64>>,
    /// The task mix, summing to 1, if a prior or counts were given.
    pub prior: Option<Named<f64>>,
    /// The fraction of tasks in the tail, if that criterion was asked for.
    pub tail: Option<f64>,
    /// Each task's best method, and how the pick does there.
    pub by_task: Vec<TaskSummary>,
    /// The task that is the worst one for the most methods.
    pub critical_task: String,
    /// Worst regret by family; empty if no method has one.
    pub families: Vec<FamilySummary>,
    /// What the bounds rest on; `None` if there are none.
    pub uncertainty: Option<Uncertainty>,
    /// The best random mix of methods.
    pub game: Game,
    /// How unequal the weights may be before the minimax pick changes.
    pub weight_tolerance: WeightTolerance,
    /// The pick for a partly known task mix, if a prior or counts were given.
    pub robust: Option<Robust>,
    /// The pick along the radius, around the prior or else around equal shares.
    pub radius_curve: RadiusCurve,
    /// The best set of the size that was asked for.
    pub portfolio: Option<Portfolio>,
    /// The best sets of 1, 2, ... methods: up to five, or until no regret is left.
    pub portfolios: Vec<Portfolio>,
    /// The pick when each task is left out; empty with one task.
    pub without_task: Named<WithoutTask>,
    /// The pick when each other method is left out.
    pub without_method: Named<String>,
    /// The rank tests; `None` with fewer than two methods or tasks, or if all are tied.
    pub friedman: Option<Friedman>,
    /// Pairwise signed-rank tests; `None` with fewer than two methods or tasks.
    pub wilcoxon: Option<Wilcoxon>,
    /// Performance profiles of the leading methods, in ranking order.
    pub profiles: Vec<Profile>,
    /// Mean scores, in the input's own sign.
    pub scores: Grid,
    /// Regrets, without weights.
    pub regret: Grid,
}

impl Selection {
    /// The pick's line of the ranking.
    pub fn best(&self) -> &Ranked {
        &self.ranking[0]
    }

    /// A method's line of the ranking, if it can be picked.
    pub fn ranked(&self, method: &str) -> Option<&Ranked> {
        self.ranking.iter().find(|line| line.method == method)
    }
}

/// A rule for picking a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Criterion {
    /// Least worst regret.
    MinimaxRegret,
    /// Least worst weighted regret.
    WeightedMinimaxRegret,
    /// Least mean of the worst fraction of regrets.
    TailRegret,
    /// Least worst expected regret over task mixes near a prior.
    Robust,
    /// Least mean regret. This and the rest are only compared with the pick.
    Mean,
    /// Best worst score.
    Maximin,
    /// Most tasks won.
    Wins,
    /// Least mean rank.
    MeanRank,
}

/// Which way scores are better: one word, or one for each task.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Direction {
    /// The same on every task.
    All(Better),
    /// It differs between tasks.
    ByTask(Named<Better>),
}

/// One line of the ranking.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ranked {
    /// The method's name.
    pub method: String,
    /// Its position in `methods`, for the grids.
    #[serde(skip)]
    pub index: usize,
    /// Its worst regret.
    pub max_regret: f64,
    /// The task on which that falls.
    pub worst_task: String,
    /// Its mean regret, under the prior if there is one, without weights.
    pub mean_regret: f64,
    /// A bound on its true worst regret, holding for all methods at once. Where the blend is the
    /// pick, its own is the narrower bound of a method that was fixed in advance.
    pub upper_bound: Option<f64>,
    /// Whether it may be the true minimax pick.
    pub plausible: Option<bool>,
    /// Its value by the selection's criterion; less is better.
    pub value: f64,
    /// Its worst regret without weights.
    pub unweighted_max_regret: f64,
    /// Its worst score, where tasks share a scale.
    pub worst_score: Option<f64>,
    /// The tasks on which no method beats it.
    pub wins: usize,
    /// Its mean rank among the ranked methods; 1 is best.
    pub mean_rank: f64,
    /// How often it is picked when the noise is resampled.
    pub pick_frequency: Option<f64>,
    /// How often it is picked when the tasks are resampled.
    pub task_pick_frequency: f64,
    /// The best-ranked method that is never worse and somewhere better.
    pub dominated_by: Option<String>,
    /// Its family, if it has one.
    pub family: Option<Family>,
}

/// What each criterion picks.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Criteria {
    /// Least worst regret, without weights.
    pub minimax_regret: String,
    /// Least mean regret, under the prior if there is one.
    pub mean: String,
    /// Best worst score; `None` unless tasks share a scale.
    pub maximin: Option<String>,
    /// Most tasks won.
    pub wins: String,
    /// Least mean rank.
    pub mean_rank: String,
}

/// What another criterion's pick gains, and what it pays.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Disagreement {
    /// The other criterion.
    pub criterion: Criterion,
    /// The method that it picks.
    pub method: String,
    /// That method's worst regret, mean regret, worst score, wins or mean rank.
    pub value: f64,
    /// The same for the selection's pick.
    pub pick_value: f64,
    /// That method's worst task, without weights.
    pub worst_task: String,
    /// Its regret there.
    pub regret: f64,
    /// The pick's regret there.
    pub pick_regret: f64,
}

/// One task's best method, and how the pick does on it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TaskSummary {
    /// The task's name.
    pub task: String,
    /// Its metric, if that has a name.
    pub metric: Option<String>,
    /// Which way its scores are better.
    pub better: Better,
    /// The method with its best score.
    pub oracle: String,
    /// That score.
    pub best_score: f64,
    /// The pick's score; `None` if it is missing and counted as the worst.
    pub pick_score: Option<f64>,
    /// A two-sided `1 − α` interval for that score.
    pub pick_interval: Option<[f64; 2]>,
    /// The pick's regret, without weights.
    pub pick_regret: f64,
    /// The number of ranked methods whose worst task this is.
    pub worst_for: usize,
}

/// The worst regrets of one family's methods.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FamilySummary {
    /// The family.
    pub family: Family,
    /// How many ranked methods it has.
    pub methods: usize,
    /// The one with the least worst regret.
    pub best: String,
    /// That worst regret.
    pub least: f64,
    /// The mean of its methods' worst regrets.
    pub mean: f64,
    /// The greatest of them.
    pub greatest: f64,
}
