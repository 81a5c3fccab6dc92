//! Total variation: the adversary moves mass from the lowest regrets to the highest.
//!
//! A method's worst expected regret is piecewise linear in the radius, so the switch points are
//! intersections of line segments.

use super::switches::{SAME_RADIUS, Switches};
use crate::{numeric::tied, regret_matrix::RegretMatrix};

/// `Σ share · regret` over the first `mass` of a task mix.
pub fn top_mass(
    worst_first: impl Iterator<Item = (usize, f64)>,
    mix: &[f64],
    mut mass: f64,
) -> f64 {
    let mut sum = 0.0;
    for (t, regret) in worst_first {
        if mix[t] >= mass {
            return sum + mass * regret;
        }
        sum += mix[t] * regret;
        mass -= mix[t];
    }
    sum
}

pub fn worst(
    worst_first: impl Iterator<Item = (usize, f64)> + Clone,
    prior: &[f64],
    radius: f64,
) -> f64 {
    let highest = worst_first.clone().next().map_or(0.0, |(_, regret)| regret);
    radius * highest + top_mass(worst_first, prior, 1.0 - radius)
}

/// The corners `(radius, worst expected regret)` of one method's curve, from radius 0 to 1.
struct Curve(Vec<(f64, f64)>);

impl Curve {
    fn new(regrets: &RegretMatrix, m: usize, prior: &[f64]) -> Self {
        let highest = regrets.worst(m);
        let (mut radius, mut value) = (0.0, worst(regrets.worst_first(m), prior, 0.0));
        let mut corners = vec![(radius, value)];
        for (t, regret) in
            regrets.worst_first(m).rev().filter(|&(t, regret)| prior[t] > 0.0 && regret < highest)
        {
            radius += prior[t];
            value += prior[t] * (highest - regret);
            corners.push((radius.min(1.0), value));
        }
        corners.push((1.0, highest));
        Self(corners)
    }

    /// The value at a radius, and the next corner that is clearly beyond it. `cursor` remembers
    /// the segment, so radii must not fall from call to call.
    fn at(&self, cursor: &mut usize, radius: f64) -> (f64, f64) {
        let corners = &self.0;
        while *cursor + 2 < corners.len() && corners[*cursor + 1].0 <= radius {
            *cursor += 1;
        }
        let ((from, low), (to, high)) = (corners[*cursor], corners[*cursor + 1]);
        let value =
            if to > from { low + (high - low) * ((radius - from) / (to - from)) } else { high };
        let next =
            corners[*cursor + 1..].iter().map(|&(at, _)| at).find(|&at| at > radius + SAME_RADIUS);
        (value, next.unwrap_or(1.0))
    }
}

/// The first radius in `from..until` just past which `rival` is preferred to `pick`.
fn overtakes(pick: &Curve, rival: &Curve, wins_ties: bool, from: f64, until: f64) -> Option<f64> {
    let mut cursors = (0, 0);
    let mut gap = |radius: f64| {
        let ((mine, my_next), (theirs, their_next)) =
            (pick.at(&mut cursors.0, radius), rival.at(&mut cursors.1, radius));
        (if tied(mine, theirs) { 0.0 } else { theirs - mine }, my_next.min(their_next))
    };
    let (mut start, (mut before, mut end)) = (from, gap(from));
    while start < until - SAME_RADIUS {
        let (after, next) = gap(end);
        if before > 0.0 && after < 0.0 {
            return Some(start + (end - start) * (before / (before - after)))
                .filter(|&radius| radius < until);
        }
        if before < 0.0 || after < 0.0 || (wins_ties && before == 0.0 && after == 0.0) {
            return Some(start);
        }
        (start, before, end) = (end, after, next);
    }
    None
}

pub(super) fn switches(regrets: &RegretMatrix, prior: &[f64]) -> Switches {
    let curves: Vec<Curve> =
        (0..regrets.methods()).map(|m| Curve::new(regrets, m, prior)).collect();
    let (mut radius, mut pick) = (0.0, regrets.minimax_pick());
    let mut switches = Switches::default();
    // The methods already passed at this very radius, which rounding must not bring back.
    let mut passed = Vec::new();
    loop {
        switches.push(radius, pick);
        passed.push(pick);
        let mut first = None;
        for &rival in &regrets.minimax_order {
            let from = if passed.contains(&rival) { radius + 2.0 * SAME_RADIUS } else { radius };
            let until = first.map_or(1.0, |(radius, _)| radius);
            let wins_ties = regrets.place[rival] < regrets.place[pick];
            first = overtakes(&curves[pick], &curves[rival], wins_ties, from, until)
                .map(|at| (at, rival))
                .or(first);
        }
        let Some((at, rival)) = first else { break };
        if at > radius {
            passed.clear();
        }
        (radius, pick) = (at, rival);
    }
    switches.push(1.0, regrets.minimax_pick());
    switches
}
