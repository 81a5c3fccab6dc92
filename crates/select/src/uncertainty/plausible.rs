//! A test, for each method, of the hypothesis that it is the true minimax pick.
//!
//! The set need only hold the true pick, so each test may spend all of `α`. A method is rejected
//! when, on some task, its regret exceeds the best rival's worst regret by more than noise explains.
//! What noise explains is simulated, in the table nearest to the data in which the method is a true
//! pick: its regrets are capped at the least worst regret, and whatever lies within a margin of
//! mattering is moved up until it matters (moment selection; Andrews and Soares, 2010). The draws
//! are joint, so a best score that two regrets share cancels, and so does noise that methods share.
//! A rival moves only with its observed worst task, which never overstates its worst regret's rise.

use rand::RngExt;
use rand_distr::ChiSquared;
use rayon::prelude::*;
use regretless_kernels::{Matrix, Seed};

use super::draws::{LANES, Lanes, greater, lanes};
use super::noise::{KNOWN, Noise};
use crate::{Scale, analysis::Decision, numeric};

/// The margins, in standard errors, within which a score may be the best of its task, a rival may
/// be a true pick, and a task may be a method's worst. The coverage benchmark checks them.
const BEST_MARGIN: f64 = 0.5;
const RIVAL_MARGIN: f64 = 1.5;
const TASK_MARGIN: f64 = 1.5;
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
    /// `None` if no method that passed the screen is in doubt, if the table is too large, or for
    /// range regret, whose units are too uncertain for so sharp a test.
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
        if doubted.is_empty() || draws < FEWEST_DRAWS || problem.scale == Scale::Range {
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
            contest.regret.row(m)[t] + FAR * (error(t, m) + leader_error) >= least
        };
        let cells = (0..contest.tasks()).flat_map(|t| doubted.iter().map(move |&m| (t, m)));
        let watched: Vec<(usize, usize)> = cells.filter(near).collect();
        let behind_best = Matrix::from_fn(contest.tasks(), problem.methods.len(), |t, m| {
            let (error, _) =
                noise.difference((1.0, noise.cell(t, m)), (1.0, noise.cell(t, oracles[t])));
            let gap = problem.spans[t].best - problem.utility.row(t)[m];
            if gap.is_nan() { f64::INFINITY } else { (gap - BEST_MARGIN * error).max(0.0) }
        });
        let behind = |m: usize| {
            (contest.worst(m) - least - RIVAL_MARGIN * worst_error(m).hypot(leader_error)).max(0.0)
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
        let best_score = |t: usize| {
            let mut rise = [f64::NEG_INFINITY; LANES];
            for (error, behind) in errors.row(t).iter().zip(self.behind_best.row(t)) {
                rise = lanes(|lane| greater(rise[lane], error[lane] - behind));
            }
            rise.map(|rise| problem.spans[t].best + rise)
        };
        let best: Vec<Lanes> = (0..contest.tasks()).map(best_score).collect();
        let change = |t: usize, m: usize| {
            let (score, error, span) =
                (problem.utility.row(t)[m], errors.row(t)[m], problem.spans[t]);
            let regret = |lane: usize| span.lag(problem.scale, best[t][lane], score + error[lane]);
            lanes(|lane| self.decision.rule.weight(t) * regret(lane) - contest.regret.row(m)[t])
        };
        let mut least = [(f64::INFINITY, 0, f64::INFINITY); LANES];
        for (m, behind) in self.behind_leader.iter().enumerate() {
            for ((first, holder, second), change) in
                least.iter_mut().zip(change(contest.worst_task(m), m))
            {
                *second = second.min(first.max(change + behind));
                if change + behind < *first {
                    (*first, *holder) = (change + behind, m);
                }
            }
        }
        Trial { watched: self.watched.iter().map(|&(t, m)| change(t, m)).collect(), least }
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
        let rejects = |&m: &usize| self.p_value(m, &cells_of[m], trials, &inflation) <= alpha;
        (0..cells_of.len())
            .into_par_iter()
            .filter(|&m| !cells_of[m].is_empty())
            .filter(rejects)
            .collect()
    }

    /// The statistic is the greatest, over a method's watched cells, of the studentised excess of
    /// its regret over the least worst regret.
    fn p_value(&self, m: usize, cells: &[usize], trials: &[Trial], inflation: &[Vec<f64>]) -> f64 {
        let (contest, draws) = (self.decision.contest(), trials.len() * LANES);
        let (mut observed, mut simulated) = (f64::NEG_INFINITY, vec![f64::NEG_INFINITY; draws]);
        for &cell in cells {
            let (t, changes) = (self.watched[cell].0, excess_changes(trials, cell, m));
            let bias = changes.iter().sum::<f64>() / draws as f64;
            let error =
                numeric::norm(changes.iter().map(|change| change - bias)) / (draws as f64).sqrt();
            // A floor on the error keeps rounding from passing for evidence.
            let error = error.max(numeric::REGRET_TIE * contest.worst(m));
            let excess = contest.regret.row(m)[t] - self.least;
            let slack = (-excess / error - TASK_MARGIN).max(0.0);
            observed = observed.max((excess - bias) / error);
            for ((most, change), inflation) in simulated.iter_mut().zip(&changes).zip(&inflation[t])
            {
                *most = greater(*most, (change - bias) / error * inflation - slack);
            }
        }
        let less_extreme = simulated.iter().filter(|&&most| most < observed).count();
        1.0 - less_extreme as f64 / (draws + 1) as f64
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
