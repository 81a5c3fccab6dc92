//! Proximal Newton, for a smooth loss of one score with a ridge and Euclidean norms of blocks.
//!
//! Each step minimises a quadratic model of the loss plus the whole penalty. The gradient is exact;
//! the Hessian is in single precision and may be stale.

use regretless_kernels::vector::{axpy, dot};

use super::hessian::Hessian;
use super::problem::{Point, Problem, Solution};
use super::quadratic::{Quadratic, REDUCTION};
use super::search::step_length;
use crate::error::Error;
use crate::loss::{Response, Shape, Smoothing};
use crate::penalty::{Block, Norm};

const MOST_STEPS: usize = 60;

pub(super) fn suits(Problem { design, risk, penalty, .. }: Problem) -> bool {
    let is_penalised = penalty.ridge > 0.0 || penalty.groups.iter().all(|group| group.radius > 0.0);
    risk.is_smooth()
        && risk.scores() == 1
        && penalty.norm == Norm::EUCLIDEAN
        && is_penalised
        && Hessian::is_affordable(design)
}

/// Descends until the gap closes, or the model proves so nearly singular that factoring it in
/// double precision would be quicker.
pub(super) fn solve(problem: Problem, start: Point) -> Result<Solution, Error> {
    let budget = 500 + 2 * problem.design.width().min(problem.design.height());
    let (mut state, mut model) = (State::new(problem, start), None::<Model>);
    // Only a guide to when the gap is worth computing, so a rough size will do at first.
    let mut scale = 1.0;
    for _ in 0..MOST_STEPS {
        regretless_kernels::stop::point();
        let estimate = state.estimate_gap(scale);
        if estimate <= problem.allowed_gap(scale) && !state.has_crumbs {
            let loss = problem.loss(&state.scores);
            scale = (loss + problem.penalty.value(&state.point.coefficients)).abs();
            if estimate <= problem.allowed_gap(scale) {
                let solution = state.certify(loss)?;
                if solution.is_converged() {
                    return Ok(solution);
                }
            }
        }
        if let Some(model) = &mut model {
            model.update(&state, estimate);
        }
        let hessian = &model.get_or_insert_with(|| Model::new(&state, estimate)).hessian;
        if state.effort > budget || !state.advance(hessian) {
            break;
        }
    }
    state.certify(problem.loss(&state.scores))
}

struct State<'a> {
    problem: Problem<'a>,
    point: Point,
    scores: Vec<f64>,
    response: Response,
    /// The gradient of the loss in the coefficients, and in the intercept.
    drift: Vec<f64>,
    excess: f64,
    /// Whether a shortened step left small values where the model's minimiser had zeros.
    has_crumbs: bool,
    /// The number of products with the Hessian so far.
    effort: usize,
}

impl<'a> State<'a> {
    fn new(problem: Problem<'a>, point: Point) -> Self {
        let scores = problem.scores(&point);
        let response = Response { shift: scores.clone(), curvature: scores.clone() };
        let (drift, excess) = (Vec::new(), 0.0);
        let mut state =
            Self { problem, point, scores, response, drift, excess, has_crumbs: false, effort: 0 };
        problem.risk.loss.respond(
            problem.risk,
            &state.scores,
            Smoothing::default(),
            &mut state.response,
        );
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

    /// Roughly the duality gap, without a pass over the rows.
    fn estimate_gap(&self, scale: f64) -> f64 {
        let (penalty, coefficients) = (self.problem.penalty, &self.point.coefficients);
        let share = self.problem.allowed_share(&self.drift);
        let slack = penalty.value(coefficients)
            + penalty.conjugate(&self.drift)
            + share * dot(&self.drift, coefficients);
        slack + 0.1 * scale * (1.0 - share).powi(2) + self.excess.powi(2)
    }

    fn certify(&self, loss: f64) -> Result<Solution, Error> {
        let mut point = self.point.clone();
        point.shift.clone_from(&self.response.shift);
        self.problem.certify_with(point, loss)
    }

    /// The gradient in the coefficients, when the intercept follows them as the model would have it.
    fn centred_gradient(&self, hessian: &Hessian) -> Vec<f64> {
        let mut gradient = self.drift.clone();
        axpy(&mut gradient, -self.excess, &hessian.means);
        gradient
    }

    /// Each row's share of the curvature of the mean loss.
    fn curvatures(&self) -> Vec<f64> {
        // The floor keeps single-precision products clear of the slow subnormal numbers.
        let floored = |curvature: f64| if curvature > 1e-12 { curvature } else { 1e-12 };
        let rows = self.response.curvature.iter().zip(&self.problem.risk.weights);
        rows.map(|(&curvature, weight)| weight * floored(curvature)).collect()
    }

    /// Takes one step, or returns false if rounding has left no way down.
    fn advance(&mut self, hessian: &Hessian) -> bool {
        let Problem { design, risk, penalty, .. } = self.problem;
        let (start, gradient) = (&self.point.coefficients, self.centred_gradient(hessian));
        let mut quadratic = Quadratic::new(hessian, penalty, &gradient, start);
        match risk.loss.shape() {
            // Its model is too rough to be worth more than one round.
            Shape::Smooth => quadratic.minimise(REDUCTION, 1),
            // Its model is exact, and on so many rows far cheaper than a pass over them.
            _ if design.height() >= 100 * design.width() => quadratic.minimise(1e-5, 10),
            _ => quadratic.minimise(REDUCTION, 3),
        }
        self.effort += quadratic.effort;
        let is_dropped = |block: &Block| block.is_zero(&quadratic.point) && !block.is_zero(start);
        let drops = penalty.blocks.iter().any(is_dropped);
        let mut step = quadratic.point;
        axpy(&mut step, -1.0, start);
        let offset = -self.excess / hessian.total - dot(&hessian.means, &step);

        let length = self.search(&step, offset, drops);
        axpy(&mut self.point.coefficients, length, &step);
        self.point.intercept[0] += length * offset;
        self.has_crumbs = drops && length != 1.0;
        self.differentiate();
        length > 0.0
    }

    /// Finds how far to go along a step, and leaves the scores and the response there. A step that
    /// `drops` a block is never lengthened, since the block would come back reversed.
    fn search(&mut self, step: &[f64], offset: f64, drops: bool) -> f64 {
        let (Problem { design, risk, penalty, .. }, start) =
            (self.problem, &self.point.coefficients);
        let (ridge_slope, ridge_bend) =
            (2.0 * penalty.ridge * dot(start, step), 2.0 * penalty.ridge_value(step));
        // Up to the full step the norms are replaced by their chord, which bounds them.
        let chord = penalty.norms_change(start, step);
        let first_slope = dot(&self.drift, step) + self.excess * offset + ridge_slope + chord;
        if !(first_slope.is_finite() && first_slope < 0.0) {
            return 0.0;
        }
        let change = design.scores(step, &[offset]);
        let (weighted, base) = (risk.weighted(&change), self.scores.clone());
        step_length(first_slope, -0.1 * first_slope, |length| {
            self.scores.copy_from_slice(&base);
            axpy(&mut self.scores, length, &change);
            risk.loss.respond(risk, &self.scores, Smoothing::default(), &mut self.response);
            let norms = if length > 1.0 { penalty.norms_slope(start, step, length) } else { chord };
            let slope =
                dot(&self.response.shift, &weighted) + ridge_slope + length * ridge_bend + norms;
            if drops && length == 1.0 { slope.max(0.0) } else { slope }
        })
    }
}

/// The Hessian, and what decides whether it will do for another step.
struct Model {
    hessian: Hessian,
    /// The curvatures that it was formed from, and whether that was for the last step.
    curvatures: Vec<f64>,
    is_fresh: bool,
    /// The coefficients, the centred gradient and the gap before the last step.
    before: (Vec<f64>, Vec<f64>, f64),
}

impl Model {
    fn new(state: &State, gap: f64) -> Self {
        let curvatures = state.curvatures();
        let hessian =
            Hessian::new(state.problem.design, &curvatures, state.problem.risk.has_intercept);
        let before = (state.point.coefficients.clone(), state.centred_gradient(&hessian), gap);
        Self { hessian, curvatures, is_fresh: true, before }
    }

    fn update(&mut self, state: &State, gap: f64) {
        let (mut step, mut change, last_gap) = std::mem::take(&mut self.before);
        let curvatures = state.curvatures();
        let add =
            |(moved, total), (new, old): (&f64, &f64)| (moved + (new - old).abs(), total + new);
        let (moved, total) = curvatures.iter().zip(&self.curvatures).fold((0.0, 0.0), add);
        let bearable = if self.hessian.is_explicit { 0.2 } else { 0.03 };
        // A few rows can hold all the curvature of a rare feature, and barely move the sum.
        let is_slow = !self.is_fresh && gap > 0.1 * last_gap;
        self.is_fresh = moved > if is_slow { 0.0 } else { bearable * total };
        if self.is_fresh {
            self.hessian.refresh(
                state.problem.design,
                &curvatures,
                state.problem.risk.has_intercept,
            );
            self.curvatures = curvatures;
        } else if self.hessian.is_explicit && moved > 0.0 {
            axpy(&mut step, -1.0, &state.point.coefficients);
            axpy(&mut change, -1.0, &state.centred_gradient(&self.hessian));
            self.hessian.learn(&step, &change);
        }
        self.before =
            (state.point.coefficients.clone(), state.centred_gradient(&self.hessian), gap);
    }
}
