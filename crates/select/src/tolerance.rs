//! How unequal the task weights may be before the minimax pick gives way.

use crate::{WeightTolerance, contest::Contest, numeric::tied, problem::Problem};

/// The least, over rivals `j` and tasks `t` with `R[j,t] < R[m,t]`, of
/// `max(1, max_{s≠t} R[j,s] / R[m,t])`: the factor by which `t` must outweigh the other tasks.
pub fn weight_tolerance(problem: &Problem, contest: &Contest) -> WeightTolerance {
    let pick = contest.leader();
    let mut first: Option<(f64, usize, usize)> = None;
    for &rival in &contest.standings[1..] {
        for (t, mine) in
            contest.falling(pick).filter(|&(t, mine)| contest.regret.row(rival)[t] < mine)
        {
            let elsewhere =
                contest.falling(rival).find(|&(s, _)| s != t).map_or(0.0, |(_, regret)| regret);
            let ratio = (elsewhere / mine).clamp(1.0, f64::MAX);
            if first.is_none_or(|(least, ..)| ratio < least && !tied(ratio, least)) {
                first = Some((ratio, t, rival));
            }
        }
    }
    WeightTolerance {
        ratio: first.map(|(ratio, ..)| ratio),
        task: first.map(|(_, t, _)| problem.task_name(t)),
        rival: first.map(|(.., rival)| problem.method_name(rival)),
        method: problem.method_name(pick),
    }
}
