//! The simplex method for a dense matrix game.
//!
//! With `A = R + 1 > 0`, the game is `max Σ u` subject to `Aᵀu ≤ 1`, `u ≥ 0`: the mix is `u / Σ u`
//! and the prior is the dual solution, scaled likewise (Dantzig, 1951). The origin is feasible, so
//! there is one phase. A game is dense, so the whole tableau is kept: each pivot is one vectorised
//! pass, which also yields the exact norms for steepest-edge pricing.

use rand::RngExt;
use regretless_kernels::{Matrix, Seed, vector, vectorize};

use crate::numeric;

/// A reduced cost above minus this is optimal.
const OPTIMAL: f64 = 1e-12;
const LEAST_PIVOT: f64 = 1e-9;
/// The size of the random change to the limits that keeps tied tables from cycling.
const PERTURBATION: f64 = 1e-10;

/// Variables are numbered: the methods, then each task's slack.
struct Tableau {
    /// A row for each nonbasic variable: its effect on each basic one, then its reduced cost.
    rows: Matrix,
    squared_norms: Vec<f64>,
    /// The basic variables' values under the perturbed limits, which choose the pivots.
    perturbed: Vec<f64>,
    /// Their values under the true limits, which give the answer.
    values: Vec<f64>,
    nonbasic: Vec<usize>,
    basic: Vec<usize>,
}

/// The best mix of the rows and the least favourable mix of the columns, for regrets whose minimax
/// value is about 1. `None` if rounding defeats the method.
pub fn solve(regret: &Matrix) -> Option<(Vec<f64>, Vec<f64>)> {
    let (methods, tasks) = (regret.rows(), regret.cols());
    // Scaling each variable by its largest coefficient keeps an outlier from swamping the rest.
    let scales: Vec<f64> =
        regret.iter_rows().map(|row| (1.0 + numeric::max(row.iter().copied())).recip()).collect();
    let mut tableau = Tableau::new(regret, &scales);
    for _ in 0..20 * (methods + tasks) {
        let Some(entering) = tableau.entering() else { break };
        tableau.pivot(entering, tableau.leaving(entering)?);
    }

    let (mut mix, mut prior) = (vec![0.0; methods], vec![0.0; tasks]);
    let cleaned = |value: f64| if value > OPTIMAL { value } else { 0.0 };
    for (&variable, &value) in
        tableau.basic.iter().zip(&tableau.values).filter(|&(&variable, _)| variable < methods)
    {
        mix[variable] = cleaned(value) * scales[variable];
    }
    for (&variable, row) in tableau
        .nonbasic
        .iter()
        .zip(tableau.rows.iter_rows())
        .filter(|&(&variable, _)| variable >= methods)
    {
        prior[variable - methods] = cleaned(row[tasks]);
    }
    Some((numeric::shares(mix)?, numeric::shares(prior)?))
}

impl Tableau {
    fn new(regret: &Matrix, scales: &[f64]) -> Self {
        let (methods, tasks) = (regret.rows(), regret.cols());
        let entry = |m: usize, t: usize| {
            regret.row(m).get(t).map_or(-scales[m], |regret| ((1.0 + regret) * scales[m]).min(1.0))
        };
        let rows = Matrix::from_fn(methods, tasks + 1, entry);
        let mut rng = Seed::default().rng();
        Self {
            squared_norms: rows.iter_rows().map(|row| vector::dot(row, row)).collect(),
            rows,
            perturbed: (0..=tasks).map(|_| 1.0 + PERTURBATION * rng.random::<f64>()).collect(),
            values: vec![1.0; tasks + 1],
            nonbasic: (0..methods).collect(),
            basic: (methods..methods + tasks).collect(),
        }
    }

    /// The row whose edge climbs most steeply.
    fn entering(&self) -> Option<usize> {
        let costs =
            self.rows.column(self.basic.len()).enumerate().filter(|&(_, cost)| cost < -OPTIMAL);
        let slopes = costs.map(|(row, cost)| (row, cost * cost / (1.0 + self.squared_norms[row])));
        slopes.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(row, _)| row)
    }

    /// The basic variable that reaches 0 first.
    fn leaving(&self, entering: usize) -> Option<usize> {
        let rates = self.rows.row(entering)[..self.basic.len()].iter().enumerate();
        let steps = rates
            .filter(|&(_, &rate)| rate > LEAST_PIVOT)
            .map(|(at, rate)| (at, self.perturbed[at].max(0.0) / rate));
        steps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at)
    }

    fn pivot(&mut self, entering: usize, leaving: usize) {
        let edge = self.rows.row(entering).to_vec();
        // The leaving variable takes the entering one's row, starting as its unit vector.
        self.rows.row_mut(entering).fill(0.0);
        self.rows.row_mut(entering)[leaving] = 1.0;
        let Self { rows, squared_norms, perturbed, values, .. } = self;
        let rows = rows
            .as_mut_slice()
            .chunks_exact_mut(edge.len())
            .chain([&mut perturbed[..], &mut values[..]]);
        vectorize!(simd => for (at, row) in rows.enumerate() {
            let step = row[leaving] / edge[leaving];
            vector::axpy_with(simd, row, -step, &edge);
            row[leaving] = step;
            if let Some(norm) = squared_norms.get_mut(at) {
                *norm = vector::dot_with(simd, row, row);
            }
        });
        std::mem::swap(&mut self.nonbasic[entering], &mut self.basic[leaving]);
    }
}
