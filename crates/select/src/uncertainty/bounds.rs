//! Bounds on true worst regret, which is `max_{j,t}` of the gap of a method behind `j` on `t`.
//!
//! One pair attains that maximum, so an upper bound needs no correction over `j` and `t`, only over
//! the methods. A lower bound needs the opposite.

use rayon::prelude::*;

use super::{
    noise::{Noise, Pair},
    quantiles::Quantiles,
};
use crate::{Scale, Source, decision::Decision, numeric, problem::Problem};

/// Beyond this skewness the expansion that corrects for it is no guide.
const MOST_SKEWNESS: f64 = 0.3;

pub struct Bounds<'a> {
    decision: &'a Decision<'a>,
    noise: &'a Noise,
    tasks: Vec<Rivals>,
}

/// One task's methods, and what limits any difference between them.
struct Rivals {
    best_first: Vec<usize>,
    greatest_error: f64,
    least_freedom: u32,
    /// For range regret, the standard error of the range as a share of it; otherwise 0.
    unit_error: f64,
    /// The greatest regret that is possible at all.
    ceiling: f64,
}

impl Rivals {
    fn new(problem: &Problem, noise: &Noise, t: usize) -> Self {
        let rising = numeric::sorted(problem.utility.row(t));
        let cells = || rising.iter().map(|&(_, m)| noise.cell(t, m));
        let span = problem.spans[t];
        let [best, worst] = [span.best, span.worst].map(|score| problem.method_with(t, score));
        let [least, most] = problem.limits(t);
        let (unit_error, ceiling) = match problem.scale {
            Scale::Absolute => (0.0, (most - least).min(f64::MAX)),
            Scale::Relative if span.worst >= 0.0 || span.best <= 0.0 => (0.0, 1.0),
            Scale::Relative => (0.0, 2.0),
            Scale::Range => (noise.pair(problem, t, worst, best).error, f64::MAX),
        };
        Self {
            best_first: rising.iter().rev().map(|&(_, m)| m).collect(),
            greatest_error: numeric::max(cells().map(|cell| cell.error)),
            least_freedom: cells().map(|cell| cell.freedom).min().unwrap_or(1),
            unit_error,
            ceiling,
        }
    }
}

impl<'a> Bounds<'a> {
    pub fn new(decision: &'a Decision<'a>, noise: &'a Noise) -> Self {
        let rivals = |t: usize| Rivals::new(&decision.problem, noise, t);
        Self {
            decision,
            noise,
            tasks: (0..decision.unweighted.tasks()).into_par_iter().map(rivals).collect(),
        }
    }

    /// Upper bounds that hold for all candidates at once, and the candidates whose lower bound is
    /// not above another's upper bound, with `alpha` split between the two.
    pub fn upper_and_screen(&self, alpha: f64) -> (Vec<f64>, Vec<bool>) {
        let problem = &self.decision.problem;
        let candidates = || (0..problem.candidates).into_par_iter();
        let quantiles = |share: usize| Quantiles::new(alpha / share as f64, self.noise);
        let reported = quantiles(problem.candidates);
        let upper: Vec<f64> = candidates().map(|m| self.upper(m, &reported)).collect();

        let (wider, mut least) = (quantiles(2 * problem.candidates), f64::INFINITY);
        for (bound, m) in numeric::sorted(&upper) {
            if bound < least {
                least = least.min(self.upper(m, &wider));
            }
        }
        let lower = quantiles(2 * (problem.methods.len() - 1).max(1) * problem.tasks.len());
        let screened = candidates().map(|m| !self.surely_above(m, least, &lower)).collect();
        (candidates().map(|m| upper[m].max(self.unseen(m, upper[m], alpha))).collect(), screened)
    }

    /// The upper bound of a method that was fixed in advance, which need not hold for the others.
    pub fn upper_alone(&self, m: usize, alpha: f64) -> f64 {
        let bound = self.upper(m, &Quantiles::new(alpha, self.noise));
        bound.max(self.unseen(m, bound, alpha))
    }

    /// A floor under a bound that resampling left with no width. Two methods that agree on all `u`
    /// rows of a class may still differ on a share `−ln(α) / u` of it: the rule of three.
    fn unseen(&self, m: usize, bound: f64, alpha: f64) -> f64 {
        let Decision { problem, rule, .. } = self.decision;
        if self.noise.source != Source::Rows || bound > self.decision.regrets().worst(m) {
            return 0.0;
        }
        let floor = |(t, rivals): (usize, &Rivals)| {
            let others = rivals.best_first.iter().filter(|&&rival| rival != m);
            let mut pairs = others.map(|&rival| self.noise.pair(problem, t, m, rival));
            let alike = pairs.find(|pair| pair.error == 0.0).filter(|_| problem.task(t).bounded)?;
            let unit = problem.spans[t].unit(problem.scale, 0.0, problem.spans[t].best);
            let share = -alpha.ln() / (f64::from(alike.freedom) + 1.0);
            Some(rule.weight(t) * (alike.gap + (share / unit).min(1.0)).min(rivals.ceiling))
        };
        numeric::max(self.tasks.iter().enumerate().filter_map(floor))
    }

    fn upper(&self, m: usize, quantiles: &Quantiles) -> f64 {
        let (Decision { problem, rule, .. }, regrets) = (self.decision, self.decision.regrets());
        let skewness = if self.noise.source == Source::Rows { MOST_SKEWNESS } else { 0.0 };
        let mut bound = regrets.worst(m);
        for (t, _) in regrets.worst_first(m).filter(|&(t, _)| rule.weight(t) > 0.0) {
            let (rivals, span, scores) = (&self.tasks[t], problem.spans[t], problem.utility.row(t));
            let weighted = |limit: f64| rule.weight(t) * limit.min(rivals.ceiling);
            // No pair's limit is further above its gap than this, so most rivals need no look.
            let error = self.noise.cell(t, m).error + rivals.greatest_error;
            let error = error / span.unit(problem.scale, 0.0, scores[m]) + rivals.unit_error;
            let reach = skewed(quantiles.at(rivals.least_freedom), skewness) * error;
            for &rival in &rivals.best_first {
                if weighted(span.gap(problem.scale, scores[rival], scores[m]) + reach) <= bound
                    || error == 0.0
                {
                    break;
                }
                let pair = self.noise.pair(problem, t, m, rival);
                let quantile = skewed(quantiles.at(pair.freedom), pair.skewness);
                bound = bound.max(weighted(limit(&pair, quantile, rivals.unit_error)));
            }
        }
        bound
    }

    /// Whether a method's lower bound exceeds `level`.
    fn surely_above(&self, m: usize, level: f64, quantiles: &Quantiles) -> bool {
        let Decision { problem, rule, .. } = self.decision;
        let above = |regret: f64| regret > level && !numeric::tied(regret, level);
        self.decision.regrets().worst_first(m).take_while(|&(_, regret)| above(regret)).any(
            |(t, _)| {
                let pairs = self.tasks[t]
                    .best_first
                    .iter()
                    .map(|&rival| self.noise.pair(problem, t, m, rival));
                pairs.take_while(|pair| above(rule.weight(t) * pair.gap)).any(|pair| {
                    above(rule.weight(t) * (pair.gap - quantiles.at(pair.freedom) * pair.error))
                })
            },
        )
    }
}

/// The upper limit of one gap. For range regret it holds whether the unit is taken as the observed
/// range or as the true one, which is itself estimated but gives no regret above 1.
fn limit(pair: &Pair, quantile: f64, unit_error: f64) -> f64 {
    let fixed_unit = pair.gap + quantile * pair.error;
    let true_unit = pair.gap + quantile * pair.error.hypot(fixed_unit.clamp(0.0, 1.0) * unit_error);
    fixed_unit.max(true_unit.min(1.0))
}

/// Widens a quantile for a gap that is skewed to the right, whose standard error is too small just
/// when the gap is: the first Cornish–Fisher term of a studentised mean (Johnson, 1978).
fn skewed(quantile: f64, skewness: f64) -> f64 {
    quantile + skewness.clamp(0.0, MOST_SKEWNESS) * (2.0 * quantile * quantile + 1.0) / 6.0
}
