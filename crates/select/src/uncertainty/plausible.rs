//! A test, for each method, of the hypothesis that it is the true minimax pick.
//!
//! The set need only hold the true pick, so no test is corrected for the others. A method is rejected
//! when, on some task, its regret exceeds the best rival's worst regret by more than noise explains.
//! What noise explains is simulated, in the table nearest to the data in which the method is a true
//! pick: its regrets are capped at the least worst regret, and whatever lies within a margin of
//! mattering is moved up until it matters (moment selection; Andrews and Soares, 2010). The draws
//! are joint, so a best score that two regrets share cancels, and so does noise that methods share.
//!
//! The greatest of several noisy values errs high. The method under test is given all the benefit
//! of that, and its rivals none: a rival moves only with its observed worst task, against a best
//! score for which no margin was allowed.

use rand::RngExt;
use rand_distr::ChiSquared;
use rayon::prelude::*;
use regretless_kernels::{Matrix, Seed};

use super::draws::{LANES, Lanes, greater, lanes};
use super::noise::{KNOWN, Noise};
use crate::{Scale, decision::Decision, numeric};

/// The margins, in standard errors, within which a score may be the best of its task, a rival may
/// be a true pick, and a task may be a method's worst. The coverage benchmark checks them.
const BEST_MARGIN: f64 = 3.0;
const RIVAL_MARGIN: f64 = 1.0;
const TASK_MARGIN: f64 = 1.5;
/// The test's share of `α`. The rest is left for the screen before it and for the margins.
const LEVEL: f64 = 0.8;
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
    /// Each score, raised by the margin but not above its task's best; a row per task.
    raised: Matrix,
    /// How far each candidate's worst regret is above the least, less the margin.
    behind_leader: Vec<f64>,
    /// The `(task, method)` cells that could speak against a method, in order.
    watched: Vec<(usize, usize)>,
}

/// For each watched cell, what one block of draws does to the excess of its regret over the least
/// worst regret of the other methods.
pub type Trial = Vec<Lanes>;

/// The two least of some methods' values, in each lane.
struct Least {
    first: Lanes,
    second: Lanes,
    holder: [usize; LANES],
}

impl Least {
    fn of(values: impl Iterator<Item = Lanes>) -> Self {
        let mut least = Self {
            first: [f64::INFINITY; LANES],
            second: [f64::INFINITY; LANES],
            holder: [0; LANES],
        };
        for (m, values) in values.enumerate() {
            for (lane, value) in values.into_iter().enumerate() {
                least.second[lane] = least.second[lane].min(greater(least.first[lane], value));
                if value < least.first[lane] {
                    (least.first[lane], least.holder[lane]) = (value, m);
                }
            }
        }
        least
    }

    fn without(&self, m: usize) -> Lanes {
        lanes(|lane| if self.holder[lane] == m { self.second[lane] } else { self.first[lane] })
    }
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
        let (problem, regrets) = (&decision.problem, decision.regrets());
        let least = regrets.worst(regrets.minimax_pick());
        let doubted: Vec<usize> =
            (0..problem.candidates).filter(|&m| screened[m] && regrets.worst(m) > least).collect();
        if doubted.is_empty() || draws < FEWEST_DRAWS || problem.scale == Scale::Range {
            return None;
        }
        let oracles: Vec<usize> = problem
            .spans
            .iter()
            .enumerate()
            .map(|(t, span)| problem.method_with(t, span.best))
            .collect();
        let error = |t: usize, m: usize| {
            decision.rule.weight(t) * noise.pair(problem, t, m, oracles[t]).error
        };
        let worst_error = |m: usize| error(regrets.worst_task(m), m);
        let leader_error = worst_error(regrets.minimax_pick());

        let near = |&(t, m): &(usize, usize)| {
            regrets.row(m)[t] + FAR * (error(t, m) + leader_error) >= least
        };
        let cells = (0..regrets.tasks()).flat_map(|t| doubted.iter().map(move |&m| (t, m)));
        let watched: Vec<(usize, usize)> = cells.filter(near).collect();
        let raised = Matrix::from_fn(regrets.tasks(), problem.methods.len(), |t, m| {
            let (error, _) =
                noise.difference((1.0, noise.cell(t, m)), (1.0, noise.cell(t, oracles[t])));
            let raised = problem.utility.row(t)[m] + BEST_MARGIN * error;
            // A missing score stays NaN.
            if raised > problem.spans[t].best { problem.spans[t].best } else { raised }
        });
        let behind = |m: usize| {
            (regrets.worst(m) - least - RIVAL_MARGIN * worst_error(m).hypot(leader_error)).max(0.0)
        };
        let behind_leader = (0..problem.candidates).map(behind).collect();
        (watched.len() * draws <= MOST_KEPT).then_some(Self {
            decision,
            noise,
            least,
            raised,
            behind_leader,
            watched,
        })
    }

    pub fn trial(&self, errors: &Matrix<Lanes>) -> Trial {
        let (problem, regrets) = (&self.decision.problem, self.decision.regrets());
        let change = |t: usize, m: usize, best: &Lanes| {
            let (score, error, span) =
                (problem.utility.row(t)[m], errors.row(t)[m], problem.spans[t]);
            let regret = |lane: usize| span.gap(problem.scale, best[lane], score + error[lane]);
            lanes(|lane| self.decision.rule.weight(t) * regret(lane) - regrets.row(m)[t])
        };
        let rival = |m: usize, best: &Lanes| {
            change(regrets.worst_task(m), m, best).map(|change| change + self.behind_leader[m])
        };
        let plain_best: Vec<Lanes> = (0..regrets.tasks())
            .map(|t| best_score(problem.utility.row(t), errors.row(t)))
            .collect();
        let rivals: Vec<Lanes> =
            (0..problem.candidates).map(|m| rival(m, &plain_best[regrets.worst_task(m)])).collect();

        let mut trial = Vec::with_capacity(self.watched.len());
        for cells in self.watched.chunk_by(|a, b| a.0 == b.0) {
            let t = cells[0].0;
            let best = best_score(self.raised.row(t), errors.row(t));
            // A rival whose worst task is this one has the same best score, so that it cancels.
            let here =
                |m: usize| if regrets.worst_task(m) == t { rival(m, &best) } else { rivals[m] };
            let least = Least::of((0..problem.candidates).map(here));
            trial.extend(cells.iter().map(|&(_, m)| {
                let (own, others) = (change(t, m, &best), least.without(m));
                lanes(|lane| own[lane] - others[lane])
            }));
        }
        trial
    }

    /// The methods whose test rejects at level `alpha`.
    pub fn rejected(&self, trials: &[Trial], alpha: f64) -> Vec<usize> {
        let draws = trials.len() * LANES;
        let mut cells_of = vec![Vec::new(); self.behind_leader.len()];
        self.watched.iter().enumerate().for_each(|(cell, &(_, m))| cells_of[m].push(cell));
        let inflation: Vec<Vec<f64>> =
            (0..self.raised.rows()).into_par_iter().map(|t| self.inflation(t, draws)).collect();
        let rejects =
            |&m: &usize| self.p_value(m, &cells_of[m], trials, &inflation) <= LEVEL * alpha;
        (0..cells_of.len())
            .into_par_iter()
            .filter(|&m| !cells_of[m].is_empty())
            .filter(rejects)
            .collect()
    }

    /// The statistic is the greatest, over a method's watched cells, of the studentised excess of
    /// its regret over the least worst regret.
    fn p_value(&self, m: usize, cells: &[usize], trials: &[Trial], inflation: &[Vec<f64>]) -> f64 {
        let (regrets, draws) = (self.decision.regrets(), trials.len() * LANES);
        let (mut observed, mut simulated) = (f64::NEG_INFINITY, vec![f64::NEG_INFINITY; draws]);
        for &cell in cells {
            let t = self.watched[cell].0;
            let changes: Vec<f64> = trials.iter().flat_map(|trial| trial[cell]).collect();
            let bias = changes.iter().sum::<f64>() / draws as f64;
            let error =
                numeric::norm(changes.iter().map(|change| change - bias)) / (draws as f64).sqrt();
            // A floor on the error keeps rounding from passing for evidence.
            let error = error.max(numeric::REGRET_TIE * regrets.worst(m));
            let excess = regrets.row(m)[t] - self.least;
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
        let freedom = (0..self.raised.cols())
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

fn best_score(scores: &[f64], errors: &[Lanes]) -> Lanes {
    let mut best = [f64::NEG_INFINITY; LANES];
    for (score, error) in scores.iter().zip(errors) {
        best = lanes(|lane| greater(best[lane], score + error[lane]));
    }
    best
}
