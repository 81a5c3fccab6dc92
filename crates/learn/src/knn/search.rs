//! Exact nearest neighbours at the speed of single precision: a rough pass keeps every row that its
//! rounding error could place among the nearest, and double precision orders those few.

use rayon::prelude::*;
use regretless_kernels::panels::{Line, Points, WIDTH};
use regretless_kernels::simd::*;
use regretless_kernels::vector::{dot_with, squared_distance_with};
use regretless_kernels::{Matrix, vectorize};

use crate::LoadError;
use crate::archive::{Reader, Stored, Writer};

/// The rows searched for in one pass over the reference.
const BAND: usize = 64;

/// Standardised training rows, ready to be searched.
#[derive(Debug)]
pub(crate) struct Reference {
    rows: Matrix,
    points: Points,
}

impl Reference {
    pub fn new(rows: Matrix) -> Self {
        Self { points: Points::new(&rows.map(|value| value as f32), 0..rows.rows()), rows }
    }

    pub fn len(&self) -> usize {
        self.rows.rows()
    }

    /// The `count` nearest rows to each query, given in both precisions; nearest first.
    pub fn nearest(&self, exact: &Matrix, rough: &Matrix<f32>, count: usize) -> Matrix<u32> {
        let mut nearest = Matrix::zeros(exact.rows(), count);
        let rough: Vec<&[f32]> = rough.iter_rows().collect();
        let bands = nearest.as_mut_slice().par_chunks_mut(BAND * count).zip(rough.par_chunks(BAND));
        let grain = crate::grain(BAND * self.rows.as_slice().len() / 32);
        bands.enumerate().with_min_len(grain).for_each_init(
            || vec![Shortlist::default(); BAND],
            |lists, (band, (nearest, rough))| {
                vectorize!(simd => {
                    self.shortlist(simd, rough, count, lists);
                    for (offset, nearest) in nearest.chunks_mut(count).enumerate() {
                        self.settle(simd, exact.row(band * BAND + offset), &mut lists[offset], nearest);
                    }
                });
            },
        );
        nearest
    }

    #[inline(always)]
    fn shortlist<S: Simd>(&self, simd: S, rough: &[&[f32]], count: usize, lists: &mut [Shortlist]) {
        for (list, query) in lists.iter_mut().zip(rough) {
            list.restart(count, query.len(), dot_with(simd, query, query));
        }
        self.points.for_each_tile(
            simd,
            rough,
            #[inline(always)]
            |first, line, tile| {
                for (list, distances) in lists[first..].iter_mut().zip(tile) {
                    let mut close = 0;
                    for part in 0..Line::parts::<S>() {
                        let mask = distances.load(simd, part).simd_le(list.limit);
                        close |= mask.to_bitmask() << (part * S::f32s::LEN);
                    }
                    if close != 0 {
                        list.add(distances, close, line * WIDTH);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn settle<S: Simd>(&self, simd: S, query: &[f64], list: &mut Shortlist, nearest: &mut [u32]) {
        list.prune();
        list.exact.clear();
        for &entry in &list.entries {
            let distance = squared_distance_with(simd, query, self.rows.row(entry as u32 as usize));
            list.exact.push((distance.to_bits(), entry as u32));
        }
        list.exact.sort_unstable();
        nearest.iter_mut().zip(&list.exact).for_each(|(slot, &(_, row))| *slot = row);
    }
}

/// The rows that may still be among the nearest to one query.
#[derive(Clone, Default)]
struct Shortlist {
    count: usize,
    /// A rough distance's bits above a row's number: distances are not negative, so these sort alike.
    entries: Vec<u64>,
    exact: Vec<(u64, u32)>,
    prune_at: usize,
    /// No row with a larger rough distance can be among the nearest.
    limit: f32,
    rounding: f32,
    query_norm: f32,
}

impl Shortlist {
    fn restart(&mut self, count: usize, features: usize, query_norm: f32) {
        self.entries.clear();
        (self.count, self.prune_at, self.limit) = (count, 2 * count, f32::MAX);
        (self.rounding, self.query_norm) = ((features + 8) as f32 * f32::EPSILON, query_norm);
    }

    fn add(&mut self, distances: &Line, mut lanes: u64, first_row: usize) {
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % WIDTH;
            self.entries
                .push(u64::from(distances[lane].to_bits()) << 32 | (first_row + lane) as u64);
            lanes &= lanes - 1;
        }
        if self.entries.len() >= self.prune_at {
            self.prune();
        }
    }

    fn prune(&mut self) {
        if self.entries.len() > self.count {
            let last =
                f32::from_bits((*self.entries.select_nth_unstable(self.count - 1).1 >> 32) as u32);
            // A rough distance is off by at most rounding · (‖q‖² + ‖p‖²), where ‖p‖² ≤ 2‖q‖² + 2‖p − q‖²,
            // and two of them are compared.
            self.limit = last + 2.0 * self.rounding * (3.0 * self.query_norm + 2.0 * last);
            let limit = u64::from(self.limit.to_bits());
            self.entries.retain(|entry| entry >> 32 <= limit);
            self.prune_at = 3 * self.entries.len();
        }
    }
}

impl Stored for Reference {
    fn save(&self, writer: &mut Writer) {
        writer.array("rows", self.rows.as_slice());
    }

    fn load(reader: &mut Reader) -> Result<Self, LoadError> {
        reader.rows("rows").map(Self::new)
    }
}
