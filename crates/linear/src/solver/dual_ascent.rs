//! Dual coordinate ascent, for the 0-1 loss or the hinge with a ridge.
//!
//! The adversary maximises `mean entropy − λ‖W‖²`, where `W = −Xᵀ(M − T)/(2λn)`, one row at a time
//! and exactly. The intercept is the multiplier of the constraint on the label means.

use rand::seq::SliceRandom;
use regretless_kernels::Seed;
use regretless_kernels::vector::prefetch;

use super::problem::{Point, Problem, Solution};
use crate::design::Vectors;
use crate::error::Error;
use crate::loss::{Shape, margin, top_class};

/// A row that stays put this many times running is left out until the next check of the gap.
const PATIENCE: u8 = 3;
/// The gap is checked after visiting this many times as many rows as there are.
const PASSES_PER_CHECK: usize = 4;
/// Rows come in random order, so each is asked for this many steps before its turn.
const LOOKAHEAD: usize = 8;

/// Along a path, once the ascent has needed help it would need it again.
pub(super) fn suits(problem: Problem, start: &Point) -> bool {
    !problem.risk.is_smooth() && problem.penalty.groups.is_empty() && start.reach == 0.0
}

/// Ascends until the gap closes, or until Newton's method would be quicker to close it.
pub(super) fn solve(problem: Problem, start: Point) -> Result<Solution, Error> {
    let (design, height) = (problem.design, problem.design.height());
    let side = design.width().min(height) as f64;
    let budget = 20.0 + side.powi(3) / design.columns().size().max(1) as f64;
    let mut ascent = Ascent::new(problem, start);
    let mut rng = Seed::new(0).rng();
    let mut rows: Vec<(u32, u8)> = (0..height as u32).map(|row| (row, 0)).collect();
    let mut passes = 0.0;
    loop {
        let (mut active, mut visits) = (height, 0);
        while active > 0 && visits < PASSES_PER_CHECK * height {
            rows[..active].shuffle(&mut rng);
            // A pass over few rows still has a cost of its own.
            visits += active + 8;
            active = ascent.pass(&mut rows[..active]);
        }
        passes += 1.0 + visits as f64 / height as f64;
        let solution = problem.certify(ascent.point.clone())?;
        if solution.is_converged() || passes > budget.min(2000.0) {
            return Ok(solution);
        }
    }
}

struct Ascent<'a> {
    problem: Problem<'a>,
    rows: &'a Vectors,
    point: Point,
    /// For each row, how far its shift moves per unit of its score's pull.
    reaches: Vec<f64>,
    /// The weight of the squared excess of the label means in the augmented Lagrangian.
    stiffness: f64,
    /// That excess, over `2λ`.
    excess: Vec<f64>,
}

impl<'a> Ascent<'a> {
    fn new(problem: Problem<'a>, mut point: Point) -> Self {
        let Problem { design, risk, penalty, .. } = problem;
        let (rows, gain) = (design.rows(), 0.5 / penalty.ridge);
        if point.coefficients.iter().all(|&value| value == 0.0) {
            point.shift.fill(0.0);
        } else {
            point.coefficients = problem.drift(&point.shift);
            point.coefficients.iter_mut().for_each(|value| *value *= -gain);
        }
        let typical: f64 = design.scales().iter().map(|scale| scale * scale).sum();
        let stiffness = if risk.has_intercept { 0.1 * typical } else { 0.0 };
        let reach = |(row, weight): (usize, &f64)| {
            (gain * weight * (rows.squared_norm(row) + stiffness)).recip().min(1e12)
        };
        let reaches = risk.weights.iter().enumerate().map(reach).collect();
        Self { problem, rows, point, reaches, stiffness, excess: vec![0.0; risk.scores()] }
    }

    /// Steps on each `(row, times it stayed put)`. Returns how many are still worth visiting, which
    /// it moves to the front.
    fn pass(&mut self, rows: &mut [(u32, u8)]) -> usize {
        let mut scratch = [self.excess.clone(), self.excess.clone()];
        let (shape, mut active) = (self.problem.risk.loss.shape(), 0);
        for index in 0..rows.len() {
            if let Some(&(later, _)) = rows.get(index + LOOKAHEAD) {
                self.prefetch(later as usize);
            }
            let (row, stays) = (rows[index].0 as usize, rows[index].1);
            let moved = match shape {
                Shape::Margin { peak } => self.step_binary(row, peak),
                _ => self.step_classes(row, &mut scratch),
            };
            rows[index].1 = if moved { 0 } else { stays.saturating_add(1) };
            if rows[index].1 < PATIENCE {
                rows.swap(index, active);
                active += 1;
            }
        }
        for (intercept, excess) in self.point.intercept.iter_mut().zip(&self.excess) {
            *intercept -= self.stiffness * excess;
        }
        active
    }

    #[inline]
    fn prefetch(&self, row: usize) {
        let risk = self.problem.risk;
        self.rows.prefetch(row);
        for values in [&self.reaches, &self.point.shift, &risk.targets, &risk.weights] {
            prefetch(&values[row..=row]);
        }
    }

    #[inline]
    fn step_binary(&mut self, row: usize, peak: f64) -> bool {
        let risk = self.problem.risk;
        let (sign, flip) = (2.0 * risk.targets[row] - 1.0, self.point.shift[row].abs());
        let (flip, _) = margin::step(peak, flip, sign * self.score(row, 0), self.reaches[row]);
        self.set_shift(row, 0, -sign * flip)
    }

    fn step_classes(&mut self, row: usize, [scores, chances]: &mut [Vec<f64>; 2]) -> bool {
        let risk = self.problem.risk;
        let place = |class| class * risk.height() + row;
        for class in 0..scores.len() {
            scores[class] = self.score(row, class);
            chances[class] = risk.targets[place(class)] + self.point.shift[place(class)];
        }
        top_class::step(chances, scores, self.reaches[row]);
        let set =
            |class: usize| self.set_shift(row, class, chances[class] - risk.targets[place(class)]);
        (0..scores.len()).map(set).filter(|&moved| moved).count() > 0
    }

    #[inline]
    fn score(&self, row: usize, score: usize) -> f64 {
        let width = self.rows.length();
        self.rows.dot(row, &self.point.coefficients[score * width..][..width])
            + self.point.intercept[score]
    }

    /// Changes one shift and all that depends on it, unless the change is only rounding.
    #[inline]
    fn set_shift(&mut self, row: usize, score: usize, shift: f64) -> bool {
        let (risk, width) = (self.problem.risk, self.rows.length());
        let slot = &mut self.point.shift[score * risk.height() + row];
        if (shift - *slot).abs() <= 1e-14 * shift.abs() {
            return false;
        }
        let change = (shift - std::mem::replace(slot, shift)) * risk.weights[row] * 0.5
            / self.problem.penalty.ridge;
        self.rows.add_to(row, -change, &mut self.point.coefficients[score * width..][..width]);
        self.point.intercept[score] -= self.stiffness * change;
        self.excess[score] += change;
        true
    }
}
