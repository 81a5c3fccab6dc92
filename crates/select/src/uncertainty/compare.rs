//! Paired differences between two methods, and the simplest method that is nearly as good as the pick.

use std::collections::BTreeMap;

use super::noise::{KNOWN, Noise};
use super::quantiles::Quantiles;
use crate::{Comparison, Difference, decision::Decision, menu::Complexity, numeric};

/// A method that is surely within this regret of the pick is nearly as good, even if it is surely behind.
const NEGLIGIBLE: f64 = 0.01;

/// Two-sided intervals for one decision.
pub struct Intervals<'a> {
    decision: &'a Decision<'a>,
    noise: &'a Noise,
    quantiles: Quantiles,
}

impl<'a> Intervals<'a> {
    pub fn new(decision: &'a Decision<'a>, noise: &'a Noise, alpha: f64) -> Self {
        Self { decision, noise, quantiles: Quantiles::new(alpha / 2.0, noise) }
    }

    /// Half the width of the interval around a score.
    pub fn half_width(&self, t: usize, m: usize) -> f64 {
        let cell = self.noise.cell(t, m);
        self.quantiles.at(cell.freedom) * cell.error
    }

    /// Of the simplest methods that may be the true pick, or are negligibly behind, the best.
    pub fn simpler(&self, plausible: &[bool]) -> Option<Comparison> {
        let (Decision { problem, rule, ranking, .. }, pick) = (self.decision, self.decision.pick());
        let to_beat = Complexity::of(problem.method(pick))?;
        let is_close = |m: usize| {
            (0..problem.tasks.len()).filter(|&t| rule.weight(t) > 0.0).all(|t| {
                let pair = self.noise.pair(problem, t, m, pick);
                pair.gap + self.quantiles.at(pair.freedom) * pair.error <= NEGLIGIBLE
            })
        };
        let simpler = ranking.iter().filter_map(|&m| Some((Complexity::of(problem.method(m))?, m)));
        let (_, simplest) = simpler
            .filter(|&(complexity, m)| complexity < to_beat && (plausible[m] || is_close(m)))
            .min_by_key(|&(complexity, _)| complexity)?;
        Some(self.compare(pick, simplest))
    }

    /// What the blend gains over its best member.
    pub fn gain(&self, blend: usize) -> Option<Comparison> {
        let (problem, regrets) = (&self.decision.problem, self.decision.regrets());
        let is_member =
            |&&m: &&usize| problem.input.blend_members.contains(&problem.method(m).name);
        Some(self.compare(blend, *regrets.minimax_order.iter().find(is_member)?))
    }

    fn compare(&self, m: usize, other: usize) -> Comparison {
        let problem = &self.decision.problem;
        let lead = |t: usize| problem.utility.row(t)[m] - problem.utility.row(t)[other];
        let on_task = |t: usize| {
            let [own, theirs] = [m, other].map(|m| (1.0, self.noise.cell(t, m)));
            self.interval(lead(t), self.noise.difference(own, theirs))
        };
        let tasks = problem.tasks.len();
        let mean = (0..tasks).map(lead).sum::<f64>() / tasks as f64;
        Comparison {
            method: problem.method_name(other),
            max_regret: self.decision.regrets().worst(other),
            mean: self.interval(mean, self.error_of_mean(m, other)),
            by_task: problem.by_task(on_task),
        }
    }

    /// Tasks share their runs or resamples, so their errors add up before they are squared.
    fn error_of_mean(&self, m: usize, other: usize) -> (f64, u32) {
        let (Self { noise, .. }, tasks) = (self, self.decision.problem.tasks.len());
        let (mut shared, mut own, mut freedom) = (BTreeMap::new(), Vec::new(), KNOWN);
        for (t, (m, sign)) in (0..tasks).flat_map(|t| [(t, (m, 1.0)), (t, (other, -1.0))]) {
            let cell = noise.cell(t, m);
            for term in cell.terms.clone() {
                *shared.entry(noise.ids[term]).or_insert(0.0) += sign * noise.loadings[term];
            }
            own.extend(cell.terms.is_empty().then_some(cell.error));
            freedom = freedom.min(cell.freedom);
        }
        own.extend(shared.into_values());
        (numeric::norm(own.iter().copied()) / tasks as f64, freedom)
    }

    fn interval(&self, difference: f64, (error, freedom): (f64, u32)) -> Difference {
        let reach = self.quantiles.at(freedom) * error;
        Difference { difference, lower: difference - reach, upper: difference + reach }
    }
}
