//! The ranking of the methods, which every analysis starts from.

use rayon::prelude::*;

use crate::rule::{RiskMeasure, Rule};
use crate::{Error, Options, Scores, menu::BLEND, problem::Problem, regret_matrix::RegretMatrix};

/// The methods ranked by the rule.
pub struct Decision<'a> {
    pub problem: Problem<'a>,
    pub rule: Rule,
    /// The candidates' regrets without weights.
    pub unweighted: RegretMatrix,
    weighted: Option<RegretMatrix>,
    /// Each candidate's value by the rule.
    pub values: Vec<f64>,
    /// The candidates, best first.
    pub ranking: Vec<usize>,
    /// For each candidate, the best-ranked one above it that is never worse.
    pub weakly_dominated_by: Vec<Option<usize>>,
    /// The candidates that no other weakly dominates, in minimax order. Only they can win on a subset of the tasks.
    pub undominated: Vec<usize>,
}

impl<'a> Decision<'a> {
    pub fn new(scores: &'a Scores, options: &Options) -> Result<Self, Error> {
        let problem = Problem::new(scores, options)?;
        let rule = Rule::new(options, &scores.tasks, &problem.tasks)?;
        let simpler_then_by_name = |m: usize| (problem.method(m).family, m);
        let unweighted = RegretMatrix::new(
            problem.regret.select_rows(0..problem.candidates),
            simpler_then_by_name,
        );
        let weighted = rule.weights.as_ref().map(|weights| unweighted.weighted(weights));
        let regrets = weighted.as_ref().unwrap_or(&unweighted);
        let value = |m: usize| rule.measure.of(regrets.worst_first(m), &rule.mix);
        let mut values: Vec<f64> = (0..regrets.methods()).into_par_iter().map(value).collect();
        let ranking = regrets.ranked(&mut values);
        let weakly_dominated_by = unweighted.weakly_dominated_by(&ranking);
        let undominated = regrets
            .minimax_order
            .iter()
            .copied()
            .filter(|&m| weakly_dominated_by[m].is_none())
            .collect();
        Ok(Self {
            problem,
            rule,
            unweighted,
            weighted,
            values,
            ranking,
            weakly_dominated_by,
            undominated,
        })
    }

    /// The candidates' regrets, weighted if there are weights.
    pub fn regrets(&self) -> &RegretMatrix {
        self.weighted.as_ref().unwrap_or(&self.unweighted)
    }

    pub fn pick(&self) -> usize {
        self.ranking[0]
    }

    /// The blend, if it can be picked and the criterion is the worst regret.
    pub fn blend(&self) -> Option<usize> {
        let blend = (0..self.problem.candidates).find(|&m| self.problem.method(m).name == BLEND);
        blend.filter(|_| self.rule.measure == RiskMeasure::Worst)
    }

    /// Makes `m` the pick, and keeps the others in their order.
    pub fn put_first(&mut self, m: usize) {
        self.ranking.sort_by_key(|&other| other != m);
    }

    /// The best-ranked method that is never worse than `m`, and somewhere better.
    pub fn dominated_by(&self, m: usize) -> Option<usize> {
        self.weakly_dominated_by[m]
            .filter(|&other| self.unweighted.row(other) != self.unweighted.row(m))
    }
}
