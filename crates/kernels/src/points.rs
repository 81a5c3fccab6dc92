//! Squared distances in single precision, from any rows to a fixed set of points.

use std::ops::Range;

use crate::panels::{HEIGHT, Line, WIDTH, accumulate_rows};
use crate::simd::*;
use crate::vector::{dot, dot_with};
use crate::{Matrix, Scaler, parallel, transpose, vectorize};

/// Products are summed this many features at a time: so few stay in the first-level cache, and the
/// rounding error grows far more slowly than in one long sum.
const STRETCH: usize = 256;
/// A band of this many rows stays in the cache while the points stream past it.
pub const BAND: usize = 8 * HEIGHT;

/// Points, packed for measuring the distance from others to all of them.
#[derive(Clone, Debug, Default)]
pub struct Points {
    features: usize,
    /// A panel per `WIDTH` points: a line per feature, and then one of squared lengths, in which
    /// the padding is infinitely far from everything.
    panels: Vec<Line>,
}

/// How far apart two distances from one query must be for their order to be certain.
#[derive(Clone, Copy, Debug, Default)]
pub struct Margin {
    rounding: f32,
    query_norm: f32,
}

impl Margin {
    /// Any point whose squared distance comes out larger than this is truly farther than one at
    /// `distance`. Each is off by at most `rounding · (‖q‖² + ‖p‖²)`, and `‖p‖² ≤ 2‖q‖² + 2‖p − q‖²`.
    #[inline(always)]
    pub fn above(self, distance: f32) -> f32 {
        distance + 2.0 * self.rounding * (3.0 * self.query_norm + 2.0 * distance)
    }
}

impl Points {
    /// Packs rows of `features` values each.
    pub fn new<'a>(features: usize, rows: impl Iterator<Item = &'a [f32]>) -> Self {
        let rows = Vec::from_iter(rows);
        Self::from_fn(
            rows.len(),
            features,
            #[inline(always)]
            |row, first, values| values.copy_from_slice(&rows[row][first..][..values.len()]),
        )
    }

    /// Packs the standardised rows of `x`, without a copy in between.
    pub fn standardised(x: &Matrix, scaler: &Scaler) -> Self {
        Self::from_fn(
            x.rows(),
            x.cols(),
            #[inline(always)]
            |row, first, values| {
                scaler.apply_from(first, &x.row(row)[first..], values, |z| z as f32)
            },
        )
    }

    /// `read(point, first, values)` writes some of a point's features, from `first` on.
    fn from_fn(
        count: usize,
        features: usize,
        read: impl Fn(usize, usize, &mut [f32]) + Sync,
    ) -> Self {
        let mut panels = vec![Line::default(); count.div_ceil(WIDTH) * (features + 1)];
        parallel::for_chunks(&mut panels, features + 1, count * features, |start, panel| {
            let first = start / (features + 1) * WIDTH;
            vectorize!(simd => pack(simd, first..count.min(first + WIDTH), &read, panel));
        });
        Self { features, panels }
    }

    /// The number of lines that hold a value per point.
    #[inline]
    pub fn lines(&self) -> usize {
        self.panels.len() / (self.features + 1)
    }

    /// How rough the distances from `query` are.
    pub fn margin(&self, query: &[f32]) -> Margin {
        // Half a unit in the last place for each product of a stretch; the rest is for the sums of
        // stretches, the lengths, and the rounding of the inputs.
        let (stretch, features) = (self.features.min(STRETCH) as f32, self.features as f32);
        let rounding = (0.5 * stretch + 0.07 * features + 40.0) * f32::EPSILON;
        Margin { rounding, query_norm: dot(query, query) }
    }

    /// Calls `visit(first, line, distances)` for every tile of the matrix of squared distances:
    /// `distances[r][c]` is from `rows[first + r]` to point `line * WIDTH + c`.
    /// For any one row, the lines come in order.
    #[inline(always)]
    pub fn for_each_tile<S: Simd>(
        &self,
        simd: S,
        rows: &[&[f32]],
        mut visit: impl FnMut(usize, usize, &[Line]),
    ) {
        // Where the last stretch begins, and the products with all that come before it.
        let last = self.features.saturating_sub(1) / STRETCH * STRETCH;
        let mut earlier = vec![[Line::default(); HEIGHT]; if last > 0 { BAND / HEIGHT } else { 0 }];
        for (band_index, band) in rows.chunks(BAND).enumerate() {
            let mut lengths = [0.0; BAND];
            for (length, row) in lengths.iter_mut().zip(band) {
                *length = dot_with(simd, row, row);
            }
            for (line, panel) in self.panels.chunks(self.features + 1).enumerate() {
                let (panel, norms) = (&panel[..self.features], &panel[self.features]);
                for first in (0..last).step_by(STRETCH) {
                    for (totals, tile) in earlier.iter_mut().zip(band.chunks(HEIGHT)) {
                        let sums = products(simd, tile, &panel[..first + STRETCH], first);
                        *totals = if first == 0 { sums } else { added(simd, sums, totals) };
                    }
                }
                for (index, tile) in band.chunks(HEIGHT).enumerate() {
                    let mut sums = products(simd, tile, panel, last);
                    if let Some(totals) = earlier.get(index) {
                        sums = added(simd, sums, totals);
                    }
                    for (sum, &length) in sums.iter_mut().zip(&lengths[index * HEIGHT..]) {
                        for part in 0..Line::parts::<S>() {
                            let both = norms.load(simd, part) + length;
                            sum.store::<S>(part, sum.load(simd, part).mul_add(-2.0, both).max(0.0));
                        }
                    }
                    visit(band_index * BAND + index * HEIGHT, line, &sums[..tile.len()]);
                }
            }
        }
    }

    /// The squared distances from each of `rows` to every point, [`lines`](Self::lines) a row.
    pub fn squared_distances(&self, rows: &[&[f32]]) -> Vec<Line> {
        let lines = self.lines().max(1);
        let mut distances = vec![Line::default(); rows.len() * self.lines()];
        let cycles = rows.len() * self.panels.len();
        parallel::for_chunks(&mut distances, BAND * lines, cycles, |start, distances| {
            let rows = &rows[start / lines..][..distances.len() / lines];
            vectorize!(simd => self.for_each_tile(simd, rows, #[inline(always)] |first, line, tile| {
                for (r, values) in tile.iter().enumerate() {
                    distances[(first + r) * lines + line] = *values;
                }
            }));
        });
        distances
    }
}

/// Fills a panel from at most [`WIDTH`] points.
#[inline(always)]
fn pack<S: Simd>(
    simd: S,
    points: Range<usize>,
    read: &impl Fn(usize, usize, &mut [f32]),
    panel: &mut [Line],
) {
    let (lanes, (lines, norms)) = (S::f32s::LEN, panel.split_at_mut(panel.len() - 1));
    norms[0][points.len()..].fill(f32::INFINITY);
    let stride = lines.len().min(STRETCH).next_multiple_of(lanes);
    let mut rows = Matrix::zeros(WIDTH, stride);
    for (stretch, first) in lines.chunks_mut(STRETCH).zip((0..).step_by(STRETCH)) {
        for (index, point) in points.clone().enumerate() {
            let values = &mut rows.row_mut(index)[..stretch.len()];
            read(point, first, values);
            norms[0][index] += dot_with(simd, values, values);
        }
        for (lines, col) in stretch.chunks_mut(lanes).zip((0..).step_by(lanes)) {
            for part in 0..Line::parts::<S>() {
                let square = transpose::square::<S, f32>(
                    simd,
                    #[inline(always)]
                    |lane| &rows.row(part * lanes + lane)[col..col + lanes],
                );
                for (lane, &column) in square[..lanes].iter().enumerate() {
                    if let Some(line) = lines.get_mut(lane) {
                        line.store::<S>(part, column);
                    }
                }
            }
        }
    }
}

/// The products of at most [`HEIGHT`] rows with a panel, over its features from `first` on.
#[inline(always)]
fn products<S: Simd>(simd: S, tile: &[&[f32]], panel: &[Line], first: usize) -> [Line; HEIGHT] {
    let mut rows = [&tile[0][first..]; HEIGHT];
    for (slot, row) in rows.iter_mut().zip(tile) {
        *slot = &row[first..];
    }
    let mut sums = [Line::default(); HEIGHT];
    accumulate_rows(simd, &mut sums, &panel[first..], rows);
    sums
}

#[inline(always)]
fn added<S: Simd>(simd: S, mut sums: [Line; HEIGHT], others: &[Line; HEIGHT]) -> [Line; HEIGHT] {
    for (sum, other) in sums.iter_mut().zip(others) {
        for part in 0..Line::parts::<S>() {
            sum.store::<S>(part, sum.load(simd, part) + other.load(simd, part));
        }
    }
    sums
}
