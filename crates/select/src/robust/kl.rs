//! Kullback–Leibler divergence: the adversary tilts the prior, `q ∝ p · exp(β · regret)`.

use super::switches::Switches;
use crate::{numeric, regret_matrix::RegretMatrix};

/// The radii searched for changes of pick, evenly spaced in their square root.
const SEARCH_STEPS: usize = 1000;
/// How closely a change of pick is located.
const PRECISION: f64 = 1e-11;

pub fn worst(worst_first: impl Iterator<Item = (usize, f64)>, prior: &[f64], radius: f64) -> f64 {
    let mut points: Vec<(f64, f64)> =
        worst_first.map(|(t, regret)| (prior[t], regret)).filter(|&(p, _)| p > 0.0).collect();
    let (Some(&(_, highest)), Some(&(_, lowest))) = (points.first(), points.last()) else {
        return 0.0;
    };
    let on_top: f64 =
        points.iter().take_while(|&&(_, regret)| regret == highest).map(|&(p, _)| p).sum();
    if highest == lowest || radius >= -on_top.ln() {
        return highest;
    }
    if radius == 0.0 {
        return points.iter().map(|(p, regret)| p * regret).sum();
    }
    let width = highest - lowest;
    points.iter_mut().for_each(|(_, regret)| *regret = (*regret - highest) / width);
    (highest + width * tilted_mean(&points, radius).min(0.0)).max(lowest)
}

/// The prior tilted by `beta`, over values in [−1, 0].
struct Tilt {
    mean: f64,
    variance: f64,
    divergence: f64,
}

impl Tilt {
    fn new(points: &[(f64, f64)], beta: f64) -> Self {
        let (mut total, mut first, mut second) = (0.0, 0.0, 0.0);
        for &(p, value) in points {
            let mass = p * (beta * value).exp();
            total += mass;
            first += mass * value;
            second += mass * value * value;
        }
        let mean = first / total;
        Self {
            mean,
            variance: (second / total - mean * mean).max(0.0),
            divergence: beta * mean - total.ln(),
        }
    }
}

/// The mean under the tilt whose divergence is `radius`, by Newton's method within a bracket.
fn tilted_mean(points: &[(f64, f64)], radius: f64) -> f64 {
    let unweighted = Tilt::new(points, 0.0);
    if radius < 1e-11 {
        // Here the divergence drowns in rounding, and its quadratic term is enough.
        return unweighted.mean + (2.0 * radius * unweighted.variance).sqrt();
    }
    let (mut low, mut high) = (0.0, f64::INFINITY);
    let mut beta = (2.0 * radius / unweighted.variance).sqrt().min(50.0);
    let mut value = 0.0;
    for _ in 0..200 {
        let tilt = Tilt::new(points, beta);
        let excess = tilt.divergence - radius;
        // The dual objective, whose error is of second order in the excess.
        value = tilt.mean - excess / beta;
        if excess.abs() <= 1e-9 * radius + 1e-15 {
            break;
        }
        *(if excess < 0.0 { &mut low } else { &mut high }) = beta;
        let newton = beta - excess / (beta * tilt.variance);
        let ceiling = high.min(8.0 * beta);
        beta = if newton > low && newton < ceiling { newton } else { low.midpoint(ceiling) };
    }
    value
}

/// A radius from which on all mass can go to any one task.
pub fn last_radius(prior: &[f64]) -> f64 {
    (-numeric::min(prior.iter().copied().filter(|&p| p > 0.0)).ln()).max(1.0)
}

struct Search<'a> {
    regrets: &'a RegretMatrix,
    prior: &'a [f64],
    switches: Switches,
}

/// The pick at one radius, with a lower bound on every method's value from there on.
#[derive(Clone)]
struct Stop {
    radius: f64,
    pick: usize,
    floors: Vec<f64>,
}

impl Search<'_> {
    /// Values rise with the radius, so a method already above the best need not be computed.
    fn advance(&self, from: &Stop, radius: f64) -> Stop {
        let value = |m: usize| worst(self.regrets.worst_first(m), self.prior, radius);
        let Stop { mut pick, mut floors, .. } = from.clone();
        floors[pick] = value(pick);
        for &m in self.regrets.minimax_order.iter().filter(|&&m| m != from.pick) {
            let preferred = |floors: &[f64]| match numeric::tied(floors[m], floors[pick]) {
                true => self.regrets.place[m] < self.regrets.place[pick],
                false => floors[m] < floors[pick],
            };
            if preferred(&floors) {
                floors[m] = value(m);
                pick = if preferred(&floors) { m } else { pick };
            }
        }
        Stop { radius, pick, floors }
    }

    fn bisect(&mut self, low: &Stop, high: &Stop) {
        if low.pick == high.pick {
            return;
        }
        if high.radius - low.radius <= PRECISION {
            return self.switches.push(high.radius, high.pick);
        }
        let middle = self.advance(low, low.radius.midpoint(high.radius));
        self.bisect(low, &middle);
        self.bisect(&middle, high);
    }
}

pub(super) fn switches(regrets: &RegretMatrix, prior: &[f64]) -> Switches {
    let mut search = Search { regrets, prior, switches: Switches::default() };
    let start =
        Stop { radius: 0.0, pick: regrets.minimax_pick(), floors: vec![0.0; regrets.methods()] };
    let mut low = search.advance(&start, 0.0);
    search.switches.push(0.0, low.pick);
    let last = last_radius(prior);
    for step in 1..=SEARCH_STEPS {
        let high = search.advance(&low, last * (step as f64 / SEARCH_STEPS as f64).powi(2));
        search.bisect(&low, &high);
        low = high;
    }
    search.switches
}
