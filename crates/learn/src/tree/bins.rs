//! Numbers as small integers, cut at the training rows' quantiles.

use rayon::prelude::*;
use regretless_kernels::math::{from_sort_key, sort_key};
use regretless_kernels::simd::*;
use regretless_kernels::vector::load_padded;
use regretless_kernels::{Matrix, parallel, vectorize};

/// The code of a gap.
pub(super) const GAP: u8 = u8::MAX;
/// The features that are read together: a cache line of each row.
const STRIP: usize = 8;
/// The rows in the outermost bins of a large table.
const SMALLEST_BIN: usize = 8;

/// The least and the greatest value in each bin of one feature.
type Ranges = Vec<(f64, f64)>;

/// The bins of some features. One with few distinct values has a bin for each.
#[derive(Debug, Default)]
pub(crate) struct Bins {
    ranges: Vec<Ranges>,
}

impl Bins {
    /// Adds the first `features` columns of `x`, with at most `capacity` bins each, and gives a row of codes for each.
    pub(super) fn add(&mut self, x: &Matrix, features: usize, capacity: usize) -> Matrix<u8> {
        let mut codes = Matrix::zeros(features, x.rows());
        let strips = codes.as_mut_slice().par_chunks_mut(STRIP * x.rows()).enumerate();
        let strips = strips.with_min_len(parallel::grain(40 * STRIP * x.rows()));
        self.ranges.par_extend(
            strips.flat_map_iter(|(strip, codes)| bin_strip(x, strip * STRIP, capacity, codes)),
        );
        codes
    }

    pub(super) fn features(&self) -> usize {
        self.ranges.len()
    }

    /// The number of bins that `feature` has.
    pub(super) fn count(&self, feature: usize) -> usize {
        self.ranges[feature].len()
    }

    /// The value halfway between two bins: the lower is at most this, the upper beyond it.
    pub(super) fn threshold(&self, feature: usize, [lower, upper]: [u8; 2]) -> f64 {
        let ranges = &self.ranges[feature];
        let (below, above) = (ranges[usize::from(lower)].1, ranges[usize::from(upper)].0);
        Some(below.midpoint(above)).filter(|&middle| middle < above).unwrap_or(below)
    }
}

/// Writes the codes of the features from `first` on, one after another, and returns their bins.
fn bin_strip(x: &Matrix, first: usize, capacity: usize, codes: &mut [u8]) -> Vec<Ranges> {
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
        // NaN sorts to one end or the other, by its sign.
        let has_gaps = sorted[0].is_nan() || sorted[sorted.len() - 1].is_nan();
        if has_gaps {
            sorted.retain(|value| !value.is_nan());
        }
        let ranges = if sorted.is_empty() { Vec::new() } else { cut(&sorted, capacity) };
        vectorize!(simd => assign(simd, column, &ranges, codes));
        if has_gaps {
            let gaps = codes.iter_mut().zip(column).filter(|(_, value)| value.is_nan());
            gaps.for_each(|(code, _)| *code = GAP);
        }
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
fn cut(sorted: &[f64], capacity: usize) -> Ranges {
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
    let mut cuts: Ranges = Vec::with_capacity(capacity.min(runs_left));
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
