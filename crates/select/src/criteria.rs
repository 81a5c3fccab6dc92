//! What the other criteria pick, and why they disagree with the pick.

use regretless_kernels::vector;

use crate::{Criteria, Criterion, Disagreement, decision::Decision, numeric};

/// Every candidate's figure under each of the usual criteria.
pub struct CriterionValues {
    pub worst_regret: Vec<f64>,
    pub mean_regret: Vec<f64>,
    /// With higher better; `None` unless tasks share a scale.
    pub worst_utility: Option<Vec<f64>>,
    pub wins: Vec<f64>,
    pub mean_rank: Vec<f64>,
}

impl CriterionValues {
    pub fn new(decision: &Decision, mean_rank: Vec<f64>) -> Self {
        let Decision { problem, unweighted, rule, .. } = decision;
        let each = |figure: &dyn Fn(usize) -> f64| (0..unweighted.methods()).map(figure).collect();
        Self {
            worst_regret: each(&|m| unweighted.worst(m)),
            mean_regret: each(&|m| vector::dot(unweighted.row(m), &rule.mix)),
            worst_utility: problem
                .shared_scale
                .then(|| each(&|m| numeric::min(problem.utility.column(m)))),
            wins: each(&|m| {
                unweighted.row(m).iter().filter(|&&regret| regret == 0.0).count() as f64
            }),
            mean_rank,
        }
    }
}

impl Decision<'_> {
    /// A method's worst score in the input's own sign, where tasks share a scale.
    pub fn worst_score(&self, figures: &CriterionValues, m: usize) -> Option<f64> {
        Some(self.problem.task(0).better.orient(figures.worst_utility.as_ref()?[m]))
    }

    pub fn criteria(&self, figures: &CriterionValues) -> (Criteria, Vec<Disagreement>) {
        let mut disagreements = Vec::new();
        let mut choose = |criterion: Criterion, values: &[f64]| {
            let sign =
                if matches!(criterion, Criterion::Maximin | Criterion::Wins) { -1.0 } else { 1.0 };
            let mut costs: Vec<f64> = values.iter().map(|value| sign * value).collect();
            let best = self.unweighted.ranked(&mut costs)[0];
            // A criterion that cannot tell its pick from ours does not disagree.
            if costs[best] < costs[self.pick()] {
                let shown = |m: usize| {
                    self.worst_score(figures, m)
                        .filter(|_| criterion == Criterion::Maximin)
                        .unwrap_or(values[m])
                };
                disagreements.push(self.disagreement(criterion, best, shown));
            }
            self.problem.method_name(best)
        };
        let criteria = Criteria {
            minimax_regret: choose(Criterion::MinimaxRegret, &figures.worst_regret),
            mean: choose(Criterion::Mean, &figures.mean_regret),
            maximin: figures.worst_utility.as_ref().map(|worst| choose(Criterion::Maximin, worst)),
            wins: choose(Criterion::Wins, &figures.wins),
            mean_rank: choose(Criterion::MeanRank, &figures.mean_rank),
        };
        (criteria, disagreements)
    }

    fn disagreement(
        &self,
        criterion: Criterion,
        other: usize,
        value: impl Fn(usize) -> f64,
    ) -> Disagreement {
        let task = self.unweighted.worst_task(other);
        Disagreement {
            criterion,
            method: self.problem.method_name(other),
            value: value(other),
            pick_value: value(self.pick()),
            worst_task: self.problem.task_name(task),
            regret: self.unweighted.worst(other),
            pick_regret: self.unweighted.row(self.pick())[task],
        }
    }
}
