//! The tables of the result: by method, by task and by family.

use std::{collections::BTreeSet, sync::Arc};

use regretless_kernels::Matrix;

use crate::{Direction, FamilySummary, Grid, Named, Profile, Ranked, TaskSummary};
use crate::{
    criteria::CriterionValues,
    decision::Decision,
    uncertainty::{Evidence, Intervals},
};

/// The leading methods that get a performance profile, and roughly the most steps in one.
const PROFILES: usize = 24;
const PROFILE_STEPS: usize = 200;

impl Decision<'_> {
    pub fn direction(&self) -> Direction {
        let better = self.problem.by_task(|t| self.problem.task(t).better);
        let first = self.problem.task(0).better;
        if better.iter().all(|(_, &better)| better == first) {
            Direction::All(first)
        } else {
            Direction::ByTask(better)
        }
    }

    pub fn metric(&self) -> Option<String> {
        let metric = |t: usize| &self.problem.task(t).metric;
        metric(0).clone().filter(|_| (0..self.unweighted.tasks()).all(|t| metric(t) == metric(0)))
    }

    /// The scores and the regrets, in the input's order.
    pub fn grids(&self) -> (Grid, Grid) {
        let problem = &self.problem;
        let listed = problem.listed_methods();
        let methods: Arc<[String]> = listed.iter().map(|&m| problem.method_name(m)).collect();
        let tasks: Arc<[String]> = problem.tasks_where(|_| true).into();
        let grid = |matrix: &Matrix| Grid {
            methods: methods.clone(),
            tasks: tasks.clone(),
            values: listed
                .iter()
                .flat_map(|&m| problem.listed_tasks.iter().map(move |&t| matrix.row(m)[t]))
                .collect(),
        };
        (grid(&problem.means.transposed()), grid(&problem.regret))
    }

    pub fn ranking_lines(
        &self,
        figures: &CriterionValues,
        evidence: Option<&Evidence>,
    ) -> Vec<Ranked> {
        let (problem, regrets) = (&self.problem, self.regrets());
        let task_frequencies = self.task_frequencies();
        let line = |&m: &usize| Ranked {
            method: problem.method_name(m),
            index: problem.methods[m],
            max_regret: regrets.worst(m),
            worst_task: problem.task_name(regrets.worst_task(m)),
            mean_regret: figures.mean_regret[m],
            upper_bound: evidence.map(|evidence| evidence.upper_bounds[m]),
            plausible: evidence.map(|evidence| evidence.plausible[m]),
            value: self.values[m],
            unweighted_max_regret: figures.worst_regret[m],
            worst_score: self.worst_score(figures, m),
            wins: figures.wins[m] as usize,
            mean_rank: figures.mean_rank[m],
            pick_frequency: evidence.map(|evidence| evidence.frequencies[m]),
            task_pick_frequency: task_frequencies[m],
            dominated_by: self.dominated_by(m).map(|other| problem.method_name(other)),
            family: problem.method(m).family,
        };
        self.ranking.iter().map(line).collect()
    }

    pub fn incomplete(&self) -> Named<Vec<String>> {
        let problem = &self.problem;
        let lacking = problem.listed_methods().into_iter().filter(|&m| m >= problem.candidates);
        lacking
            .map(|m| (problem.method_name(m), problem.tasks_where(|t| problem.repeats(m, t) == 0)))
            .collect()
    }

    /// For each task, the number of methods whose worst it is. A method with no regret has none.
    fn worst_for(&self) -> Vec<usize> {
        let regrets = self.regrets();
        let mut counts = vec![0; regrets.tasks()];
        (0..regrets.methods())
            .filter(|&m| regrets.worst(m) > 0.0)
            .for_each(|m| counts[regrets.worst_task(m)] += 1);
        counts
    }

    /// Of the tasks that are the worst for the most methods, the one on which the pick does worst.
    pub fn critical_task(&self) -> String {
        let counts = self.worst_for();
        let tasks = self.regrets().worst_first(self.pick()).rev().map(|(t, _)| t);
        self.problem.task_name(tasks.max_by_key(|&t| counts[t]).unwrap_or(0))
    }

    pub fn task_summaries(&self, intervals: Option<&Intervals>) -> Vec<TaskSummary> {
        let (problem, pick, worst_for) = (&self.problem, self.pick(), self.worst_for());
        let summary = |&t: &usize| {
            let (task, means) = (problem.task(t), problem.means.row(t));
            let pick_score = Some(means[pick]).filter(|score| !score.is_nan());
            let pick_regret = self.unweighted.row(pick)[t];
            let oracle = if pick_regret == 0.0 && pick_score.is_some() {
                pick
            } else {
                problem.method_with(t, problem.spans[t].best)
            };
            TaskSummary {
                task: task.name.clone(),
                metric: task.metric.clone(),
                better: task.better,
                oracle: problem.method_name(oracle),
                best_score: means[oracle],
                pick_score,
                pick_interval: intervals.zip(pick_score).map(|(intervals, score)| {
                    self.interval(t, score, intervals.half_width(t, pick))
                }),
                pick_regret,
                worst_for: worst_for[t],
            }
        };
        problem.listed_tasks.iter().map(summary).collect()
    }

    /// An interval around a score, cut at the ends of a bounded scale.
    fn interval(&self, t: usize, score: f64, half_width: f64) -> [f64; 2] {
        let [least, most] = self.problem.limits(t);
        [(score - half_width).max(least), (score + half_width).min(most)]
    }

    pub fn families(&self) -> Vec<FamilySummary> {
        let (problem, regrets) = (&self.problem, self.regrets());
        let families: BTreeSet<_> =
            (0..regrets.methods()).filter_map(|m| problem.method(m).family).collect();
        let summary = |family| {
            let members: Vec<usize> = regrets
                .minimax_order
                .iter()
                .copied()
                .filter(|&m| problem.method(m).family == Some(family))
                .collect();
            FamilySummary {
                family,
                methods: members.len(),
                best: problem.method_name(members[0]),
                least: regrets.worst(members[0]),
                mean: members.iter().map(|&m| regrets.worst(m)).sum::<f64>() / members.len() as f64,
                greatest: regrets.worst(members[members.len() - 1]),
            }
        };
        families.into_iter().map(summary).collect()
    }

    pub fn profiles(&self) -> Vec<Profile> {
        let tasks = self.unweighted.tasks();
        let stride = tasks.div_ceil(PROFILE_STEPS);
        let profile = |&m: &usize| {
            let rising: Vec<f64> =
                self.unweighted.worst_first(m).rev().map(|(_, regret)| regret).collect();
            let kept = (0..tasks).step_by(stride).chain([tasks - 1]).map(|at| rising[at]);
            let mut steps: Vec<[f64; 2]> = kept
                .map(|regret| {
                    [regret, rising.partition_point(|&other| other <= regret) as f64 / tasks as f64]
                })
                .collect();
            steps.dedup();
            Profile { method: self.problem.method_name(m), steps }
        };
        self.ranking.iter().take(PROFILES).map(profile).collect()
    }
}
