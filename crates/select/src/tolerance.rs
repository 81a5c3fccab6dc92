//! How unequal the task weights may be before the minimax pick gives way.

use crate::{WeightTolerance, contest::Contest, numeric::tied, problem::Problem};

/// Enough extra weight to turn a tie into a loss.
const JUST_PAST: f64 = 1.0 + 1e-9;

/// The least factor by which one task must outweigh the others for a rival to be picked.
pub fn weight_tolerance(problem: &Problem, contest: &Contest) -> WeightTolerance {
    let upsets: Vec<_> =
        contest.standings[1..].iter().filter_map(|&rival| Upset::by(contest, rival)).collect();
    let first = upsets
        .iter()
        .reduce(|a, b| if b.ratio < a.ratio && !tied(a.ratio, b.ratio) { b } else { a });
    // Several rivals may overtake the pick at once.
    let successor = first.and_then(|&Upset { ratio, task, .. }| {
        let weighted = |&rival: &usize| {
            let mut regrets = contest.regret.row(rival).to_vec();
            regrets[task] *= (ratio * JUST_PAST).min(f64::MAX);
            regrets.sort_unstable_by(|a, b| b.total_cmp(a));
            regrets.into_iter().map(f64::to_bits).collect::<Vec<_>>()
        };
        let level = upsets.iter().filter(|upset| tied(upset.ratio, ratio));
        level.map(|upset| upset.rival).min_by_key(weighted)
    });
    WeightTolerance {
        ratio: first.map(|upset| upset.ratio),
        task: first.map(|upset| problem.task_name(upset.task)),
        rival: successor.map(|rival| problem.method_name(rival)),
        method: problem.method_name(contest.leader()),
    }
}

/// A rival overtakes the pick once `task` weighs more than `ratio` times the others.
struct Upset {
    rival: usize,
    task: usize,
    ratio: f64,
}

impl Upset {
    /// Tasks on which the two have equal regrets cancel in the tie-break, whatever their weights.
    /// So the pick's worst task among those it loses must outweigh the rival's among those it loses.
    fn by(contest: &Contest, rival: usize) -> Option<Self> {
        let worst_loss = |loser: usize, winner: usize| {
            contest.falling(loser).find(|&(t, regret)| regret > contest.regret.row(winner)[t])
        };
        let (task, own) = worst_loss(contest.leader(), rival)?;
        let other = worst_loss(rival, contest.leader()).map_or(0.0, |(_, regret)| regret);
        Some(Self { rival, task, ratio: (other / own).clamp(1.0, f64::MAX) })
    }
}
