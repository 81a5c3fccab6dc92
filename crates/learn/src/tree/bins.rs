//! Features as small integers, cut at the training rows' quantiles.

use rayon::prelude::*;
use regretless_kernels::simd::*;
use regretless_kernels::{Matrix, vectorize};

use super::histogram::LANES;

/// Each training value's bin. A feature with few distinct values has a bin for each.
#[derive(Debug)]
pub(crate) struct Bins {
    /// The bin of each row and feature.
    pub(super) codes: Matrix<u8>,
    /// The most bins that a feature may have: a power of two.
    pub(super) capacity: usize,
    /// For each feature, the least and the greatest value in each bin.
    ranges: Vec<Vec<(f64, f64)>>,
}

impl Bins {
    pub fn new(x: &Matrix) -> Self {
        // Coarse cuts cost no accuracy where many features or few rows leave them to chance.
        let capacity = match (x.rows(), x.cols()) {
            (_, ..=LANES) => 128,
            (..=2000, _) => 32,
            _ => 64,
        };
        let blocks: Vec<_> = (0..x.cols())
            .into_par_iter()
            .step_by(LANES)
            .with_min_len(crate::grain(x.rows() * LANES * 40))
            .map(|first| bin_block(x, first..x.cols().min(first + LANES), capacity))
            .collect();
        let mut codes = Vec::with_capacity(x.rows() * x.cols());
        for row in 0..x.rows() {
            blocks.iter().for_each(|(block, _)| codes.extend_from_slice(block.row(row)));
        }
        let ranges = blocks.into_iter().flat_map(|(_, ranges)| ranges).collect();
        Self { codes: Matrix::from_vec(x.rows(), x.cols(), codes), capacity, ranges }
    }

    /// The number of bins that `feature` has.
    pub(super) fn count(&self, feature: usize) -> usize {
        self.ranges[feature].len()
    }

    /// The value halfway between two bins: the lower is at most this, the upper beyond it.
    pub(super) fn threshold(&self, feature: usize, lower: u8, upper: u8) -> f64 {
        let ranges = &self.ranges[feature];
        let (below, above) = (ranges[usize::from(lower)].1, ranges[usize::from(upper)].0);
        Some(below.midpoint(above)).filter(|&middle| middle < above).unwrap_or(below)
    }
}

type Block = (Matrix<u8>, Vec<Vec<(f64, f64)>>);

fn bin_block(x: &Matrix, features: std::ops::Range<usize>, capacity: usize) -> Block {
    let mut columns = Matrix::zeros(features.len(), x.rows());
    for (row, values) in x.iter_rows().enumerate() {
        for (lane, &value) in values[features.clone()].iter().enumerate() {
            columns[(lane, row)] = value;
        }
    }
    let mut codes = Matrix::zeros(features.len(), x.rows());
    let (mut keys, mut sorted) = (vec![0; x.rows()], vec![0.0; x.rows()]);
    let bin_column = |(lane, column): (usize, &[f64])| {
        keys.iter_mut()
            .zip(column)
            .for_each(|(key, value)| *key = flip_negative(value.to_bits() as i64));
        keys.sort_unstable();
        sorted
            .iter_mut()
            .zip(&keys)
            .for_each(|(value, &key)| *value = f64::from_bits(flip_negative(key) as u64));
        let ranges = cut(&sorted, capacity);
        vectorize!(simd => assign(simd, column, &ranges, codes.row_mut(lane)));
        ranges
    };
    let ranges = columns.iter_rows().enumerate().map(bin_column).collect();
    (codes.transposed(), ranges)
}

/// Counts the bins below each value, which is quicker than a binary search among so few.
#[inline(always)]
fn assign<S: Simd>(simd: S, values: &[f64], ranges: &[(f64, f64)], codes: &mut [u8]) {
    let (lanes, zero) = (S::f64s::LEN, S::f64s::splat(simd, 0.0));
    for (values, codes) in values.chunks(lanes).zip(codes.chunks_mut(lanes)) {
        let values = S::f64s::from_fn(simd, |lane| values[lane.min(values.len() - 1)]);
        let mut below = zero;
        for &(_, greatest) in ranges {
            below += values.simd_gt(greatest).select(zero + 1.0, zero);
        }
        codes.iter_mut().zip(below.as_slice()).for_each(|(code, &below)| *code = below as u8);
    }
}

/// The least and greatest value of at most `capacity` bins, about equally full. A frequent value,
/// such as zero or an imputed median, gets a bin to itself, and no bin spans a wide gap.
fn cut(sorted: &[f64], capacity: usize) -> Vec<(f64, f64)> {
    let runs = || sorted.chunk_by(|a, b| a == b);
    let is_frequent = |run: &[f64]| run.len() * capacity > 2 * sorted.len();
    let wide_gap = sorted[sorted.len() - 1] / 8.0 - sorted[0] / 8.0;
    // The runs and rows still to place, and the bins promised to frequent values and to gaps.
    let (mut runs_left, mut rows_left, mut promised, mut last) = (0, 0, 0, sorted[0]);
    for run in runs() {
        runs_left += 1;
        rows_left += if is_frequent(run) { 0 } else { run.len() };
        promised += usize::from(is_frequent(run) | (run[0] - last > wide_gap));
        last = run[0];
    }
    let mut cuts: Vec<(f64, f64)> = Vec::with_capacity(capacity.min(runs_left));
    let (mut room, mut last) = (0, sorted[0]);
    for run in runs() {
        let (free, apart) = (capacity - cuts.len(), is_frequent(run) | (run[0] - last > wide_gap));
        let joins = !apart && (free <= promised || (room > 0 && runs_left > free));
        promised -= usize::from(apart);
        match cuts.last_mut() {
            Some(open) if joins || free == 0 => open.1 = run[0],
            _ => {
                cuts.push((run[0], run[0]));
                let shared_by = free.saturating_sub(promised).max(1);
                room = if is_frequent(run) { 0 } else { (rows_left + shared_by / 2) / shared_by };
            }
        }
        room = room.saturating_sub(run.len());
        runs_left -= 1;
        rows_left -= if is_frequent(run) { 0 } else { run.len() };
        last = run[0];
    }
    cuts
}

/// Turns a double's bits into an integer that sorts as the double does, and back.
fn flip_negative(bits: i64) -> i64 {
    bits ^ ((bits >> 63) & i64::MAX)
}
