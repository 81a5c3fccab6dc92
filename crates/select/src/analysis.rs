//! Makes the pick, runs every analysis of it, and gathers the results.

use crate::criteria::CriterionValues;
use crate::decision::Decision;
use crate::ranks::{Ranks, wilcoxon};
use crate::rule::RiskMeasure;
use crate::uncertainty::{Evidence, Intervals};
use crate::{BlendStanding, Error, Options, RadiusCurve, Robust, Scores, Selection};
use crate::{game::game, portfolio::portfolios, robust::radius_curve, tolerance::weight_tolerance};

/// Runs the whole decision analysis, on the current thread pool.
///
/// # Errors
/// If the scores are malformed, an option does not fit them, or the table needs a choice that must
/// not be guessed: the regret scale, or what to do when every method lacks a task.
pub fn select(scores: &Scores, options: &Options) -> Result<Selection, Error> {
    Ok(Decision::new(scores, options)?.selection(options))
}

impl Decision<'_> {
    fn selection(mut self, options: &Options) -> Selection {
        let Self { problem, rule, unweighted, .. } = &self;
        let regrets = self.regrets();
        // On a large table the game, which uses one thread, takes as long as all the rest.
        let (game, (evidence, (portfolio, portfolios), radius_curve, without_method, ranks)) =
            rayon::join(
                || game(problem, regrets),
                || {
                    (
                        Evidence::new(&self, options.alpha),
                        portfolios(problem, regrets, &self.undominated, options.portfolio),
                        radius_curve(problem, unweighted, &rule.mix, options.divergence),
                        self.without_method(),
                        Ranks::new(problem),
                    )
                },
            );
        let (winner, picks_without_task) = (self.pick(), self.picks_without_task());
        let kept_blend = match &evidence {
            Ok(evidence) => evidence.kept_blend,
            Err(_) => self.blend().filter(|_| problem.input.keep_blend == Some(true)),
        };
        self.put_first(kept_blend.unwrap_or(winner));

        let (Self { problem, rule, unweighted, ranking, .. }, regrets) = (&self, self.regrets());
        let known = evidence.as_ref().ok();
        let intervals = known.map(|known| Intervals::new(&self, &known.noise, options.alpha));
        let simpler = known.and_then(|known| intervals.as_ref()?.simpler(&known.plausible));
        let blend = self.blend().map(|m| BlendStanding {
            kept: m == self.pick(),
            gain: intervals.as_ref().and_then(|intervals| intervals.gain(m)),
        });
        let stability =
            (winner == self.pick()).then_some((&picks_without_task[..], &without_method));
        let notes = self.notes(&evidence, stability, simpler.as_ref());
        let left_out = problem.input.tasks.iter();
        let figures = CriterionValues::new(&self, ranks.means.clone());
        let (criteria, disagreements) = self.criteria(&figures);
        let (scores, regret) = self.grids();
        let robust = self.robust(&radius_curve);
        Selection {
            pick: problem.method_name(self.pick()),
            criterion: rule.criterion(),
            observed_winner: (winner != self.pick()).then(|| problem.method_name(winner)),
            blend,
            simpler,
            better: self.direction(),
            scale: problem.scale,
            metric: self.metric(),
            alpha: options.alpha,
            methods: scores.methods.to_vec(),
            tasks: scores.tasks.to_vec(),
            left_out: left_out
                .filter_map(|task| Some((task.name.clone(), task.left_out?)))
                .collect(),
            ranking: self.ranking_lines(&figures, known),
            incomplete: self.incomplete(),
            margin: ranking.get(1).map(|&second| self.values[second] - self.values[self.pick()]),
            notes,
            criteria,
            disagreements,
            weights: rule.weights.as_ref().map(|weights| problem.by_task(|t| weights[t])),
            prior: robust.is_some().then(|| problem.by_task(|t| rule.mix[t])),
            tail: options.tail,
            by_task: self.task_summaries(intervals.as_ref()),
            critical_task: self.critical_task(),
            families: self.families(),
            uncertainty: known.map(|known| known.summary(&self)),
            game,
            weight_tolerance: weight_tolerance(problem, regrets),
            robust,
            radius_curve,
            portfolio,
            portfolios,
            without_task: self.without_task(&picks_without_task),
            without_method,
            friedman: ranks.friedman(options.alpha),
            wilcoxon: wilcoxon(problem, unweighted, ranking),
            profiles: self.profiles(),
            scores,
            regret,
        }
    }

    fn robust(&self, curve: &RadiusCurve) -> Option<Robust> {
        let RiskMeasure::Robust(ball) = self.rule.measure else { return None };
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
