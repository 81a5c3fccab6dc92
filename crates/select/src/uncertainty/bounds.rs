//! Bounds on true worst regret, which is `max_{j,t}` of the lag of a method behind `j` on `t`.
//!
//! One pair attains that maximum, so an upper bound needs no correction over `j` and `t`, only over
//! the methods. A lower bound needs the opposite.

use rayon::prelude::*;

use super::{noise::Noise, quantiles::Quantiles};
use crate::{Scale, analysis::Decision, numeric};

pub struct Bounds<'a> {
    decision: &'a Decision<'a>,
    noise: &'a Noise,
    tasks: Vec<Rivals>,
}

/// One task's methods, and what limits the noise in any difference between them.
struct Rivals {
    best_first: Vec<usize>,
    greatest_error: f64,
    least_freedom: u32,
}

impl<'a> Bounds<'a> {
    pub fn new(decision: &'a Decision<'a>, noise: &'a Noise) -> Self {
        let rivals = |t: usize| {
            let best_first: Vec<usize> = numeric::sorted(decision.problem.utility.row(t))
                .into_iter()
                .rev()
                .map(|(_, m)| m)
                .collect();
            let cells = || best_first.iter().map(|&m| noise.cell(t, m));
            Rivals {
                greatest_error: numeric::max(cells().map(|cell| cell.error)),
                least_freedom: cells().map(|cell| cell.freedom).min().unwrap_or(1),
                best_first,
            }
        };
        Self {
            decision,
            noise,
            tasks: (0..decision.plain.tasks()).into_par_iter().map(rivals).collect(),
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
        (upper, candidates().map(|m| !self.surely_above(m, least, &lower)).collect())
    }

    fn upper(&self, m: usize, quantiles: &Quantiles) -> f64 {
        let Decision { problem, rule, .. } = self.decision;
        let mut bound = self.decision.contest().worst(m);
        for (t, _) in self.decision.contest().falling(m).filter(|&(t, _)| rule.weight(t) > 0.0) {
            let (rivals, span, scores) = (&self.tasks[t], problem.spans[t], problem.utility.row(t));
            let greatest_error = self.noise.cell(t, m).error + rivals.greatest_error;
            let reach = quantiles.at(rivals.least_freedom) * greatest_error
                / span.unit(problem.scale, 0.0, scores[m]);
            let ceiling = match problem.scale {
                Scale::Relative if span.worst >= 0.0 || span.best <= 0.0 => 1.0,
                Scale::Relative => 2.0,
                _ => f64::MAX,
            };
            for &rival in &rivals.best_first {
                if rule.weight(t)
                    * (span.lag(problem.scale, scores[rival], scores[m]) + reach).min(ceiling)
                    <= bound
                {
                    break;
                }
                let pair = self.noise.pair(problem, t, m, rival);
                bound = bound.max(
                    rule.weight(t)
                        * (pair.lag + quantiles.at(pair.freedom) * pair.error).min(ceiling),
                );
            }
        }
        bound
    }

    /// Whether a method's lower bound exceeds `level`.
    fn surely_above(&self, m: usize, level: f64, quantiles: &Quantiles) -> bool {
        let Decision { problem, rule, .. } = self.decision;
        let above = |regret: f64| regret > level && !numeric::tied(regret, level);
        self.decision.contest().falling(m).take_while(|&(_, regret)| above(regret)).any(|(t, _)| {
            let pairs =
                self.tasks[t].best_first.iter().map(|&rival| self.noise.pair(problem, t, m, rival));
            pairs.take_while(|pair| above(rule.weight(t) * pair.lag)).any(|pair| {
                above(rule.weight(t) * (pair.lag - quantiles.at(pair.freedom) * pair.error))
            })
        })
    }
}
