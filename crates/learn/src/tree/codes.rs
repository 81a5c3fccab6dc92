//! The table of small integers on which a tree is grown.

use std::ops::Range;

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
    /// A column for each feature of a dense matrix, and the bins behind the codes.
    pub fn of_dense(x: &Matrix) -> (Self, Bins) {
        // Coarse cuts cost no accuracy where many features or few rows leave them to chance.
        let bins = Bins::new(x, x.cols(), Self::capacity(x.rows(), x.cols()));
        let mut codes = Self::default();
        codes.counts.extend((0..x.cols()).map(|feature| bins.count(feature)));
        codes.fill(x.rows(), |column| (bins.codes.row(column), &SAME));
        (codes, bins)
    }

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
        let values = &mut self.values[..rows * columns];
        parallel::for_chunks(values, BAND * columns.max(1), rows * columns, |start, band| {
            for column in 0..columns {
                let (codes, table) = source(column);
                for (row, &code) in band.chunks_exact_mut(columns).zip(&codes[start / columns..]) {
                    row[column] = table[usize::from(code)];
                }
            }
        });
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

/// The table that changes no code.
const SAME: [u8; 256] = {
    let (mut table, mut code) = ([0; 256], 0);
    while code < 256 {
        table[code] = code as u8;
        code += 1;
    }
    table
};
