//! Solves `(AᵀA + P) d = r` in double precision, for the coefficients and then the intercepts.
//!
//! `P` is the penalty's curvature. `A` has a row `c ⊗ [x 1]` for each bend `c` of the loss.

use regretless_kernels::Matrix;
use regretless_kernels::dense::Dense;
use regretless_kernels::vector::{axpy, dot};

use super::problem::Problem;
use super::search::conjugate_gradients;
use crate::loss::Bends;
use crate::penalty::Curvature;

pub(super) struct NewtonSystem<'a> {
    pub problem: Problem<'a>,
    pub bends: &'a Bends,
    pub curvature: &'a Curvature,
}

impl NewtonSystem<'_> {
    /// Solves by whichever method is cheapest; `None` if rounding left the matrix indefinite.
    pub fn solve(&self, right_side: Vec<f64>) -> Option<Vec<f64>> {
        let Problem { design, risk, .. } = self.problem;
        let (unknowns, terms) = (right_side.len() as f64, self.bends.rows.len() as f64);
        let (rows, pass) =
            (design.height() as f64, (design.columns().size() * risk.scores()) as f64);
        // Rough counts of fast operations; a sparse one is some 20 times slower than a dense one.
        let gram = unknowns.powi(2).min(20.0 * (pass / rows).powi(2)) * terms.min(rows);
        let by_unknowns = gram + unknowns.powi(2) * (unknowns / 3.0 + 100.0);
        let by_terms = terms * unknowns * (terms + 100.0) + terms.powi(3) / 3.0;
        let by_iteration = 1e9 + pass * if risk.is_smooth() { 2e3 } else { 1e5 };
        if by_iteration < by_unknowns.min(by_terms) {
            Some(self.iterate(right_side))
        } else if by_terms < by_unknowns {
            self.factor_terms(right_side)
        } else {
            self.factor_unknowns(right_side)
        }
    }

    fn terms(&self) -> impl Iterator<Item = (usize, &[f64])> {
        self.bends
            .rows
            .iter()
            .copied()
            .zip(self.bends.directions.chunks(self.problem.risk.scores()))
    }

    /// The unknown for one score and one column of `[X 1]`.
    fn place(&self, score: usize, column: usize) -> usize {
        let (width, scores) = (self.problem.design.width(), self.problem.risk.scores());
        if column < width { score * width + column } else { scores * width + score }
    }

    /// The entry of each row's Hessian for two scores.
    fn couplings(&self, first: usize, second: usize) -> Vec<f64> {
        let mut couplings = vec![0.0; self.problem.design.height()];
        self.terms().for_each(|(row, bend)| couplings[row] += bend[first] * bend[second]);
        couplings
    }

    fn factor_unknowns(&self, mut right_side: Vec<f64>) -> Option<Vec<f64>> {
        let mut matrix = self.loss_hessian();
        let Curvature { diagonal, normals, blocks } = self.curvature;
        diagonal.iter().enumerate().for_each(|(place, value)| matrix[(place, place)] += value);
        for block in blocks {
            for row in block.places() {
                let entries = matrix.row_mut(row);
                block.places().for_each(|col| entries[col] -= normals[row] * normals[col]);
            }
        }
        solve_definite(matrix, &mut right_side).then_some(right_side)
    }

    fn loss_hessian(&self) -> Matrix {
        let (design, scores) = (self.problem.design, self.problem.risk.scores());
        if scores == 1 {
            return design.gram::<f64>(&self.couplings(0, 0));
        }
        let side = design.width() + 1;
        let mut matrix = Matrix::zeros(side * scores, side * scores);
        for (first, second) in (0..scores).flat_map(|a| (0..=a).map(move |b| (a, b))) {
            let gram = design.gram::<f64>(&self.couplings(first, second));
            for (row, col) in (0..side).flat_map(|row| (0..side).map(move |col| (row, col))) {
                let (a, b) = (self.place(first, row), self.place(second, col));
                (matrix[(a, b)], matrix[(b, a)]) = (gram[(row, col)], gram[(row, col)]);
            }
        }
        matrix
    }

    /// Woodbury's identity: with `P⁻¹ = SSᵀ` and `B = AS`, `d = S(I − Bᵀ(I + BBᵀ)⁻¹B)Sᵀr`.
    fn factor_terms(&self, mut right_side: Vec<f64>) -> Option<Vec<f64>> {
        let (design, count) = (self.problem.design, self.bends.rows.len());
        let (width, root) = (design.width(), self.curvature.inverse_with(std::iter::repeat(0.0)));
        let mut whitened = Matrix::zeros(count, right_side.len());
        for (index, (row, bend)) in self.terms().enumerate() {
            let entries = whitened.row_mut(index);
            for (score, &scale) in bend.iter().enumerate().filter(|entry| *entry.1 != 0.0) {
                design.rows().add_to(row, scale, &mut entries[score * width..][..width]);
                entries[self.place(score, width)] = scale;
            }
            root.whiten(entries);
        }
        let (mut matrix, factor) = (Matrix::zeros(count, count), whitened.view());
        f64::multiply_lower(matrix.view_mut().transpose_mut(), factor, factor.transpose());
        (0..count).for_each(|index| matrix[(index, index)] += 1.0);
        root.whiten(&mut right_side);
        let mut multipliers: Vec<f64> =
            whitened.iter_rows().map(|row| dot(row, &right_side)).collect();
        if !solve_definite(matrix, &mut multipliers) {
            return None;
        }
        whitened
            .iter_rows()
            .zip(multipliers)
            .for_each(|(row, scale)| axpy(&mut right_side, -scale, row));
        root.restore(&mut right_side);
        Some(right_side)
    }

    fn iterate(&self, right_side: Vec<f64>) -> Vec<f64> {
        let (design, scores) = (self.problem.design, self.problem.risk.scores());
        let (height, count) = (design.height(), design.width() * scores);
        let totals: Vec<f64> =
            (0..scores).map(|score| self.couplings(score, score).iter().sum()).collect();
        let typical = totals
            .iter()
            .flat_map(|total| design.scales().iter().map(move |scale| total * scale * scale));
        let preconditioner = self.curvature.inverse_with(typical.chain(totals.iter().copied()));
        conjugate_gradients(right_side, &preconditioner, 0.02, 300, |direction, product| {
            let change = design.scores(&direction[..count], &direction[count..]);
            let mut pulls = vec![0.0; change.len()];
            for (row, bend) in self.terms() {
                let entries = (row..).step_by(height).zip(bend);
                let along: f64 = entries.clone().map(|(place, entry)| entry * change[place]).sum();
                entries.for_each(|(place, entry)| pulls[place] += along * entry);
            }
            product[..count].copy_from_slice(&design.moments(&pulls));
            for (sum, pulls) in product[count..].iter_mut().zip(pulls.chunks(height)) {
                *sum = pulls.iter().sum();
            }
            self.curvature.add_product(direction, product);
        })
    }
}

/// Solves in place, reading the upper triangle. Returns false if the matrix is not definite.
fn solve_definite(mut matrix: Matrix, right_side: &mut [f64]) -> bool {
    let is_definite = f64::cholesky(matrix.view_mut().transpose_mut());
    if is_definite {
        f64::cholesky_solve(matrix.view().transpose(), right_side);
    }
    is_definite
}
