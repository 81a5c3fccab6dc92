//! The smooth objective that the augmented Lagrangian method minimises in each round.
//!
//! A piecewise linear loss is a maximum over the adversary's shift, and a norm is a maximum over a
//! multiplier in its dual ball. Charging each maximiser for leaving an anchor makes both smooth.

use regretless_kernels::vector::{axpy, dot};

use super::problem::{Point, Problem, Solution};
use crate::loss::{Bends, Response, Smoothing};
use crate::penalty::{Block, Curvature};

/// The smoothed objective, evaluated at one value of the unknowns.
pub(super) struct Smoothed<'a> {
    pub problem: Problem<'a>,
    /// The mean square of each unknown's column.
    pub squares: Vec<f64>,
    /// The inverse of the charge on the shift.
    pub reach: f64,
    /// The Hessian of the smoothed norms.
    pub curvature: Curvature,
    /// The coefficients, then the intercepts.
    unknowns: Vec<f64>,
    scores: Vec<f64>,
    response: Response,
    multipliers: Vec<f64>,
    shift_anchor: Vec<f64>,
    multiplier_anchor: Vec<f64>,
    /// The reach of each block's multiplier, as a multiple of the shift's.
    paces: Vec<f64>,
    /// Whether each block's multiplier is on its sphere, so that the block is in the model.
    is_active: Vec<bool>,
}

impl<'a> Smoothed<'a> {
    /// Anchored at the adversary of `start`.
    pub fn new(problem: Problem<'a>, start: &Solution, reach: f64) -> Self {
        let (Point { coefficients, intercept, shift, .. }, blocks) =
            (&start.point, &problem.penalty.blocks);
        let unknowns = [&coefficients[..], intercept].concat();
        let square = |&scale: &f64| if scale > 0.0 { scale * scale } else { 1.0 };
        let mut squares =
            problem.design.scales().iter().map(square).collect::<Vec<_>>().repeat(intercept.len());
        squares.resize(unknowns.len(), 1.0);
        // A multiplier should cross its ball over about the change of scores that flips a label.
        let pace = |block: &Block| {
            let scale = (block.of(&squares).sum::<f64>() / block.len as f64).sqrt();
            scale * (5.0 * block.radius).clamp(1e-12 * scale, 0.3 * scale)
        };
        let share = if blocks.is_empty() { 0.0 } else { problem.allowed_share(&start.drift) };
        let multipliers: Vec<f64> = start.drift.iter().map(|drift| -share * drift).collect();
        let mut smoothed = Self {
            problem,
            paces: blocks.iter().map(pace).collect(),
            squares,
            reach,
            curvature: Curvature::uniform(unknowns.len(), 0.0),
            unknowns,
            scores: problem.scores(&start.point),
            response: Response { shift: shift.clone(), curvature: shift.clone() },
            shift_anchor: shift.clone(),
            multiplier_anchor: multipliers.clone(),
            multipliers,
            is_active: vec![false; blocks.len()],
        };
        smoothed.maximise();
        smoothed
    }

    /// Moves the unknowns by `length·step`, which moves the scores by `length·change`.
    pub fn travel(&mut self, length: f64, step: &[f64], change: &[f64]) {
        axpy(&mut self.unknowns, length, step);
        axpy(&mut self.scores, length, change);
        self.maximise();
    }

    /// Makes the maximisers the anchors.
    pub fn move_anchors(&mut self, reach: f64) {
        self.multiplier_anchor.clone_from(&self.multipliers);
        self.shift_anchor.clone_from(&self.response.shift);
        self.reach = reach;
        self.maximise();
    }

    fn maximise(&mut self) {
        let Problem { risk, penalty, .. } = self.problem;
        let smoothing = Smoothing { anchor: &self.shift_anchor, reach: self.reach };
        risk.loss.respond(risk, &self.scores, smoothing, &mut self.response);
        self.curvature.blocks.clear();
        let (dual, mut scratch) = (penalty.norm.dual(), Vec::new());
        for (index, block) in penalty.blocks.iter().enumerate() {
            let reach = self.reach * self.paces[index];
            scratch.clear();
            scratch.extend(block.places().map(|place| self.pulled(place, reach)));
            scratch.resize(3 * block.len, 1.0);
            let (point, rest) = scratch.split_at_mut(block.len);
            let (diagonal, normal) = rest.split_at_mut(block.len);
            self.is_active[index] = dual.project(block.radius, point, diagonal, normal);
            for (k, place) in block.places().enumerate() {
                self.multipliers[place] = point[k];
                self.curvature.diagonal[place] = reach * diagonal[k];
            }
            if self.is_active[index] && block.len > 1 {
                for (place, normal) in block.places().zip(normal) {
                    self.curvature.normals[place] = reach.sqrt() * *normal;
                }
                self.curvature.blocks.push(*block);
            }
        }
    }

    /// Where a multiplier would be, but for its ball.
    fn pulled(&self, place: usize, reach: f64) -> f64 {
        self.multiplier_anchor[place] + reach * self.unknowns[place]
    }

    pub fn gradient(&self) -> Vec<f64> {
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

    /// The slope along a step, given its change of the scores times the rows' weights.
    pub fn slope(&self, step: &[f64], weighted_change: &[f64]) -> f64 {
        let count = self.multipliers.len();
        let ridge = 2.0 * self.problem.penalty.ridge * dot(&self.unknowns[..count], &step[..count]);
        dot(&self.response.shift, weighted_change) + dot(&self.multipliers, &step[..count]) + ridge
    }

    /// The Hessian of the smoothed loss.
    pub fn bends(&self) -> Bends {
        self.problem.risk.bends(&self.response, self.reach)
    }

    /// Twice what the maximisers pay for being away from their anchors.
    pub fn charge(&self) -> f64 {
        let Problem { risk, penalty, .. } = self.problem;
        let of_block = |(block, pace): (&Block, &f64)| {
            let moves =
                block.places().map(|place| self.multipliers[place] - self.multiplier_anchor[place]);
            moves.map(|change| change * change).sum::<f64>() / pace
        };
        let mut charge: f64 = penalty.blocks.iter().zip(&self.paces).map(of_block).sum();
        if !risk.is_smooth() {
            let pairs = self.response.shift.iter().zip(&self.shift_anchor);
            let squares: Vec<f64> = pairs.map(|(new, old)| (new - old) * (new - old)).collect();
            charge += risk.column_means(&squares).iter().sum::<f64>();
        }
        charge / self.reach
    }

    /// The adversary, with the coefficients that the multipliers imply, whose zeros are exact.
    pub fn point(&self) -> Point {
        let (coefficients, intercept) = self.unknowns.split_at(self.multipliers.len());
        let mut coefficients = coefficients.to_vec();
        for (index, block) in self.problem.penalty.blocks.iter().enumerate() {
            let reach = self.reach * self.paces[index];
            for place in block.places() {
                let beyond = (self.pulled(place, reach) - self.multipliers[place]) / reach;
                coefficients[place] = if self.is_active[index] { beyond } else { 0.0 };
            }
        }
        let (intercept, shift) = (intercept.to_vec(), self.response.shift.clone());
        Point { coefficients, intercept, shift, reach: self.reach }
    }
}
