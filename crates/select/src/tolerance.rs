//! How unequal the task weights may be before the minimax pick gives way.

use crate::{WeightTolerance, numeric::tied, problem::Problem, regret_matrix::RegretMatrix};

/// Enough extra weight to turn a tie into a loss.
const JUST_PAST: f64 = 1.0 + 1e-9;

/// The least factor by which one task must outweigh the others for a rival to be picked.
pub fn weight_tolerance(problem: &Problem, regrets: &RegretMatrix) -> WeightTolerance {
    let overtakings: Vec<_> = regrets.minimax_order[1..]
        .iter()
        .filter_map(|&rival| Overtaking::by(regrets, rival))
        .collect();
    let first = overtakings
        .iter()
        .reduce(|a, b| if b.ratio < a.ratio && !tied(a.ratio, b.ratio) { b } else { a });
    // Several rivals may overtake the pick at once.
    let successor = first.and_then(|&Overtaking { ratio, task, .. }| {
        let weighted = |&rival: &usize| {
            let mut row = regrets.row(rival).to_vec();
            row[task] *= (ratio * JUST_PAST).min(f64::MAX);
            row.sort_unstable_by(|a, b| b.total_cmp(a));
            row.into_iter().map(f64::to_bits).collect::<Vec<_>>()
        };
        let level = overtakings.iter().filter(|found| tied(found.ratio, ratio));
        level.map(|found| found.rival).min_by_key(weighted)
    });
    WeightTolerance {
        ratio: first.map(|found| found.ratio),
        task: first.map(|found| problem.task_name(found.task)),
        rival: successor.map(|rival| problem.method_name(rival)),
        method: problem.method_name(regrets.minimax_pick()),
    }
}

/// A rival overtakes the pick once `task` weighs more than `ratio` times the others.
struct Overtaking {
    rival: usize,
    task: usize,
    ratio: f64,
}

impl Overtaking {
    /// Tasks on which the two have equal regrets cancel in the tie-break, whatever their weights.
    /// So the pick's worst task among those it loses must outweigh the rival's among those it loses.
    fn by(regrets: &RegretMatrix, rival: usize) -> Option<Self> {
        let worst_loss = |loser: usize, winner: usize| {
            regrets.worst_first(loser).find(|&(t, regret)| regret > regrets.row(winner)[t])
        };
        let (task, own) = worst_loss(regrets.minimax_pick(), rival)?;
        let other = worst_loss(rival, regrets.minimax_pick()).map_or(0.0, |(_, regret)| regret);
        Some(Self { rival, task, ratio: (other / own).clamp(1.0, f64::MAX) })
    }
}
