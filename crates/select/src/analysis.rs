//! Makes the pick, runs every analysis of it, and gathers the results.

use rayon::prelude::*;

use crate::contest::Contest;
use crate::criteria::Figures;
use crate::problem::Problem;
use crate::ranks::{Ranks, wilcoxon};
use crate::rule::{Measure, Rule};
use crate::uncertainty::Evidence;
use crate::{Error, Options, RadiusCurve, Robust, Scores, Selection};
use crate::{game::game, portfolio::portfolios, robust::radius_curve, tolerance::weight_tolerance};

/// Runs the whole decision analysis, on the current thread pool.
///
/// # Errors
/// If the scores are malformed, an option does not fit them, or the table needs a choice that must
/// not be guessed: the regret scale, or what to do when every method lacks a task.
pub fn select(scores: &Scores, options: &Options) -> Result<Selection, Error> {
    Ok(Decision::new(scores, options)?.selection(options))
}

/// The ranking, and what every analysis of it starts from.
pub struct Decision<'a> {
    pub problem: Problem<'a>,
    pub rule: Rule,
    /// The candidates' regrets without weights.
    pub plain: Contest,
    weighted: Option<Contest>,
    /// Each candidate's value by the rule.
    pub values: Vec<f64>,
    /// The candidates, best first.
    pub ranking: Vec<usize>,
    /// For each candidate, the best-ranked one above it that is never worse.
    pub covered_by: Vec<Option<usize>>,
    /// The candidates that none covers, by standing. Only they can win on a subset of the tasks.
    pub contenders: Vec<usize>,
}

impl<'a> Decision<'a> {
    fn new(scores: &'a Scores, options: &Options) -> Result<Self, Error> {
        let problem = Problem::new(scores, options)?;
        let rule = Rule::new(options, &scores.tasks, &problem.tasks)?;
        let simpler_then_by_name = |m: usize| (problem.method(m).family, m);
        let plain =
            Contest::new(problem.regret.select_rows(0..problem.candidates), simpler_then_by_name);
        let weighted = rule.weights.as_ref().map(|weights| plain.weighted(weights));
        let contest = weighted.as_ref().unwrap_or(&plain);
        let value = |m: usize| rule.measure.of(contest.falling(m), &rule.mix);
        let mut values: Vec<f64> = (0..contest.methods()).into_par_iter().map(value).collect();
        let ranking = contest.ranked(&mut values);
        let covered_by = plain.covered_by(&ranking);
        let contenders =
            contest.standings.iter().copied().filter(|&m| covered_by[m].is_none()).collect();
        Ok(Self { problem, rule, plain, weighted, values, ranking, covered_by, contenders })
    }

    /// The candidates' regrets, weighted if there are weights.
    pub fn contest(&self) -> &Contest {
        self.weighted.as_ref().unwrap_or(&self.plain)
    }

    pub fn pick(&self) -> usize {
        self.ranking[0]
    }

    /// The best-ranked method that is never worse than `m`, and somewhere better.
    pub fn dominated_by(&self, m: usize) -> Option<usize> {
        self.covered_by[m].filter(|&other| self.plain.regret.row(other) != self.plain.regret.row(m))
    }

    fn selection(&self, options: &Options) -> Selection {
        let Self { problem, rule, plain, ranking, .. } = self;
        let contest = self.contest();
        // On a large table the game, which uses one thread, takes as long as all the rest.
        let (game, (evidence, (portfolio, portfolios), radius_curve, without_method, ranks)) =
            rayon::join(
                || game(problem, contest),
                || {
                    (
                        Evidence::new(self, options.alpha),
                        portfolios(problem, contest, &self.contenders, options.portfolio),
                        radius_curve(problem, plain, &rule.mix, options.divergence),
                        self.without_method(),
                        Ranks::new(problem),
                    )
                },
            );
        let figures = Figures::new(self, ranks.means.clone());
        let (criteria, disagreements) = self.criteria(&figures);
        let picks_without_task = self.picks_without_task();
        let (scores, regret) = self.grids();
        let robust = self.robust(&radius_curve);
        Selection {
            pick: problem.method_name(self.pick()),
            criterion: rule.criterion(),
            better: self.direction(),
            scale: problem.scale,
            metric: self.metric(),
            alpha: options.alpha,
            methods: scores.methods.to_vec(),
            tasks: scores.tasks.to_vec(),
            ranking: self.ranking_lines(&figures, evidence.as_ref().ok()),
            incomplete: self.incomplete(),
            margin: ranking.get(1).map(|&second| self.values[second] - self.values[self.pick()]),
            notes: self.notes(&evidence, &picks_without_task, &without_method),
            criteria,
            disagreements,
            weights: rule.weights.as_ref().map(|weights| problem.by_task(|t| weights[t])),
            prior: robust.is_some().then(|| problem.by_task(|t| rule.mix[t])),
            tail: options.tail,
            by_task: self.task_summaries(evidence.as_ref().ok()),
            critical_task: self.critical_task(),
            families: self.families(),
            uncertainty: evidence.ok().map(|evidence| evidence.summary),
            game,
            weight_tolerance: weight_tolerance(problem, contest),
            robust,
            radius_curve,
            portfolio,
            portfolios,
            without_task: self.without_task(&picks_without_task),
            without_method,
            friedman: ranks.friedman(options.alpha),
            wilcoxon: wilcoxon(problem, plain, ranking),
            profiles: self.profiles(),
            scores,
            regret,
        }
    }

    fn robust(&self, curve: &RadiusCurve) -> Option<Robust> {
        let Measure::Robust(ball) = self.rule.measure else { return None };
        Some(Robust {
            radius: ball.radius,
            pick: self.problem.method_name(self.pick()),
            worst_regret: self.values[self.pick()],
            path: curve.path.clone(),
            divergence: ball.divergence,
            cases: self.rule.cases,
        })
    }
}
