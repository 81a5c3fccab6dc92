//! The bootstrap of rows, or of whole groups, drawn jointly for all methods, repeats and tasks.
//!
//! A resample gives every unit (a row or a group) a count. With `s` a fold's score, `w` its mass,
//! and stars for their values under the counts, a cell's score is `Σ c w* s* / Σ c w*` over its
//! folds. `c` is 1 for pooled folds and `1 / w` otherwise, so counts of 1 give the observed score,
//! and a fold that happens to lose a class just drops out.

use rand::RngExt;
use rand_distr::{Binomial, Distribution};
use rayon::prelude::*;
use regretless_kernels::{Seed, vectorize};
use regretless_select::Resamples;

use crate::{Metric, Predictions, predictions::distinct, scorer::Scorer};

/// Resamples scored in one pass over the rows: a cache line of counts for each unit.
const LANES: usize = 64;
const PASSES: usize = 16;

type Counts = Vec<[u8; LANES]>;

pub(crate) fn resample(predictions: &Predictions, metric: Metric, seed: u64) -> Resamples {
    let units = Units::new(predictions);
    let seed = Seed::new(seed).named("resamples");
    let passes: Vec<Counts> = (0..PASSES)
        .into_par_iter()
        .map(|pass| draw(units.keys.len(), seed.child(pass as u64)))
        .collect();
    let block_units: Vec<Vec<u32>> = predictions
        .blocks
        .par_iter()
        .map(|block| block.rows.iter().map(|&row| units.of(row)).collect())
        .collect();

    let (methods, count) = (predictions.methods.len(), LANES * PASSES);
    let mut in_bag = vec![0.0; predictions.tasks.len() * methods * count];
    let mut out_of_bag = in_bag.clone();
    let cells = in_bag.par_chunks_mut(count).zip(out_of_bag.par_chunks_mut(count));
    cells.enumerate().for_each(|(cell, (in_bag, out_of_bag))| {
        let folds = scorers(predictions, &block_units, metric, cell / methods, cell % methods);
        let outputs = in_bag.chunks_mut(LANES).zip(out_of_bag.chunks_mut(LANES));
        for (counts, (in_bag, out_of_bag)) in passes.iter().zip(outputs) {
            in_bag.copy_from_slice(&vectorize!(_ => cell_scores(&folds, counts, f32::from)));
            out_of_bag.copy_from_slice(
                &vectorize!(_ => cell_scores(&folds, counts, |n| f32::from(u8::from(n == 0)))),
            );
        }
    });

    let carriers = |task, class| {
        distinct(predictions.rows_of_class(task, class).into_iter().map(|row| units.of(row))).len()
    };
    // A loss is defined on one class, and then the other's absence limits nothing.
    let rarer = |task| {
        [true, false].into_iter().map(|class| carriers(task, class)).filter(|&n| n > 0).min()
    };
    let units = (0..predictions.tasks.len()).map(|task| rarer(task).unwrap_or(0)).collect();
    Resamples { count, in_bag, out_of_bag, units }
}

/// Numbers the rows or groups that occur, from 0.
struct Units<'a> {
    groups: Option<&'a [u32]>,
    keys: Vec<u32>,
}

impl<'a> Units<'a> {
    fn new(predictions: &'a Predictions) -> Self {
        let mut units = Self { groups: predictions.groups.as_deref(), keys: Vec::new() };
        let rows = predictions.blocks.iter().flat_map(|block| &block.rows);
        units.keys = distinct(rows.map(|&row| units.key(row)));
        units
    }

    fn key(&self, row: u32) -> u32 {
        self.groups.map_or(row, |groups| groups[row as usize])
    }

    fn of(&self, row: u32) -> u32 {
        let key = self.key(row);
        self.keys.partition_point(|&other| other < key) as u32
    }
}

/// How often each unit is drawn, in each lane.
///
/// The draws are first dealt out to bands of units, so that counting them stays in the cache.
fn draw(units: usize, seed: Seed) -> Counts {
    const BAND: usize = 8192;
    let (mut rng, mut counts) = (seed.rng(), vec![[0_u8; LANES]; units]);
    let (mut units_left, mut draws_left) = (units, [units as u64; LANES]);
    for band in counts.chunks_mut(BAND) {
        let share = band.len() as f64 / units_left as f64;
        let draws =
            draws_left.map(|left| Binomial::new(left, share).expect("a share").sample(&mut rng));
        for step in 0..draws.into_iter().max().unwrap_or(0) {
            for lane in (0..LANES).filter(|&lane| step < draws[lane]) {
                let count = &mut band[rng.random_range(0..band.len() as u32) as usize][lane];
                *count = count.saturating_add(1);
            }
        }
        units_left -= band.len();
        draws_left = std::array::from_fn(|lane| draws_left[lane] - draws[lane]);
    }
    counts
}

/// One cell's scored folds, each with its factor `c`.
fn scorers(
    predictions: &Predictions,
    block_units: &[Vec<u32>],
    metric: Metric,
    task: usize,
    method: usize,
) -> Vec<(Scorer, f32)> {
    let blocks = predictions.blocks.iter().zip(block_units).filter(|(block, _)| block.task == task);
    let scorers = blocks.filter_map(|(block, units)| {
        let prediction = block.predictions[method].as_ref()?;
        let scorer = Scorer::new(
            metric,
            &block.labels,
            &prediction.probabilities,
            prediction.threshold,
            |row| units[row],
        )?;
        Some((
            scorer,
            if predictions.pooled { 1.0 } else { metric.weight(&block.labels).recip() as f32 },
        ))
    });
    scorers.collect()
}

/// A cell's score in each lane, or NaN where no fold has any mass.
#[inline(always)]
fn cell_scores(
    folds: &[(Scorer, f32)],
    counts: &Counts,
    weight: impl Fn(u8) -> f32,
) -> [f32; LANES] {
    let [mut sum, mut total] = [[0.0; LANES]; 2];
    for (scorer, factor) in folds {
        let (score, mass) = scorer.weighted(
            #[inline(always)]
            |unit| {
                let mut weights = [0.0; LANES];
                for (slot, &count) in weights.iter_mut().zip(&counts[unit as usize]) {
                    *slot = weight(count);
                }
                weights
            },
        );
        for lane in 0..LANES {
            sum[lane] += factor * mass[lane] * score[lane];
            total[lane] += factor * mass[lane];
        }
    }
    std::array::from_fn(|lane| sum[lane] / total[lane])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_in_bands_are_multinomial() {
        let (units, counts) = (20_000, draw(20_000, Seed::new(0)));
        let total = |units: &[[u8; LANES]], lane: usize| -> f64 {
            units.iter().map(|unit| f64::from(unit[lane])).sum()
        };
        assert!((0..LANES).all(|lane| total(&counts, lane) == f64::from(units)));
        // The first 8,000 lie in one band, and the last 4,000 mostly in the short one.
        for part in [&counts[..8000], &counts[16_000..]] {
            let size = part.len() as f64;
            let variance = size * (1.0 - size / f64::from(units));
            let squares = (0..LANES).map(|lane| (total(part, lane) - size).powi(2) / variance);
            assert!((0.5..1.7).contains(&(squares.sum::<f64>() / LANES as f64)));
        }
    }
}
