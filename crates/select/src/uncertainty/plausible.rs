//! A test, for each method, of the hypothesis that it is the true minimax pick.
//!
//! The set need only hold the true pick, so each test may spend all of `α`. A method is rejected
//! when, on some task, its regret exceeds the best rival's worst regret by more than noise explains.
//! What noise explains is simulated, in the table nearest to the data in which the method is a true
//! pick: its regrets are capped at the least worst regret, and whatever lies within a margin of
//! mattering is moved up until it matters (moment selection; Andrews and Soares, 2010). The draws
//! are joint, so a best score that two regrets share cancels, and so does noise that methods share.

use rand::RngExt;
use rand_distr::ChiSquared;
use rayon::prelude::*;
use regretless_kernels::{Matrix, Seed, vectorize};

use super::draws::{LANES, Lanes, greater, lanes};
use super::noise::{KNOWN, Noise};
use crate::{analysis::Decision, numeric, regret::Span};

/// The margin, in standard errors, within which a score may be the best of its task, a rival the
/// true pick, and a task a method's worst.
fn knob(name: &str, default: f64) -> f64 {
    std::env::var(name).map_or(default, |v| v.parse().unwrap())
}
/// A task this many standard errors short of mattering is not simulated.
const FAR: f64 = 4.0;
/// With fewer draws than this, or more numbers than this to keep, the test is not run.
const FEWEST_DRAWS: usize = 500;
const MOST_KEPT: usize = 20_000_000;

pub struct Test<'a> {
    decision: &'a Decision<'a>,
    noise: &'a Noise,
    /// The observed least worst regret.
    least: f64,
    /// How far each score is from being its task's best, less the margin; a row per task.
    behind_best: Matrix,
    /// How far each candidate's worst regret is above the least, less the margin.
    behind_leader: Vec<f64>,
    /// The `(task, method)` cells that could speak against a method, in order.
    watched: Vec<(usize, usize)>,
}

/// What one block of draws does to the regrets.
pub struct Trial {
    /// The change in each watched regret.
    watched: Vec<Lanes>,
    /// The change in the least worst regret, the method that has it, and the change without that method.
    least: [(f64, usize, f64); LANES],
}

impl<'a> Test<'a> {
    /// `None` if no method that passed the screen is in doubt, or the table is too large.
    pub fn new(
        decision: &'a Decision<'a>,
        noise: &'a Noise,
        screened: &[bool],
        draws: usize,
    ) -> Option<Self> {
        let (problem, contest) = (&decision.problem, decision.contest());
        let least = contest.worst(contest.leader());
        let doubted: Vec<usize> =
            (0..problem.candidates).filter(|&m| screened[m] && contest.worst(m) > least).collect();
        if doubted.is_empty() || draws < FEWEST_DRAWS {
            return None;
        }
        let oracles: Vec<usize> = problem
            .spans
            .iter()
            .enumerate()
            .map(|(t, span)| problem.holder(t, span.best))
            .collect();
        let error = |t: usize, m: usize| {
            decision.rule.weight(t) * noise.pair(problem, t, m, oracles[t]).error
        };
        let worst_error = |m: usize| error(contest.worst_task(m), m);
        let leader_error = worst_error(contest.leader());

        let near = |&(t, m): &(usize, usize)| {
            let own = decision.rule.weight(t) * noise.cell(t, m).error
                / problem.spans[t].unit(problem.scale, 0.0, problem.spans[t].best);
            contest.regret.row(m)[t]
                + FAR * (error(t, m).max(if m == oracles[t] { own } else { 0.0 }) + leader_error)
                >= least
        };
        let cells = (0..contest.tasks()).flat_map(|t| doubted.iter().map(move |&m| (t, m)));
        let watched: Vec<(usize, usize)> = cells.filter(near).collect();
        let (kj, kk) = (knob("KJ", 1.0), knob("KK", 1.0));
        let behind_best = Matrix::from_fn(contest.tasks(), problem.methods.len(), |t, m| {
            let (error, _) =
                noise.difference((1.0, noise.cell(t, m)), (1.0, noise.cell(t, oracles[t])));
            let gap = problem.spans[t].best - problem.utility.row(t)[m];
            if gap.is_nan() { f64::INFINITY } else { (gap - kj * error).max(0.0) }
        });
        let behind = |m: usize| {
            (contest.worst(m) - least - kk * worst_error(m).hypot(leader_error)).max(0.0)
        };
        let behind_leader = (0..problem.candidates).map(behind).collect();
        (watched.len() * draws <= MOST_KEPT).then_some(Self {
            decision,
            noise,
            least,
            behind_best,
            behind_leader,
            watched,
        })
    }

    pub fn trial(&self, errors: &Matrix<Lanes>) -> Trial {
        let (problem, contest) = (&self.decision.problem, self.decision.contest());
        let mut worst = vec![[f64::NEG_INFINITY; LANES]; problem.candidates];
        let mut watched = Vec::with_capacity(self.watched.len());
        vectorize!(_ => for t in 0..contest.tasks() {
            let (scores, errors, weight) = (problem.utility.row(t), errors.row(t), self.decision.rule.weight(t));
            let (mut rise, mut lowest) = ([f64::NEG_INFINITY; LANES], [f64::NEG_INFINITY; LANES]);
            for ((error, behind), score) in errors.iter().zip(self.behind_best.row(t)).zip(scores) {
                rise = lanes(|lane| greater(rise[lane], error[lane] - behind));
                lowest = lanes(|lane| greater(lowest[lane], -(score + error[lane])));
            }
            let best = problem.spans[t].best;
            for (m, worst) in worst.iter_mut().enumerate() {
                let regret = lanes(|lane| {
                    let span = Span { best: best + rise[lane], worst: -lowest[lane] };
                    weight * span.regret(problem.scale, scores[m] + errors[m][lane])
                });
                *worst = lanes(|lane| greater(worst[lane], regret[lane]));
                if self.watched.get(watched.len()) == Some(&(t, m)) {
                    watched.push(lanes(|lane| regret[lane] - contest.regret.row(m)[t]));
                }
            }
        });
        let least = std::array::from_fn(|lane| {
            let changes = (0..problem.candidates)
                .map(|m| (m, worst[m][lane] - contest.worst(m) + self.behind_leader[m]));
            changes.fold(
                (f64::INFINITY, 0, f64::INFINITY),
                |(first, holder, second), (m, change)| {
                    if change < first {
                        (change, m, first)
                    } else {
                        (first, holder, second.min(change))
                    }
                },
            )
        });
        Trial { watched, least }
    }

    /// The methods whose test rejects at level `alpha`.
    pub fn rejected(&self, trials: &[Trial], alpha: f64) -> Vec<usize> {
        let draws = trials.len() * LANES;
        let mut cells_of = vec![Vec::new(); self.behind_leader.len()];
        self.watched.iter().enumerate().for_each(|(cell, &(_, m))| cells_of[m].push(cell));
        let inflation: Vec<Vec<f64>> = (0..self.behind_best.rows())
            .into_par_iter()
            .map(|t| self.inflation(t, draws))
            .collect();
        let km = knob("KM", 1.5);
        let rejects = |&m: &usize| {
            let (mut observed, mut simulated) = (f64::NEG_INFINITY, vec![f64::NEG_INFINITY; draws]);
            for &cell in &cells_of[m] {
                let t = self.watched[cell].0;
                let changes = excess_changes(trials, cell, m);
                let bias = changes.iter().map(|change| change / draws as f64).sum::<f64>();
                let error = numeric::norm(changes.iter().map(|change| change - bias))
                    / (draws as f64).sqrt();
                let regret = self.decision.contest().regret.row(m)[t];
                // A floor on the error keeps rounding from passing for evidence.
                let error = error.max(numeric::REGRET_TIE * self.decision.contest().worst(m));
                let slack = ((self.least - regret) / error - km).max(0.0);
                observed = observed.max((regret - self.least - bias) / error);
                for ((most, change), inflation) in
                    simulated.iter_mut().zip(&changes).zip(&inflation[t])
                {
                    *most = greater(*most, (change - bias) / error * inflation - slack);
                }
            }
            let as_extreme = simulated.iter().filter(|&&most| most >= observed).count();
            !cells_of[m].is_empty() && (as_extreme + 1) as f64 <= alpha * (draws + 1) as f64
        };
        (0..cells_of.len()).into_par_iter().filter(rejects).collect()
    }

    /// For each draw, `sqrt(ν / χ²)`, which turns a normal into a t: a task's errors are estimates too.
    fn inflation(&self, t: usize, draws: usize) -> Vec<f64> {
        let first = self.watched.partition_point(|&(task, _)| task < t);
        if self.watched.get(first).is_none_or(|&(task, _)| task != t) {
            return Vec::new();
        }
        let freedom = (0..self.behind_best.cols())
            .map(|m| self.noise.cell(t, m).freedom)
            .min()
            .filter(|&freedom| freedom != KNOWN);
        let Some((freedom, Ok(chi))) =
            freedom.map(f64::from).map(|freedom| (freedom, ChiSquared::new(freedom)))
        else {
            return vec![1.0; draws];
        };
        let mut rng = Seed::default().named("variance").child(t as u64).rng();
        (0..draws).map(|_| (freedom / rng.sample(chi)).sqrt()).collect()
    }
}

/// In each draw, the change in a watched regret of `m` over the least worst regret of the others.
fn excess_changes(trials: &[Trial], cell: usize, m: usize) -> Vec<f64> {
    let draws = trials.iter().flat_map(|trial| trial.watched[cell].iter().zip(&trial.least));
    draws
        .map(|(change, &(first, holder, second))| change - if holder == m { second } else { first })
        .collect()
}
