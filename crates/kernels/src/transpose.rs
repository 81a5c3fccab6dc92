//! Turning rows into columns, a square of registers at a time.

use std::ops::Range;

use crate::simd::*;
use crate::vector::{Real, load_padded, store_clipped};
use crate::{Matrix, parallel, vectorize};

/// The most values that a register holds.
const MOST_LANES: usize = 16;

/// Given a register's worth of rows, each from some column on, gives a register for each of as many
/// columns. Lanes and registers past the end of the rows hold zeros.
#[inline(always)]
pub(crate) fn square<'a, S: Simd, T: Real + 'a>(
    simd: S,
    row: impl Fn(usize) -> &'a [T],
) -> [T::Vector<S>; MOST_LANES] {
    let lanes = T::Vector::<S>::LEN;
    let mut square = [T::Vector::<S>::splat(simd, T::default()); MOST_LANES];
    for (lane, register) in square[..lanes].iter_mut().enumerate() {
        *register = load_padded(simd, row(lane));
    }
    // Each round moves one bit of the row's number into the lane's, and one out.
    for _ in 0..lanes.ilog2() {
        let before = square;
        for pair in 0..lanes / 2 {
            (square[2 * pair], square[2 * pair + 1]) =
                before[pair].interleave(before[pair + lanes / 2]);
        }
    }
    square
}

/// What to do to the values of each column on their way.
pub(crate) trait Convert: Sync {
    fn convert<S: Simd>(&self, simd: S, col: usize, values: S::f64s) -> S::f64s;
}

impl Convert for () {
    #[inline(always)]
    fn convert<S: Simd>(&self, _: S, _: usize, values: S::f64s) -> S::f64s {
        values
    }
}

/// Some rows and columns of the source, and the part of each column of the result that they fill.
struct Tile<'a> {
    rows: Range<usize>,
    first_col: usize,
    columns: Vec<&'a mut [f64]>,
}

impl Matrix {
    /// A copy whose rows are this matrix's columns.
    #[must_use]
    pub fn transposed(&self) -> Self {
        self.transposed_with(&())
    }

    pub(crate) fn transposed_with(&self, convert: &impl Convert) -> Self {
        const TILE_ROWS: usize = 2048;
        const TILE_COLS: usize = 256;
        let (height, mut result) = (self.rows(), Self::zeros(self.cols(), self.rows()));
        let mut tiles = Vec::new();
        let bands = result.as_mut_slice().chunks_mut(TILE_COLS * height.max(1));
        for (band, first_col) in bands.zip((0..).step_by(TILE_COLS)) {
            let first_tile = tiles.len();
            tiles.extend((0..height).step_by(TILE_ROWS).map(|row| Tile {
                rows: row..height.min(row + TILE_ROWS),
                first_col,
                columns: Vec::with_capacity(band.len() / height),
            }));
            for column in band.chunks_mut(height) {
                let parts = tiles[first_tile..].iter_mut().zip(column.chunks_mut(TILE_ROWS));
                parts.for_each(|(tile, part)| tile.columns.push(part));
            }
        }
        parallel::for_chunks(&mut tiles, 1, self.as_slice().len(), |_, tile| {
            vectorize!(simd => tile[0].fill(simd, self, convert));
        });
        result
    }
}

impl Tile<'_> {
    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, source: &Matrix, convert: &impl Convert) {
        let (lanes, values, stride) = (S::f64s::LEN, source.as_slice(), source.cols());
        // Along the rows: the processor waits for scattered reads, but not for scattered writes.
        for row in self.rows.clone().step_by(lanes) {
            for (strip, columns) in self.columns.chunks_mut(lanes).enumerate() {
                let col = self.first_col + strip * lanes;
                let square = square::<S, f64>(
                    simd,
                    #[inline(always)]
                    |lane| values.get((row + lane) * stride + col..).unwrap_or_default(),
                );
                for (lane, &values) in square[..lanes].iter().enumerate() {
                    if let Some(column) = columns.get_mut(lane) {
                        let converted = convert.convert(simd, col + lane, values);
                        store_clipped(simd, converted, &mut column[row - self.rows.start..]);
                    }
                }
            }
        }
    }
}
