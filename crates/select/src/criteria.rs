//! What the other criteria pick, and why they disagree with the pick.

use regretless_kernels::vector;

use crate::{Criteria, Criterion, Disagreement, analysis::Decision, numeric};

/// Every candidate's figure under each of the usual criteria.
pub struct Figures {
    pub worst_regret: Vec<f64>,
    pub mean_regret: Vec<f64>,
    /// With higher better; `None` unless tasks share a scale.
    pub worst_utility: Option<Vec<f64>>,
    pub wins: Vec<f64>,
    pub mean_rank: Vec<f64>,
}

impl Figures {
    pub fn new(decision: &Decision, mean_rank: Vec<f64>) -> Self {
        let Decision { problem, plain, rule, .. } = decision;
        let each = |figure: &dyn Fn(usize) -> f64| (0..plain.methods()).map(figure).collect();
        Self {
            worst_regret: each(&|m| plain.worst(m)),
            mean_regret: each(&|m| vector::dot(plain.regret.row(m), &rule.mix)),
            worst_utility: problem
                .shared_scale
                .then(|| each(&|m| numeric::min(problem.utility.column(m)))),
            wins: each(&|m| {
                plain.regret.row(m).iter().filter(|&&regret| regret == 0.0).count() as f64
            }),
            mean_rank,
        }
    }
}

impl Decision<'_> {
    /// A method's worst score in the input's own sign, where tasks share a scale.
    pub fn worst_score(&self, figures: &Figures, m: usize) -> Option<f64> {
        Some(self.problem.task(0).better.orient(figures.worst_utility.as_ref()?[m]))
    }

    pub fn criteria(&self, figures: &Figures) -> (Criteria, Vec<Disagreement>) {
        let mut disagreements = Vec::new();
        let mut choose = |criterion: Criterion, values: &[f64]| {
            let sign =
                if matches!(criterion, Criterion::Maximin | Criterion::Wins) { -1.0 } else { 1.0 };
            let mut costs: Vec<f64> = values.iter().map(|value| sign * value).collect();
            let best = self.plain.ranked(&mut costs)[0];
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
        let task = self.plain.worst_task(other);
        Disagreement {
            criterion,
            method: self.problem.method_name(other),
            value: value(other),
            pick_value: value(self.pick()),
            worst_task: self.problem.task_name(task),
            regret: self.plain.worst(other),
            pick_regret: self.plain.regret.row(self.pick())[task],
        }
    }
}
