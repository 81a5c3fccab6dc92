//! Sequential minimal optimisation with second-order selection (Fan, Chen and Lin, 2005), for
//! problems whose distances fit in memory.

use regretless_kernels::math::exp_f32;
use regretless_kernels::panels::{Line, WIDTH};
use regretless_kernels::points::Points;
use regretless_kernels::simd::*;
use regretless_kernels::{Matrix, vectorize};

use super::dual::Dual;
use crate::error::FitError;

/// The largest problem solved in one piece. Its distances take 64 MB.
pub(super) const MOST_ROWS: usize = 4096;
/// The kernel cache starts afresh when it holds this many lines, which is 4 MB.
const CACHE_LINES: usize = 1 << 15;
const MOST_STEPS: usize = 10_000_000;
/// The curvature assumed between identical rows.
const FLAT: f32 = 1e-12;

/// The squared distances between some rows of `x`, each row's padded to whole lines.
pub(crate) fn pairwise_distances(x: &Matrix<f32>, rows: impl Iterator<Item = usize>) -> Vec<Line> {
    let rows = Vec::from_iter(rows.map(|row| x.row(row)));
    Points::new(x.cols(), rows.iter().copied()).squared_distances(&rows)
}

/// Improves `dual` until no pair violates optimality by more than `tolerance`.
pub(super) fn solve(
    distances: &[Line],
    gamma: f32,
    dual: &mut Dual,
    tolerance: f64,
) -> Result<(), FitError> {
    let lines = dual.len().div_ceil(WIDTH);
    let mut solver = Solver {
        kernel: Kernel {
            distances,
            gamma,
            lines,
            starts: vec![None; dual.len()],
            cache: Vec::with_capacity(distances.len().min(CACHE_LINES + 2 * lines)),
        },
        residuals: Line::pack(dual.residuals.iter().map(|&residual| residual as f32), 0.0),
        rise_barriers: vec![Line([f32::NEG_INFINITY; WIDTH]); lines],
        fall_barriers: vec![Line([f32::INFINITY; WIDTH]); lines],
    };
    (0..dual.len()).for_each(|i| solver.mark(dual, i));
    let converged = vectorize!(simd => solver.run(simd, dual, tolerance as f32));
    for (residual, &updated) in dual.residuals.iter_mut().zip(Line::flat(&solver.residuals)) {
        *residual = updated.into();
    }
    converged.then_some(()).ok_or_else(not_converged)
}

pub(super) fn not_converged() -> FitError {
    FitError::NotConverged("the SVM ran out of steps; lower C".into())
}

/// Rows of the kernel matrix, computed when first used. Most are never needed.
struct Kernel<'a> {
    distances: &'a [Line],
    gamma: f32,
    lines: usize,
    starts: Vec<Option<usize>>,
    cache: Vec<Line>,
}

impl Kernel<'_> {
    /// Where a row starts in the cache.
    #[inline(always)]
    fn fetch<S: Simd>(&mut self, simd: S, row: usize) -> usize {
        if let Some(start) = self.starts[row] {
            return start;
        }
        let start = self.cache.len();
        for distances in &self.distances[row * self.lines..][..self.lines] {
            let mut values = Line::default();
            for part in 0..Line::parts::<S>() {
                values.store::<S>(part, exp_f32(simd, distances.load(simd, part) * -self.gamma));
            }
            self.cache.push(values);
        }
        self.cache[start + row / WIDTH][row % WIDTH] = 1.0;
        *self.starts[row].insert(start)
    }

    /// Forgets every row if the cache is full.
    #[inline(always)]
    fn make_room(&mut self) {
        if self.cache.len() > CACHE_LINES {
            self.cache.clear();
            self.starts.fill(None);
        }
    }

    #[inline(always)]
    fn row(&self, start: usize) -> &[Line] {
        &self.cache[start..][..self.lines]
    }
}

struct Solver<'a> {
    kernel: Kernel<'a>,
    residuals: Vec<Line>,
    /// Added to a residual, these leave it as it is or put it out of the running.
    rise_barriers: Vec<Line>,
    fall_barriers: Vec<Line>,
}

impl Solver<'_> {
    #[inline(always)]
    fn mark(&mut self, dual: &Dual, i: usize) {
        Line::flat_mut(&mut self.rise_barriers)[i] =
            if dual.can_rise(i) { 0.0 } else { f32::NEG_INFINITY };
        Line::flat_mut(&mut self.fall_barriers)[i] =
            if dual.can_fall(i) { 0.0 } else { f32::INFINITY };
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, dual: &mut Dual, tolerance: f32) -> bool {
        let any_row = self.kernel.fetch(simd, 0);
        let (mut i, mut highest) = self.shift(simd, any_row, any_row, 0.0);
        for _ in 0..MOST_STEPS {
            self.kernel.make_room();
            let row_i = self.kernel.fetch(simd, i);
            let (j, violation) = self.partner(simd, row_i, highest);
            if violation <= tolerance {
                return true;
            }
            let row_j = self.kernel.fetch(simd, j);
            let curvature = (2.0 - 2.0 * Line::flat(self.kernel.row(row_i))[j]).max(FLAT);
            let best = f64::from((highest - Line::flat(&self.residuals)[j]) / curvature);
            let (rising, falling) = (dual.coefficients[i], dual.coefficients[j]);
            let (headroom, legroom) = (dual.ceiling(i) - rising, falling - dual.floor(j));
            let step = best.min(headroom).min(legroom);
            // A coefficient within rounding of its bound is put on it, or it would count as free.
            let reaches = |room: f64| step >= room * (1.0 - 1e-12);
            dual.coefficients[i] = if reaches(headroom) { dual.ceiling(i) } else { rising + step };
            dual.coefficients[j] = if reaches(legroom) { dual.floor(j) } else { falling - step };
            self.mark(dual, i);
            self.mark(dual, j);
            (i, highest) = self.shift(simd, row_i, row_j, step as f32);
        }
        false
    }

    /// Updates the residuals after a step, and returns the largest whose coefficient can rise.
    #[inline(always)]
    fn shift<S: Simd>(&mut self, simd: S, row_i: usize, row_j: usize, step: f32) -> (usize, f32) {
        let mut highest = Largest::new(simd);
        let rows = self.kernel.row(row_i).iter().zip(self.kernel.row(row_j));
        for ((residuals, barriers), (rising, falling)) in
            self.residuals.iter_mut().zip(&self.rise_barriers).zip(rows)
        {
            for part in 0..Line::parts::<S>() {
                let change = falling.load(simd, part) - rising.load(simd, part);
                let residual = change.mul_add(step, residuals.load(simd, part));
                residuals.store::<S>(part, residual);
                highest.offer(residual + barriers.load(simd, part));
            }
        }
        highest.finish()
    }

    /// The coefficient whose fall would gain most, and the largest violation.
    #[inline(always)]
    fn partner<S: Simd>(&self, simd: S, row_i: usize, highest: f32) -> (usize, f32) {
        let zero = S::f32s::splat(simd, 0.0);
        let (mut best, mut violation) = (Largest::new(simd), zero);
        for ((residuals, barriers), kernel) in
            self.residuals.iter().zip(&self.fall_barriers).zip(self.kernel.row(row_i))
        {
            for part in 0..Line::parts::<S>() {
                let lead =
                    (zero + highest - residuals.load(simd, part) - barriers.load(simd, part))
                        .max(zero);
                violation = violation.max(lead);
                best.offer(lead * lead / (zero + 1.0 - kernel.load(simd, part)).max(FLAT));
            }
        }
        (best.finish().0, violation.reduce_max())
    }
}

/// The position and value of the largest number in a run of registers.
struct Largest<S: Simd> {
    values: S::f32s,
    starts: S::f32s,
    next_start: S::f32s,
}

impl<S: Simd> Largest<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zero = S::f32s::splat(simd, 0.0);
        Self { values: S::f32s::splat(simd, f32::MIN), starts: zero, next_start: zero }
    }

    #[inline(always)]
    fn offer(&mut self, values: S::f32s) {
        self.starts = values.simd_gt(self.values).select(self.next_start, self.starts);
        self.values = self.values.max(values);
        self.next_start += S::f32s::LEN as f32;
    }

    #[inline(always)]
    fn finish(self) -> (usize, f32) {
        let largest = self.values.reduce_max();
        let lane =
            self.values.simd_eq(largest).to_bitmask().trailing_zeros() as usize % S::f32s::LEN;
        (self.starts[lane] as usize + lane, largest)
    }
}
