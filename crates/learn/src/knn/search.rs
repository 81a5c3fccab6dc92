//! Exact nearest neighbours at the speed of single precision: a rough pass keeps every row that its
//! rounding error could place among the nearest, and double precision settles the near ties.

use std::convert::identity;
use std::sync::Arc;

use rayon::prelude::*;
use regretless_kernels::panels::{Line, WIDTH};
use regretless_kernels::points::{BAND, Margin, Points};
use regretless_kernels::simd::*;
use regretless_kernels::vector::squared_distance_with;
use regretless_kernels::{Matrix, Scaler, parallel, vectorize};

use crate::arrays::{Reader, Stored, Writer};
use crate::error::LoadError;

/// Training rows, ready to be searched.
#[derive(Debug)]
pub(crate) struct Reference {
    pub scaler: Arc<Scaler>,
    raw: Arc<Matrix>,
    points: Points,
}

impl Reference {
    pub fn new(raw: Arc<Matrix>, scaler: Arc<Scaler>) -> Self {
        Self { points: Points::standardised(&raw, &scaler), raw, scaler }
    }

    pub fn len(&self) -> usize {
        self.raw.rows()
    }

    /// The `count` nearest rows to each query, given raw and standardised; nearest first.
    pub fn nearest(&self, raw: &Matrix, single: &Matrix<f32>, count: usize) -> Matrix<u32> {
        let mut nearest = Matrix::zeros(raw.rows(), count);
        let single: Vec<&[f32]> = single.iter_rows().collect();
        let bands =
            nearest.as_mut_slice().par_chunks_mut(BAND * count).zip(single.par_chunks(BAND));
        let grain = parallel::grain(BAND * self.raw.as_slice().len() / 32);
        bands.enumerate().with_min_len(grain).for_each_init(
            || (vec![Shortlist::default(); BAND], [vec![0.0; raw.cols()], vec![0.0; raw.cols()]]),
            |(lists, scratch), (band, (nearest, single))| {
                vectorize!(simd => {
                    self.shortlist(simd, single, count, lists);
                    for (offset, (nearest, list)) in nearest.chunks_mut(count).zip(lists).enumerate() {
                        self.settle(simd, raw.row(band * BAND + offset), list, scratch);
                        nearest.iter_mut().zip(&list.entries).for_each(|(row, &entry)| *row = entry as u32);
                    }
                });
            },
        );
        nearest
    }

    #[inline(always)]
    fn shortlist<S: Simd>(
        &self,
        simd: S,
        queries: &[&[f32]],
        count: usize,
        lists: &mut [Shortlist],
    ) {
        for (list, query) in lists.iter_mut().zip(queries) {
            list.restart(count, self.points.margin(query));
        }
        self.points.for_each_tile(
            simd,
            queries,
            #[inline(always)]
            |first, line, tile| {
                for (list, distances) in lists[first..].iter_mut().zip(tile) {
                    list.add(simd, distances, line * WIDTH);
                }
            },
        );
    }

    /// Puts a shortlist in its true order.
    #[inline(always)]
    fn settle<S: Simd>(
        &self,
        simd: S,
        query: &[f64],
        list: &mut Shortlist,
        scratch: &mut [Vec<f64>; 2],
    ) {
        list.prune();
        list.entries.sort_unstable();
        let (margin, [scaled_query, scaled_row]) = (list.margin, scratch);
        let near_ties = list.entries.chunk_by_mut(|&a, &b| rough(b) <= margin.above(rough(a)));
        for tie in near_ties.filter(|tie| tie.len() > 1) {
            self.scaler.apply(query, scaled_query, identity);
            list.exact.clear();
            for &entry in &*tie {
                self.scaler.apply(self.raw.row(entry as u32 as usize), scaled_row, identity);
                let distance = squared_distance_with(simd, scaled_query, scaled_row);
                list.exact.push((distance.to_bits(), entry as u32));
            }
            list.exact.sort_unstable();
            tie.iter_mut().zip(&list.exact).for_each(|(entry, &(_, row))| *entry = row.into());
        }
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
    margin: Margin,
}

fn rough(entry: u64) -> f32 {
    f32::from_bits((entry >> 32) as u32)
}

impl Shortlist {
    fn restart(&mut self, count: usize, margin: Margin) {
        self.entries.clear();
        (self.count, self.prune_at, self.limit, self.margin) = (count, 2 * count, f32::MAX, margin);
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, distances: &Line, first_row: usize) {
        for lane in distances.lanes_within(simd, self.limit) {
            self.entries
                .push(u64::from(distances[lane].to_bits()) << 32 | (first_row + lane) as u64);
        }
        if self.entries.len() >= self.prune_at {
            self.prune();
        }
    }

    fn prune(&mut self) {
        if self.entries.len() > self.count {
            self.limit =
                self.margin.above(rough(*self.entries.select_nth_unstable(self.count - 1).1));
            self.entries.retain(|&entry| rough(entry) <= self.limit);
            self.prune_at = 3 * self.entries.len();
        }
    }
}

impl Stored for Reference {
    fn save(&self, writer: &mut Writer) {
        writer.shared("scaler", &self.scaler);
        writer.array("rows", self.raw.as_slice());
    }

    fn load(reader: &mut Reader) -> Result<Self, LoadError> {
        Ok(Self::new(Arc::new(reader.rows("rows")?), reader.shared("scaler")?))
    }
}
