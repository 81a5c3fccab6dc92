//! The variance of any estimate, from how it moves when blocks of rows are left out in turn.

use std::collections::BTreeMap;

use rand::seq::SliceRandom;
use rayon::prelude::*;
use regretless_kernels::Seed;

use super::interval::Noise;

/// The fewest and the most blocks. With no more units than the most, each is a block.
const BLOCKS: [usize; 2] = [30, 200];
/// Between those, the blocks are as many as keep the rows of all the estimates together under this.
const ROWS_IN_ALL: usize = 2_000_000;

/// The delete-a-group jackknife (Kott, 2001). Rows of one group are always in one block.
pub(super) struct Jackknife {
    block_of: Vec<usize>,
    blocks: usize,
    units: usize,
}

impl Jackknife {
    pub fn new(rows: usize, groups: Option<&[u32]>) -> Self {
        let unit_of = |row: usize| groups.map_or(row, |groups| groups[row] as usize);
        let mut places: BTreeMap<usize, usize> = (0..rows).map(|row| (unit_of(row), 0)).collect();
        let units = places.len();
        let blocks = (ROWS_IN_ALL / rows.max(1)).clamp(BLOCKS[0], BLOCKS[1]).min(units);
        // Dealt in order, a sorted file would give blocks that are too much alike.
        let mut dealt: Vec<usize> = (0..units).map(|unit| unit % blocks).collect();
        dealt.shuffle(&mut Seed::new(0).named("jackknife").rng());
        places.values_mut().zip(dealt).for_each(|(place, block)| *place = block);
        Self { block_of: (0..rows).map(|row| places[&unit_of(row)]).collect(), blocks, units }
    }

    /// The noise of each of the `count` values that `estimate` gives for some rows. It is NaN if the
    /// value is NaN without some block.
    pub fn noise(
        &self,
        count: usize,
        estimate: impl Fn(&[usize]) -> Vec<f64> + Sync,
    ) -> Vec<Noise> {
        let without = |block: usize| {
            let rows = (0..self.block_of.len()).filter(|&row| self.block_of[row] != block);
            estimate(&rows.collect::<Vec<_>>())
        };
        let turns = if self.blocks > 1 { self.blocks } else { 0 };
        let replicates: Vec<_> = (0..turns).into_par_iter().map(without).collect();
        let (blocks, freedom) = (turns as f64, turns as f64 - 1.0);
        let noise = |at: usize| {
            // Measured from one of them, equal values have a variance of exactly 0.
            let values = replicates.iter().map(|values| values[at] - replicates[0][at]);
            let mean = values.clone().sum::<f64>() / blocks;
            let squares: f64 = values.map(|value| (value - mean).powi(2)).sum();
            Noise { variance: squares * freedom / blocks, units: self.units, freedom }
        };
        (0..count).map(noise).collect()
    }
}
