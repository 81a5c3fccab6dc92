//! The exact solution of a large problem in bounded memory: solve a working set of the worst
//! violators, update every residual with one fused product, and repeat (Joachims, 1999).

use regretless_kernels::Matrix;

use super::dual::Dual;
use super::expansion::Expansion;
use super::smo;
use crate::error::FitError;

const WORKING_SET: usize = 512;
const MOST_ROUNDS: usize = 100_000;

/// Solves a fresh `dual` on all rows of `x`, from a related problem's solution if there is one.
pub(super) fn solve(
    x: &Matrix<f32>,
    gamma: f32,
    dual: &mut Dual,
    start: Option<&Dual>,
    tolerance: f64,
) -> Result<(), FitError> {
    let (problem, rows) = (Problem { x, gamma }, Vec::from_iter(0..x.rows()));
    if let Some(start) = start {
        problem.assign(&rows, dual, &rows, &nearest_feasible(dual, start));
    }
    problem.improve(&rows, dual, tolerance)
}

/// `start`'s coefficients without the held-out rows', and with others dropped until they sum to zero.
fn nearest_feasible(dual: &Dual, start: &Dual) -> Vec<f64> {
    let clipped = |i: usize| start.coefficients[i].clamp(dual.floor(i), dual.ceiling(i));
    let mut coefficients: Vec<f64> = (0..dual.len()).map(clipped).collect();
    let mut excess: f64 = coefficients.iter().sum();
    for coefficient in &mut coefficients {
        let removed = excess.clamp(coefficient.min(0.0), coefficient.max(0.0));
        *coefficient -= removed;
        excess -= removed;
    }
    coefficients
}

struct Problem<'a> {
    x: &'a Matrix<f32>,
    gamma: f32,
}

impl Problem<'_> {
    /// Solves `dual`, whose coefficients belong to `rows` of the matrix.
    fn improve(&self, rows: &[usize], dual: &mut Dual, tolerance: f64) -> Result<(), FitError> {
        if rows.len() <= WORKING_SET {
            let distances = smo::pairwise_distances(self.x, rows.iter().copied());
            return smo::solve(&distances, self.gamma, dual, tolerance);
        }
        let mut members = Vec::new();
        for _ in 0..MOST_ROUNDS {
            regretless_kernels::stop::point();
            let (high, low) = dual.extremes();
            if high - low <= tolerance {
                return Ok(());
            }
            let violates = |&i: &usize| {
                (dual.can_rise(i) && dual.residuals[i] >= low)
                    || (dual.can_fall(i) && dual.residuals[i] <= high)
            };
            let violators: Vec<usize> = (0..dual.len()).filter(violates).collect();
            // Once most rows have settled, the rest are solved among themselves, where updates are cheap.
            let progress = if 2 * violators.len() <= rows.len() {
                members = violators;
                0.01
            } else {
                members = working_set(dual, &members, violators);
                0.1
            };
            let mut part = dual.part(&members);
            let part_rows: Vec<usize> = members.iter().map(|&i| rows[i]).collect();
            self.improve(&part_rows, &mut part, (progress * (high - low)).max(0.8 * tolerance))?;
            self.assign(rows, dual, &members, &part.coefficients);
        }
        Err(smo::not_converged())
    }

    /// Gives `members` new coefficients, and updates every residual to match.
    fn assign(&self, rows: &[usize], dual: &mut Dual, members: &[usize], coefficients: &[f64]) {
        let mut changes = Vec::new();
        for (&i, &coefficient) in members.iter().zip(coefficients) {
            if coefficient != dual.coefficients[i] {
                changes.push((rows[i], (coefficient - dual.coefficients[i]) as f32));
                dual.coefficients[i] = coefficient;
            }
        }
        let targets: Vec<&[f32]> = rows.iter().map(|&row| self.x.row(row)).collect();
        let shifts = Expansion::new(self.x, &changes, self.gamma).evaluate(&targets);
        dual.residuals.iter_mut().zip(shifts).for_each(|(residual, shift)| *residual -= shift);
    }
}

/// The worst violators on each side, and the last set's free members, without which it would zigzag.
fn working_set(dual: &Dual, last: &[usize], violators: Vec<usize>) -> Vec<usize> {
    let mut members: Vec<usize> =
        last.iter().copied().filter(|&i| dual.is_free(i)).take(WORKING_SET / 2).collect();
    let each_side = (WORKING_SET - members.len()) / 2;
    let mut chosen = vec![false; dual.len()];
    members.iter().for_each(|&i| chosen[i] = true);
    let mut fresh = Vec::with_capacity(WORKING_SET);
    for (sign, can_move) in
        [(-1.0, Dual::can_rise as fn(&Dual, usize) -> bool), (1.0, Dual::can_fall)]
    {
        let side = violators.iter().filter(|&&i| !chosen[i] && can_move(dual, i));
        let mut side: Vec<(f64, usize)> = side.map(|&i| (sign * dual.residuals[i], i)).collect();
        if side.len() > each_side {
            side.select_nth_unstable_by(each_side, |a, b| a.0.total_cmp(&b.0));
        }
        for &(_, i) in side.iter().take(each_side) {
            chosen[i] = true;
            fresh.push(i);
        }
    }
    // The newest come first, so the oldest are the first to leave.
    fresh.append(&mut members);
    fresh
}
