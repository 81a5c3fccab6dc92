//! Features as small integers, cut at the training rows' quantiles.

use rayon::prelude::*;
use regretless_kernels::math::{from_sort_key, sort_key};
use regretless_kernels::simd::*;
use regretless_kernels::vector::load_padded;
use regretless_kernels::{Matrix, parallel, vectorize};

use super::histogram::LANES;

/// The features that are read together: a cache line of each row.
const STRIP: usize = 8;
/// The rows whose codes are written together.
const BAND: usize = 64;
/// The rows in the outermost bins of a large table.
const SMALLEST_BIN: usize = 8;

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
        let (rows, cols) = (x.rows(), x.cols());
        let mut by_feature = Matrix::zeros(cols, rows);
        let strips = by_feature.as_mut_slice().par_chunks_mut(STRIP * rows).enumerate();
        let ranges = (strips.with_min_len(parallel::grain(40 * STRIP * rows)))
            .flat_map_iter(|(strip, codes)| bin_strip(x, strip * STRIP, capacity, codes))
            .collect();
        let mut codes = Matrix::zeros(rows, cols);
        parallel::for_chunks(codes.as_mut_slice(), BAND * cols, rows * cols, |start, band| {
            for (col, column) in by_feature.iter_rows().enumerate() {
                let slots = band.chunks_exact_mut(cols).zip(&column[start / cols..]);
                slots.for_each(|(row, &code)| row[col] = code);
            }
        });
        Self { codes, capacity, ranges }
    }

    /// The number of bins that `feature` has.
    pub(super) fn count(&self, feature: usize) -> usize {
        self.ranges[feature].len()
    }

    /// The features that share the `block`-th histogram.
    #[inline(always)]
    pub(super) fn block(&self, block: usize) -> std::ops::Range<usize> {
        block * LANES..self.codes.cols().min((block + 1) * LANES)
    }

    /// The most bins that one of those features has.
    pub(super) fn most_in_block(&self, block: usize) -> usize {
        self.block(block).fold(1, |most, feature| most.max(self.count(feature)))
    }

    /// The length of the histograms of all blocks.
    pub(super) fn histogram_lines(&self) -> usize {
        self.codes.cols().div_ceil(LANES) * self.capacity
    }

    /// The value halfway between two bins: the lower is at most this, the upper beyond it.
    pub(super) fn threshold(&self, feature: usize, lower: u8, upper: u8) -> f64 {
        let ranges = &self.ranges[feature];
        let (below, above) = (ranges[usize::from(lower)].1, ranges[usize::from(upper)].0);
        Some(below.midpoint(above)).filter(|&middle| middle < above).unwrap_or(below)
    }
}

/// Writes the codes of the features from `first` on, one after another, and returns their bins.
fn bin_strip(x: &Matrix, first: usize, capacity: usize, codes: &mut [u8]) -> Vec<Vec<(f64, f64)>> {
    let mut columns = Matrix::zeros(codes.len() / x.rows(), x.rows());
    for (row, values) in x.iter_rows().enumerate() {
        for (lane, &value) in values[first..][..columns.rows()].iter().enumerate() {
            columns[(lane, row)] = value;
        }
    }
    let (mut keys, mut sorted) = (Vec::new(), Vec::new());
    let bin_column = |(column, codes): (&[f64], &mut [u8])| {
        keys.extend(column.iter().copied().map(sort_key));
        keys.sort_unstable();
        sorted.clear();
        sorted.extend(keys.drain(..).map(from_sort_key));
        let ranges = cut(&sorted, capacity);
        vectorize!(simd => assign(simd, column, &ranges, codes));
        ranges
    };
    columns.iter_rows().zip(codes.chunks_mut(x.rows())).map(bin_column).collect()
}

/// Counts the bins below each value, which is quicker than a binary search among so few.
#[inline(always)]
fn assign<S: Simd>(simd: S, values: &[f64], ranges: &[(f64, f64)], codes: &mut [u8]) {
    // Independent counts hide the latency of an addition.
    const COUNTS: usize = 4;
    let (lanes, zero) = (S::f64s::LEN, S::f64s::splat(simd, 0.0));
    for (values, codes) in values.chunks(COUNTS * lanes).zip(codes.chunks_mut(COUNTS * lanes)) {
        let (mut registers, mut counts) = ([zero; COUNTS], [zero; COUNTS]);
        for (index, register) in registers.iter_mut().enumerate() {
            *register = load_padded(simd, values.get(index * lanes..).unwrap_or_default());
        }
        for &(_, greatest) in ranges {
            for (count, values) in counts.iter_mut().zip(registers) {
                *count = values.simd_gt(greatest).select(*count + 1.0, *count);
            }
        }
        for (codes, count) in codes.chunks_mut(lanes).zip(counts) {
            codes.iter_mut().zip(count.as_slice()).for_each(|(code, &count)| *code = count as u8);
        }
    }
}

/// The least and greatest value of at most `capacity` bins, about equally full. A frequent value,
/// such as zero or an imputed median, gets a bin to itself, and no bin spans a wide gap. Toward
/// each end the bins halve in size, since a few extreme values may be the ones that matter.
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
    let (mut room, mut last, spread_rows) = (0, sorted[0], rows_left);
    let halvings = (spread_rows / capacity / SMALLEST_BIN).checked_ilog2().unwrap_or(0) as usize;
    for run in runs() {
        let (free, apart) = (capacity - cuts.len(), is_frequent(run) | (run[0] - last > wide_gap));
        let joins = !apart && (free <= promised || (room > 0 && runs_left > free));
        promised -= usize::from(apart);
        match cuts.last_mut() {
            Some(open) if joins || free == 0 => open.1 = run[0],
            _ => {
                cuts.push((run[0], run[0]));
                let shared_by = free.saturating_sub(promised + halvings).max(1);
                room = if is_frequent(run) { 0 } else { (rows_left + shared_by / 2) / shared_by };
                if halvings > 0 {
                    room = room.min((rows_left / 2).min(spread_rows - rows_left).max(SMALLEST_BIN));
                }
            }
        }
        room = room.saturating_sub(run.len());
        runs_left -= 1;
        rows_left -= if is_frequent(run) { 0 } else { run.len() };
        last = run[0];
    }
    cuts
}
