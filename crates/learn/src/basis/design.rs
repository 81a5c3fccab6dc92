//! A regression's columns, laid out so that one pass over them serves several fits.
//!
//! A vector of coefficients has one for each dense column, one for each level of each sparse column,
//! and the intercept last. A row's score is summed in that order whatever rows stand beside it.

use std::sync::Arc;

use regretless_kernels::panels::{Line, WIDTH};
use regretless_kernels::simd::*;
use regretless_kernels::{parallel, vectorize};

/// The value of an indicator that is set: a level that half the rows have then has variance 1, and a
/// rare level is shrunk more.
pub(super) const INDICATOR: f32 = 2.0;
/// The vectors that share a pass, as many as the usual folds.
pub(super) const TOGETHER: usize = 5;
/// The panels whose products are summed in registers.
const BAND: usize = 16;

/// A category, as each row's level.
#[derive(Debug)]
pub(super) struct Levels {
    pub count: usize,
    pub codes: Vec<u8>,
}

#[derive(Debug)]
pub(crate) struct Design {
    pub(super) rows: usize,
    pub(super) dense: usize,
    /// For each [`WIDTH`] rows, a line of each dense column.
    panels: Vec<Line>,
    pub(super) sparse: Arc<[Levels]>,
}

impl Design {
    /// Calls `fill` with each panel's first row and its lines.
    pub(super) fn new(
        rows: usize,
        dense: usize,
        sparse: Arc<[Levels]>,
        fill: impl Fn(usize, &mut [Line]) + Sync,
    ) -> Self {
        let mut panels = vec![Line::default(); rows.div_ceil(WIDTH) * dense];
        let cycles = 8 * rows * dense;
        parallel::for_chunks(&mut panels, dense.max(1), cycles, |start, panel| {
            fill(start / dense * WIDTH, panel)
        });
        Self { rows, dense, panels, sparse }
    }

    /// The length of a vector of coefficients, without its intercept.
    pub(super) fn width(&self) -> usize {
        self.dense + self.sparse.iter().map(|levels| levels.count).sum::<usize>()
    }

    /// The length of a run of scores.
    pub(super) fn lines(&self) -> usize {
        self.rows.div_ceil(WIDTH)
    }

    #[inline(always)]
    pub(super) fn panel(&self, line: usize) -> &[Line] {
        &self.panels[line * self.dense..][..self.dense]
    }

    /// A run of scores for each vector of coefficients.
    pub(super) fn scores(&self, coefficients: &[&[f32]], scores: &mut [&mut [Line]]) {
        for (vectors, runs) in coefficients.chunks(TOGETHER).zip(scores.chunks_mut(TOGETHER)) {
            vectorize!(simd => for line in 0..self.lines() {
                let sums = self.scores_of_line(simd, line, vectors);
                runs.iter_mut().zip(sums).for_each(|(run, sums)| run[line] = sums);
            });
        }
    }

    /// One line's scores under each of a few vectors.
    #[inline(always)]
    pub(super) fn scores_of_line<S: Simd>(
        &self,
        simd: S,
        line: usize,
        vectors: &[&[f32]],
    ) -> [Line; TOGETHER] {
        let mut sums = [Line::default(); TOGETHER];
        match vectors.len() {
            1 => combine::<S, 1>(simd, self.panel(line), vectors, &mut sums),
            _ => combine::<S, TOGETHER>(simd, self.panel(line), vectors, &mut sums),
        }
        for (sums, vector) in sums.iter_mut().zip(vectors) {
            let mut effects = &vector[self.dense..];
            for Levels { count, codes } in &*self.sparse {
                for (sum, &code) in sums.iter_mut().zip(&codes[line * WIDTH..]) {
                    *sum += INDICATOR * effects[usize::from(code)];
                }
                effects = &effects[*count..];
            }
            sums.iter_mut().for_each(|sum| *sum += effects[0]);
        }
        sums
    }

    /// Each column's product with each run, which must be 0 past the last row.
    pub(super) fn products(&self, runs: &[&[Line]], products: &mut [&mut [f32]]) {
        products.iter_mut().for_each(|vector| vector.fill(0.0));
        for (runs, products) in runs.chunks(TOGETHER).zip(products.chunks_mut(TOGETHER)) {
            vectorize!(simd => for first in (0..self.lines()).step_by(BAND) {
                let lines = first..self.lines().min(first + BAND);
                let panels = &self.panels[lines.start * self.dense..lines.end * self.dense];
                match runs.len() {
                    1 => add_products::<_, 1>(simd, panels, lines, runs, products),
                    _ => add_products::<_, TOGETHER>(simd, panels, lines, runs, products),
                }
            });
        }
        for (run, vector) in runs.iter().zip(products) {
            let mut effects = &mut vector[self.dense..];
            for Levels { count, codes } in &*self.sparse {
                for (value, &code) in Line::flat(run).iter().zip(codes) {
                    effects[usize::from(code)] += INDICATOR * value;
                }
                effects = &mut effects[*count..];
            }
            effects[0] = vectorize!(simd => total(simd, run));
        }
    }
}

#[inline(always)]
fn total<S: Simd>(simd: S, run: &[Line]) -> f32 {
    let mut sum = S::f32s::splat(simd, 0.0);
    for line in run {
        for part in 0..Line::parts::<S>() {
            sum += line.load(simd, part);
        }
    }
    sum.reduce_sum()
}

/// Where there are fewer than `N` vectors, the last stands in for the rest.
#[inline(always)]
fn combine<S: Simd, const N: usize>(simd: S, panel: &[Line], vectors: &[&[f32]], out: &mut [Line]) {
    let vectors: [&[f32]; N] =
        std::array::from_fn(|at| &vectors[at.min(vectors.len() - 1)][..panel.len()]);
    for part in (0..Line::parts::<S>()).step_by(2) {
        let mut sums = [[S::f32s::splat(simd, 0.0); 2]; N];
        for (column, line) in panel.iter().enumerate() {
            let (low, high) = (line.load(simd, part), line.load(simd, part + 1));
            for at in 0..N {
                let factor = S::f32s::splat(simd, vectors[at][column]);
                sums[at] = [factor.mul_add(low, sums[at][0]), factor.mul_add(high, sums[at][1])];
            }
        }
        for (out, [low, high]) in out.iter_mut().zip(sums) {
            out.store::<S>(part, low);
            out.store::<S>(part + 1, high);
        }
    }
}

/// Adds the products over some `lines`, two columns at a time.
#[inline(always)]
fn add_products<S: Simd, const N: usize>(
    simd: S,
    panels: &[Line],
    lines: std::ops::Range<usize>,
    runs: &[&[Line]],
    products: &mut [&mut [f32]],
) {
    let runs: [&[Line]; N] = std::array::from_fn(|at| &runs[at.min(runs.len() - 1)][lines.clone()]);
    let columns = panels.len() / lines.len();
    for first in (0..columns).step_by(2) {
        let second = (first + 1).min(columns - 1);
        let mut sums = [[S::f32s::splat(simd, 0.0); 2]; N];
        for line in 0..lines.len() {
            let pair = (&panels[line * columns + first], &panels[line * columns + second]);
            for part in 0..Line::parts::<S>() {
                let (left, right) = (pair.0.load(simd, part), pair.1.load(simd, part));
                for at in 0..N {
                    let values = runs[at][line].load(simd, part);
                    sums[at] =
                        [values.mul_add(left, sums[at][0]), values.mul_add(right, sums[at][1])];
                }
            }
        }
        for (products, [left, right]) in products.iter_mut().zip(sums) {
            let before = [products[first], products[second]];
            products[second] = before[1] + right.reduce_sum();
            products[first] = before[0] + left.reduce_sum();
        }
    }
}
