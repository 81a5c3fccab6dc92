//! The pick for a task mix that is known only to lie near a prior.

mod kl;
mod switches;
mod tv;

use switches::Switches;
pub use tv::top_mass;

use crate::{Divergence, PathPoint, RadiusCurve, problem::Problem, regret_matrix::RegretMatrix};

/// The points, besides the switches, at which the curves are drawn.
const CURVE_STEPS: usize = 50;
/// The leading methods' curves join those of the path until there are this many.
const FEWEST_CURVES: usize = 4;

/// The task mixes within a distance of a prior.
#[derive(Clone, Copy, PartialEq)]
pub struct Ball {
    pub divergence: Divergence,
    pub radius: f64,
}

impl Ball {
    /// The greatest expected regret over the ball, from `(task, regret)` pairs given worst first.
    pub fn worst(
        self,
        worst_first: impl Iterator<Item = (usize, f64)> + Clone,
        prior: &[f64],
    ) -> f64 {
        match self.divergence {
            Divergence::Tv => tv::worst(worst_first, prior, self.radius),
            Divergence::Kl => kl::worst(worst_first, prior, self.radius),
        }
    }
}

/// The pick along the radius, and the curves of the methods that it passes through.
pub fn radius_curve(
    problem: &Problem,
    regrets: &RegretMatrix,
    prior: &[f64],
    divergence: Divergence,
) -> RadiusCurve {
    let (Switches(switches), end) = match divergence {
        Divergence::Tv => (tv::switches(regrets, prior), 1.0),
        Divergence::Kl => (kl::switches(regrets, prior), kl::last_radius(prior)),
    };
    let worst =
        |m: usize, radius: f64| Ball { divergence, radius }.worst(regrets.worst_first(m), prior);
    let grid = (0..=CURVE_STEPS).map(|step| end * step as f64 / CURVE_STEPS as f64);
    let mut radii: Vec<f64> = grid.chain(switches.iter().map(|&(radius, _)| radius)).collect();
    radii.sort_by(f64::total_cmp);
    radii.dedup();

    let mut drawn = Vec::new();
    let on_path = switches.iter().map(|&(_, pick)| pick);
    for (at, m) in on_path.chain(regrets.minimax_order.iter().copied()).enumerate() {
        if (at < switches.len() || drawn.len() < FEWEST_CURVES) && !drawn.contains(&m) {
            drawn.push(m);
        }
    }
    let curve =
        |m: usize| (problem.method_name(m), radii.iter().map(|&radius| worst(m, radius)).collect());
    let point = |&(radius, m): &(f64, usize)| PathPoint {
        radius,
        pick: problem.method_name(m),
        worst_regret: worst(m, radius),
    };
    RadiusCurve {
        divergence,
        path: switches.iter().map(point).collect(),
        worst_regret: drawn.into_iter().map(curve).collect(),
        radii,
    }
}
