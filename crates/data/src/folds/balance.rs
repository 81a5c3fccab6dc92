//! One assignment of rows to folds that stratifies many targets at once.
//!
//! Rows come in blocks that cannot be parted, and each row lies in several strata (one class of each
//! target). With `c[f,s]` rows of stratum `s` in fold `f`, the aim is the least `Σ_s Σ_f c[f,s]² / total[s]`,
//! which up to a constant is Pearson's χ² against equal folds. Blocks are dealt greedily, the scarcest
//! first, as in iterative stratification (Sechidis, Tsoumakas and Vlahavas, 2011); swaps then even out the rest.

use rand::RngExt;
use rand::seq::SliceRandom;
use regretless_kernels::{Matrix, Rng, Seed};

/// Blocks tried on each side of a swap.
const SWAP_CANDIDATES: usize = 24;
const SWAP_ROUNDS: usize = 8;
/// The strata that a round visits: all those of 100 yes-or-no targets. A swap takes time in
/// proportion to the targets, so without a limit a round would take their square.
const STRATA_PER_ROUND: usize = 201;
/// A stratum whose folds differ by less than this share of a fold is even enough.
const EVEN_ENOUGH: f64 = 0.02;

/// How many of a block's rows lie in one stratum.
#[derive(Clone, Copy)]
struct Share {
    stratum: usize,
    rows: f64,
}

/// The blocks to be dealt.
pub(super) struct Blocks {
    /// Each block's shares as `(stratum, rows)`, in order of stratum.
    shares: Vec<Vec<(u32, u32)>>,
    totals: Vec<f64>,
    /// The strata below this index are worth swapping for; the rest only guide the deal.
    main_strata: usize,
}

impl Blocks {
    /// Takes, for each block, the stratum of each membership of its rows.
    pub fn new(memberships: Vec<Vec<u32>>, main_strata: usize) -> Self {
        let strata = memberships.iter().flatten().max().map_or(0, |&last| last as usize + 1);
        let mut totals = vec![0.0; strata.max(main_strata)];
        let tally = |mut block: Vec<u32>| {
            block.iter().for_each(|&stratum| totals[stratum as usize] += 1.0);
            block.sort_unstable();
            block.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as u32)).collect()
        };
        let shares = memberships.into_iter().map(tally).collect();
        Self { shares, totals, main_strata }
    }

    /// The fold of each block.
    pub fn deal(&self, folds: usize, seed: Seed) -> Vec<usize> {
        let mut rng = seed.rng();
        let mut order: Vec<(usize, f64)> =
            (0..self.shares.len()).map(|block| (block, self.scarcity(block))).collect();
        order.shuffle(&mut rng);
        order.sort_by(|a, b| b.1.total_cmp(&a.1));

        let counts = Matrix::zeros(folds, self.totals.len());
        let scratch = vec![0.0; self.totals.len()];
        let mut deal = Deal { blocks: self, fold_of: vec![0; order.len()], counts, scratch };
        for (block, _) in order {
            deal.add(block, deal.emptiest_fold(block, rng.random_range(0..folds)));
        }
        for _ in 0..SWAP_ROUNDS {
            let strata = deal.least_even_strata().into_iter();
            if strata.filter(|&stratum| deal.even_out(stratum, &mut rng)).count() == 0 {
                break;
            }
        }
        deal.fold_of
    }

    /// The greatest part of any stratum that the block holds.
    fn scarcity(&self, block: usize) -> f64 {
        self.shares(block).map(|share| share.rows / self.totals[share.stratum]).fold(0.0, f64::max)
    }

    fn shares(&self, block: usize) -> impl Iterator<Item = Share> {
        let share =
            |&(stratum, rows): &(u32, u32)| Share { stratum: stratum as usize, rows: rows.into() };
        self.shares[block].iter().map(share)
    }

    fn holds(&self, block: usize, stratum: usize) -> bool {
        self.shares[block].binary_search_by_key(&(stratum as u32), |share| share.0).is_ok()
    }

    /// `Σ_s x[s] · y(s) / total[s]` over the block's shares `x`.
    fn weigh(&self, block: usize, y: impl Fn(Share) -> f64) -> f64 {
        self.shares(block).map(|share| share.rows * y(share) / self.totals[share.stratum]).sum()
    }
}

struct Deal<'a> {
    blocks: &'a Blocks,
    fold_of: Vec<usize>,
    /// Folds by strata.
    counts: Matrix,
    /// A zero for each stratum.
    scratch: Vec<f64>,
}

impl Deal<'_> {
    fn add(&mut self, block: usize, fold: usize) {
        self.fold_of[block] = fold;
        for share in self.blocks.shares(block) {
            self.counts[(fold, share.stratum)] += share.rows;
        }
    }

    fn shift(&mut self, block: usize, fold: usize) {
        for share in self.blocks.shares(block) {
            self.counts[(self.fold_of[block], share.stratum)] -= share.rows;
        }
        self.add(block, fold);
    }

    /// The fold where the block costs least; ties go to the first from `start` on.
    fn emptiest_fold(&self, block: usize, start: usize) -> usize {
        let folds = self.counts.rows();
        let cost =
            |fold| (fold, self.blocks.weigh(block, |share| self.counts[(fold, share.stratum)]));
        (start..folds)
            .chain(0..start)
            .map(cost)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(0, |best| best.0)
    }

    /// Half the change in cost from moving one block to another fold.
    fn shift_cost(&self, block: usize, to: usize) -> f64 {
        let (from, to) = (self.counts.row(self.fold_of[block]), self.counts.row(to));
        self.blocks.weigh(block, |share| share.rows + to[share.stratum] - from[share.stratum])
    }

    /// Up to [`STRATA_PER_ROUND`] of the main strata, in rising order.
    fn least_even_strata(&self) -> Vec<usize> {
        let unevenness = |stratum: usize| {
            let counts = || self.counts.column(stratum);
            let range = counts().fold(0.0, f64::max) - counts().fold(f64::MAX, f64::min);
            (range - 1.0) / self.blocks.totals[stratum].max(1.0)
        };
        let unevenness: Vec<f64> = (0..self.blocks.main_strata).map(unevenness).collect();
        let mut strata: Vec<usize> = (0..unevenness.len()).collect();
        strata.sort_by(|&a, &b| unevenness[b].total_cmp(&unevenness[a]));
        strata.truncate(STRATA_PER_ROUND);
        strata.sort_unstable();
        strata
    }

    /// Of blocks with their [`shift_cost`](Self::shift_cost), the one to leave and perhaps one to
    /// return that lower the cost most, if any do.
    fn best_trade(
        &mut self,
        leaving: &[(usize, f64)],
        returning: &[(usize, f64)],
    ) -> Option<(usize, Option<usize>)> {
        let (blocks, rows_leaving) = (self.blocks, &mut self.scratch);
        let (mut best, mut least) = (None, -1e-12);
        for &(out, out_cost) in leaving {
            blocks.shares(out).for_each(|share| rows_leaving[share.stratum] = share.rows);
            let swaps = returning.iter().map(|&(back, back_cost)| {
                let overlap = blocks.weigh(back, |share| rows_leaving[share.stratum]);
                (out_cost + back_cost - 2.0 * overlap, Some(back))
            });
            for (cost, back) in swaps.chain([(out_cost, None)]) {
                if cost < least {
                    (best, least) = (Some((out, back)), cost);
                }
            }
            blocks.shares(out).for_each(|share| rows_leaving[share.stratum] = 0.0);
        }
        best
    }

    /// Tries one move or swap between the stratum's fullest and emptiest folds, and says if it was made.
    fn even_out(&mut self, stratum: usize, rng: &mut Rng) -> bool {
        let folds = self.counts.rows();
        let count = |fold: &usize| self.counts[(*fold, stratum)];
        let mut by_count: Vec<usize> = (0..folds).collect();
        by_count.shuffle(rng);
        by_count.sort_by(|a, b| count(a).total_cmp(&count(b)));
        let (empty, full) = (by_count[0], by_count[folds - 1]);
        if count(&full) - count(&empty)
            <= (EVEN_ENOUGH * self.blocks.totals[stratum] / folds as f64).max(1.0)
        {
            return false;
        }

        let start = rng.random_range(0..self.fold_of.len());
        let candidates = |from: usize, to: usize, has_stratum: bool| -> Vec<(usize, f64)> {
            let all = (start..self.fold_of.len())
                .chain(0..start)
                .filter(|&block| self.fold_of[block] == from);
            let fitting = all.filter(|&block| self.blocks.holds(block, stratum) == has_stratum);
            fitting.take(SWAP_CANDIDATES).map(|block| (block, self.shift_cost(block, to))).collect()
        };
        let (leaving, returning) = (candidates(full, empty, true), candidates(empty, full, false));
        let Some((out, back)) = self.best_trade(&leaving, &returning) else { return false };
        self.shift(out, empty);
        if let Some(back) = back {
            self.shift(back, full);
        }
        true
    }
}
