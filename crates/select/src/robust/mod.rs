//! The pick for a task mix that is known only to lie near a prior.

mod kl;
mod tv;

use crate::{Divergence, PathPoint, RadiusCurve, contest::Contest, problem::Problem};

/// The points, besides the switches, at which the curves are drawn.
const CURVE_STEPS: usize = 50;
/// The leading methods' curves join those of the path until there are this many.
const FEWEST_CURVES: usize = 4;
/// Radii closer than this are one switch point.
const SAME_RADIUS: f64 = 1e-9;

/// The task mixes within a distance of a prior.
#[derive(Clone, Copy, PartialEq)]
pub struct Ball {
    pub divergence: Divergence,
    pub radius: f64,
}

impl Ball {
    /// The greatest expected regret over the ball, from `(task, regret)` pairs given worst first.
    pub fn worst(self, falling: impl Iterator<Item = (usize, f64)> + Clone, prior: &[f64]) -> f64 {
        match self.divergence {
            Divergence::Tv => tv::worst(falling, prior, self.radius),
            Divergence::Kl => kl::worst(falling, prior, self.radius),
        }
    }
}

/// `Σ share · regret` over the first `mass` of a task mix.
pub fn top_mass(falling: impl Iterator<Item = (usize, f64)>, mix: &[f64], mut mass: f64) -> f64 {
    let mut sum = 0.0;
    for (t, regret) in falling {
        if mix[t] >= mass {
            return sum + mass * regret;
        }
        sum += mix[t] * regret;
        mass -= mix[t];
    }
    sum
}

/// The radii from which on each method is the pick.
#[derive(Default)]
struct Switches(Vec<(f64, usize)>);

impl Switches {
    /// Records a pick. One that held for no length of radius is replaced.
    fn push(&mut self, radius: f64, pick: usize) {
        let replaced = self.0.pop_if(|&mut (last, _)| radius - last < SAME_RADIUS);
        if self.0.last().is_none_or(|&(_, last)| last != pick) {
            self.0.push((replaced.map_or(radius, |(last, _)| last), pick));
        }
    }
}

/// The pick along the radius, and the curves of the methods that it passes through.
pub fn radius_curve(
    problem: &Problem,
    contest: &Contest,
    prior: &[f64],
    divergence: Divergence,
) -> RadiusCurve {
    let (Switches(switches), end) = match divergence {
        Divergence::Tv => (tv::switches(contest, prior), 1.0),
        Divergence::Kl => (kl::switches(contest, prior), kl::last_radius(prior)),
    };
    let worst =
        |m: usize, radius: f64| Ball { divergence, radius }.worst(contest.falling(m), prior);
    let grid = (0..=CURVE_STEPS).map(|step| end * step as f64 / CURVE_STEPS as f64);
    let mut radii: Vec<f64> = grid.chain(switches.iter().map(|&(radius, _)| radius)).collect();
    radii.sort_by(f64::total_cmp);
    radii.dedup();

    let mut drawn = Vec::new();
    let on_path = switches.iter().map(|&(_, pick)| pick);
    for (at, m) in on_path.chain(contest.standings.iter().copied()).enumerate() {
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
