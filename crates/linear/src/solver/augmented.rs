//! The augmented Lagrangian method with semismooth Newton steps, for any loss and any penalty
//! (after Li, Sun and Toh, 2018).
//!
//! A piecewise linear loss is a maximum over the adversary's shift, and a norm is a maximum over a
//! multiplier `U` in its dual ball. Charging both for leaving their last values makes the objective
//! smooth. Newton's method minimises that, the maximisers become the new anchors, and the charge
//! falls. Only rows near a kink enter the Hessian, and the zeros of the result are exact.

use regretless_kernels::vector::{axpy, dot};

use super::newton_system::NewtonSystem;
use super::problem::{Point, Problem, Solution};
use super::search::step_length;
use crate::Error;
use crate::loss::{Response, Smoothing};
use crate::penalty::{Block, Curvature};

const MOST_ROUNDS: usize = 100;
const MOST_STEPS: usize = 40;
/// Past this reach, rounding in the scores drowns the adversary's shift.
const LONGEST_REACH: f64 = 1e6;

pub(super) fn solve(problem: Problem, start: Point) -> Result<Solution, Error> {
    let mut best = problem.certify(start)?;
    if best.is_converged() {
        return Ok(best);
    }
    let mut state = State::new(problem, &best);
    for _ in 0..MOST_ROUNDS {
        let mut steps = 0;
        while steps < MOST_STEPS && state.advance(steps == 0) {
            problem.check_cancel()?;
            steps += 1;
        }
        let found = problem.certify(state.move_anchors())?;
        best = problem.best_of(best, found);
        if best.is_converged() {
            break;
        }
        let growth = if steps <= 3 {
            8.0
        } else if steps < 15 {
            3.0
        } else {
            1.0
        };
        state.reach = (state.reach * growth).min(LONGEST_REACH);
        state.respond();
    }
    Ok(best)
}

struct State<'a> {
    problem: Problem<'a>,
    /// The coefficients, then the intercepts.
    unknowns: Vec<f64>,
    /// The mean square of each unknown's column.
    squares: Vec<f64>,
    scores: Vec<f64>,
    /// The inverse of the charge for leaving the anchors.
    reach: f64,
    shift_anchor: Vec<f64>,
    multiplier_anchor: Vec<f64>,
    /// The maximisers at `unknowns`.
    response: Response,
    multipliers: Vec<f64>,
    /// The Hessian of the smoothed penalty.
    curvature: Curvature,
    /// Whether each block's multiplier is on its sphere, so that the block is in the model.
    is_active: Vec<bool>,
}

impl<'a> State<'a> {
    fn new(problem: Problem<'a>, start: &Solution) -> Self {
        let Point { coefficients, intercept, shift, reach } = &start.point;
        let unknowns = [&coefficients[..], intercept].concat();
        let square = |&scale: &f64| if scale > 0.0 { scale * scale } else { 1.0 };
        let mut squares: Vec<f64> = problem.design.scales().iter().map(square).collect();
        squares = squares.repeat(intercept.len());
        squares.resize(unknowns.len(), 1.0);
        let share = problem.allowed_share(&start.drift);
        let blocks = &problem.penalty.blocks;
        let held = if blocks.is_empty() { 0.0 } else { -share };
        let multipliers: Vec<f64> = start.drift.iter().map(|drift| held * drift).collect();
        let closeness = start.scale / start.gap();
        let mut state = Self {
            problem,
            squares,
            scores: problem.scores(&start.point),
            reach: (0.3 * closeness).clamp(1.0, 10.0).max((0.1 * reach).min(30.0)),
            response: Response { shift: shift.clone(), curvature: shift.clone() },
            shift_anchor: shift.clone(),
            multiplier_anchor: multipliers.clone(),
            multipliers,
            curvature: Curvature::uniform(unknowns.len(), 0.0),
            is_active: vec![false; blocks.len()],
            unknowns,
        };
        state.respond();
        state
    }

    fn smoothing(&self) -> Smoothing<'_> {
        Smoothing { anchor: &self.shift_anchor, reach: self.reach }
    }

    /// The reach of a block's multiplier, in the units of its columns.
    fn stiffness(&self, block: &Block) -> f64 {
        0.1 * self.reach * block.of(&self.squares).sum::<f64>() / block.len as f64
    }

    /// Finds the maximisers at the current unknowns and scores.
    fn respond(&mut self) {
        let Problem { risk, penalty, .. } = self.problem;
        let smoothing = Smoothing { anchor: &self.shift_anchor, reach: self.reach };
        risk.respond_into(&self.scores, smoothing, &mut self.response);
        self.curvature.blocks.clear();
        let (dual, mut scratch) = (penalty.norm.dual(), Vec::new());
        for (index, block) in penalty.blocks.iter().enumerate() {
            let stiffness = self.stiffness(block);
            scratch.clear();
            scratch.extend(
                block.places().map(|k| self.multiplier_anchor[k] + stiffness * self.unknowns[k]),
            );
            scratch.resize(3 * block.len, 1.0);
            let (point, rest) = scratch.split_at_mut(block.len);
            let (diagonal, normal) = rest.split_at_mut(block.len);
            self.is_active[index] = dual.project(block.radius, point, diagonal, normal);
            for (k, place) in block.places().enumerate() {
                self.multipliers[place] = point[k];
                self.curvature.diagonal[place] = stiffness * diagonal[k];
            }
            if self.is_active[index] && block.len > 1 {
                let root = stiffness.sqrt();
                block
                    .places()
                    .zip(normal)
                    .for_each(|(place, n)| self.curvature.normals[place] = root * *n);
                self.curvature.blocks.push(*block);
            }
        }
    }

    fn gradient(&self) -> Vec<f64> {
        let Problem { risk, penalty, .. } = self.problem;
        let mut gradient = self.problem.drift(&self.response.shift);
        axpy(&mut gradient, 1.0, &self.multipliers);
        axpy(&mut gradient, 2.0 * penalty.ridge, &self.unknowns[..self.multipliers.len()]);
        if risk.has_intercept {
            gradient.extend(risk.column_means(&self.response.shift));
        }
        gradient.resize(self.unknowns.len(), 0.0);
        gradient
    }

    /// The charge that the maximisers pay for being away from their anchors.
    fn charge(&self) -> f64 {
        let Problem { risk, penalty, .. } = self.problem;
        let of_block = |block: &Block| {
            let moves = block.places().map(|k| self.multipliers[k] - self.multiplier_anchor[k]);
            moves.map(|change| change * change).sum::<f64>() / self.stiffness(block)
        };
        let mut charge = penalty.blocks.iter().map(of_block).sum();
        if !risk.loss.is_smooth() {
            let pairs = self.response.shift.iter().zip(&self.shift_anchor);
            let squares: Vec<f64> = pairs.map(|(new, old)| (new - old) * (new - old)).collect();
            charge += risk.column_means(&squares).iter().sum::<f64>() / self.reach;
        }
        charge
    }

    /// Newton's step, damped by the size of the gradient, since the Hessian is often singular.
    fn direction(&self, gradient: &[f64], size: f64) -> Option<Vec<f64>> {
        let Problem { risk, penalty, .. } = self.problem;
        let bends = &risk.bends(&self.response, self.smoothing());
        let least = 1e-11 * dot(&bends.directions, &bends.directions).max(1e-3 * self.reach * size);
        [1.0, 1e3, 1e6].into_iter().find_map(|caution| {
            let damping = caution * (0.2 * size).max(least);
            let mut curvature = self.curvature.clone();
            axpy(&mut curvature.diagonal, damping, &self.squares);
            let (coefficients, intercepts) =
                curvature.diagonal.split_at_mut(self.multipliers.len());
            coefficients.iter_mut().for_each(|value| *value += 2.0 * penalty.ridge);
            if !risk.has_intercept {
                intercepts.fill(f64::MAX);
            }
            let system = NewtonSystem { problem: self.problem, bends, curvature: &curvature };
            let mut step = system.solve(gradient.iter().map(|slope| -slope).collect())?;
            if !risk.has_intercept {
                step[self.multipliers.len()..].fill(0.0);
            }
            (dot(&step, gradient) < 0.0).then_some(step)
        })
    }

    /// Takes one Newton step. Returns false when the anchors should move instead of another.
    fn advance(&mut self, is_first: bool) -> bool {
        let Problem { design, risk, penalty, .. } = self.problem;
        let gradient = self.gradient();
        let size: f64 = gradient.iter().zip(&self.squares).map(|(g, square)| g * g / square).sum();
        if !is_first && size <= 0.01 * self.charge() * self.reach.min(1.0) / 1.0 {
            return false;
        }
        let Some(step) = self.direction(&gradient, size.sqrt()) else { return false };
        let (coefficients, intercept) = step.split_at(self.multipliers.len());
        let change = design.scores(coefficients, intercept);
        let (first_slope, weighted) = (dot(&gradient, &step), risk.weighted(&change));
        let mut taken = 0.0;
        let length = step_length(first_slope, 0.1, |length| {
            axpy(&mut self.unknowns, length - taken, &step);
            axpy(&mut self.scores, length - taken, &change);
            taken = length;
            self.respond();
            let ridge =
                2.0 * penalty.ridge * dot(&self.unknowns[..coefficients.len()], coefficients);
            dot(&self.response.shift, &weighted) + dot(&self.multipliers, coefficients) + ridge
        });
        length > 0.0 && -first_slope > (0.0 * self.charge()).max(1e-22)
    }

    /// Anchors at the maximisers, and gives them with the coefficients that they imply.
    fn move_anchors(&mut self) -> Point {
        let (coefficients, intercept) = self.unknowns.split_at(self.multipliers.len());
        let mut coefficients = coefficients.to_vec();
        for (block, &is_active) in self.problem.penalty.blocks.iter().zip(&self.is_active) {
            let stiffness = self.stiffness(block);
            for place in block.places() {
                let pulled = self.multiplier_anchor[place] + stiffness * coefficients[place];
                let beyond = (pulled - self.multipliers[place]) / stiffness;
                coefficients[place] = if is_active { beyond } else { 0.0 };
            }
        }
        self.multiplier_anchor.clone_from(&self.multipliers);
        self.shift_anchor.clone_from(&self.response.shift);
        Point {
            coefficients,
            intercept: intercept.to_vec(),
            shift: self.response.shift.clone(),
            reach: self.reach,
        }
    }
}
