//! The augmented Lagrangian method with semismooth Newton steps, for any loss and any penalty.
//!
//! In each round Newton's method minimises the [`Smoothed`] objective. Then the anchors move to the
//! maximisers and the smoothing shrinks. Only the rows near a kink of the loss enter the Hessian.

use regretless_kernels::vector::{axpy, dot};

use super::newton_system::NewtonSystem;
use super::problem::{Point, Problem, Solution};
use super::search::step_length;
use super::smoothed::Smoothed;
use crate::error::Error;

const MOST_ROUNDS: usize = 100;
const MOST_STEPS: usize = 40;
/// Below this range the anchors barely move; above it, rounding in the scores drowns the shift.
const REACHES: (f64, f64) = (0.1, 1e6);

pub(super) fn solve(problem: Problem, start: Point) -> Result<Solution, Error> {
    let mut best = problem.certify(start)?;
    if best.is_converged() {
        return Ok(best);
    }
    // The nearer the start, the less smoothing it needs.
    let reach =
        (0.3 / best.relative_gap()).clamp(1.0, 10.0).max((0.1 * best.point.reach).min(30.0));
    let mut newton =
        Newton { smoothed: Smoothed::new(problem, &best, reach), damping: 0.2, laxity: 0.01 };
    for _ in 0..MOST_ROUNDS {
        let mut steps = 0;
        while steps < MOST_STEPS && newton.advance(steps == 0) {
            regretless_kernels::stop::point();
            steps += 1;
        }
        let before = best.relative_gap();
        best = problem.best_of(best, problem.certify(newton.smoothed.point())?);
        if best.is_converged() {
            break;
        }
        // On ill-conditioned features a small gradient can still be far from the minimum.
        if best.relative_gap() > 0.7 * before {
            newton.laxity = (0.1 * newton.laxity).max(1e-10);
        }
        // A long reach makes for few rounds, but hard ones.
        let growth = match steps {
            // So near the end, easy rounds that gain nothing are limited by rounding.
            0..=3 if before < 1e-4 && best.relative_gap() >= before => 0.25,
            0..=3 => 4.0,
            4..15 => 3.0,
            15..MOST_STEPS => 2.0,
            _ => 0.5,
        };
        newton.smoothed.move_anchors((growth * newton.smoothed.reach).clamp(REACHES.0, REACHES.1));
    }
    Ok(best)
}

struct Newton<'a> {
    smoothed: Smoothed<'a>,
    /// The Hessian is often singular, so this multiple of the gradient's size is added to it.
    damping: f64,
    /// A round ends when the squared gradient is below this multiple of the charge.
    laxity: f64,
}

impl Newton<'_> {
    /// Takes one step. Returns false when the round should end instead of taking another.
    fn advance(&mut self, is_first: bool) -> bool {
        let Problem { design, risk, .. } = self.smoothed.problem;
        let gradient = self.smoothed.gradient();
        let scaled = gradient
            .iter()
            .zip(&self.smoothed.squares)
            .map(|(slope, square)| slope * slope / square);
        let squared_size: f64 = scaled.sum();
        if !is_first && squared_size <= self.laxity * self.smoothed.charge() {
            return false;
        }
        let Some(step) = self.direction(&gradient, squared_size.sqrt()) else { return false };
        let (coefficients, intercept) = step.split_at(step.len() - risk.scores());
        let change = design.scores(coefficients, intercept);
        let (first_slope, weighted, mut taken) =
            (dot(&gradient, &step), risk.weighted(&change), 0.0);
        let length = step_length(first_slope, 1e-13, |length| {
            self.smoothed.travel(length - std::mem::replace(&mut taken, length), &step, &change);
            self.smoothed.slope(&step, &weighted)
        });
        // Marquardt's rule: a step that had to be cut short calls for more damping.
        self.damping = (self.damping * (0.25 / length).clamp(0.2, 4.0)).clamp(1e-8, 1e4);
        length > 0.0 && -first_slope > 1e-22
    }

    /// The damped Newton step. If rounding spoils it, it is tried again with more damping.
    fn direction(&self, gradient: &[f64], size: f64) -> Option<Vec<f64>> {
        let Smoothed { problem, reach, .. } = self.smoothed;
        let (bends, count) = (&self.smoothed.bends(), gradient.len() - problem.risk.scores());
        // The least damping keeps the system solvable. A smooth loss needs to see faint curvature.
        let trace = dot(&bends.directions, &bends.directions).max(1e-3 * reach * size);
        let least = trace * if problem.risk.is_smooth() { 1e-14 } else { 1e-11 };
        [1.0, 1e3, 1e6].into_iter().find_map(|caution| {
            let mut curvature = self.smoothed.curvature.clone();
            let damping = caution * (self.damping * size).max(least);
            axpy(&mut curvature.diagonal, damping, &self.smoothed.squares);
            curvature.diagonal[..count]
                .iter_mut()
                .for_each(|value| *value += 2.0 * problem.penalty.ridge);
            let held = if problem.risk.has_intercept { gradient.len() } else { count };
            curvature.diagonal[held..].fill(1e100);
            let system = NewtonSystem { problem, bends, curvature: &curvature };
            let mut step = system.solve(gradient.iter().map(|slope| -slope).collect())?;
            step[held..].fill(0.0);
            (dot(&step, gradient) < 0.0).then_some(step)
        })
    }
}
