//! `min over the simplex of max over t of (wᵀ Q[t] w − floor[t])`, for positive semidefinite `Q[t]`.
//!
//! A barrier method (Boyd and Vandenberghe, 2004, chapter 11) on `min s` subject to each term being at
//! most `s`. Its multipliers are the least favourable mix of the terms, and certify the solution.

use regretless_kernels::Matrix;
use regretless_kernels::dense::Dense;

/// The barrier's own gap when the method stops.
const PRECISION: f64 = 1e-9;
/// A weight below this is the barrier's doing, and becomes 0.
const NEGLIGIBLE: f64 = 1e-5;

pub(super) struct Solution {
    pub weights: Vec<f64>,
    /// The dual solution: a share for each term.
    pub mix: Vec<f64>,
    /// The worst term at `weights`.
    pub value: f64,
    /// How far below `value` the optimum can be.
    pub gap: f64,
}

pub(super) struct Programme<'a> {
    pub forms: &'a [Matrix],
    pub floors: &'a [f64],
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Programme<'_> {
    pub fn solve(&self) -> Solution {
        let count = self.forms[0].rows();
        // The weights, and then `s`.
        let mut point = vec![1.0 / count as f64; count];
        point.push(self.worst(&point) + 1.0);
        let constraints = (count + self.forms.len()) as f64;
        let mut sharpness = constraints;
        loop {
            self.centre(&mut point, sharpness);
            if constraints / sharpness < PRECISION {
                break;
            }
            sharpness *= 30.0;
        }
        let (exact, level) = (&point[..count], point[count]);
        let mix = normalised(self.terms(exact).map(|(term, _)| (level - term).recip()).collect());

        // The mixed loss is convex, so its tangent plane bounds it, and with it the worst term, from below.
        let (mut mixed, mut slopes) = (0.0, vec![0.0; count]);
        for ((term, gradient), share) in self.terms(exact).zip(&mix) {
            mixed += share * term;
            slopes.iter_mut().zip(gradient).for_each(|(slope, part)| *slope += share * part);
        }
        let bound = mixed + slopes.iter().copied().fold(f64::MAX, f64::min) - dot(&slopes, exact);
        let weights =
            normalised(exact.iter().map(|&w| if w < NEGLIGIBLE { 0.0 } else { w }).collect());
        let value = self.worst(&weights);
        Solution { weights, mix, value, gap: (value - bound).max(0.0) }
    }

    /// Each term and its gradient.
    fn terms(&self, weights: &[f64]) -> impl Iterator<Item = (f64, Vec<f64>)> {
        self.forms.iter().zip(self.floors).map(move |(form, floor)| {
            let gradient = Vec::from_iter(form.iter_rows().map(|row| 2.0 * dot(row, weights)));
            (dot(&gradient, weights) / 2.0 - floor, gradient)
        })
    }

    fn worst(&self, weights: &[f64]) -> f64 {
        self.terms(weights).map(|term| term.0).fold(f64::MIN, f64::max)
    }

    /// Minimises `sharpness · s − Σ ln(s − term) − Σ ln w` by damped Newton steps, which stay inside.
    fn centre(&self, point: &mut [f64], sharpness: f64) {
        let count = point.len() - 1;
        for _ in 0..100 {
            let Some((step, decrement)) = self.newton(point, sharpness) else { return };
            let moved = |size: f64| {
                Vec::from_iter(point.iter().zip(&step).map(|(at, step)| at + size * step))
            };
            let rise = |to: &[f64]| {
                let slacks = |at: &[f64]| {
                    Vec::from_iter(
                        self.terms(&at[..count])
                            .map(|term| at[count] - term.0)
                            .chain(at[..count].iter().copied()),
                    )
                };
                let logs: f64 =
                    slacks(to).iter().zip(slacks(point)).map(|(new, old)| (new / old).ln()).sum();
                sharpness * (to[count] - point[count]) - logs
            };
            let sizes = (0..30).map(|halvings| 0.5_f64.powi(halvings));
            let Some(to) = sizes.map(moved).find(|to| rise(to) < 0.0) else { return };
            point.copy_from_slice(&to);
            if decrement < 1e-8 {
                return;
            }
        }
    }

    /// The Newton step that keeps the weights' sum, and its squared decrement. The largest weight takes
    /// up the others' changes, which leaves a system without constraints.
    fn newton(&self, point: &[f64], sharpness: f64) -> Option<(Vec<f64>, f64)> {
        let (count, size) = (point.len() - 1, point.len());
        let (mut gradient, mut hessian) = (vec![0.0; size], Matrix::<f64>::zeros(size, size));
        gradient[count] = sharpness;
        for (at, weight) in point[..count].iter().enumerate() {
            (gradient[at], hessian[(at, at)]) = (-weight.recip(), weight.powi(-2));
        }
        let pivot = (0..count).max_by(|&a, &b| point[a].total_cmp(&point[b]))?;
        for ((term, mut slopes), form) in self.terms(&point[..count]).zip(self.forms) {
            let (pull, shift) = ((point[count] - term).recip(), slopes[pivot]);
            // Shifting the slopes changes nothing on the simplex, and keeps their large parts from cancelling.
            slopes.iter_mut().for_each(|slope| *slope -= shift);
            slopes.push(-1.0);
            for (row, slope) in slopes.iter().enumerate() {
                gradient[row] += pull * slope;
                for (column, other) in slopes.iter().enumerate() {
                    let bend =
                        if row.max(column) < count { 2.0 * form[(row, column)] } else { 0.0 };
                    hessian[(row, column)] += pull * (bend + pull * slope * other);
                }
            }
        }
        let free = Vec::from_iter((0..size).filter(|&at| at != pivot));
        let along = |at: usize, value: &dyn Fn(usize) -> f64| {
            value(at) - if at < count { value(pivot) } else { 0.0 }
        };
        let mut reduced = Matrix::from_fn(count, count, |a, b| {
            along(free[a], &|row| along(free[b], &|column| hessian[(row, column)]))
        });
        let descent = Vec::from_iter(free.iter().map(|&at| -along(at, &|row| gradient[row])));
        let mut step = descent.clone();
        f64::cholesky(reduced.view_mut())
            .then(|| f64::cholesky_solve(reduced.view(), &mut step))?;
        let decrement = dot(&step, &descent);
        step.insert(pivot, -step[..count - 1].iter().sum::<f64>());
        Some((step, decrement))
    }
}

fn normalised(values: Vec<f64>) -> Vec<f64> {
    let total: f64 = values.iter().sum();
    values.into_iter().map(|value| value / total).collect()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use regretless_kernels::Seed;

    use super::*;

    #[test]
    fn no_point_of_a_fine_grid_is_better_and_the_gap_closes() {
        for seed in 0..20 {
            let mut rng = Seed::new(seed).rng();
            let mut form = || {
                let errors = Matrix::from_fn(3, 4, |_, _| rng.random_range(-1.0..1.0));
                Matrix::from_fn(3, 3, |a, b| dot(errors.row(a), errors.row(b)))
            };
            let forms = Vec::from_iter((0..1 + seed % 5).map(|_| form()));
            let floors = Vec::from_iter((0..forms.len()).map(|at| 0.1 * at as f64));
            let programme = Programme { forms: &forms, floors: &floors };
            let Solution { weights, mix, value, gap } = programme.solve();

            let grid = (0..=100).flat_map(|a| (0..=100 - a).map(move |b| [a, b, 100 - a - b]));
            let least = grid
                .map(|at| programme.worst(&at.map(|share| f64::from(share) / 100.0)))
                .fold(f64::MAX, f64::min);
            assert!(value <= least + 1e-6 && least < value + 0.05, "{value} against {least}");
            assert!(gap < 1e-4, "{gap}");
            assert!(
                [weights, mix]
                    .iter()
                    .all(|shares| (shares.iter().sum::<f64>() - 1.0).abs() < 1e-12)
            );
        }
    }
}
