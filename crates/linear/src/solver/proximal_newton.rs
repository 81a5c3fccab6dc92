//! Proximal Newton, for a smooth loss of one score with a ridge and Euclidean norms of blocks.
//!
//! Each step minimises a quadratic model of the loss plus the whole penalty (Lee, Sun and Saunders,
//! 2014). The gradient is exact; the Hessian is in single precision and may be stale.

use regretless_kernels::vector::{axpy, dot};

use super::hessian::Hessian;
use super::problem::{Point, Problem, Solution};
use super::quadratic::Quadratic;
use super::search::step_length;
use crate::Error;
use crate::loss::{Response, Smoothing};

const MOST_STEPS: usize = 60;

pub(super) fn solve(problem: Problem, start: Point) -> Result<Solution, Error> {
    let mut state = State::new(problem, start);
    let mut model = Model::new(&state);
    // Only a guide to when the gap is worth computing, so a rough size will do at first.
    let mut scale = 1.0;
    // About the cost of the general solver, which is quicker when the model is nearly singular.
    let budget = 500 + 2 * problem.design.width().min(problem.design.height());
    for _ in 0..MOST_STEPS {
        problem.check_cancel()?;
        let estimate = state.estimate_gap(scale);
        if estimate <= problem.allowed_gap(scale) && state.took_full_step {
            let loss = problem.risk.value(&state.scores);
            scale = (loss + problem.penalty.value(&state.point.coefficients)).abs();
            if estimate <= problem.allowed_gap(scale) {
                let solution = state.certify(loss)?;
                if solution.is_converged() {
                    return Ok(solution);
                }
            }
        }
        model.update(&state, estimate);
        if state.effort > budget || !state.advance(&model.hessian, model.accuracy()) {
            break;
        }
    }
    state.certify(problem.risk.value(&state.scores))
}

struct State<'a> {
    problem: Problem<'a>,
    point: Point,
    scores: Vec<f64>,
    response: Response,
    /// The gradient of the loss in the coefficients, and in the intercept.
    drift: Vec<f64>,
    excess: f64,
    /// Any other length leaves crumbs where the model's minimiser had zeros.
    took_full_step: bool,
    /// The number of products with the Hessian so far.
    effort: usize,
}

impl<'a> State<'a> {
    fn new(problem: Problem<'a>, point: Point) -> Self {
        let scores = problem.scores(&point);
        let response = problem.risk.respond(&scores, Smoothing::default());
        let (drift, excess, took_full_step) = (Vec::new(), 0.0, true);
        let mut state =
            Self { problem, point, scores, response, drift, excess, took_full_step, effort: 0 };
        state.differentiate();
        state
    }

    fn differentiate(&mut self) {
        let risk = self.problem.risk;
        self.drift = self.problem.drift(&self.response.shift);
        if risk.has_intercept {
            self.excess = dot(&self.response.shift, &risk.weights);
        }
    }

    /// The part of the duality gap that needs no pass over the rows.
    fn estimate_gap(&self, scale: f64) -> f64 {
        let (penalty, coefficients) = (self.problem.penalty, &self.point.coefficients);
        let share = self.problem.allowed_share(&self.drift);
        let price = if penalty.ridge > 0.0 { penalty.conjugate(&self.drift) } else { 0.0 };
        let slack = penalty.value(coefficients) + price + share * dot(&self.drift, coefficients);
        slack + 0.1 * scale * (1.0 - share).powi(2) + self.excess.powi(2)
    }

    fn certify(&self, loss: f64) -> Result<Solution, Error> {
        let point = Point { shift: self.response.shift.clone(), ..self.point.clone() };
        self.problem.certify_with(point, loss)
    }

    /// The gradient in the coefficients, when the intercept follows them as the model would have it.
    fn centred_gradient(&self, hessian: &Hessian) -> Vec<f64> {
        let mut gradient = self.drift.clone();
        axpy(&mut gradient, -self.excess, &hessian.means);
        gradient
    }

    /// Takes one step, or returns false if rounding has left no way down.
    fn advance(&mut self, hessian: &Hessian, accuracy: f64) -> bool {
        let Problem { design, risk, penalty, .. } = self.problem;
        let (start, gradient) = (&self.point.coefficients, self.centred_gradient(hessian));
        let mut quadratic = Quadratic::new(hessian, penalty, &gradient, start);
        quadratic
            .minimise(accuracy, if self.problem.risk.loss == crate::Loss::Log { 1 } else { 3 });
        self.effort += quadratic.effort;
        let target = quadratic.point;
        let step: Vec<f64> = target.iter().zip(start).map(|(new, old)| new - old).collect();
        let offset = -self.excess / hessian.total - dot(&hessian.means, &step);
        let change = design.scores(&step, &[offset]);

        // The norms are replaced by their chord, which bounds them up to the full step.
        let ridge = (2.0 * penalty.ridge * dot(start, &step), 2.0 * penalty.ridge_value(&step));
        let chord = penalty.norms_change(start, &step);
        let first_slope = dot(&self.drift, &step) + self.excess * offset + ridge.0 + chord;
        if !(first_slope.is_finite() && first_slope < 0.0) {
            return false;
        }
        let can_overshoot =
            penalty.blocks.iter().all(|block| block.is_zero(start) || !block.is_zero(&target));
        let (weighted, base) = (risk.weighted(&change), self.scores.clone());
        let length = step_length(first_slope, 0.1, |length| {
            self.scores.copy_from_slice(&base);
            axpy(&mut self.scores, length, &change);
            risk.respond_into(&self.scores, Smoothing::default(), &mut self.response);
            let slope = dot(&self.response.shift, &weighted) + ridge.0 + length * ridge.1;
            if length > 1.0 {
                return slope + penalty.norms_slope(start, &step, length);
            }
            if can_overshoot {
                slope + chord
            } else if length == 1.0 {
                (slope + chord).max(0.0)
            } else {
                slope + chord
            }
        });
        axpy(&mut self.point.coefficients, length, &step);
        self.point.intercept[0] += length * offset;
        self.took_full_step = length == 1.0 || can_overshoot;
        self.differentiate();
        length > 0.0
    }
}

/// The Hessian, and what decides whether it will do for another step.
struct Model {
    hessian: Hessian,
    /// The curvatures that it was formed from.
    curvatures: Vec<f64>,
    /// The coefficients and the centred gradient at the last step.
    previous: Option<(Vec<f64>, Vec<f64>)>,
    /// How far the curvatures moved in that step, as a share of their sum.
    unrest: f64,
    /// The gap before that step, and whether the Hessian was new for it.
    gap: f64,
    is_fresh: bool,
}

impl Model {
    fn new(state: &State) -> Self {
        let Problem { design, risk, .. } = state.problem;
        let curvatures = Self::curvatures(state);
        let hessian = Hessian::new(design, &curvatures, risk.has_intercept);
        Self {
            hessian,
            curvatures,
            previous: None,
            unrest: 1.0,
            gap: f64::INFINITY,
            is_fresh: true,
        }
    }

    fn curvatures(state: &State) -> Vec<f64> {
        // The floor keeps single-precision products clear of the slow subnormal numbers.
        let rows = state.response.curvature.iter().zip(&state.problem.risk.weights);
        rows.map(|(&curvature, weight)| weight * if curvature > 1e-12 { curvature } else { 1e-12 })
            .collect()
    }

    fn update(&mut self, state: &State, gap: f64) {
        let Problem { design, risk, .. } = state.problem;
        if let Some((mut step, mut change)) = self.previous.take() {
            let curvatures = Self::curvatures(state);
            let moves = curvatures.iter().zip(&self.curvatures).map(|(new, old)| (new - old).abs());
            let (moved, total) = moves
                .zip(&curvatures)
                .fold((0.0, 0.0), |sums, (moved, new)| (sums.0 + moved, sums.1 + new));
            self.unrest = moved / total;
            let limit = if self.hessian.is_explicit { 0.2 } else { 0.03 };
            // A few rows can hold all the curvature of a rare feature, and barely move the sum.
            let is_slow = !self.is_fresh && gap > 0.1 * self.gap;
            self.is_fresh = self.unrest > limit || (is_slow && self.unrest > 0.0);
            if self.is_fresh {
                self.hessian.refresh(design, &curvatures, risk.has_intercept);
                self.curvatures = curvatures;
            } else if self.hessian.is_explicit && self.unrest > 0.0 {
                axpy(&mut step, -1.0, &state.point.coefficients);
                axpy(&mut change, -1.0, &state.centred_gradient(&self.hessian));
                self.hessian.learn(&step, &change);
            }
        }
        self.gap = gap;
        self.previous =
            Some((state.point.coefficients.clone(), state.centred_gradient(&self.hessian)));
    }

    /// How well to minimise the model: no better than it is likely to fit.
    fn accuracy(&self) -> f64 {
        if self.hessian.is_explicit { 0.07 } else { (0.3 * self.unrest).clamp(0.1, 0.1) }
    }
}
