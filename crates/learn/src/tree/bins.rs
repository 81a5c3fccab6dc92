//! Features as small integers, cut at the training rows' quantiles.

use rayon::prelude::*;
use regretless_kernels::Matrix;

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
    let mut keys = Matrix::zeros(features.len(), x.rows());
    for (row, values) in x.iter_rows().enumerate() {
        for (lane, &value) in values[features.clone()].iter().enumerate() {
            keys[(lane, row)] = sort_key(value);
        }
    }
    let mut codes = Matrix::zeros(x.rows(), features.len());
    let mut sorted = vec![0; x.rows()];
    let bin_column = |(lane, column): (usize, &[i64])| {
        sorted.copy_from_slice(column);
        sorted.sort_unstable();
        let cuts = cut(&sorted, capacity);
        for (row, &key) in column.iter().enumerate() {
            codes[(row, lane)] = cuts.partition_point(|&(_, greatest)| greatest < key) as u8;
        }
        cuts.into_iter().map(|(least, greatest)| (key_value(least), key_value(greatest))).collect()
    };
    let ranges = keys.iter_rows().enumerate().map(bin_column).collect();
    (codes, ranges)
}

/// The least and greatest key of at most `capacity` bins, about equally full. A frequent value,
/// such as zero or an imputed median, gets a bin to itself and leaves the other bins to the rest.
fn cut(sorted: &[i64], capacity: usize) -> Vec<(i64, i64)> {
    let runs = || sorted.chunk_by(|a, b| a == b);
    let is_frequent = |run: &[i64]| run.len() * capacity > 2 * sorted.len();
    let (mut runs_left, mut rows_left, mut frequent_left) = (0, 0, 0);
    for run in runs() {
        runs_left += 1;
        if is_frequent(run) { frequent_left += 1 } else { rows_left += run.len() }
    }
    let mut cuts: Vec<(i64, i64)> = Vec::with_capacity(capacity.min(runs_left));
    let mut room = 0;
    for run in runs() {
        let (free, frequent) = (capacity - cuts.len(), is_frequent(run));
        match cuts.last_mut() {
            Some(open) if free == 0 || (room > 0 && !frequent && runs_left > free) => {
                open.1 = run[0]
            }
            _ => {
                cuts.push((run[0], run[0]));
                let shared_by = free.saturating_sub(frequent_left).max(1);
                room = if frequent { 0 } else { (rows_left + shared_by / 2) / shared_by };
            }
        }
        room = room.saturating_sub(run.len());
        runs_left -= 1;
        if frequent { frequent_left -= 1 } else { rows_left -= run.len() }
    }
    cuts
}

/// An integer that sorts as `value` does, with −0 equal to 0.
fn sort_key(value: f64) -> i64 {
    flip_negative((value + 0.0).to_bits() as i64)
}

fn key_value(key: i64) -> f64 {
    f64::from_bits(flip_negative(key) as u64)
}

fn flip_negative(bits: i64) -> i64 {
    bits ^ ((bits >> 63) & i64::MAX)
}
