//! The table of small integers on which a tree is grown.

use std::ops::Range;
use std::sync::Arc;

use regretless_kernels::panels::WIDTH;
use regretless_kernels::{Matrix, parallel};

use super::bins::Bins;

/// The number of columns that are searched at once.
pub(super) const LANES: usize = WIDTH / 2;
/// The rows that are written together, so that they stay in the cache from column to column.
const BAND: usize = 256;

/// A code for each row and column. A split sends the codes up to some value left.
#[derive(Debug, Default)]
pub(crate) struct Codes {
    /// Row after row, and then [`LANES`] more so that a whole block can be read from any place.
    values: Vec<u8>,
    /// Each column's codes are below this.
    pub(super) counts: Vec<usize>,
}

impl Codes {
    /// A column for each of the `columns` of a dense matrix that comes in blocks, and the bins behind the codes.
    pub fn of_dense(
        blocks: impl Iterator<Item = Arc<Matrix>>,
        rows: usize,
        columns: usize,
    ) -> (Self, Bins) {
        let (mut bins, mut values) = (Bins::default(), vec![0; rows * columns + LANES]);
        for block in blocks {
            let first = bins.features();
            let codes = bins.add(&block, block.cols(), Self::capacity(rows, columns));
            write(&mut values[..rows * columns], columns, first..bins.features(), |at| {
                (codes.row(at - first), &SAME)
            });
        }
        (Self { values, counts: (0..columns).map(|feature| bins.count(feature)).collect() }, bins)
    }

    /// The most bins of a dense column. Coarse cuts cost no accuracy where many columns or few rows leave them to chance.
    pub(super) fn capacity(rows: usize, columns: usize) -> usize {
        match (rows, columns) {
            (_, ..=LANES) => 128,
            (..=2000, _) => 32,
            _ => 64,
        }
    }

    /// Writes each of the columns in `counts` from a source, whose codes pass through a table.
    pub(super) fn fill<'a>(
        &mut self,
        rows: usize,
        source: impl Fn(usize) -> (&'a [u8], &'a [u8; 256]) + Sync,
    ) {
        let columns = self.columns();
        self.values.resize(rows * columns + LANES, 0);
        write(&mut self.values[..rows * columns], columns, 0..columns, source);
    }

    #[inline(always)]
    pub(super) fn columns(&self) -> usize {
        self.counts.len()
    }

    /// The codes from this row and column on.
    #[inline(always)]
    pub(super) fn from(&self, row: u32, column: usize) -> &[u8] {
        &self.values[row as usize * self.columns() + column..]
    }

    /// The [`LANES`] codes from this row and column on, which may run into the next row.
    #[inline(always)]
    pub(super) fn lanes(&self, row: u32, column: usize) -> &[u8; LANES] {
        self.from(row, column).first_chunk().expect("the values are padded")
    }

    /// The columns that share the `block`-th histogram.
    #[inline(always)]
    pub(super) fn block(&self, block: usize) -> Range<usize> {
        block * LANES..self.columns().min((block + 1) * LANES)
    }
}

/// Writes some `columns` of rows that are `stride` long.
fn write<'a>(
    values: &mut [u8],
    stride: usize,
    columns: Range<usize>,
    source: impl Fn(usize) -> (&'a [u8], &'a [u8; 256]) + Sync,
) {
    let cycles = values.len() / stride.max(1) * columns.len();
    parallel::for_chunks(values, BAND * stride.max(1), cycles, |start, band| {
        for column in columns.clone() {
            let (codes, table) = source(column);
            for (row, &code) in band.chunks_exact_mut(stride).zip(&codes[start / stride..]) {
                row[column] = table[usize::from(code)];
            }
        }
    });
}

/// The table that changes no code.
const SAME: [u8; 256] = {
    let (mut table, mut code) = ([0; 256], 0);
    while code < 256 {
        table[code] = code as u8;
        code += 1;
    }
    table
};
