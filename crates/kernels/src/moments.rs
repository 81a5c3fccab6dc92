//! The mean and variance of every column, in one pass over the rows.

use std::ops::Range;

use crate::simd::*;
use crate::vector::{load_padded, store_clipped};
use crate::{Matrix, parallel, vectorize};

const TILE_ROWS: usize = 2048;
const TILE_COLS: usize = 512;

/// A summary of each column of some rows.
#[derive(Clone, Debug)]
pub struct Moments {
    /// The largest size of a value, before scaling.
    pub largest: Vec<f64>,
    /// The mean after scaling, which is finite only if every value is.
    pub mean: Vec<f64>,
    /// The variance after scaling, with the number of rows as its divisor.
    pub variance: Vec<f64>,
}

/// The largest size, the sum of deviations and the sum of their squares, for some columns.
type Sums = [Vec<f64>; 3];

impl Moments {
    /// Summarises rows `row(0)` to `row(count − 1)` of `x`, with each column times its `scale`.
    ///
    /// The sums are of differences from the first of those rows. That keeps the digits which an
    /// offset would swallow, and they cannot cancel by more than the number of rows.
    pub fn of(
        x: &Matrix,
        count: usize,
        row: impl Fn(usize) -> usize + Sync,
        scale: &[f64],
    ) -> Self {
        let origin = Vec::from_iter(x.row(row(0)).iter().zip(scale).map(|(x, scale)| x * scale));
        let span = |tile: usize, size: usize, end: usize| tile * size..end.min((tile + 1) * size);
        let (down, across) = (count.div_ceil(TILE_ROWS), x.cols().div_ceil(TILE_COLS));
        let tiles = parallel::map(down * across, count * x.cols(), |tile| {
            let rows = span(tile / across, TILE_ROWS, count).map(&row);
            let cols = span(tile % across, TILE_COLS, x.cols());
            vectorize!(simd => sum_tile(simd, x, rows, cols, scale, &origin))
        });

        let [mut largest, mut mean, mut variance] = Sums::default().map(|_| vec![0.0; x.cols()]);
        for (tile, [sizes, sums, squares]) in tiles.iter().enumerate() {
            for (index, col) in span(tile % across, TILE_COLS, x.cols()).enumerate() {
                largest[col] = sizes[index].max(largest[col]);
                mean[col] += sums[index];
                variance[col] += squares[index];
            }
        }
        for ((mean, variance), origin) in mean.iter_mut().zip(&mut variance).zip(origin) {
            let shift = *mean / count as f64;
            (*mean, *variance) =
                (origin + shift, (*variance / count as f64 - shift * shift).max(0.0));
        }
        Self { largest, mean, variance }
    }
}

#[inline(always)]
fn sum_tile<S: Simd>(
    simd: S,
    x: &Matrix,
    mut rows: impl Iterator<Item = usize>,
    cols: Range<usize>,
    scale: &[f64],
    origin: &[f64],
) -> Sums {
    /// The rows that are summed in registers, before the sums go back to memory.
    const GROUP: usize = 8;
    let padded = |values: &[f64]| {
        let mut padded = vec![0.0; cols.len().next_multiple_of(S::f64s::LEN)];
        padded[..values.len()].copy_from_slice(values);
        padded
    };
    let (scale, origin) = (padded(&scale[cols.clone()]), padded(&origin[cols.clone()]));
    let mut totals = [padded(&[]), padded(&[]), padded(&[])];
    let mut group = Vec::with_capacity(GROUP);
    loop {
        // A register may reach into the next row; those lanes are never read back.
        group.clear();
        group.extend(rows.by_ref().take(GROUP).map(|row| &x.as_slice()[row * x.cols()..]));
        if group.is_empty() {
            return totals;
        }
        for (at, col) in (0..).step_by(S::f64s::LEN).zip(cols.clone().step_by(S::f64s::LEN)) {
            let scale = load_padded(simd, &scale[at..]);
            let origin = load_padded(simd, &origin[at..]);
            let mut largest = load_padded(simd, &totals[0][at..]);
            let mut sum = load_padded(simd, &totals[1][at..]);
            let mut square = load_padded(simd, &totals[2][at..]);
            for row in &group {
                let values = load_padded(simd, &row[col..]);
                let deviation = values * scale - origin;
                largest = largest.max(values.abs());
                sum += deviation;
                square = deviation.mul_add(deviation, square);
            }
            store_clipped(simd, largest, &mut totals[0][at..]);
            store_clipped(simd, sum, &mut totals[1][at..]);
            store_clipped(simd, square, &mut totals[2][at..]);
        }
    }
}
